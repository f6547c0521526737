package broker

import (
	"math/rand/v2"
	"net/netip"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
)

func TestSpellingsOfOneTargetAreEqual(t *testing.T) {
	for text, want := range map[string]string{
		"API.Example.COM.:443":        "api.example.com:443",
		"Bücher.example:80":           "xn--bcher-kva.example:80",
		"XN--BCHER-KVA.example:80":    "xn--bcher-kva.example:80",
		"_dav.1password.example:1":    "_dav.1password.example:1",
		"[2001:DB8:0:0:0:0:0:1]:8080": "[2001:db8::1]:8080",
		"[::ffff:1.2.3.4]:65535":      "1.2.3.4:65535",
	} {
		if got, err := ParseTarget(text); err != nil || got.String() != want {
			t.Errorf("%s: got %v, %v, want %s", text, got, err, want)
		}
	}
}

func TestAllowExplainsABadPattern(t *testing.T) {
	for pattern, want := range map[string]string{
		"":                     "host:port",
		"x.com":                "host:port",
		"https://x.com":        "no scheme",
		"x.com:0":              "1 to 65535",
		"x.com:*":              "wildcard",
		"*:443":                "wildcard",
		"*x.com:443":           "wildcard",
		"a.*.com:443":          "wildcard",
		"*.1.2.3.4:443":        "wildcard",
		"*.:443":               "letters",
		"０ｘ７ｆ.１:80":            "four decimal numbers",
		"[fe80::1%eth0]:80":    "no zone",
		"b\xffcher.example:80": "international",
	} {
		var p Policy
		if err := p.Allow(pattern); err == nil || !strings.Contains(err.Error(), want) || !p.Empty() {
			t.Errorf("%q: got %v, want an error with %q", pattern, err, want)
		}
	}
}

func TestWhatCanBePinned(t *testing.T) {
	pin := func(target, address string) error {
		var p Policy
		_ = p.Allow("nas.lan:80")
		return p.Pin(target, address)
	}
	for address := range strings.FieldsSeq("127.0.0.1:1 [::1]:1 192.168.1.5:1 100.101.102.103:1 [fd7a:115c::1]:1 93.184.216.1:1") {
		if err := pin("nas.lan:80", address); err != nil {
			t.Error(err)
		}
	}
	for address := range strings.FieldsSeq(`localhost:80 127.0.0.1 127.0.0.1:0 0x7f000001:80 0.0.0.0:80 [::]:80 224.0.0.1:80
		169.254.169.254:80 [::ffff:169.254.169.254]:80 [64:ff9b::a9fe:a9fe]:80 [2002:a9fe:a9fe::]:80 [fe80::1]:80
		[fd00:ec2::254]:80 [fd00:ec2::254%eth0]:80 100.100.100.200:80 168.63.129.16:80`) {
		if pin("nas.lan:80", address) == nil {
			t.Errorf("%s was pinned", address)
		}
	}
	if pin("nas.lan:81", "127.0.0.1:1") == nil {
		t.Error("a target outside the allowlist was pinned")
	}
}

// matchesByLabel is the rule for matching, stated another way.
func matchesByLabel(pattern string, t Target) bool {
	rest, wildcard := strings.CutPrefix(pattern, "*.")
	base, _ := ParseTarget(rest)
	labels, suffix := strings.Split(t.host, "."), strings.Split(base.host, ".")
	extra := len(labels) - len(suffix)
	return t.port == base.port && extra >= 0 && wildcard == (extra > 0) && slices.Equal(labels[extra:], suffix)
}

func TestMatchingGoesByWholeLabels(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	name := func() string {
		return pick("", "", "a.", "A.b.", "xa.") + pick("x", "X", "ax", "a-x") + pick(".com", ".COM.") + pick(":80", ":443")
	}
	matched := 0
	for range 20_000 {
		var p Policy
		pattern := pick("", "*.") + name()
		target, err := ParseTarget(name())
		if err != nil || p.Allow(pattern) != nil || p.Allows(target) != matchesByLabel(pattern, target) {
			t.Fatalf("%s against %s: got %v, %v", target, pattern, p.Allows(target), err)
		}
		if p.Allows(target) {
			matched++
		}
	}
	if matched < 100 {
		t.Errorf("only %d pairs matched", matched)
	}
}

func FuzzMatch(f *testing.F) {
	f.Add("*.x.com:443", "evilx.com:443")
	f.Add("*.bücher.example:80", "a.xn--bcher-kva.example.:80")
	f.Add("[::ffff:1.2.3.4]:1", "1.2.3.4:1")
	f.Fuzz(func(t *testing.T, pattern, text string) {
		var p Policy
		valid := p.Allow(pattern) == nil
		if target, err := ParseTarget(text); err == nil && p.Allows(target) != (valid && matchesByLabel(pattern, target)) {
			t.Errorf("%s against %q: got %v", target, pattern, p.Allows(target))
		}
	})
}

// checkRequest holds for any bytes: they are read alike however they are split,
// and what is accepted has one spelling that no resolver can read two ways.
func checkRequest(t *testing.T, raw string) (accepted bool) {
	t.Helper()
	line, early, err := readRequest(strings.NewReader(raw))
	slow, _, slowErr := readRequest(iotest.OneByteReader(strings.NewReader(raw)))
	if line != slow || (err == nil) != (slowErr == nil) || err == nil && !strings.HasPrefix(raw, line+"\n"+string(early)) {
		t.Fatalf("%q was read as %q and %q, or byte by byte as %q", raw, line, early, slow)
	}
	target, parseErr := parseRequest(line)
	if err != nil || parseErr != nil {
		return false
	}
	if again, err := parseRequest(target.String()); err != nil || again != target {
		t.Fatalf("%q gave %v, which gives %v, %v", raw, target, again, err)
	}
	if _, err := netip.ParseAddr(target.host); err != nil {
		if !madeOf(target.host, "abcdefghijklmnopqrstuvwxyz0123456789-_.") || madeOf(target.host, "0123456789.") {
			t.Fatalf("%q gave the name %q", raw, target.host)
		}
	}
	return true
}

func TestRequestLineHasOneReading(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	pieces := []string{"a", "B", "com", "1", "127", "0x", ".", ".", ".", "-", ":", "::", "[", "]", "%", "#", "\x00", "\r", "\n", " ", "é"}
	accepted := 0
	for range 20_000 {
		var raw strings.Builder
		for range random.IntN(8) {
			raw.WriteString(pieces[random.IntN(len(pieces))])
		}
		if checkRequest(t, raw.String()+":443\nrest") {
			accepted++
		}
	}
	if accepted < 100 {
		t.Errorf("only %d lines were accepted", accepted)
	}
}

func FuzzRequestLine(f *testing.F) {
	for _, seed := range []string{"x.com:443\nGET", "[::1]:80\n", "1.2.3.4.:80\n", "0x7f.1:80\n"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, raw string) { checkRequest(t, raw) })
}

func FuzzReply(f *testing.F) {
	f.Add("OK\n* ready")
	f.Add("ERR denied: no\n")
	f.Fuzz(func(t *testing.T, raw string) {
		conn := scripted{strings.NewReader(raw)}
		reply, _ := exchange(conn, "x.com:443")
		if ok := strings.HasPrefix(raw, replyOK); ok != (reply == replyOK) || ok && conn.Len() != len(raw)-len(replyOK) {
			t.Errorf("%q gave %q and left %d bytes", raw, reply, conn.Len())
		}
	})
}

type scripted struct{ *strings.Reader }

func (scripted) Write(p []byte) (int, error) { return len(p), nil }
