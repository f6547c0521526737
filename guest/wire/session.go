package wire

import (
	"context"
	"errors"
	"io"
	"net"
	"os"
	"time"

	"github.com/libp2p/go-yamux/v5"
)

// MaxStreams is how many streams either end may have open at once.
const MaxStreams = 64

// never is an interval that no chamber outlives.
const never = 10 * 365 * 24 * time.Hour

// A Session carries many streams over one. It sends nothing while idle, and
// what it holds for its peer is bounded, whatever the peer sends.
type Session struct{ mux *yamux.Session }

// Host starts the host's end of a session.
func Host(conn net.Conn) (*Session, error) {
	mux, err := yamux.Client(conn, muxConfig(), nil)
	return &Session{mux}, err
}

// Guest starts the guest's end of a session.
func Guest(conn net.Conn) (*Session, error) {
	mux, err := yamux.Server(conn, muxConfig(), nil)
	return &Session{mux}, err
}

func muxConfig() *yamux.Config {
	config := yamux.DefaultConfig()
	config.AcceptBacklog = MaxStreams
	config.MaxIncomingStreams = MaxStreams
	config.MaxStreamWindowSize = config.InitialStreamWindowSize
	config.EnableKeepAlive = false
	config.MeasureRTTInterval = never
	config.ConnectionWriteTimeout = never
	config.LogOutput = io.Discard
	return config
}

// Open starts a stream.
func (s *Session) Open(ctx context.Context) (*Stream, error) {
	stream, err := s.mux.OpenStream(ctx)
	if err != nil {
		return nil, err
	}
	return &Stream{stream}, nil
}

// Accept waits for a stream that the peer starts.
func (s *Session) Accept() (*Stream, error) {
	stream, err := s.mux.AcceptStream()
	if err != nil {
		return nil, err
	}
	return &Stream{stream}, nil
}

// Ended reports whether the session has failed or been closed.
func (s *Session) Ended() bool { return s.mux.IsClosed() }

// Close ends all streams and closes the connection under them.
func (s *Session) Close() error { return s.mux.Close() }

// A Stream is a [net.Conn] that ends and times out as a TCP connection does.
type Stream struct{ *yamux.Stream }

func (s *Stream) Read(p []byte) (int, error) {
	n, err := s.Stream.Read(p)
	return n, standard(err)
}

func (s *Stream) Write(p []byte) (int, error) {
	n, err := s.Stream.Write(p)
	return n, standard(err)
}

// Close lets the peer read all that was sent, and makes its writes fail.
// Without the reset they would block for ever.
func (s *Stream) Close() error {
	_ = s.CloseWrite() // It fails only if the stream has ended already.
	return s.Reset()
}

func standard(err error) error {
	if errors.Is(err, yamux.ErrTimeout) {
		return os.ErrDeadlineExceeded
	}
	return err
}
