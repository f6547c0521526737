//go:build interop && linux

package serve

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestFromDovecotToRadicaleThroughVMs(t *testing.T) {
	leavesNoProcess(t)
	mailbox, server := startDovecot(t), startRadicale(t)
	h := newHome(t, behindMTA, senders, mailbox.tool(), server.tool())
	h.backend = "qemu"
	mails := []string{
		invite{title: "Swim gala", uid: "gala"}.String(),
		invite{title: "Swim gala (new date)", uid: "gala", sequence: 1}.String(),
		invite{title: "Swim gala (new date)", uid: "gala", sequence: 2, cancelled: true}.String(),
	}
	mailbox.deliver(mails[0])
	h.start().awaitTitles(server.calendar(), "Swim gala")
	mailbox.deliver(mails[1])
	h.awaitTitles(server.calendar(), "Swim gala (new date)")

	write(t, filepath.Join(h.dir, "chess.eml"), invite{title: "Chess club"}.String())
	output(t, exec.Command("swaks", "--server", h.where("smtp"), "--helo", "mx.home.example",
		"--from", office, "--to", "ann@home.example", "--data", "@"+filepath.Join(h.dir, "chess.eml")))
	h.awaitTitles(server.calendar(), "Swim gala (new date)", "Chess club")
	want := fmt.Sprintf("%s 15:00 Chess club\n%s 15:00 Swim gala (new date)\n", day(0).Format("2006-01-02"), day(1).Format("2006-01-02"))
	for _, folder := range []string{h.calendar(), vdirsyncer(t, server)} {
		if got := khal(t, folder); got != want {
			t.Errorf("khal lists %s as\n%swant\n%s", folder, got, want)
		}
	}

	mailbox.deliver(mails[2])
	h.awaitTitles(server.calendar(), "Chess club")
	h.awaitTitles(h.calendar(), "Chess club")
	h.stop()

	kept := mailbox.untouched()
	for _, mail := range mails {
		if !slices.Contains(kept, strings.ReplaceAll(mail, "\r\n", "\n")) {
			t.Errorf("the mailbox has changed, and lacks\n%s", mail)
		}
	}
	audit := read(filepath.Join(h.data, "audit.jsonl"))
	contains(t, audit, `"backend":"qemu"`, `"target":"imap.example:993"`, `"target":"dav.example:443"`)
	if strings.Contains(audit+h.log(), password) || strings.Contains(audit, `"allowed":false`) {
		t.Errorf("a secret or a refusal is on record:\n%s", audit)
	}
	h.run("audit", "verify")
}

// vdirsyncer downloads the calendar, and returns the folder.
func vdirsyncer(t *testing.T, server radicale) string {
	t.Helper()
	dir := t.TempDir()
	must(t, os.Mkdir(filepath.Join(dir, "phone"), 0o700))
	write(t, filepath.Join(dir, "config"), fmt.Sprintf(`[general]
status_path = "%[1]s/status"
[pair home]
a = "phone"
b = "server"
collections = null
[storage phone]
type = "filesystem"
path = "%[1]s/phone"
fileext = ".ics"
[storage server]
type = "caldav"
url = "https://%s/ann/home/"
username = "ann"
password = %q
verify = %q
read_only = true
`, dir, server.address, password, server.path("cert.pem")))
	for _, verb := range []string{"discover", "sync"} {
		command := exec.Command("vdirsyncer", "--config", filepath.Join(dir, "config"), verb)
		command.Env = append(os.Environ(), "no_proxy=127.0.0.1")
		output(t, command)
	}
	return filepath.Join(dir, "phone")
}

func khal(t *testing.T, folder string) string {
	t.Helper()
	return khalIn(t, folder, "UTC", "today", 60)
}

// khalIn lists the starts and titles of some days, in a zone.
func khalIn(t *testing.T, folder, zone, from string, days int) string {
	t.Helper()
	dir := t.TempDir()
	write(t, filepath.Join(dir, "config"), fmt.Sprintf(`[calendars]
[[home]]
path = %s
readonly = True
[sqlite]
path = %s/khal.db
[locale]
local_timezone = %s
default_timezone = %[3]s
timeformat = %%H:%%M
dateformat = %%Y-%%m-%%d
longdateformat = %%Y-%%m-%%d
datetimeformat = %%Y-%%m-%%d %%H:%%M
longdatetimeformat = %%Y-%%m-%%d %%H:%%M
`, folder, dir, zone))
	return output(t, exec.Command("khal", "--config", filepath.Join(dir, "config"),
		"list", "--notstarted", "--day-format", "", "--format", "{start} {title}", from, fmt.Sprint(days, "d")))
}
