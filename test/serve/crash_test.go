//go:build interop && linux

package serve

import (
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/emersion/go-smtp"
)

const crashMails = 200

// A post hands numbered invitations to serve, and remembers their titles.
type post struct {
	*home
	mailbox dovecot
	titles  []string
}

func (p *post) next() string {
	p.titles = append(p.titles, fmt.Sprint("Event ", len(p.titles)))
	return invite{title: p.titles[len(p.titles)-1]}.String()
}

func (p *post) bySMTP() { p.send(p.next()) }
func (p *post) byIMAP() { p.mailbox.deliver(p.next()) }
func (p *post) byDrop() { p.drop(fmt.Sprint(len(p.titles), ".eml"), p.next()) }

// allArrive checks that every event ends on each calendar exactly once.
func (p *post) allArrive(calendars ...string) {
	p.Helper()
	for _, calendar := range append(calendars, p.calendar()) {
		p.awaitTitles(calendar, p.titles...)
	}
	p.await("the drop folder to empty", func() bool { return len(p.dropped("")) == 0 })
	p.settle()
	p.stop()
	events, mails := p.list("events"), p.list("mails", "--limit", strconv.Itoa(2*crashMails))
	if len(events) != len(p.titles) || len(mails) != len(p.titles) || len(p.list("review"))+len(p.dropped("failed")) > 0 {
		p.Errorf("%d mails gave %d mails, %d events, review %v and failed files %q", len(p.titles), len(mails), len(events), p.list("review"), p.dropped("failed"))
	}
	for _, r := range append(events, mails...) {
		if len(r.Problems) > 0 || r.Error != "" {
			p.Errorf("still in trouble: %+v", r)
		}
	}
	p.run("audit", "verify")
}

// The moments are counted in lines of the audit log or in uploads, so that they
// fall within the work on a machine of any speed.
func TestKilledAtRandomLosesAndRepeatsNothing(t *testing.T) {
	leavesNoProcess(t)
	mailbox, server := startDovecot(t), startRadicale(t)
	p := &post{home: newHome(t, behindMTA, senders, mailbox.tool(), server.tool()), mailbox: mailbox}
	random := rand.New(rand.NewPCG(5, 2))
	lines := func() int { return strings.Count(read(filepath.Join(p.data, "audit.jsonl")), "\n") }
	uploads := func() int { return len(calendarFiles(server.calendar())) }
	behind := func(calendar string) bool { return len(calendarFiles(calendar)) < len(p.titles) }

	var reading, uploading int
	for len(p.titles) < crashMails {
		p.start()
		clock, moment := lines, lines()+10+random.IntN(40)
		if random.IntN(2) == 0 {
			clock, moment = uploads, uploads()+1+random.IntN(8)
		}
		way := []func(){p.bySMTP, p.byIMAP, p.byDrop}[random.IntN(3)]
		for range 5 {
			way()
		}
		for began := time.Now(); clock() < moment && behind(server.calendar()) && time.Since(began) < patience; {
			time.Sleep(5 * time.Millisecond)
		}
		time.Sleep(time.Duration(random.IntN(30)) * time.Millisecond)
		p.kill()
		if behind(p.calendar()) {
			reading++
		} else if behind(server.calendar()) {
			uploading++
		}
	}
	t.Logf("%d kills fell before the calendar folder was whole, and %d after that but before the server was", reading, uploading)
	if reading+uploading < 20 {
		t.Error("too few kills fell while work was under way")
	}
	p.start()
	p.allArrive(server.calendar())
}

func TestPeersDownForAWhileLoseNothing(t *testing.T) {
	leavesNoProcess(t)
	mailbox, server := startDovecot(t), startRadicale(t)
	p := &post{home: newHome(t, senders, mailbox.tool(), server.tool()).start(), mailbox: mailbox}
	deliver := func() {
		for range crashMails / 5 {
			p.byIMAP()
		}
	}
	fails := func(tool string) {
		p.await(tool+" to be reported", func() bool { return slices.Contains(p.health().Failing, tool) })
		contains(t, p.get(p.where("page")).body, tool+" is failing")
	}

	deliver()
	p.await("the first upload", func() bool { return len(calendarFiles(server.calendar())) > 0 })
	server.stop()
	deliver()
	p.awaitTitles(p.calendar(), p.titles...)
	fails("caldav")
	server.start()

	deliver()
	mailbox.stop()
	deliver()
	fails("mailbox")
	mailbox.start()
	deliver()
	p.await("health to return", func() bool { return p.health().Status == "ok" })
	p.allArrive(server.calendar())
}

func TestDoctorTellsOfAPasswordThatServeSawRefused(t *testing.T) {
	mailbox := startDovecot(t)
	h := newHome(t, strings.Replace(mailbox.tool(), password, "revoked-horse", 1)).start()
	h.await("the login to fail", func() bool { return slices.Equal(h.health().Failing, []string{"mailbox"}) })
	h.stop()
	contains(t, h.fail("doctor"), "as serve last saw it", "password")

	h.configure(mailbox.tool())
	h.start().await("health to return", func() bool { return h.health().Status == "ok" })
	h.run("doctor")
}

var smallDisk = flag.String("small-disk", "", "a small file system for the full-disk test, which otherwise mounts one")

// onSmallDisk runs the test again in a mount namespace of its own, with a tmpfs.
func onSmallDisk(t *testing.T) {
	t.Helper()
	argv := []string{"--mount", "sh", "-c", `mount -t tmpfs -o size=48m tmpfs "$0" && exec "$@"`, t.TempDir()}
	dir := argv[len(argv)-1]
	if os.Geteuid() != 0 {
		argv = slices.Concat([]string{"--map-root-user"}, argv,
			[]string{"unshare", fmt.Sprint("--map-user=", os.Getuid()), fmt.Sprint("--map-group=", os.Getgid())})
	}
	self, err := os.Executable()
	must(t, err)
	contains(t, output(t, exec.Command("unshare", append(argv, self, "-test.v", "-test.run=^"+t.Name()+"$", "-small-disk="+dir)...)), "--- PASS")
}

func TestFullDiskRefusesForNowAndLosesNothing(t *testing.T) {
	if *smallDisk == "" {
		onSmallDisk(t)
		return
	}
	leavesNoProcess(t)
	mailbox := startDovecot(t)
	p := &post{home: newHome(t, behindMTA, senders, mailbox.tool()), mailbox: mailbox}
	p.data = filepath.Join(*smallDisk, "data")
	p.start()
	waiting := filepath.Join(*smallDisk, "waiting.eml")
	write(t, waiting, p.next())
	for len(p.titles) < crashMails/2 {
		p.bySMTP()
	}

	// The disk fills while those are being read. The database can still use
	// what its journal has, so mail is taken until that is gone too.
	ballast := filepath.Join(*smallDisk, "ballast")
	if err := os.WriteFile(ballast, make([]byte, 48<<20), 0o600); !errors.Is(err, syscall.ENOSPC) {
		t.Fatalf("filling the disk: %v", err)
	}
	var refused []string
	for len(p.titles) < crashMails-10 {
		mail := p.next()
		if err := p.trySend(mail); err != nil {
			if refusal, ok := errors.AsType[*smtp.SMTPError](err); !ok || !refusal.Temporary() {
				t.Fatalf("on a full disk: %v", err)
			}
			refused = append(refused, mail)
		}
	}
	must(t, os.Rename(waiting, filepath.Join(p.data, "drop", "waiting.eml")))
	for len(p.titles) < crashMails {
		p.byIMAP()
	}
	p.await("the trouble to show", func() bool {
		failing := p.health().Failing
		return slices.Contains(failing, "drop") && slices.Contains(failing, "mailbox")
	})
	if len(refused) == 0 || !slices.Equal(p.dropped(""), []string{"waiting.eml"}) {
		t.Fatalf("%d mails were refused, and the drop folder holds %q", len(refused), p.dropped(""))
	}

	must(t, os.Remove(ballast))
	p.send(refused...)
	p.allArrive()
}
