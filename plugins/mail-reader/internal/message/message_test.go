package message

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

// outline writes a message as type(content), or [parts]. What is damaged ends in "!".
func outline(p *Part) string {
	mark := ""
	content, err := p.Body()
	if err != nil || p.Damage != nil {
		mark = "!"
	}
	if len(p.Parts) == 0 {
		return fmt.Sprintf("%s(%s)%s", p.Type, strings.Join(strings.Fields(string(content)), " "), mark)
	}
	var parts []string
	for _, part := range p.Parts {
		parts = append(parts, outline(part))
	}
	return "[" + strings.Join(parts, " ") + "]" + mark
}

const (
	mixed = "Content-Type: multipart/mixed; boundary=b\n\n"
	plain = "Content-Type: text/plain\n\n"
)

var long = strings.Repeat("a", 5000)

var structures = []struct{ name, mail, want string }{
	{"preamble and epilogue", mixed + "x\n--b\n" + plain + "one\n--b\n\ntwo\n--b--\ny", "[text/plain(one) (two)]"},
	{"no closing delimiter", mixed + "--b\n" + plain + "one", "[text/plain(one)]!"},
	{"a boundary that begins another", mixed + "--b\nContent-Type: multipart/mixed; boundary=b2\n\n--b2\n\none\n--b2--\n--b--", "[[(one)]]"},
	{"only the inner closing delimiter", mixed + "--b\nContent-Type: multipart/mixed; boundary=c\n\n--c\n\none\n--c--\n", "[[(one)]]"},
	{"a malformed part", mixed + "--b\n\none\n--b\nno field\n\ntwo\n--b--", "[(one)]!"},
	{"long parts that begin alike", mixed + "--b\n\n" + long + "1\n--b\n\n" + long + "2\n--b--", "[(" + long + "1) (" + long + "2)]"},
	{"a boundary within a line", mixed + "--b\n\none --b\n--b--", "[(one --b)]"},
	{"spaces after a boundary", mixed + "--b \n\none\n--b-- ", "[(one)]"},
	{"another boundary than declared", mixed + "--c\n" + plain + "one\n--c--", "(--c Content-Type: text/plain one --c--)!"},
	{"no boundary at all", "Content-Type: multipart/mixed\n\none", "(one)!"},
	{"an unquoted boundary", "Content-Type: multipart/mixed; boundary==_a/b\n\n--=_a/b\n\none\n--=_a/b--", "[(one)]"},
	{"no empty line below the header", "Content-Type: text/plain\nSee you there", "text/plain(See you there)!"},
	{"mail copied from a window", "From: Al\nSubject: a\n b\nSee you there", "(See you there)"},
	{"an mbox line", "From a@example.com Mon Mar  1 09:00:00 2027\n" + plain + "one", "text/plain(one)"},
	{"emlx", "29   \n" + plain + "one<?xml version=\"1.0\"?><plist></plist>", "text/plain(one)"},
	{"quoted-printable", "Content-Transfer-Encoding: Quoted-Printable;\n\na=3Db= \nc =zz", "(a=bc =zz)"},
	{"a long line of quoted-printable", "Content-Transfer-Encoding: quoted-printable\n\n" + long + "=3D", "(" + long + "=)"},
	{"base64 with a list's footer", "Content-Transfer-Encoding: base64\n\nb25l\n-- \nThe list", "(one)!"},
	{"an unknown encoding", "Content-Transfer-Encoding: x-new\n\none", "(one)!"},
}

func TestStructureIsReadOrMarkedAsDamaged(t *testing.T) {
	for _, c := range structures {
		for _, end := range []string{"\n", "\r\n", "\r"} {
			root, err := Parse([]byte(strings.ReplaceAll(c.mail, "\n", end)))
			if err != nil {
				t.Fatal(err)
			}
			if got := outline(root); got != c.want {
				t.Errorf("%s, lines ending in %q: got %q, want %q", c.name, end, got, c.want)
			}
		}
	}
}

func TestFields(t *testing.T) {
	subject := func(p *Part) string { return p.Text("subject") }
	sender := func(p *Part) string { name, address := p.Sender(); return name + "|" + address }
	label := func(p *Part) string { return p.Param("charset") }
	for _, c := range []struct {
		header string
		get    func(*Part) string
		want   string
	}{
		{"Subject: =?utf-8?b?TcM=?=\n =?utf-8?b?pHJ6?= =?iso-8859-1?Q?_f=EAte?= now", subject, "März fête now"},
		{"SUBJECT : 2 + 2 =? 4", subject, "2 + 2 =? 4"},
		{"Subject: \xf0\xd2\nContent-Type: text/plain; charset=koi8-r", subject, "Пр"},
		{`From: "Bloom, Thad" <thad@example.com>`, sender, "Bloom, Thad|thad@example.com"},
		{"From: thad@example.com (Thad)", sender, "Thad|thad@example.com"},
		{"From: t..bloom@example.com", sender, "|t..bloom@example.com"},
		{"From: Thad [mailto:thad@example.com]", sender, "Thad|thad@example.com"},
		{"Content-Type: text/calendar; method=REQUEST;; charset=UTF-8", label, "UTF-8"},
		{"Content-Disposition: attachment; filename*0*=utf-8''f%C3%AA; filename*1=te.pdf", (*Part).Filename, "fête.pdf"},
		{"Content-Type: application/pdf; name=Spring fair.pdf", (*Part).Filename, "Spring fair.pdf"},
	} {
		part, err := Parse([]byte(c.header))
		if err != nil {
			t.Fatal(err)
		}
		if got := c.get(part); got != c.want {
			t.Errorf("%q: got %q, want %q", c.header, got, c.want)
		}
	}
}

func TestSent(t *testing.T) {
	home := time.FixedZone("", 3*3600)
	for header, want := range map[string]string{
		"Date: Tue, 2 Mar 2027 19:05:09 -0500 (EST)":            "2027-03-02T19:05:09-05:00",
		"Date: 2 Mar 27 19:05 PST":                              "2027-03-02T19:05:00-08:00",
		"Date: Tue, 2 Mar 2027 19:05:09 GMT":                    "2027-03-02T19:05:09Z",
		"Date: Tue, 2 Mar 2027 19:05:09 CET":                    "2027-03-02T19:05:00+01:00",
		"Date: Tue, 2 Mar 0027 19:05:09 +0000":                  "2027-03-02T19:05:09Z",
		"Date: 3/2/2027 12:05 AM":                               "2027-03-02T00:05:00+03:00",
		"Date: 02.03.2027 19:05":                                "2027-03-02T19:05:00+03:00",
		"Date: mardi 2 février 2027 à 19:05":                    "2027-02-02T19:05:00+03:00",
		"Date: March 2, 2027 at 7:05:09\u202fPM EST":            "2027-03-02T19:05:00-05:00",
		"Sent: Tuesday, March 2, 2027 7:05 PM":                  "2027-03-02T19:05:00+03:00",
		"Date: soon\nReceived: by a; 2 Mar 2027 19:05:09 +0000": "2027-03-02T19:05:09Z",
		"Date: 31 Feb 2027 19:05:09 +0000":                      "",
		"Date: Thu, 1 Jan 1970 00:00:00 +0000":                  "",
	} {
		got := ""
		if sent, ok := ParseHeader([]byte(header)).Sent(home, false); ok {
			got = sent.Format(time.RFC3339)
		}
		if got != want {
			t.Errorf("%q: got %q, want %q", header, got, want)
		}
	}
}

func TestPastedTextIsNoMail(t *testing.T) {
	for text, want := range map[string]bool{
		"From: a@example.com\n\nHello":                             true,
		"From:\tThad Bloom\nSent:\tTuesday\nSubject:\tChoir\n\nHi": true,
		"X-Spam: no\nMIME-Version: 1.0\n\nHello":                   true,
		"Subject: Party\nDate: Saturday, May 8\nTime: 3:00 pm":     false,
		"From: 3 pm\nTo: 5 pm":                                     false,
		"From Monday on we meet at 9:00.":                          false,
	} {
		if got := Is([]byte(text)); got != want {
			t.Errorf("%q: got %v, want %v", text, got, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, c := range structures {
		f.Add([]byte(c.mail))
	}
	f.Add([]byte(oidData + "\xa0\x80\x24\x80\x04\x01a\x04\x81\x01b\x00\x00"))
	f.Add([]byte("Date: 2 Mar 27 19:05 PST\nFrom: =?utf-8?q?a?= <a@b>\nContent-Type: a/b; name*=utf-8''%41"))
	f.Fuzz(func(t *testing.T, data []byte) {
		original := string(data)
		Is(data)
		SignedContent(data)
		if root, err := Parse(data); err == nil {
			outline(root)
			root.Sender()
			root.Filename()
			root.Header.Sent(time.UTC, true)
		}
		if string(data) != original {
			t.Error("the raw mail was changed")
		}
	})
}
