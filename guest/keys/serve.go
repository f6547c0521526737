package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"io"
	"net"
	"net/http"
	"strings"
	"sync"

	"github.com/emaildrop/emaildrop/broker"
	"github.com/emaildrop/emaildrop/guest/keys/keywire"
)

const maxHead = 64 << 10

// A line is the conversation with the host.
type line struct {
	mu  sync.Mutex
	in  *json.Decoder
	out *json.Encoder
}

// report returns once d is on record, with the Authorization header if the request may go.
func (l *line) report(d keywire.Decision) string {
	l.mu.Lock()
	defer l.mu.Unlock()
	var clearance keywire.Clearance
	if l.out.Encode(d) != nil || l.in.Decode(&clearance) != nil {
		return ""
	}
	return clearance.Authorization
}

func serve(host *line, transport http.RoundTripper) error {
	var written []keywire.Rule
	if err := host.in.Decode(&written); err != nil {
		return err
	}
	rules, err := compile(written)
	if err != nil {
		return err
	}
	listener, err := net.Listen("unix", keywire.Socket)
	if err != nil {
		return err
	}
	if err := host.out.Encode(struct{}{}); err != nil {
		return err
	}
	k := keeper{rules: rules, report: host.report, transport: transport}
	for {
		stream, err := listener.Accept()
		if err != nil {
			return err
		}
		go k.attend(stream)
	}
}

// A keeper makes the requests that its rules allow.
type keeper struct {
	rules     rules
	report    func(keywire.Decision) (authorization string)
	transport http.RoundTripper
}

// attend answers the requests of one stream in turn. An http.Server would turn
// a malformed one away by itself, and off the record.
func (k keeper) attend(stream net.Conn) {
	defer stream.Close()
	limited := &io.LimitedReader{R: stream, N: maxHead}
	from := bufio.NewReader(limited)
	first, _ := from.ReadString('\n') // the host's
	target, err := broker.ParseTarget(strings.TrimSuffix(first, "\n"))
	if err != nil {
		return
	}
	for more := true; more; {
		limited.N = maxHead
		if _, err := from.Peek(1); err != nil {
			return
		}
		var reply *http.Response
		request, body, err := readRequest(from, limited, stream)
		if err != nil {
			k.report(keywire.Decision{Target: target.String(), Refusal: err.Error()})
			reply = failure(http.StatusBadRequest, err.Error()) //nolint:bodyclose // Write closes it
			reply.Close = true
		} else {
			reply = k.answer(target, request, body) //nolint:bodyclose // Write closes it
			reply.Request, reply.Close = request, request.Close
		}
		more = reply.Write(stream) == nil && !reply.Close
	}
}

// readRequest words its errors without the request's text, which the audit log must not get.
func readRequest(from *bufio.Reader, limited *io.LimitedReader, to io.Writer) (*http.Request, []byte, error) {
	request, err := http.ReadRequest(from)
	if err != nil || request.ProtoMajor != 1 {
		return nil, nil, errors.New("it is not an HTTP/1 request with a head of up to 64 KiB")
	}
	if strings.EqualFold(request.Header.Get("Expect"), "100-continue") {
		_, _ = io.WriteString(to, "HTTP/1.1 100 Continue\r\n\r\n") // a broken stream shows at the read
	}
	limited.N = 2 * maxBody // with room for the framing of chunks
	body, err := readBody(request.Body)
	return request, body, err
}
