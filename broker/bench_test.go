package broker_test

import (
	"math"
	"net"
	"testing"

	"github.com/emaildrop/emaildrop/broker"
)

// BenchmarkDownload fetches 256 MiB over loopback.
func BenchmarkDownload(b *testing.B) {
	const size, chunk = 256 << 20, 256 << 10
	server := serve(b, func(conn *net.TCPConn) {
		data := make([]byte, chunk)
		for range size / chunk {
			_, _ = conn.Write(data)
		}
	})
	policy := allow(b, "x.com:443")
	if err := policy.Pin("x.com:443", server); err != nil {
		b.Fatal(err)
	}

	download := func(b *testing.B, conn net.Conn) {
		b.Helper()
		defer conn.Close()
		b.SetBytes(size)
		buffer := make([]byte, chunk)
		for total := 0; total < size; {
			n, err := conn.Read(buffer)
			if total += n; err != nil {
				b.Fatal(err)
			}
		}
	}
	b.Run("direct", func(b *testing.B) {
		for b.Loop() {
			download(b, dial(b, server))
		}
	})
	limits := broker.Limits{Bytes: math.MaxInt64, Tunnels: math.MaxInt}
	address, _ := run(b, &broker.Broker{Policy: policy, Recorder: new(rig), Limits: limits})
	b.Run("broker", func(b *testing.B) {
		for b.Loop() {
			conn := dial(b, address)
			if err := broker.Request(b.Context(), conn, "x.com:443"); err != nil {
				b.Fatal(err)
			}
			download(b, conn)
		}
	})
}
