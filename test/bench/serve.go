package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"
)

// A load is what one run of `serve` cost.
type load struct {
	perMail, peak  float64
	idle, after    usage
	goroutinesLeft int
}

func (b *bench) serve() error {
	var runs [2][]load
	for range min(b.rounds, 3) {
		for i, count := range []int{200, 2000} {
			run, err := b.serveMails("bwrap", "1GiB", count)
			if err != nil {
				return err
			}
			runs[i] = append(runs[i], run)
		}
	}
	figure := func(i int, name string, unit func(float64) string, of func(load) float64) series {
		s := series{name: name, unit: unit}
		for _, run := range runs[i] {
			s.samples = append(s.samples, of(run))
		}
		return s
	}
	count := func(n float64) string { return fmt.Sprint(n) }
	for _, row := range []struct {
		name string
		unit func(float64) string
		of   func(load) float64
	}{
		{"time a mail", seconds, func(l load) float64 { return l.perMail }},
		{"peak memory", megabytes, func(l load) float64 { return l.peak }},
		{"descriptors left", count, func(l load) float64 { return float64(l.after.descriptors) }},
		{"goroutines left", count, func(l load) float64 { return float64(l.goroutinesLeft) }},
		{"processes left", count, func(l load) float64 { return float64(l.after.processes) }},
	} {
		compare(figure(1, "2,000 mails through `serve` on bwrap, "+row.name, row.unit, row.of), figure(0, "200 mails", row.unit, row.of), timesAsMuch)
	}
	return b.footprint()
}

// footprint prints figures that have no baseline.
func (b *bench) footprint() error {
	fmt.Println("\n| backend | mails a second | host at idle, no pool | each waiting chamber |\n|---|---|---|---|")
	for _, backend := range []struct {
		name  string
		mails int
	}{{"bwrap", 200}, {"qemu", 30}} {
		bare, err := b.serveMails(backend.name, "0", 1)
		if err != nil {
			return err
		}
		pooled, err := b.serveMails(backend.name, "1GiB", backend.mails)
		if err != nil {
			return err
		}
		const waiting = 2 // the reader and the writer
		fmt.Printf("| %s | %.1f | %s | %s |\n", backend.name, 1/pooled.perMail, megabytes(bare.idle.resident), megabytes(pooled.after.children/waiting))
	}
	return nil
}

// serveMails drops mails into a new daemon, and times them from the first
// that is taken to the last that is on the calendar.
func (b *bench) serveMails(backend, pool string, count int) (run load, err error) {
	settings := fmt.Sprintf("chamber {\nbackend = %q\npool_memory = %q\n}\nweb { listen = \"127.0.0.1:0\" }\n", backend, pool)
	daemon, dir, err := b.emaildrop(settings, "serve", "--log-level", "error")
	if err != nil {
		return run, err
	}
	var stderr bytes.Buffer
	daemon.Stderr = &stderr
	if err := daemon.Start(); err != nil {
		return run, err
	}
	defer func() {
		_ = daemon.Process.Signal(syscall.SIGQUIT) // Go then lists its goroutines
		_ = daemon.Wait()
		for line := range strings.Lines(stderr.String()) {
			if strings.HasPrefix(line, "goroutine ") && !strings.Contains(line, "GC worker") {
				run.goroutinesLeft++
			}
		}
	}()

	run.idle = settled(daemon.Process.Pid)
	for i := range count {
		if err := os.WriteFile(filepath.Join(dir, "drop", fmt.Sprintf("%05d.eml", i)), announcement(i), 0o600); err != nil {
			return run, err
		}
	}
	logged := func() int64 {
		info, _ := os.Stat(filepath.Join(dir, "audit.jsonl"))
		return info.Size()
	}
	if err := await(2*time.Millisecond, func() bool { return logged() > 0 }); err != nil {
		return run, err
	}
	began := time.Now()
	err = await(50*time.Millisecond, func() bool { return entries(filepath.Join(dir, "calendar")) == count })
	run.perMail = time.Since(began).Seconds() / float64(count)
	run.after = settled(daemon.Process.Pid)
	run.peak = run.after.peak
	return run, err
}

func announcement(i int) []byte {
	sent := time.Now()
	return fmt.Appendf(nil, "From: office@school.example\r\nDate: %s\r\nSubject: Workshop %d\r\n\r\n"+
		"Dear families,\r\n\r\nPottery Workshop %[2]d is on %s at %d:00 AM in the art room.\r\n\r\n%s",
		sent.Format(time.RFC1123Z), i, sent.AddDate(0, 0, 2+i/3).Format("Monday, January 2, 2006"), 9+i%3,
		strings.Repeat("Aprons are provided, and everything that is made can be taken home.\r\n", 25))
}

func await(pause time.Duration, done func() bool) error {
	for deadline := time.Now().Add(10 * time.Minute); !done(); time.Sleep(pause) {
		if time.Now().After(deadline) {
			return errors.New("serve did not finish in ten minutes")
		}
	}
	return nil
}
