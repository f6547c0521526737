package chamber

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"io"
	"net"
	"os"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/emaildrop/emaildrop/chamber/internal/machine"
	"github.com/emaildrop/emaildrop/guest/wire"
)

// impersonate returns a chamber, and the connection over which the test is its guest.
func impersonate(t *testing.T, spec Spec) (*Chamber, net.Conn) {
	t.Helper()
	m, err := machine.New()
	must(t, err)
	guest, err := net.FileConn(m.GuestEnd)
	must(t, err)
	m.GuestEnd.Close()
	must(t, wire.Write(guest, &wire.Reply{}))
	chamber, err := open(t.Context(), m, spec)
	must(t, err)
	t.Cleanup(func() {
		chamber.Close()
		guest.Close()
	})
	_, err = wire.Expect[*wire.Hello](guest)
	must(t, err)
	return chamber, guest
}

func TestFloodOfFramesCostsTheHostLittle(t *testing.T) {
	const (
		data, windowUpdate, ping = 0, 1, 2
		syn, rst                 = 1, 8
		frames                   = 200_000
	)
	frame := func(kind byte, flags uint16, stream, length int) []byte {
		header := binary.BigEndian.AppendUint16([]byte{0, kind}, flags)
		return binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32(header, uint32(stream)), uint32(length))
	}
	for name, next := range map[string]func(i int) []byte{
		"pings":             func(i int) []byte { return frame(ping, syn, 0, i) },
		"new streams":       func(i int) []byte { return frame(windowUpdate, syn, 2*i+2, 0) },
		"abandoned streams": func(i int) []byte { return frame(windowUpdate, syn|rst, 2*i+2, 0) },
		"unread data": func(i int) []byte {
			if i < 1000 {
				return append(frame(data, syn, 2*i+2, 64<<10), make([]byte, 64<<10)...)
			}
			return append(frame(data, 0, 2*(i%1000)+2, 1), 0)
		},
	} {
		t.Run(name, func(t *testing.T) {
			chamber, guest := impersonate(t, Spec{Egress: true})
			go func() { _, _ = io.Copy(io.Discard, guest) }()
			goroutines, memory := runtime.NumGoroutine(), liveMemory()
			var batch []byte
			for i := range frames {
				if batch = append(batch, next(i)...); len(batch) > 32<<10 {
					_, err := guest.Write(batch)
					must(t, err)
					batch = batch[:0]
				}
			}
			if more, grown := runtime.NumGoroutine()-goroutines, liveMemory()-memory; more > 10 || grown > 32<<20 {
				t.Errorf("the flood cost %d goroutines and %d bytes", more, grown)
			}
			must(t, chamber.Close())
		})
	}
}

func liveMemory() int64 {
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc + stats.StackInuse)
}

func TestStreamsAreRefusedWithoutEgress(t *testing.T) {
	chamber, guest := impersonate(t, Spec{})
	session, err := wire.Guest(guest)
	must(t, err)
	for range 2 * wire.MaxStreams {
		stream, err := session.Open(t.Context())
		must(t, err)
		if _, err := stream.Read(make([]byte, 1)); err == nil {
			t.Fatal("the stream was answered")
		}
	}
	if _, err := chamber.Egress().Accept(); !errors.Is(err, net.ErrClosed) {
		t.Errorf("Accept: %v", err)
	}
	must(t, chamber.Err())
}

func TestEgressStreamsTimeOut(t *testing.T) {
	chamber, guest := impersonate(t, Spec{Egress: true})
	session, err := wire.Guest(guest)
	must(t, err)
	_, err = session.Open(t.Context())
	must(t, err)
	conn, err := chamber.Egress().Accept()
	must(t, err)
	must(t, conn.SetDeadline(time.Now().Add(time.Millisecond)))
	if _, err := conn.Read(make([]byte, 1)); !errors.Is(err, os.ErrDeadlineExceeded) {
		t.Errorf("Read: %v", err)
	}
}

func TestSilentGuestCannotHoldADial(t *testing.T) {
	chamber, _ := impersonate(t, Spec{})
	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond)
	defer cancel()
	if _, err := chamber.Dial(ctx, Scratch+"/socket"); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("Dial: %v", err)
	}
}

func TestNonsenseEndsTheChamberWithItsConsoleEscaped(t *testing.T) {
	chamber, guest := impersonate(t, Spec{})
	_, _ = chamber.machine.Console.Write(append(bytes.Repeat([]byte("x"), 1<<20), "\x1b[2J\nforged\u202e"...))
	session, err := wire.Guest(guest)
	must(t, err)
	process, err := chamber.Start(Command{Argv: []string{"true"}})
	must(t, err)
	stream, err := session.Accept()
	must(t, err)
	must(t, wire.Write(stream, &wire.Run{Argv: []string{"sh"}}))

	_, err = process.Wait()
	wantError(t, err, "malformed message")
	wantError(t, chamber.Err(), `\x1b[2J\nforged\u202e`)
	if text := err.Error(); len(text) > 5000 || strings.ContainsAny(text, "\x1b\n\u202e") {
		t.Errorf("the error has %d bytes, or is not escaped", len(text))
	}
}
