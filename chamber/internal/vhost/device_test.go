//go:build linux

package vhost

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"math"
	"slices"
	"strings"
	"testing"
)

// A test's guest has 512 bytes at guestBase, with a ring of four at their start.
const (
	guestBase, qemuBase = 0x1000, 0x7000_0000
	availableAt, usedAt = 64, 80
	bufferAt            = 128
	testPort            = 1024
)

type descriptor struct {
	Address     uint64
	Length      uint32
	Flags, Next uint16
}

// guestMemory offers one chain, which begins at descriptor 0.
func guestMemory(descriptors ...descriptor) []byte {
	data := make([]byte, 512)
	_, _ = binary.Encode(data, binary.LittleEndian, descriptors)
	data[availableAt+2] = 1
	return data
}

func ringIn(tb testing.TB, data []byte) *ring {
	tb.Helper()
	at := placement{Descriptors: qemuBase, Available: qemuBase + availableAt, Used: qemuBase + usedAt}
	r, err := newRing(memory{{guest: guestBase, qemu: qemuBase, data: data}}, 4, at, 0)
	if err != nil {
		tb.Fatal(err)
	}
	return r
}

func packet(op uint16, fromPort uint32, payload []byte) []byte {
	header, _ := binary.Append(nil, binary.LittleEndian, packetHeader{
		FromCID: guestCID, ToCID: hostCID, FromPort: fromPort, ToPort: testPort,
		Length: uint32(len(payload)), Type: streamType, Op: op, Window: 10,
	})
	return append(header, payload...)
}

func TestRingRefusesBadChains(t *testing.T) {
	overfull := guestMemory()
	overfull[availableAt+2] = 5
	for name, c := range map[string]struct {
		memory []byte
		want   string
	}{
		"below memory": {guestMemory(descriptor{Address: guestBase - 1, Length: 2}), "outside"},
		"past memory":  {guestMemory(descriptor{Address: guestBase + 511, Length: 2}), "outside"},
		"wrapping":     {guestMemory(descriptor{Address: math.MaxUint64, Length: guestBase + 2}), "outside"},
		"loop":         {guestMemory(descriptor{Address: guestBase, Flags: flagNext}), "no end"},
		"wild index":   {guestMemory(descriptor{Address: guestBase, Flags: flagNext, Next: 4}), "no descriptor"},
		"wrong way":    {guestMemory(descriptor{Address: guestBase, Flags: flagWrite}), "flags"},
		"indirect":     {guestMemory(descriptor{Address: guestBase, Flags: 4}), "flags"},
		"overfull":     {overfull, "waiting"},
	} {
		if _, err := ringIn(t, c.memory).peek(false); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", name, err, c.want)
		}
	}
}

// sendAll returns the operations and the data that s has for the guest.
func sendAll(s *socket) (ops []uint16, data []byte) {
	for {
		var h packetHeader
		sent := s.send(make([]byte, packetHeaderSize+4))
		if _, err := binary.Decode(sent, binary.LittleEndian, &h); err != nil {
			return ops, data
		}
		ops, data = append(ops, h.Op), append(data, sent[packetHeaderSize:]...)
	}
}

func TestSocketHasOneConnectionAndHonoursCredit(t *testing.T) {
	s := &socket{port: testPort, toGuest: []byte("0123456789beyond")}
	for _, p := range [][]byte{packet(opRequest, 7, nil), packet(opData, 7, []byte("hi")), packet(opRequest, 8, nil), packet(opData, 8, []byte("no"))} {
		if err := s.receive(p); err != nil {
			t.Fatal(err)
		}
	}
	ops, data := sendAll(s)
	if want := []uint16{opResponse, opReset, opReset, opData, opData, opData}; !slices.Equal(ops, want) || string(data) != "0123456789" || string(s.toHost) != "hi" {
		t.Errorf("sent the operations %v with %q, and took %q", ops, data, s.toHost)
	}
	if err := s.receive(packet(opShutdown, 7, nil)); !errors.Is(err, io.EOF) {
		t.Errorf("a shutdown: %v", err)
	}
}

func TestSocketHoldsLittleForAGuest(t *testing.T) {
	s := &socket{port: testPort}
	for range 10 * maxReplies {
		_ = s.receive(packet(opRequest, 7, nil))
	}
	var err error
	for i := 0; err == nil && i < 100; i++ {
		err = s.receive(packet(opData, 7, make([]byte, maxPayload)))
	}
	if err == nil || len(s.toHost) > window || len(s.replies) > maxReplies {
		t.Errorf("holds %d bytes and %d replies (%v)", len(s.toHost), len(s.replies), err)
	}
}

// FuzzRings gives a guest's memory to each queue. The device must write nowhere around it.
func FuzzRings(f *testing.F) {
	sending := guestMemory(descriptor{guestBase + bufferAt, 20, flagNext, 1}, descriptor{Address: guestBase + bufferAt + 20, Length: 24})
	copy(sending[bufferAt:], packet(opRequest, 7, nil))
	f.Add(sending, guestMemory(descriptor{Address: guestBase + bufferAt, Length: 100, Flags: flagWrite}))
	f.Fuzz(func(t *testing.T, transmit, receive []byte) {
		d := &device{socket: socket{port: testPort, toGuest: []byte("hello")}, packet: make([]byte, 256)}
		host := make([]byte, 5*512)
		d.queues[transmitQueue] = queue{call: -1, ring: ringIn(t, host[512:1024])}
		d.queues[receiveQueue] = queue{call: -1, ring: ringIn(t, host[1536:2048])}
		copy(host[512:1024], transmit)
		copy(host[1536:2048], receive)
		_ = d.drain(transmitQueue, d.takePacket)
		_ = d.drain(receiveQueue, d.givePacket)
		if !bytes.Equal(slices.Concat(host[:512], host[1024:1536], host[2048:]), make([]byte, 3*512)) {
			t.Error("the device wrote outside the guest's memory")
		}
	})
}

func FuzzRequests(f *testing.F) {
	f.Add(uint32(setVringAddr), make([]byte, 40))
	f.Add(uint32(getConfig), make([]byte, 20))
	f.Add(uint32(setMemTable), make([]byte, 8))
	f.Fuzz(func(t *testing.T, kind uint32, body []byte) {
		d := &device{memory: memory{{data: make([]byte, 512)}}, queues: [queueCount]queue{{size: 4, kick: -1, call: -1}, {kick: -1, call: -1}}}
		if answer, _ := d.handle(&request{requestHeader: requestHeader{Kind: kind}, body: body}); len(answer) > 20 {
			t.Errorf("an answer has %d bytes", len(answer))
		}
		_, _ = d.handle(&request{requestHeader: requestHeader{Kind: setVringKick}, body: make([]byte, 8)})
		_ = d.drain(receiveQueue, d.givePacket)
	})
}
