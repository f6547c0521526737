// Package proxy offers the broker to the programs in a chamber, on loopback:
// as its own line protocol, and as an HTTP proxy for programs that know no other.
//
// It decides nothing. The host's broker treats it as it does the rest of the guest.
package proxy

import (
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net"
	"time"

	"github.com/emaildrop/emaildrop/broker"
)

// Start serves both protocols until the process ends, and returns the variables
// that lead a program to them. Each call of open must give a new stream to the
// broker, with a CloseWrite method.
func Start(open func() (net.Conn, error)) (env []string, err error) {
	return proxy{open: open}.start()
}

type proxy struct {
	open  func() (net.Conn, error)
	roots *x509.CertPool // nil for those of the chamber
}

func (p proxy) start() (env []string, err error) {
	lines, err := net.Listen("tcp4", "127.0.0.1:0")
	if err != nil {
		return nil, fmt.Errorf("offering egress: %w", err)
	}
	web, err := net.Listen("tcp4", "127.0.0.1:0")
	if err != nil {
		_ = lines.Close()
		return nil, fmt.Errorf("offering egress: %w", err)
	}
	go accept(lines, p.serveLine)
	go accept(web, p.serveHTTP)

	url := "http://" + web.Addr().String()
	return []string{
		broker.AddressEnv + "=" + lines.Addr().String(),
		"http_proxy=" + url, "https_proxy=" + url,
		"HTTP_PROXY=" + url, "HTTPS_PROXY=" + url,
	}, nil
}

func accept(listener net.Listener, serve func(client net.Conn)) {
	for {
		client, err := listener.Accept()
		switch {
		case errors.Is(err, net.ErrClosed):
			return
		case err != nil: // out of descriptors, until a connection ends
			time.Sleep(10 * time.Millisecond)
		default:
			go func() {
				defer client.Close()
				serve(client)
			}()
		}
	}
}

// serveLine passes everything through, the request and its reply included.
func (p proxy) serveLine(client net.Conn) {
	stream, err := p.open()
	if err != nil {
		fmt.Fprintf(client, "ERR failed: %v\n", err)
		return
	}
	defer stream.Close()
	join(client, client, stream)
}

// join copies both ways until both are done. The client's bytes are read from
// fromClient, which may hold some that came with its request.
func join(client net.Conn, fromClient io.Reader, stream net.Conn) {
	uploaded := make(chan struct{})
	go func() {
		defer close(uploaded)
		_, _ = io.Copy(stream, fromClient)
		closeWrite(stream)
	}()
	if _, err := io.Copy(client, stream); err != nil {
		abort(stream)
		_ = client.Close()
	}
	closeWrite(client)
	<-uploaded
}

func closeWrite(conn net.Conn) {
	if half, ok := conn.(interface{ CloseWrite() error }); ok {
		_ = half.CloseWrite()
	} else {
		_ = conn.Close()
	}
}

// abort tells the broker that nobody reads any more. To the other end of a
// multiplexed stream, Close looks the same as a half-close.
func abort(stream net.Conn) {
	if resettable, ok := stream.(interface{ Reset() error }); ok {
		_ = resettable.Reset()
	}
	_ = stream.Close()
}
