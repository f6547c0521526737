package trust_test

import (
	"strings"
	"testing"

	"github.com/emaildrop/emaildrop/core/internal/trust"
)

var policy = trust.Policy{Trusted: trust.Patterns{"@school.example", "kim@club.example"}, AuthservID: "mx.home.example"}

const (
	from = "From: =?x-unknown?q?B=FCro?= <Office@School.example>\r\n"
	ours = "Authentication-Results: mx.home.example;\r\n\t"
	pass = ours + "dmarc=pass (p=NONE; sp=NONE) header.from=school.example\r\n"
)

func TestDoubt(t *testing.T) {
	const unconfirmed, nobody = "could not confirm", "exactly one sender"
	for name, test := range map[string]struct{ header, want string }{
		"dmarc":                {pass + from, ""},
		"dkim of a subdomain":  {ours + "dkim=pass header.i=@mail.school.example\r\n" + from, ""},
		"spf":                  {ours + "spf=pass smtp.mailfrom=bounce@school.example\r\n" + from, ""},
		"stranger":             {pass + "From: office@evil.example\r\n", "not a trusted sender"},
		"look-alike":           {pass + "From: office@notschool.example\r\n", "not a trusted sender"},
		"Kelvin sign":          {pass + "From: \u212aim@club.example\r\n", "not a trusted sender"},
		"address as the name":  {pass + "From: \"office@school.example\" <x@evil.example>\r\n", "not a trusted sender"},
		"no results":           {from, "has no Authentication-Results"},
		"another server":       {strings.Replace(pass, "home", "evil", 1) + from, "not from your provider"},
		"forged below":         {ours + "spf=fail smtp.mailfrom=school.example\r\n" + pass + from, unconfirmed},
		"unaligned":            {ours + "dkim=pass header.d=evil.example; spf=pass smtp.mailfrom=a@evil.example\r\n" + from, unconfirmed},
		"dmarc fails":          {ours + "spf=pass smtp.mailfrom=school.example; dmarc=fail header.from=school.example\r\n" + from, unconfirmed},
		"pass in a comment":    {ours + "spf=none (x; dkim=pass header.d=school.example )\r\n" + from, unconfirmed},
		"pass in a local part": {ours + `spf=pass (for "); dkim=pass header.d=school.example ("@evil.example) smtp.mailfrom="a@school.example"@evil.example` + "\r\n" + from, unconfirmed},
		"two From fields":      {pass + from + "From : x@evil.example\r\n", nobody},
		"two addresses":        {pass + "From: office@school.example, x@evil.example\r\n", nobody},
		"From behind a CR":     {pass + from + "X: y\rFrom: x@evil.example\r\n", nobody},
		"endless header":       {pass + from + strings.Repeat("X: y\r\n", 50_000), nobody},
	} {
		got := policy.Doubt(trust.ReadHeader([]byte(test.header+"\r\nFrom: body@evil.example\r\n")), true)
		if (got == "") != (test.want == "") || !strings.Contains(got, test.want) {
			t.Errorf("%s: the doubt is %q, want %q", name, got, test.want)
		}
	}
}

func TestResultsCountOnlyFromTheProvider(t *testing.T) {
	header := trust.ReadHeader([]byte(pass + from + "\r\n"))
	if got := policy.Doubt(header, false); !strings.Contains(got, "behind_mta") {
		t.Errorf("over open SMTP the doubt is %q", got)
	}
	for id, sure := range map[string]bool{"": false, "*.home.example": true, "*.ome.example": false, "MX.home.example": true} {
		if got := (trust.Policy{Trusted: policy.Trusted, AuthservID: id}).Doubt(header, true); (got == "") != sure {
			t.Errorf("with authserv_id %q the doubt is %q", id, got)
		}
	}
}

func TestParsePattern(t *testing.T) {
	for text, want := range map[string]trust.Pattern{
		"A@B.example": "a@b.example", "*@b.example": "@b.example", "b.example": "@b.example",
		"": "", "*": "", "a@": "", "*.b.example": "", "Kim <kim@b.example>": "",
	} {
		if got, err := trust.ParsePattern(text); got != want || (err == nil) != (want != "") {
			t.Errorf("%q gives %q, %v", text, got, err)
		}
	}
}

func FuzzReadHeader(f *testing.F) {
	f.Add([]byte(pass + from + "\r\n"))
	f.Fuzz(func(t *testing.T, raw []byte) {
		// Whatever the sender writes, the provider's failure on top stands.
		raw = append([]byte(ours+"spf=fail\r\nReceived: by mx\r\n"), raw...)
		if policy.Doubt(trust.ReadHeader(raw), true) == "" {
			t.Errorf("trusted %q", raw)
		}
	})
}
