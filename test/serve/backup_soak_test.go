//go:build interop && linux

package serve

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
)

// A takenBackup was begun after serve had acknowledged the mails of sure.
type takenBackup struct {
	file string
	sure []string
}

func TestSoakKillsServeAndEveryBackupRestoresWhole(t *testing.T) {
	leavesNoProcess(t)
	kills, backupEvery := 12, 4
	if *soak {
		kills = 200
	}
	h, random, began := newHome(t, behindMTA, senders), rand.New(rand.NewPCG(1, 3)), time.Now()
	auditSize := func() (size int64) {
		files, _ := filepath.Glob(filepath.Join(h.data, "audit*.jsonl"))
		for _, file := range files {
			if info, err := os.Stat(file); err == nil {
				size += info.Size()
			}
		}
		return size
	}
	var sent, dropped []string
	var backups []takenBackup
	midway := 0
	for n := range kills {
		h.start()
		name := func(kind string) string { return fmt.Sprint(kind, " ", n) }
		const separator = "From office@school.example Fri Jan  1 09:00:00 2027\r\n"
		h.drop(name("box"), separator+invite{title: name("First")}.String()+"\r\n"+separator+invite{title: name("Second")}.String())
		dropped = append(dropped, name("First"), name("Second"))
		if n%10 == 0 { // now and then serve lives long enough to begin on the drop folder
			h.await("a dropped file to be taken", func() bool {
				return strings.Contains(read(filepath.Join(h.data, "audit.jsonl")), filepath.Join("drop", fmt.Sprint("box ", max(n-9, 0))))
			})
		}

		// The growth of the audit log is the clock, which slows with the machine.
		moment := auditSize() + 1<<10 + random.Int64N(8<<10)
		h.send(invite{title: name("Draft"), uid: name("moved")}.String(), invite{title: name("Plain")}.String(),
			invite{title: name("Moved"), uid: name("moved"), sequence: 1}.String())
		sent = append(sent, name("Plain"), name("Moved"))
		awaitBackup := func() {}
		if n%backupEvery == 0 {
			backups = append(backups, takenBackup{filepath.Join(h.dir, name("backup")), slices.Clone(sent)})
			awaitBackup = h.inBackground("backup", backups[len(backups)-1].file)
		}
		h.await("the moment", func() bool { return auditSize() > moment || slices.Contains(titlesIn(h.calendar()), name("Moved")) })
		time.Sleep(time.Duration(random.IntN(20)) * time.Millisecond)
		h.kill()
		awaitBackup()
		if titles := titlesIn(h.calendar()); !slices.Contains(titles, name("Plain")) || !slices.Contains(titles, name("Moved")) {
			midway++
		}
	}

	all := slices.Concat(sent, dropped)
	h.start().await("the drop folder to empty", func() bool { return len(h.dropped("")) == 0 })
	h.wantWhole(all, all)
	if mails := h.list("mails", "--limit", strconv.Itoa(10*kills)); len(mails) != 5*kills || len(h.dropped("done")) != kills {
		t.Errorf("%d mails are stored, and %d dropped files done", len(mails), len(h.dropped("done")))
	}
	if midway < kills/4 {
		t.Errorf("only %d kills fell while work was under way", midway)
	}
	for _, backup := range backups {
		restored := newHome(t, senders)
		restored.run("restore", backup.file)
		restored.start().wantWhole(backup.sure, all)
		must(t, os.RemoveAll(restored.data))
	}
	t.Logf("%d kills, %d of them before that run's mail was on the calendar; %d mails; %d backups restored; %v",
		kills, midway, 5*kills, len(backups), time.Since(began).Round(time.Second))
}

// inBackground starts a command, and returns what waits for its success.
func (h *home) inBackground(args ...string) (wait func()) {
	command := h.command(args...)
	var stderr bytes.Buffer
	command.Stderr = &stderr
	must(h.T, command.Start())
	return func() {
		if err := command.Wait(); err != nil {
			h.Fatalf("%s: %v\n%s", args, err, &stderr)
		}
	}
}

// wantWhole lets serve finish, and stops it. The calendar must then have all of
// least and nothing beyond most, once each and just as the database has it.
func (h *home) wantWhole(least, most []string) {
	h.Helper()
	h.settle()
	h.stop()
	var stored []string
	for _, event := range h.list("events", "--all") {
		if stored = append(stored, event.Title); len(event.Problems) > 0 {
			h.Errorf("%s: %q", event.Title, event.Problems)
		}
	}
	slices.Sort(stored)
	if filed := titlesIn(h.calendar()); !slices.Equal(filed, stored) || len(slices.Compact(filed)) != len(stored) {
		h.Errorf("%d files stand for %d events", len(filed), len(stored))
	}
	for _, title := range least {
		if !slices.Contains(stored, title) {
			h.Errorf("%q is lost", title)
		}
	}
	for _, title := range stored {
		// A backup may fall between a mail and its update.
		if !slices.Contains(most, title) && !slices.Contains(most, strings.Replace(title, "Draft", "Moved", 1)) {
			h.Errorf("%q should not be there", title)
		}
	}
	if troubled := h.list("mails", "--problems"); len(troubled)+len(h.list("review")) > 0 || strings.Contains(h.log(), "had gone") {
		h.Errorf("mails with problems: %+v; review: %+v", troubled, h.list("review"))
	}
	h.run("audit", "verify")
}
