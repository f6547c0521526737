//go:build linux

package vhost

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
)

// The socket device: Virtio 1.2, section 5.10.
const (
	hostCID  = 2
	guestCID = 3

	packetHeaderSize = 44
	maxPayload       = 64 << 10
	streamType       = 1

	opRequest       = 1
	opResponse      = 2
	opReset         = 3
	opShutdown      = 4
	opData          = 5
	opCreditUpdate  = 6
	opCreditRequest = 7
)

const (
	// window is how many bytes the guest may send beyond those that the host has taken.
	window = 256 << 10
	// maxReplies bounds the packets owed to a guest that gives no room for them.
	maxReplies = 64
)

type packetHeader struct {
	FromCID, ToCID   uint64
	FromPort, ToPort uint32
	Length           uint32
	Type, Op         uint16
	Flags            uint32
	// Window and Taken are the sender's buf_alloc and fwd_cnt.
	Window, Taken uint32
}

// A socket is the host's end of the one connection that a guest may have.
type socket struct {
	port uint32
	// guestPort is the other end, once accepted. A guest whose connect timed
	// out may try again, until the connection has carried data.
	guestPort         uint32
	accepted, carried bool

	toHost, toGuest []byte
	replies         []packetHeader

	// These counts wrap. told is the last value of taken that the guest was sent.
	sent, taken, told       uint32
	guestWindow, guestTaken uint32
}

// receive takes a copy of a packet from the guest. It returns io.EOF when the guest hangs up.
func (s *socket) receive(packet []byte) error {
	var h packetHeader
	if _, err := binary.Decode(packet, binary.LittleEndian, &h); err != nil {
		return errors.New("a packet is shorter than its header")
	}
	payload := packet[packetHeaderSize:]
	if uint64(h.Length) > uint64(len(payload)) {
		return fmt.Errorf("a packet claims %d bytes and has %d", h.Length, len(payload))
	}
	forUs := h.Type == streamType && h.ToCID == hostCID && h.ToPort == s.port
	if forUs && h.Op == opRequest && !s.carried {
		s.accepted, s.guestPort = true, h.FromPort
		s.guestWindow, s.guestTaken = h.Window, h.Taken
		s.reply(h, opResponse)
		return nil
	}
	if !forUs || !s.accepted || h.FromPort != s.guestPort {
		if h.Op != opReset {
			s.reply(h, opReset)
		}
		return nil
	}
	s.guestWindow, s.guestTaken = h.Window, h.Taken
	switch h.Op {
	case opData:
		if len(s.toHost)+int(h.Length) > window {
			return errors.New("the guest sent more than its credit")
		}
		s.toHost, s.carried = append(s.toHost, payload[:h.Length]...), true
	case opCreditRequest:
		s.reply(h, opCreditUpdate)
	case opCreditUpdate:
	case opReset, opShutdown:
		if s.accepted = false; s.carried {
			return io.EOF
		}
	default:
		return fmt.Errorf("a packet has the operation %d", h.Op)
	}
	return nil
}

func (s *socket) reply(to packetHeader, op uint16) {
	if len(s.replies) < maxReplies {
		s.replies = append(s.replies, packetHeader{FromCID: to.ToCID, FromPort: to.ToPort, ToPort: to.FromPort, Type: to.Type, Op: op})
	}
}

// hostTook notes that the first n bytes of toHost have been passed on.
func (s *socket) hostTook(n int) {
	s.toHost = s.toHost[:copy(s.toHost, s.toHost[n:])]
	s.taken += uint32(n)
}

// send writes the next packet for the guest into room, which must be longer
// than a header, and returns that part of room. It is empty if none is due.
func (s *socket) send(room []byte) []byte {
	h := packetHeader{FromCID: hostCID, FromPort: s.port, ToPort: s.guestPort, Type: streamType}
	credit := int64(s.guestWindow) - int64(s.sent-s.guestTaken)
	switch {
	case len(s.replies) > 0:
		h, s.replies = s.replies[0], s.replies[1:]
	case s.accepted && len(s.toGuest) > 0 && credit > 0:
		n := copy(room[packetHeaderSize:], s.toGuest[:min(int64(len(s.toGuest)), credit)])
		h.Op, h.Length = opData, uint32(n)
		s.toGuest, s.sent = s.toGuest[n:], s.sent+h.Length
	case s.accepted && s.taken-s.told >= window/4:
		h.Op = opCreditUpdate
	default:
		return nil
	}
	h.ToCID = guestCID
	if h.Op != opReset {
		h.Window, h.Taken, s.told = window, s.taken, s.taken
	}
	_, _ = binary.Encode(room, binary.LittleEndian, &h) // room holds a header.
	return room[:packetHeaderSize+h.Length]
}
