package serve

import (
	"fmt"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/emaildrop/emaildrop/chamber"
)

// A hung server accepts connections, and never answers.
type hung struct {
	address  string
	accepted atomic.Int64
}

func hungServer(t *testing.T) *hung {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	t.Cleanup(func() { listener.Close() })
	server := &hung{address: listener.Addr().String()}
	go func() {
		var held []net.Conn
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			held = append(held, conn)
			server.accepted.Add(1)
		}
		for _, conn := range held {
			conn.Close()
		}
	}()
	return server
}

func TestFilesMovedOutOfTheCalendarAreWrittenAgain(t *testing.T) {
	t.Parallel()
	h := newHome(t, behindMTA, senders).start()
	h.send(invite{title: "Swim"}.String(), invite{title: "Chess"}.String())
	h.settle()
	h.stop()
	for _, file := range calendarFiles(h.calendar()) {
		must(t, os.Rename(file, filepath.Join(h.dir, filepath.Base(file))))
	}
	h.start().awaitTitles(h.calendar(), "Swim", "Chess")
	contains(t, h.log(), "had gone at once")
	contains(t, h.get(h.where("page")).body, "had gone at once")
}

func TestBackupWorksUnderServeAndRestoreWaitsForIt(t *testing.T) {
	t.Parallel()
	h := newHome(t, behindMTA, senders).start()
	h.send(invite{title: "Before"}.String())
	file := filepath.Join(h.dir, "backup.zip")
	h.run("backup", file)
	h.send(invite{title: "After"}.String())
	contains(t, h.fail("restore", "--force", file), "stop `emaildrop serve`")
	h.awaitTitles(h.calendar(), "Before", "After")

	h.stop()
	h.run("restore", "--force", file)
	h.start().settle()
	h.awaitTitles(h.calendar(), "Before")
}

func TestDamagedCacheMendsItself(t *testing.T) {
	t.Parallel()
	h := newHome(t, behindMTA, senders)
	shared, err := chamber.DefaultCacheDir()
	must(t, err)
	cache := filepath.Join(h.dir, "cache")
	must(t, os.CopyFS(filepath.Join(cache, "base"), os.DirFS(filepath.Join(shared, "base"))))
	h.env = []string{"EMAILDROP_CACHE_DIR=" + cache}
	h.start().await("the pool", func() bool { return h.health().Chambers == 2 })

	plugins, _ := filepath.Glob(filepath.Join(cache, "root/*/root/bin/emaildrop-plugin-*"))
	if h.stop(); len(plugins) != 2 {
		t.Fatalf("the cache holds %q", plugins)
	}
	for _, plugin := range plugins {
		must(t, os.Truncate(plugin, 1<<20))
	}
	h.start().send(invite{title: "Read all the same"}.String())
	h.awaitTitles(h.calendar(), "Read all the same")
}

const brokenReader = `tool "broken" {
	plugin = "command"
	allow { argv = ["false"] }
	on "mail" { argv = ["false"] }
}
`

func TestReaderThatFailsOnEveryMailFailsHealth(t *testing.T) {
	t.Parallel()
	h := newHome(t, behindMTA, brokenReader).start()
	h.send(invite{title: "Swim"}.String())
	h.await("health to fail", func() bool { return slices.Equal(h.health().Failing, []string{"broken"}) })
	contains(t, h.fail("doctor"), "cannot read even a plain mail")

	h.reload(behindMTA, strings.ReplaceAll(brokenReader, "false", "true"))
	h.await("health to return", func() bool { return h.health().Status == "ok" })
}

// calendarTool gives its requests far longer than a test has patience.
func (server *hung) calendarTool() string {
	return fmt.Sprintf(`tool "caldav" {
		plugin   = "calendar-writer"
		egress   = ["dav.example:443"]
		pin      = { "dav.example:443" = %q }
		timeout  = "1h"
		settings = { url = "https://dav.example/" }
		allow { argv = ["caldav"] }
		on "write" { argv = ["caldav"] }
	}
	`, server.address)
}

func TestProcessFilesAnEventWhileItsCalendarServerHangs(t *testing.T) {
	t.Parallel()
	server := hungServer(t)
	h := newHome(t, server.calendarTool())
	file := filepath.Join(h.dir, "mail.eml")
	write(t, file, invite{title: "Swim"}.String())
	process := h.command("process", file)
	must(t, process.Start())
	defer func() { _ = process.Process.Kill() }() // as a rule it has ended
	h.awaitTitles(h.calendar(), "Swim")
	h.await("the server to be asked", func() bool { return server.accepted.Load() > 0 })

	must(t, process.Process.Signal(syscall.SIGTERM))
	_ = process.Wait() // it was interrupted
	if state := h.start().health(); state.Unwritten != 1 {
		t.Errorf("the event is not owed to the server: %+v", state)
	}
}

func TestHungCalendarServerHoldsUpNothingElse(t *testing.T) {
	t.Parallel()
	server := hungServer(t)
	caldav := server.calendarTool()
	h := newHome(t, behindMTA, senders, caldav).start()
	h.send(invite{title: "First"}.String())
	h.await("the server to be asked", func() bool { return server.accepted.Load() > 0 })

	h.send(invite{title: "By SMTP"}.String())
	h.awaitTitles(h.calendar(), "First", "By SMTP")
	file := filepath.Join(h.dir, "mail.eml")
	write(t, file, invite{title: "By process"}.String())
	h.run("process", file)
	if titles := titlesIn(h.calendar()); !slices.Contains(titles, "By process") {
		t.Errorf("on the calendar: %q", titles)
	}

	h.reload(behindMTA, senders, caldav)
	if state := h.health(); state.Unwritten != 3 {
		t.Errorf("what the server never took is not owed to it: %+v", state)
	}
}

func TestMailboxThatNeverAnswersFailsHealthAllTheTime(t *testing.T) {
	t.Parallel()
	server := hungServer(t)
	h := newHome(t, strings.Replace(imapTool(server.address, ""), `"10m"`, `"2s"`, 1)).start()
	h.await("health to fail", func() bool { return h.health().Status != "ok" })
	before := server.accepted.Load()
	h.await("two more calls", func() bool {
		if state := h.health(); !slices.Equal(state.Failing, []string{"mailbox"}) {
			t.Fatalf("after %d calls: %+v", server.accepted.Load(), state)
		}
		return server.accepted.Load() >= before+2
	})
}

func TestLargeExportIsReadWhole(t *testing.T) {
	t.Parallel()
	const count, coming = 2000, 100
	export := "BEGIN:VCALENDAR\r\nVERSION:2.0\r\n"
	for n := range count {
		export += fmt.Sprintf("BEGIN:VEVENT\r\nUID:%d\r\nSUMMARY:Lesson %[1]d\r\nDTSTART:%sT150000Z\r\nEND:VEVENT\r\n",
			n, day(n-count+coming).Format("20060102"))
	}
	h := newHome(t)
	file := filepath.Join(h.dir, "export.ics")
	write(t, file, export+"END:VCALENDAR\r\n")
	h.run("process", file)
	if titles := titlesIn(h.calendar()); len(titles) != count || !slices.Contains(titles, fmt.Sprint("Lesson ", count-1)) {
		t.Errorf("%d of %d events are on the calendar", len(titles), count)
	}
}

func TestHealthAnswersWhileAReloadWaitsForAMail(t *testing.T) {
	t.Parallel()
	h := newHome(t, behindMTA, senders, strings.ReplaceAll(slowStep, `"1"`, `"600"`)).start()
	h.send(invite{title: "Under way"}.String())
	h.await("the slow step", func() bool { return strings.Contains(read(filepath.Join(h.data, "audit.jsonl")), `"slow"`) })
	h.signal(syscall.SIGHUP)
	// The waiting chambers go first, as the reload begins.
	h.await("the reload to begin", func() bool { return h.health().Chambers == 0 })
	if state := h.health(); state.Queued != 1 || strings.Contains(h.log(), "reloaded") {
		t.Errorf("health answered only after the reload: %+v", state)
	}
}
