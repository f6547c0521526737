package audit

import (
	"context"
	"fmt"
	"io"
	"math"
	"net"
	"sync"
	"testing"

	"github.com/emaildrop/emaildrop/broker"
)

// BenchmarkOpen connects over loopback, has one byte echoed, and closes.
// Through the broker, that writes two lines to the log.
func BenchmarkOpen(b *testing.B) {
	server, front := listen(b), listen(b)
	go func() {
		for conn, err := server.Accept(); err == nil; conn, err = server.Accept() {
			go func() {
				defer conn.Close()
				_, _ = io.CopyN(conn, struct{ io.Reader }{conn}, 1)
			}()
		}
	}()
	egress := broker.Broker{Recorder: open(b, b.TempDir()).Recorder("trace", "tool"), Limits: broker.Limits{Tunnels: math.MaxInt}}
	must(b, egress.Policy.Allow("x.example:443"))
	must(b, egress.Policy.Pin("x.example:443", server.Addr().String()))
	var serving sync.WaitGroup
	b.Cleanup(serving.Wait)
	serving.Go(func() { _ = egress.Serve(b.Context(), front) })

	b.Run("direct", func(b *testing.B) {
		for b.Loop() {
			if err := ping(server.Addr(), ""); err != nil {
				b.Fatal(err)
			}
		}
	})
	b.Run("broker", func(b *testing.B) {
		for b.Loop() {
			if err := ping(front.Addr(), "x.example:443"); err != nil {
				b.Fatal(err)
			}
		}
	})
}

// ping asks for a tunnel first if there is a target.
func ping(address net.Addr, target string) error {
	conn, err := net.Dial("tcp", address.String())
	if err != nil {
		return err
	}
	defer conn.Close()
	if target != "" {
		if err := broker.Request(context.Background(), conn, target); err != nil {
			return err
		}
	}
	one := make([]byte, 1)
	_, _ = conn.Write(one)
	_, err = conn.Read(one)
	return err
}

func BenchmarkAppend(b *testing.B) {
	recorder := open(b, b.TempDir()).Recorder("trace", "tool")
	for b.Loop() {
		must(b, recorder.Decided(broker.Decision{Target: "x.example:443", Allowed: true, Reason: "listed"}))
	}
}

// BenchmarkReadTrace finds one trace's 10 lines among 100,000.
func BenchmarkReadTrace(b *testing.B) {
	dir := b.TempDir()
	log := open(b, dir)
	for i := range 100_000 {
		must(b, log.Append(Entry{Trace: fmt.Sprintf("t%015x", i/10), Kind: KindArgv, Tool: "mail-reader", Argv: []string{"read"}}))
	}
	for b.Loop() {
		if found := read(b, dir, Filter{Trace: fmt.Sprintf("t%015x", 5000)}); len(found) != 10 {
			b.Fatalf("found %d lines", len(found))
		}
	}
}

func listen(b *testing.B) net.Listener {
	b.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(b, err)
	b.Cleanup(func() { _ = listener.Close() })
	return listener
}
