package proxy

import (
	"bufio"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"strings"

	"github.com/emaildrop/emaildrop/broker"
)

// serveHTTP answers one request. It does without net/http, which would add to
// the start of every chamber, since only a request's head needs reading.
func (p proxy) serveHTTP(client net.Conn) {
	fromClient := bufio.NewReader(client)
	req, err := readRequest(fromClient)
	if err != nil {
		fail(client, "400 Bad Request", err)
		return
	}
	stream, err := p.open()
	if err != nil {
		fail(client, "502 Bad Gateway", err)
		return
	}
	defer stream.Close()

	err = broker.Request(context.Background(), stream, req.target)
	refusal, isRefusal := errors.AsType[*broker.Error](err)
	switch {
	case isRefusal && refusal.Denied:
		fail(client, "403 Forbidden", err)
	case err != nil:
		fail(client, "502 Bad Gateway", err)
	case req.head == "":
		if _, err := io.WriteString(client, "HTTP/1.1 200 OK\r\n\r\n"); err == nil {
			join(client, fromClient, stream)
		}
	default:
		p.forward(client, fromClient, stream, req)
	}
}

// forward sends a request on to its server, and the reply back as it comes.
func (p proxy) forward(client net.Conn, body io.Reader, stream net.Conn, req request) {
	server := stream
	if req.secure {
		// busybox wget has no CONNECT: it leaves https, and so the check of the
		// certificate, to its proxy.
		host, _, _ := net.SplitHostPort(req.target)
		secured := tls.Client(stream, &tls.Config{ServerName: host, RootCAs: p.roots, MinVersion: tls.VersionTLS12})
		if err := secured.Handshake(); err != nil {
			fail(client, "502 Bad Gateway", err)
			return
		}
		server = secured
	}
	// The client's half-close is not passed on. wget sends one after its request,
	// and many servers take it to mean that the reply is no longer wanted.
	go func() { _, _ = io.Copy(server, io.MultiReader(strings.NewReader(req.head), body)) }()
	if _, err := io.Copy(client, server); err != nil {
		abort(stream)
	}
}

// fail puts the cause in the status line too, as that is all that wget shows.
func fail(client net.Conn, status string, cause error) {
	reason := strings.Map(func(r rune) rune {
		if r < ' ' || r > '~' {
			return '?'
		}
		return r
	}, cause.Error())
	fmt.Fprintf(client, "HTTP/1.1 %s (%s)\r\nContent-Type: text/plain\r\nContent-Length: %d\r\nConnection: close\r\n\r\n%[2]s\n",
		status, reason, len(reason)+1)
	// Closing with a body unread would reset the connection under the reply.
	closeWrite(client)
	_, _ = io.Copy(io.Discard, client)
}
