package serve

import (
	"errors"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/emersion/go-smtp"
)

func TestDropFolder(t *testing.T) {
	t.Parallel()
	h := newHome(t)
	h.drop("early.eml", invite{title: "Before the start", from: stranger}.String())
	h.start()
	if h.where("drop") != filepath.Join(h.data, "drop") || h.where("calendar") != h.calendar() || h.where("smtp")+h.where("feed") != "" {
		t.Errorf("serve printed:\n%s", read(filepath.Join(h.dir, "stdout")))
	}
	const separator = "From office@school.example Fri Jan  1 09:00:00 2027\r\n"
	h.drop("term.mbox", separator+invite{title: "Choir"}.String()+"\r\n"+separator+invite{title: "Chess"}.String())
	h.drop("again.eml", invite{title: "Choir"}.String())
	h.drop("junk.eml", unreadable)
	h.drop("download.part", invite{title: "Not whole"}.String())

	h.await("the files to move", func() bool { return len(h.dropped("done")) == 3 && len(h.dropped("failed")) == 2 })
	h.awaitTitles(h.calendar(), "Before the start", "Choir", "Chess")
	if left := h.dropped(""); !slices.Equal(left, []string{"download.part"}) {
		t.Errorf("left in the drop folder: %q", left)
	}
	h.stop()
	contains(t, read(filepath.Join(h.data, "drop/failed/junk.eml.why")), "not a mail")
	contains(t, h.only("mails", "--problems").Error, "not a mail")

	must(t, filepath.WalkDir(h.data, func(path string, entry fs.DirEntry, err error) error {
		if info, _ := entry.Info(); err == nil && info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s has mode %v", path, info.Mode())
		}
		return err
	}))
}

func TestHalfCopiedFileWaits(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux tells that a stalled copy is still open")
	}
	h := newHome(t).start() // not parallel: another test's child could inherit the open file
	mail := invite{title: "Slow copy"}.String()
	file, err := os.Create(filepath.Join(h.data, "drop", "slow.eml"))
	must(t, err)
	defer file.Close()
	_, err = file.WriteString(mail[:len(mail)/2])
	must(t, err)

	h.drop("then.eml", invite{title: "Quick copy"}.String())
	h.await("the later file", func() bool { return len(h.dropped("done")) == 1 })
	if taken := h.only("mails"); taken.Subject != "Invitation: Quick copy" {
		t.Fatalf("took %+v", taken)
	}
	_, err = file.WriteString(mail[len(mail)/2:])
	must(t, errors.Join(err, file.Close()))
	h.awaitTitles(h.calendar(), "Slow copy", "Quick copy")
}

func TestLMTPTakesOnlyItsRecipients(t *testing.T) {
	t.Parallel()
	h := newHome(t, senders, `smtp {
		listen     = "127.0.0.1:0"
		lmtp       = true
		behind_mta = true
		recipients = ["ann@home.example"]
	}`).start()
	deliver := func(to, title string) error {
		conn, err := net.Dial("tcp", h.where("smtp"))
		must(t, err)
		client := smtp.NewClientLMTP(conn)
		defer client.Close()
		return client.SendMail(office, []string{to}, strings.NewReader(invite{title: title}.String()))
	}
	if refusal, ok := errors.AsType[*smtp.SMTPError](deliver("bo@elsewhere.example", "Relayed")); !ok || refusal.Code != 550 {
		t.Errorf("a mail for someone else: %v", refusal)
	}
	must(t, deliver("ann@home.example", "Swim"))
	h.awaitTitles(h.calendar(), "Swim")
	h.only("mails")
}

func TestStrangersCannotFillTheCalendar(t *testing.T) {
	t.Parallel()
	h := newHome(t, behindMTA, senders).start()
	h.send(invite{title: "Swim"}.String(), invite{title: "Swim"}.String())
	h.awaitTitles(h.calendar(), "Swim")
	h.send(
		invite{title: "Stranger's", from: stranger}.String(),
		invite{title: "Forged", forged: true}.String(),
		invite{title: "Colleague's change", uid: "Swim", sequence: 1, from: "coach@school.example"}.String(),
		invite{title: "Spam", from: "deals@spam.example"}.String())
	h.settle()
	h.reload(withSMTP, senders)
	h.send(invite{title: "Not behind the server"}.String())
	h.settle()

	h.awaitTitles(h.calendar(), "Swim")
	reasons := map[string]string{}
	for _, item := range h.list("review") {
		reasons[item.Title] = item.Reason
	}
	want := map[string]string{
		"Stranger's":            stranger + " is not a trusted sender",
		"Forged":                "could not confirm that the mail is from school.example",
		"Colleague's change":    "the event came from someone else",
		"Not behind the server": "set behind_mta = true",
	}
	page := h.get(h.where("page")).body
	for title, reason := range want {
		contains(t, reasons[title], reason)
		contains(t, page, reason)
	}
	mails := h.list("mails")
	if len(reasons) != len(want) || len(mails) != 6 || mails[1].State != "ignored" {
		t.Errorf("in review: %q\nmails: %+v", reasons, mails)
	}
}

func TestCommandsWorkWhileServeRuns(t *testing.T) {
	t.Parallel()
	h := newHome(t, withSMTP).start()
	process := h.command("process", "-")
	process.Stdin = strings.NewReader(invite{title: "By hand"}.String())
	contains(t, output(t, process), "added", "By hand")

	h.send(invite{title: "Wanted", from: stranger}.String())
	h.settle()
	h.run("review", "accept", h.only("review").ID.String(), "--title", "Corrected")
	h.send(invite{title: "Unwanted", from: stranger}.String())
	h.settle()
	h.run("review", "reject", h.only("review").ID.String())
	h.send(invite{title: "Unwanted", from: stranger, sequence: 1}.String())
	h.settle()

	h.awaitTitles(h.calendar(), "By hand", "Corrected")
	contains(t, h.run("events"), "By hand", "Corrected")
	contains(t, h.get(h.where("page")).body, "By hand", "Corrected", "Nothing needs a decision")
	h.run("audit", "verify")
}
