package main

import (
	"errors"
	"net"
	"net/http"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/emaildrop/emaildrop/broker"
	"github.com/emaildrop/emaildrop/guest/keys/keywire"
)

type rule struct {
	hosts   broker.Policy
	methods []string
	path    *regexp.Regexp
}

type rules []rule

func compile(written []keywire.Rule) (compiled rules, err error) {
	for _, w := range written {
		r := rule{methods: w.Methods}
		r.path, err = regexp.Compile(`\A(?:` + w.Path + `)\z`)
		if err = errors.Join(err, r.hosts.Allow(w.Target)); err != nil {
			return nil, err
		}
		compiled = append(compiled, r)
	}
	return compiled, nil
}

// decide judges a request that came on a stream for target.
func (all rules) decide(target broker.Target, request *http.Request) keywire.Decision {
	d := keywire.Decision{Method: request.Method, Target: target.String(), Path: request.URL.EscapedPath()}
	normal, err := normalise(request.URL)
	if err != nil {
		d.Refusal = err.Error()
		return d
	}
	d.Path = normal
	switch {
	case request.Host != "" && !namesHost(request.Host, target):
		d.Refusal = "the request names another host"
	case !slices.ContainsFunc(all, func(r rule) bool { return r.allows(target, d.Method, d.Path) }):
		d.Refusal = "no request block allows it"
	}
	return d
}

func (r rule) allows(target broker.Target, method, path string) bool {
	return r.hosts.Allows(target) && slices.Contains(r.methods, method) && r.path.MatchString(path)
}

// namesHost passes over the port, as the tool may have asked for http or https.
func namesHost(header string, target broker.Target) bool {
	_, port, _ := net.SplitHostPort(target.String())
	named, err := broker.ParseTarget(net.JoinHostPort((&url.URL{Host: header}).Hostname(), port))
	return err == nil && named == target
}

// normalise returns the path that is matched, and then sent: decoded, and with
// no dot segments or doubled slashes. It refuses what servers read in different ways.
func normalise(address *url.URL) (string, error) {
	decoded := address.Path
	switch {
	case !strings.HasPrefix(decoded, "/"):
		return "", errors.New("the request has no path")
	case strings.Contains(strings.ToLower(address.RawPath), "%2f"):
		return "", errors.New("the path has an encoded slash")
	case strings.ContainsAny(decoded, `%\;?#`), strings.ContainsFunc(decoded, unicode.IsControl), !utf8.ValidString(decoded):
		return "", errors.New("the path has a character that servers read in different ways")
	}
	clean := path.Clean(decoded)
	if last := decoded[strings.LastIndex(decoded, "/")+1:]; clean != "/" && (last == "" || last == "." || last == "..") {
		clean += "/"
	}
	return clean, nil
}
