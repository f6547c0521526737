package serve

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/emersion/go-smtp"
)

// refused returns the one line with which serve declines to start.
func (h *home) refused() string {
	h.Helper()
	printed, err := h.command("serve").CombinedOutput()
	if err == nil || strings.Count(string(printed), "\n") != 1 {
		h.Fatalf("serve: %v\n%s", err, printed)
	}
	return string(printed)
}

func TestMistakesAtStartNameTheCure(t *testing.T) {
	t.Parallel()
	h := newHome(t, withSMTP).start()
	contains(t, h.refused(), "is running already", "stop that one")
	other := newHome(t, fmt.Sprintf("smtp { listen = %q }\n", h.where("smtp")))
	contains(t, other.refused(), h.where("smtp")+" is in use", "choose another port with smtp { listen =")
	h.send(invite{title: "Undisturbed"}.String())
}

func TestReload(t *testing.T) {
	t.Parallel()
	h := newHome(t, behindMTA).start()
	page, listener := h.where("page"), h.where("smtp")
	lingering, err := net.Dial("tcp", listener)
	must(t, err)
	defer lingering.Close()
	_, err = lingering.Read(make([]byte, 1))
	must(t, err)

	h.reload(behindMTA, senders, "feed "+anyPort)
	if h.where("page") != page || h.where("smtp") != listener || h.get(h.where("feed")).status != http.StatusOK {
		t.Errorf("after the reload:\n%s", read(filepath.Join(h.dir, "stdout")))
	}
	must(t, lingering.SetDeadline(time.Now().Add(patience)))
	if _, err := io.ReadAll(lingering); err != nil {
		t.Errorf("a client of the old configuration was not hung up on: %v", err)
	}

	h.configure(behindMTA, "sendrs {}\n")
	h.signal(syscall.SIGHUP)
	h.await("the complaint", func() bool { return slices.Equal(h.health().Failing, []string{"reload"}) })
	contains(t, h.log(), "keeping the old configuration", "sendrs")
	contains(t, h.get(page).body, "the old configuration is still in use")
	h.send(invite{title: "Still trusted"}.String())
	h.awaitTitles(h.calendar(), "Still trusted")

	h.reload(behindMTA)
	if state := h.health(); state.Status != "ok" {
		t.Errorf("after a good reload: %+v", state)
	}
}

// slowStep makes the reading of each mail take a second.
const slowStep = `tool "slow" {
	plugin = "command"
	allow { argv = ["sleep", "1"] }
	on "text" { argv = ["sleep", "1"] }
}
`

func TestSIGTERMFinishesTheMailUnderWay(t *testing.T) {
	t.Parallel()
	h := newHome(t, behindMTA, senders, slowStep).start()
	idle, err := smtp.Dial(h.where("smtp"))
	must(t, err)
	defer idle.Close()
	h.send(invite{title: "Under way"}.String())
	h.await("the slow step", func() bool { return strings.Contains(read(filepath.Join(h.data, "audit.jsonl")), `"slow"`) })
	h.stop()
	if titles := titlesIn(h.calendar()); !slices.Equal(titles, []string{"Under way"}) {
		t.Errorf("on the calendar: %q", titles)
	}
}

func TestStoppedSyncShowsInHealthAndOnThePage(t *testing.T) {
	t.Parallel()
	mailbox, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer mailbox.Close()
	go func() {
		for conn, err := mailbox.Accept(); err == nil; conn, err = mailbox.Accept() {
			conn.Close()
		}
	}()
	h := newHome(t).start()
	if got := h.get(h.origin() + "/healthz"); got.status != http.StatusOK || h.health().Status != "ok" {
		t.Errorf("at first: %+v", got)
	}

	h.reload(imapTool(mailbox.Addr().String(), ""))
	h.await("the sync to fail", func() bool { return slices.Equal(h.health().Failing, []string{"mailbox"}) })
	got, page := h.get(h.origin()+"/healthz"), h.get(h.where("page")).body
	if got.status != http.StatusServiceUnavailable || strings.Contains(got.body, "imap.example") {
		t.Errorf("health: %+v", got)
	}
	contains(t, page, "mailbox is failing", "imap.example:993")
	diagnosis := h.fail("doctor")
	contains(t, diagnosis, "FAILING", "as serve last saw it", "imap.example:993")
	if strings.Contains(page+diagnosis+h.log(), password) {
		t.Error("the password is shown")
	}

	// Neither a restart nor a call that never ends is a cure.
	h.stop()
	h.configure(imapTool(hungServer(t).address, ""))
	if state := h.start().health(); !slices.Equal(state.Failing, []string{"mailbox"}) {
		t.Errorf("after a restart: %+v", state)
	}
	h.reload()
	h.run("doctor")
}

const password = "correct-horse"

func imapTool(address, more string) string {
	return fmt.Sprintf(`tool "mailbox" {
		plugin   = "imap"
		egress   = ["imap.example:993"]
		pin      = { "imap.example:993" = %q }
		timeout  = "10m"
		settings = { server = "imap.example:993", username = "ann", password = %q }
		%s
		allow { argv = ["poll"] }
		on "poll" { argv = ["poll"] }
	}
	`, address, password, more)
}

func TestWhatTheUserDidInTheCalendarStays(t *testing.T) {
	t.Parallel()
	h := newHome(t, behindMTA, senders).start()
	h.send(invite{title: "Edited"}.String(), invite{title: "Deleted"}.String(), invite{title: "Untouched"}.String())
	h.settle()
	for _, file := range calendarFiles(h.calendar()) {
		if content := read(file); strings.Contains(content, "SUMMARY:Edited") {
			write(t, file, strings.Replace(content, "SUMMARY:Edited", "SUMMARY:My own words", 1))
		} else if strings.Contains(content, "SUMMARY:Deleted") {
			must(t, os.Remove(file))
		}
	}
	for sequence := 1; sequence <= 2; sequence++ {
		for _, uid := range []string{"Edited", "Deleted", "Untouched"} {
			h.send(invite{title: fmt.Sprint(uid, " ", sequence), uid: uid, sequence: sequence}.String())
		}
		h.settle()
		h.awaitTitles(h.calendar(), "My own words", fmt.Sprint("Untouched ", sequence))
		h.stop()
		h.start()
	}
	contains(t, h.run("review"), "Edited 2", "you have changed its title in your calendar")
}

func TestCalendarFolderThatHasGoneIsWrittenAgain(t *testing.T) {
	t.Parallel()
	h := newHome(t, behindMTA, senders).start()
	h.send(invite{title: "Swim"}.String(), invite{title: "Chess"}.String())
	h.settle()
	must(t, os.Rename(h.calendar(), filepath.Join(h.dir, "mislaid")))
	h.send(invite{title: "Swim, later", uid: "Swim", sequence: 1}.String())
	h.awaitTitles(h.calendar(), `Swim\, later`, "Chess")
}
