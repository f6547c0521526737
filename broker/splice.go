package broker

import (
	"io"
	"net"
	"time"
)

const (
	// A read of bulkRead bytes or more suggests that much more is coming.
	bulkRead = 16 << 10
	// A splice returns after this many bytes or this long, so that the limits
	// on bytes and idle time see its progress.
	spliceSize = 4 << 20
	spliceTime = 100 * time.Millisecond
)

// splice moves a stretch of a bulk transfer between two TCP connections, which
// Linux does without copying. It does nothing for other streams, or close to
// the byte limit. An end or an error is left for the next read or write to meet.
func (t *tunnel) splice(to, from net.Conn) int64 {
	_, fromTCP := from.(*net.TCPConn)
	_, toTCP := to.(*net.TCPConn)
	if !fromTCP || !toTCP || t.Limits.Bytes-t.bytes.Load() < 2*spliceSize*int64(t.Limits.Open) {
		return 0
	}
	t.bytes.Add(spliceSize) // charged in advance, so that the limit is never passed
	_ = from.SetReadDeadline(time.Now().Add(spliceTime))
	n, _ := io.CopyN(to, from, spliceSize)
	_ = from.SetReadDeadline(time.Time{})
	t.bytes.Add(n - spliceSize)
	t.lastActive.Store(int64(time.Since(t.start)))
	return n
}
