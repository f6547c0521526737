package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/emaildrop/emaildrop/broker"
)

const (
	maxBody = 16 << 20
	// minMasked keeps a very short key from being blanked out of ordinary text.
	minMasked = 8
)

// answer makes a new request of the parts of the tool's, so none of its framing reaches the server.
func (k keeper) answer(target broker.Target, request *http.Request, body []byte) *http.Response {
	decision := k.rules.decide(target, request)
	authorization := k.report(decision)
	switch {
	case decision.Refusal != "":
		return failure(http.StatusForbidden, decision.Refusal)
	case authorization == "":
		return failure(http.StatusServiceUnavailable, "there is no key for it just now")
	}
	address := url.URL{Scheme: "https", Host: strings.TrimSuffix(decision.Target, ":443"), Path: decision.Path, RawQuery: request.URL.RawQuery}
	send := func(authorization string) *http.Response {
		reply, err := k.send(request, address.String(), body, authorization)
		if err != nil {
			return failure(http.StatusBadGateway, mask(err.Error(), authorization))
		}
		return reply
	}
	reply := send(authorization)
	if decision.Again = reply.StatusCode == http.StatusUnauthorized; decision.Again {
		if renewed := k.report(decision); renewed != "" {
			return send(renewed)
		}
	}
	return reply
}

func (k keeper) send(asked *http.Request, address string, body []byte, authorization string) (*http.Response, error) {
	request, err := http.NewRequest(asked.Method, address, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	for name, values := range asked.Header {
		if !isHopByHop(name) && !steers(name) {
			request.Header[name] = values
		}
	}
	request.Header.Set("Authorization", authorization)
	request.Header.Set("Accept-Encoding", "identity") // so that a key in the reply can be seen
	answered, err := k.transport.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	defer answered.Body.Close()
	content, err := readBody(answered.Body)
	if err != nil {
		return nil, fmt.Errorf("the server's reply: %w", err)
	}
	reply := response(answered.StatusCode, mask(string(content), authorization))
	if asked.Method == http.MethodHead {
		reply.ContentLength = max(answered.ContentLength, 0)
	}
	for name, values := range answered.Header {
		// A session's cookie is as good as the key.
		if !isHopByHop(name) && name != "Set-Cookie" {
			for _, value := range values {
				reply.Header.Add(name, mask(value, authorization))
			}
		}
	}
	return reply, nil
}

func readBody(from io.Reader) ([]byte, error) {
	body, err := io.ReadAll(io.LimitReader(from, maxBody+1))
	switch {
	case len(body) > maxBody:
		return nil, fmt.Errorf("its body is larger than %d MiB", maxBody>>20)
	case err != nil:
		return nil, errors.New("its body is cut short or malformed")
	}
	return body, nil
}

// isHopByHop knows the headers that belong to one connection (RFC 9110, 7.6.1).
func isHopByHop(name string) bool {
	return strings.HasPrefix(name, "Proxy-") || slices.Contains([]string{
		"Connection", "Content-Length", "Expect", "Keep-Alive", "Te", "Trailer", "Transfer-Encoding", "Upgrade",
	}, name)
}

// steers knows the headers for which some servers take another method, host or
// path than the one that was checked.
func steers(name string) bool {
	name = strings.ToLower(strings.ReplaceAll(name, "_", "-")) // the same to CGI
	return slices.ContainsFunc([]string{
		"forwarded", "host", "x-forwarded-", "x-host", "x-http-method", "x-method-override", "x-original-", "x-rewrite-",
	}, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}

// mask blanks the key where a server repeats it, as some do in an error.
func mask(text, authorization string) string {
	_, key, _ := strings.Cut(authorization, " ")
	if len(key) < minMasked {
		return text
	}
	return strings.ReplaceAll(text, key, strings.Repeat("*", len(key)))
}

func response(status int, body string) *http.Response {
	return &http.Response{
		StatusCode: status, ProtoMajor: 1, ProtoMinor: 1, Header: http.Header{},
		Body: io.NopCloser(strings.NewReader(body)), ContentLength: int64(len(body)),
	}
}

// failure puts the cause in the status line too, as that is all that wget shows.
func failure(status int, cause string) *http.Response {
	cause = "key chamber: " + strings.Map(func(r rune) rune {
		if r < ' ' || r > '~' {
			return '?'
		}
		return r
	}, cause)
	reply := response(status, cause+"\n")
	reply.Status = fmt.Sprintf("%d %s (%s)", status, http.StatusText(status), cause)
	reply.Header.Set("Content-Type", "text/plain")
	return reply
}
