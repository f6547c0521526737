//go:build linux

package main

import (
	"context"
	"fmt"
	"io"
	"net"
	"path"
	"strconv"
	"strings"

	"github.com/emaildrop/emaildrop/guest/internal/proxy"
	"github.com/emaildrop/emaildrop/guest/wire"
)

// A server answers the host's requests.
type server struct {
	walls    walls
	children *reaper
	// env is what every command's environment starts from.
	env []string
	// session may be used once joined is closed.
	session *wire.Session
	joined  chan struct{}
}

// serve returns when the stream to the host ends.
func serve(w walls) error {
	s := &server{walls: w, children: startReaper(), joined: make(chan struct{})}
	conn, err := w.connect()
	if err != nil {
		return err
	}
	if err := wire.Write(conn, &wire.Greeting{Version: wire.Version}); err != nil {
		return err
	}
	hello, err := wire.Expect[*wire.Hello](conn)
	if err != nil {
		return err
	}
	if err := reply(conn, s.begin(hello)); err != nil {
		return err
	}
	if s.session, err = wire.Guest(conn); err != nil {
		return err
	}
	close(s.joined)
	for {
		stream, err := s.session.Accept()
		if err != nil {
			return err
		}
		go s.answer(stream)
	}
}

func (s *server) begin(hello *wire.Hello) error {
	if err := s.walls.begin(hello); err != nil {
		return err
	}
	s.env = []string{
		"PATH=" + binDir,
		"HOME=" + wire.Scratch,
		"TMPDIR=" + wire.Scratch,
		// These keep a Go program's threads and garbage within the limits.
		"GOMAXPROCS=2",
		"GOMEMLIMIT=" + strconv.FormatInt(hello.Memory/4*3, 10),
	}
	if !hello.Egress {
		return nil
	}
	env, err := proxy.Start(s.openEgress)
	s.env = append(s.env, env...)
	return err
}

func (s *server) openEgress() (net.Conn, error) {
	<-s.joined
	stream, err := s.session.Open(context.Background())
	if err != nil {
		return nil, err
	}
	return stream, nil
}

// answer has no one to tell of a broken stream but the host, which knows.
func (s *server) answer(stream *wire.Stream) {
	defer stream.Close()
	request, _ := wire.Read(stream)
	switch request := request.(type) {
	case *wire.Run:
		if len(request.Argv) > 0 {
			s.run(stream, request)
		}
	case *wire.Dial:
		join(stream, request.Path)
	case *wire.Clock:
		_ = reply(stream, s.walls.setClock(request.Time))
	}
}

// reply tells the host the outcome, and returns it unless the telling failed.
func reply(host io.Writer, outcome error) error {
	var message wire.Reply
	if outcome != nil {
		message.Error = outcome.Error()
	}
	if err := wire.Write(host, &message); err != nil {
		return err
	}
	return outcome
}

// join copies between stream and a unix socket until both have ended.
func join(stream *wire.Stream, socket string) {
	conn, err := dialScratch(socket)
	if err == nil {
		defer conn.Close()
	}
	if reply(stream, err) != nil {
		return
	}
	sent := make(chan struct{})
	go func() {
		defer close(sent)
		_, _ = io.Copy(conn, stream)
		_ = conn.CloseWrite()
	}()
	if _, err := io.Copy(stream, conn); err == nil {
		_ = stream.CloseWrite()
		<-sent
	}
}

func dialScratch(socket string) (*net.UnixConn, error) {
	if !strings.HasPrefix(path.Clean(socket), wire.Scratch+"/") {
		return nil, fmt.Errorf("%s is not under %s", socket, wire.Scratch)
	}
	return net.DialUnix("unix", nil, &net.UnixAddr{Name: socket, Net: "unix"})
}
