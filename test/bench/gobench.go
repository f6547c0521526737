package main

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
)

// timings are seconds an operation, by benchmark, one for each round.
type timings map[string][]float64

func (t timings) series(benchmark, name string) series { return series{name, t[benchmark], seconds} }

// goBench builds a package's tests once, and returns a function that adds one round of a benchmark to t.
func (b *bench) goBench(t timings, pkg, benchmark string, flags ...string) (round func() error, _ error) {
	binary := filepath.Join(b.scratch, filepath.Base(pkg)+".test")
	if _, err := output(exec.Command("go", "test", "-c", "-o", binary, pkg)); err != nil {
		return nil, err
	}
	return func() error {
		command := exec.Command(binary, append([]string{"-test.run=^$", "-test.bench=^" + benchmark + "$"}, flags...)...)
		command.Dir = pkg
		text, err := output(command)
		for line := range strings.Lines(text) {
			if fields := strings.Fields(line); len(fields) > 3 && fields[3] == "ns/op" {
				name := strings.TrimSuffix(strings.TrimRight(fields[0], "0123456789"), "-")
				nanoseconds, _ := strconv.ParseFloat(fields[2], 64)
				t[name] = append(t[name], nanoseconds/1e9)
			}
		}
		return err
	}, nil
}

func (b *bench) repeat(steps ...func() error) error {
	for range b.rounds {
		for _, step := range steps {
			if err := step(); err != nil {
				return err
			}
		}
	}
	return nil
}

func output(command *exec.Cmd) (string, error) {
	text, err := command.CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("%s: %w\n%s", command, err, text)
	}
	return string(text), nil
}

func (b *bench) call() error {
	t := timings{}
	round, err := b.goBench(t, "./core/internal/tool", "BenchmarkCall", "-test.benchtime=6x")
	if err != nil {
		return err
	}
	if err := b.repeat(round); err != nil {
		return err
	}
	waiting := t.series("BenchmarkCall/vm-waiting", "a newsletter in a waiting VM")
	bwrap := t.series("BenchmarkCall/bwrap-new", "the newsletter in a new bwrap chamber")
	compare(waiting, t.series("BenchmarkCall/vm-new", "the same with no pool"), timesFaster)
	compare(waiting, bwrap, timesAsMuch)
	compare(bwrap, t.series("BenchmarkCall/bwrap-idle", "a plugin that does nothing"), timesAsMuch)
	compare(t.series("BenchmarkCall/vm-idle", "a plugin that does nothing, in a waiting VM"),
		t.series("BenchmarkCall/bwrap-idle", "in a new bwrap chamber"), timesAsMuch)
	return nil
}

func (b *bench) key() error {
	t := timings{}
	round, err := b.goBench(t, "./core/internal/tool", "BenchmarkKey", "-test.benchtime=4x")
	if err != nil {
		return err
	}
	if err := b.repeat(round); err != nil {
		return err
	}
	compare(t.series("BenchmarkKey/key-chamber", "a CalDAV check through the key chamber, in waiting VMs"),
		t.series("BenchmarkKey/in-tool", "the same with the password in the tool"), timesAsMuch)
	return nil
}

func (b *bench) broker() error {
	t := timings{}
	download, err := b.goBench(t, "./broker", "BenchmarkDownload")
	if err != nil {
		return err
	}
	open, err := b.goBench(t, "./core/internal/audit", "BenchmarkOpen")
	if err != nil {
		return err
	}
	if err := b.repeat(download, open); err != nil {
		return err
	}
	compare(t.series("BenchmarkDownload/broker", "broker, bulk download"), t.series("BenchmarkDownload/direct", "a direct connection"), timesFaster)
	compare(t.series("BenchmarkOpen/broker", "broker, open, one byte, close, audit on"), t.series("BenchmarkOpen/direct", "a direct connection"), timesAsMuch)
	return nil
}
