package broker_test

import (
	"context"
	"errors"
	"net"
	"strings"
	"testing"
	"time"

	"github.com/emaildrop/emaildrop/broker"
)

func TestAllowedNameIsRecordedThenDialledByAddress(t *testing.T) {
	r := (&rig{egress: []string{"x.com:443"}, answers: []string{publicA}}).start(t)
	if got := r.say(t, "X.com.:443\nsent early"); got != "OK\nsent early" {
		t.Errorf("got %q", got)
	}
	r.end()
	same(t, "look-ups, with the dot that bars search domains", r.lookups, "x.com.")
	same(t, "dials", r.dials, publicA+":443")
	same(t, "decisions", r.decisions, broker.Decision{Target: "x.com:443", Allowed: true, Reason: "in the tool's egress list", Address: publicA + ":443"})
	if len(r.tunnels) != 1 || r.tunnels[0].Sent != 10 || r.tunnels[0].Received != 10 || r.tunnels[0].Duration <= 0 {
		t.Errorf("tunnels: got %+v", r.tunnels)
	}
}

func TestEmptyPolicyAllowsNothing(t *testing.T) {
	r := (&rig{answers: []string{publicA}}).start(t)
	if got := r.say(t, "x.com:443\n"); got != "ERR denied: not in the tool's egress list\n" {
		t.Errorf("got %q", got)
	}
	r.end()
	same(t, "dials", r.dials)
}

func TestDeniedRequestCausesNoLookUpAndNoDial(t *testing.T) {
	for refusal, requests := range map[broker.Refusal][]string{
		broker.Unlisted: {
			"x.com:80\n", "x.com:4430\n", "secret.x.com:443\n", "x.com.evil.org:443\n", "xn--x-9fa.com:443\n",
			"evily.com:443\n", "y.com:443\n", "a.y.com:22\n", "a.y.com.evil.org:443\n", publicA + ":443\n", "[::1]:443\n",
		},
		broker.Malformed: {
			"\n", "x.com\n", "x.com:443", "x.com:443\r\n", " x.com:443\n", "x.com:443 \n", "x.com:https\n", "x.com:+443\n",
			"x.com:0443\n", "x.com:65979\n", "x.com..:443\n", ".y.com:443\n", "*.y.com:443\n", "[x.com]:443\n", "[a.y.com]:443\n",
			"evil.org\x00.y.com:443\n", "evil.org#.y.com:443\n", "evil.org%2f.y.com:443\n", "evil.org/.y.com:443\n",
			"evil.org\\.y.com:443\n", "evil.org@x.com:443\n", "[::1%.y.com]:443\n", "ｘ.com:443\n", "\x1b[2J\xff:443\n",
			"2130706433:443\n", "0177.0.0.1:443\n", "0x7f000001:443\n", "127.0.0.0X1:443\n", "127.1:443\n",
			"CONNECT x.com:443 HTTP/1.1\n", strings.Repeat("a.", 200) + "y.com:443\n",
		},
	} {
		for _, request := range requests {
			r := (&rig{egress: []string{"x.com:443", "*.y.com:443"}, answers: []string{publicA}}).start(t)
			reply := r.say(t, request)
			r.end()
			if !strings.HasPrefix(reply, "ERR denied: ") || len(r.lookups)+len(r.dials) > 0 {
				t.Errorf("%q: got %q, the look-ups %q and the dials %q", request, reply, r.lookups, r.dials)
			}
			if len(r.decisions) != 1 || r.decisions[0].Allowed || r.decisions[0].Refusal != refusal {
				t.Fatalf("%q: got %+v, want refusal %d", request, r.decisions, refusal)
			}
			if advice := r.decisions[0].Advice("t"); strings.ContainsFunc(advice, func(r rune) bool { return r < ' ' || r > '~' }) {
				t.Errorf("%q: the advice %q is not plain", request, advice)
			}
		}
	}
}

func TestOneSpecialAnswerRefusesTheName(t *testing.T) {
	for special := range strings.FieldsSeq(`
		127.0.0.1 127.9.9.9 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 100.64.0.1 198.18.0.1 224.0.0.1 255.255.255.255
		169.254.169.254 168.63.129.16 100.100.100.200 192.0.0.192
		:: ::1 fe80::1 fe80::1%eth0 2606:2800::1%eth0 fc00::1 fd00:ec2::254 fec0::1 ff02::1 2001:db8::1 4000::1
		::ffff:127.0.0.1 ::ffff:169.254.169.254 ::7f00:1 64:ff9b::a9fe:a9fe 64:ff9b:1::1 2002:7f00:1:: 2001:0:4136:e378::1`) {
		for _, answer := range []string{special, publicA + " " + special, strings.Repeat(publicA+" ", 9) + special} {
			r := (&rig{egress: []string{"x.com:443"}, answers: []string{answer}}).start(t)
			reply := r.say(t, "x.com:443\n")
			r.end()
			if strings.ContainsAny(reply, "0123456789") || len(r.dials) > 0 || r.decisions[0].Refusal != broker.NotPublic {
				t.Errorf("%s: got %q, the dials %q and %+v", answer, reply, r.dials, r.decisions)
			}
		}
	}
}

func TestListedLoopbackStillNeedsAPin(t *testing.T) {
	targets := []string{"127.0.0.1:80", "[::1]:80", "[::ffff:10.0.0.1]:80", "localhost:80", "a.localhost:80"}
	r := (&rig{egress: targets, answers: []string{publicA}}).start(t)
	for _, target := range targets {
		if got := r.say(t, target+"\n"); !strings.Contains(got, "no pin") {
			t.Errorf("%s: got %q", target, got)
		}
	}
	r.end()
	same(t, "look-ups", r.lookups)
	same(t, "dials", r.dials)
}

func TestRebindingIsCaughtAtTheNextRequest(t *testing.T) {
	r := (&rig{egress: []string{"x.com:443"}, answers: []string{"::ffff:" + publicA, "127.0.0.1"}}).start(t)
	if first, second := r.say(t, "x.com:443\n"), r.say(t, "x.com:443\n"); first != "OK\n" || !strings.HasPrefix(second, "ERR denied") {
		t.Errorf("got %q, then %q", first, second)
	}
	r.end()
	same(t, "look-ups", r.lookups, "x.com.", "x.com.")
	same(t, "dials", r.dials, publicA+":443")
}

func TestPinIsForOneTargetAndNeedsNoLookUp(t *testing.T) {
	r := (&rig{egress: []string{"*.lan:80"}, pins: map[string]string{"NAS.lan:80": "192.168.1.5:8080"}, answers: []string{"192.168.1.5"}}).start(t)
	r.say(t, "nas.lan:80\n")
	r.say(t, "printer.lan:80\n")
	r.end()
	same(t, "look-ups", r.lookups, "printer.lan.")
	same(t, "dials", r.dials, "192.168.1.5:8080")
}

func TestFailureIsNoDenialAndNamesNoAddress(t *testing.T) {
	for want, r := range map[string]*rig{
		"the name did not resolve": {},
		"connection refused":       {answers: []string{publicA}, down: publicA + ":443"},
		"no answer in time":        {answers: []string{publicA}, silent: publicA + ":443", limits: broker.Limits{Connect: time.Millisecond}},
	} {
		r.egress = []string{"x.com:443"}
		err := broker.Request(t.Context(), dial(t, r.start(t).address), "x.com:443")
		r.end()
		if got, ok := errors.AsType[*broker.Error](err); !ok || *got != (broker.Error{Target: "x.com:443", Reason: want}) {
			t.Errorf("got %#v, want %q", err, want)
		}
		if len(r.decisions) != 1 || !r.decisions[0].Allowed || len(r.tunnels) != len(r.dials) {
			t.Errorf("%s: got %+v and %+v", want, r.decisions, r.tunnels)
		}
	}
}

func TestNextAddressIsTriedWhenOneDoesNotAnswer(t *testing.T) {
	r := (&rig{
		egress: []string{"x.com:443"}, answers: []string{publicA + " " + publicB + " " + publicV6},
		down: publicA + ":443", silent: "[" + publicV6 + "]:443", limits: broker.Limits{Connect: time.Millisecond},
	}).start(t)
	if got := r.say(t, "x.com:443\nhello"); got != "OK\nhello" {
		t.Errorf("got %q", got)
	}
	r.end()
	same(t, "dials", r.dials, r.down, r.silent, publicB+":443")
}

func TestNoDialWithoutARecord(t *testing.T) {
	r := (&rig{egress: []string{"x.com:443"}, answers: []string{publicA + " " + publicB}, auditErr: errors.New("/home/me: disk full")}).start(t)
	if got := r.say(t, "x.com:443\n"); got != "ERR failed: the host could not write its audit log\n" {
		t.Errorf("got %q", got)
	}
	r.end()
	same(t, "dials", r.dials)

	if err := new(broker.Broker).Serve(t.Context(), listen(t)); err == nil || !strings.Contains(err.Error(), "Recorder") {
		t.Errorf("with no Recorder: got %v", err)
	}
}

func TestAdviceNamesTheHCL(t *testing.T) {
	r := (&rig{egress: []string{"nas.lan:80"}, answers: []string{"192.168.1.5", "169.254.169.254"}}).start(t)
	for _, request := range []string{"X.com:443\n", "nas.lan:80\n", "nas.lan:80\n"} {
		r.say(t, request)
	}
	r.end()
	var advice []string
	for _, d := range r.decisions {
		advice = append(advice, d.Advice("fetch"))
	}
	same(t, "advice", advice,
		`tool "fetch" may not reach x.com:443; to allow it, add to its block in emaildrop.hcl: egress = ["x.com:443"]`,
		`tool "fetch" may not reach nas.lan:80: 192.168.1.5 is not a public address; if it is yours, add to the tool's block in emaildrop.hcl: pin = { "nas.lan:80" = "192.168.1.5:80" }`,
		`tool "fetch" may not reach nas.lan:80: 169.254.169.254 is not a public address, and cannot be pinned`)
}

func TestRequestEndsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	mute := serve(t, func(*net.TCPConn) { cancel(); <-t.Context().Done() })
	if err := broker.Request(ctx, dial(t, mute), "x.com:443"); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestRequestCannotSmuggleASecondLine(t *testing.T) {
	r := (&rig{egress: []string{"x.com:443"}, answers: []string{publicA}}).start(t)
	if broker.Request(t.Context(), dial(t, r.address), "x.com:443\nGET /") == nil {
		t.Error("the request went through")
	}
	r.end()
	same(t, "decisions", r.decisions)
}
