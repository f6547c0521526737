//go:build interop && linux

package serve

import (
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

const cyrusConfig = `configdirectory: DIR/state
defaultpartition: default
partition-default: DIR/spool
sievedir: DIR/sieve
servername: dav.example
admins: admin
allowplaintext: yes
httpmodules: caldav
sasl_pwcheck_method: alwaystrue
sasl_mech_list: PLAIN
tls_server_cert: DIR/cert.pem
tls_server_key: DIR/key.pem
`

const cyrusServices = `START {
  recover cmd="BIN/ctl_cyrusdb -C DIR/config -r"
}
SERVICES {
  imap cmd="BIN/imapd -C DIR/config" listen="DIR/imap" prefork=0
  https cmd="BIN/httpd -C DIR/config -s" listen="ADDRESS" prefork=0
}
`

// startCyrus runs Fastmail's server, as scripts/cyrus.sh has unpacked it. It takes any password.
func startCyrus(t *testing.T) *peer {
	t.Helper()
	p := newPeer(t, "dav.example")
	output(t, exec.Command("cp", "-R", "../../.tools/cyrus", p.path("root"))) // to where another user can read it
	fill := strings.NewReplacer("DIR", p.dir, "BIN", p.path("root/usr/lib/cyrus/bin"), "ADDRESS", p.address).Replace
	write(t, p.path("config"), fill(cyrusConfig))
	write(t, p.path("services"), fill(cyrusServices))
	for _, dir := range []string{"state/db", "state/socket", "state/proc", "state/lock", "spool", "sieve"} {
		must(t, os.MkdirAll(p.path(dir), 0o700))
	}
	account, _ := p.dropRoot()
	libraries, _ := filepath.Glob(p.path("root/usr/lib/*-linux-*"))
	older, _ := filepath.Glob(p.path("root/lib/*-linux-*"))
	p.argv = []string{
		"env", "CYRUS_USER=" + account, "LD_LIBRARY_PATH=" + strings.Join(append(libraries, older...), ":"),
		fill("BIN/master"), "-C", p.path("config"), "-M", p.path("services"), "-p", p.path("pid"), "-D",
	}
	p.start()

	// A user exists once they have a mailbox.
	admin, err := net.Dial("unix", p.path("imap"))
	must(t, err)
	defer admin.Close()
	_, err = io.WriteString(admin, "a LOGIN admin any\r\nb CREATE user/ann\r\nc LOGOUT\r\n")
	must(t, err)
	answers, err := io.ReadAll(admin)
	must(t, err)
	contains(t, string(answers), "b OK")
	return p
}

func TestAnInvitationThatCyrusHasFiledCountsAsWritten(t *testing.T) {
	server := startCyrus(t)
	home := "https://" + server.address + "/dav/calendars/user/ann/"
	server.ask("PROPFIND", home+"Default/", "")
	server.ask("MKCALENDAR", home+"mail/", "")
	gala := invite{title: "Swim gala", uid: "gala"}
	_, filed, _ := strings.Cut(gala.String(), "\r\n\r\n")
	server.ask("PUT", home+"Default/gala.ics", strings.NewReplacer("METHOD:REQUEST\r\n", "", "END:VEVENT",
		"ATTENDEE;SCHEDULE-AGENT=CLIENT:mailto:ann@dav.example\r\nEND:VEVENT").Replace(filed))

	h := newHome(t, server.keyedTool("/dav/calendars/user/ann/mail/"))
	h.hand(gala)
	h.hand(invite{title: "Chess club"})
	for _, event := range h.list("events") {
		if len(event.Problems) > 0 {
			t.Errorf("%s has the problems %q", event.Title, event.Problems)
		}
	}
	if got := properties(server.ask("GET", home+"mail/", ""), "SUMMARY"); len(got) != 1 || got[0] != "Chess club" {
		t.Errorf("the calendar for mail holds %q", got)
	}
	contains(t, server.ask("GET", home+"Default/gala.ics", ""), "SUMMARY:Swim gala")
}
