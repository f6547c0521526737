package proxy

import (
	"bufio"
	"errors"
	"fmt"
	"net"
	"net/url"
	"slices"
	"strings"
)

const maxHead = 64 << 10

// A request is what a client asks of an HTTP proxy (RFC 9112, 3.2).
type request struct {
	target string
	// head is the request line and headers for the server; empty for CONNECT.
	head   string
	secure bool
}

func readRequest(r *bufio.Reader) (request, error) {
	lines, err := readHead(r)
	if err != nil {
		return request{}, err
	}
	first := strings.Split(lines[0], " ")
	if len(first) != 3 || !strings.HasPrefix(first[2], "HTTP/1.") {
		return request{}, errors.New("not an HTTP/1 request")
	}
	method, resource, version := first[0], first[1], first[2]
	if method == "CONNECT" {
		return request{target: resource}, nil
	}

	address, err := url.Parse(resource)
	if err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https" {
		return request{}, errors.New("this proxy takes CONNECT, or a whole http or https URL")
	}
	req := request{secure: address.Scheme == "https"}
	switch {
	case address.Port() != "":
		req.target = address.Host
	case req.secure:
		req.target = net.JoinHostPort(address.Hostname(), "443")
	default:
		req.target = net.JoinHostPort(address.Hostname(), "80")
	}

	if method == "GET" && isWgetsPost(lines[1:]) {
		method = "POST"
	}

	// One request a connection, since the next could be for another host.
	var head strings.Builder
	fmt.Fprintf(&head, "%s %s %s\r\nHost: %s\r\nConnection: close\r\n", method, address.RequestURI(), version, address.Host)
	for _, line := range lines[1:] {
		switch name, _, _ := strings.Cut(strings.ToLower(line), ":"); name {
		case "host", "connection", "keep-alive", "proxy-connection", "proxy-authorization":
		default:
			head.WriteString(line + "\r\n")
		}
	}
	req.head = head.String() + "\r\n"
	return req, nil
}

// isWgetsPost knows the headers of `wget --post-data`, which busybox sends to a
// proxy as a GET with a body. The user can change its User-Agent, but not that
// it closes the connection and gives the length last.
func isWgetsPost(headers []string) bool {
	return slices.Contains(headers, "Connection: close") && strings.HasPrefix(headers[len(headers)-1], "Content-Length: ")
}

// readHead returns the lines before the blank one, of which there is at least one.
func readHead(r *bufio.Reader) (lines []string, err error) {
	var line []byte
	for range maxHead {
		b, err := r.ReadByte()
		if err != nil {
			return nil, errors.New("the request ends before its headers do")
		}
		if b != '\n' {
			line = append(line, b)
			continue
		}
		if text := strings.TrimSuffix(string(line), "\r"); text != "" {
			lines = append(lines, text)
		} else if len(lines) > 0 {
			return lines, nil
		}
		line = line[:0]
	}
	return nil, fmt.Errorf("the request's headers are longer than %d bytes", maxHead)
}
