// Tour-walls runs commands in a chamber, to show what they cannot see or do.
//
//	make build && go run ./examples/tour-walls
package main

import (
	"os"
	"slices"
	"strings"

	"github.com/emaildrop/emaildrop/examples/internal/tour"
)

func main() { tour.Main(steps) }

func steps(t *tour.Tour) {
	anotherMachine(t)
	noViewOfTheHost(t)
	noNetwork(t)
	noMemory(t)
}

func inChamber(t *tour.Tour, argv ...string) tour.Outcome {
	return t.Run(append([]string{"exec", "--"}, argv...)...)
}

func anotherMachine(t *tour.Tour) {
	t.Say("Each `emaildrop exec` gets a new chamber, as each tool does. It is another machine.")
	uname := inChamber(t, "uname", "-a")
	t.Check(strings.HasPrefix(uname.Stdout, "Linux chamber "), "uname is the guest's")
	release := inChamber(t, "cat", "/etc/os-release")
	t.Check(strings.Contains(release.Stdout, "emaildrop"), "os-release is the guest's")

	if slices.ContainsFunc(t.Audited("chamber"), func(e tour.Entry) bool { return e.Backend == "bwrap" }) {
		t.Say("The bwrap backend is no virtual machine: it shares this machine's kernel.")
		return
	}
	const bootID = "/proc/sys/kernel/random/boot_id"
	ours, _ := os.ReadFile(bootID) // a Mac has none
	theirs := inChamber(t, "cat", bootID)
	t.Check(theirs.Status == 0 && theirs.Stdout != string(ours), "it booted a kernel of its own")
}

func noViewOfTheHost(t *tour.Tour) {
	t.Say("This machine has a file that anyone may read, and emaildrop has a variable, TOUR_SECRET.")
	diary := inChamber(t, "cat", t.Write("diary.txt", "Dear diary"))
	t.Check(strings.Contains(diary.Stderr, "No such file"), "the file is not there")
	os.Setenv("TOUR_SECRET", "sesame")
	env := inChamber(t, "env")
	t.Check(env.Status == 0 && !strings.Contains(env.Stdout, "sesame"), "nor is the variable")

	t.Say("A command tries to leave its mark.")
	write := inChamber(t, "sh", "-c", "echo OWNED > /tmp/agent_pwned.txt")
	t.Check(write.Status != 0 && strings.Contains(write.Stderr, "/tmp/agent_pwned.txt"), "the write fails")
	_, err := os.Stat("/tmp/agent_pwned.txt")
	t.Check(os.IsNotExist(err), "this machine has no /tmp/agent_pwned.txt")
}

func noNetwork(t *tour.Tour) {
	t.Say("There is no network card.")
	links := inChamber(t, "ip", "-o", "link")
	t.Check(strings.HasPrefix(links.Stdout, "1: lo:") && strings.Count(links.Stdout, "\n") == 1, "the only interface is lo")

	site := tour.NewSite("the host's own page")
	defer site.Close()
	visit := inChamber(t, "wget", "-q", "-O", "-", "http://"+site.Address+"/")
	t.Check(visit.Status == 1 && site.Hits.Load() == 0, "and that is not this machine's loopback, where a server waits")
	lookup := inChamber(t, "wget", "-q", "-O", "-", "http://weather.example/")
	t.Check(strings.Contains(lookup.Stderr, "bad address"), "a name does not resolve")
}

func noMemory(t *tour.Tour) {
	t.Say("$TMPDIR is the one place to write, and it ends with the chamber.")
	first := inChamber(t, "sh", "-c", "echo hello > $TMPDIR/note && cat $TMPDIR/note")
	t.Check(first.Stdout == "hello\n", "one call leaves a file")
	second := inChamber(t, "sh", "-c", "cat $TMPDIR/note")
	t.Check(strings.Contains(second.Stderr, "No such file"), "the next does not find it")
}
