package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"syscall"
	"time"
)

// growth measures whole commands and requests, on bwrap, as the store fills.
func (b *bench) growth() error {
	return errors.Join(b.importBesideSeries(), b.updateSeries(), b.yearsOfEvents())
}

// A household is a data folder that several commands work on.
type household struct {
	template *exec.Cmd
	mails    int
}

func (b *bench) household() (*household, error) {
	command, _, err := b.emaildrop("chamber { backend = \"bwrap\" }\nweb { listen = \"127.0.0.1:0\" }\n")
	return &household{template: command}, err
}

func (h *household) command(args ...string) *exec.Cmd {
	command := exec.Command(h.template.Path, append(h.template.Args[1:], args...)...)
	command.Env = h.template.Env
	return command
}

// process hands a mail over, checks that so many of its events met that fate, and returns the seconds it took.
func (h *household) process(mail, fate string, count int) (float64, error) {
	command := h.command("process", "-")
	command.Stdin = strings.NewReader(mail)
	began := time.Now()
	text, err := output(command)
	took := time.Since(began).Seconds()
	if got := strings.Count("\n"+text, "\n"+fate); err == nil && got != count {
		err = fmt.Errorf("%d events were %s, not %d:\n%.500s", got, fate, count, text)
	}
	h.mails++
	return took, err
}

// export returns a calendar file whose entries have the properties that entry gives.
func export(count int, entry func(i int) string) string {
	var text strings.Builder
	text.WriteString("BEGIN:VCALENDAR\nVERSION:2.0\nPRODID:bench\n")
	for i := range count {
		fmt.Fprintf(&text, "BEGIN:VEVENT\nDTSTAMP:20200101T000000Z\n%s\nEND:VEVENT\n", entry(i))
	}
	return text.String() + "END:VCALENDAR\n"
}

// inDays is an hour of a day that is counted from today.
func inDays(days, hour int) string {
	return fmt.Sprintf("%sT%02d0000Z", time.Now().AddDate(0, 0, days).Format("20060102"), hour)
}

func comingEvents(count int) string {
	return export(count, func(i int) string {
		return fmt.Sprintf("UID:coming-%d\nSUMMARY:Visit %[1]d\nDTSTART:%s", i, inDays(2+i, 15))
	})
}

// timeAfter times one mail, in a new household that has had another first.
func (b *bench) timeAfter(t timings, name string, first string, added int, mail, fate string, count int) func() error {
	return func() error {
		h, err := b.household()
		if err != nil {
			return err
		}
		if _, err := h.process(first, "added", added); err != nil {
			return err
		}
		took, err := h.process(mail, fate, count)
		t[name] = append(t[name], took)
		return err
	}
}

func (b *bench) importBesideSeries() error {
	finished := func(count int) string {
		return export(count, func(i int) string {
			return fmt.Sprintf("UID:course-%d\nSUMMARY:Course %[1]d\nDTSTART:%s\nRRULE:FREQ=WEEKLY;COUNT=40", i, inDays(-300-3*i, 17))
		})
	}
	t := timings{}
	err := b.repeat(
		b.timeAfter(t, "beside", finished(500), 500, comingEvents(200), "added", 200),
		b.timeAfter(t, "empty", finished(0), 0, comingEvents(200), "added", 200))
	if err == nil {
		compare(t.series("beside", "importing 200 events beside 500 finished weekly series"), t.series("empty", "an empty store"), timesAsMuch)
	}
	return err
}

func (b *bench) updateSeries() error {
	t := timings{}
	update := func(name string, changed int) func() error {
		version := func(sequence int) string {
			return export(changed+1, func(i int) string {
				common := fmt.Sprintf("UID:standup\nSUMMARY:Standup\nSEQUENCE:%d\nLOCATION:Room %[1]d\n", sequence)
				if i == 0 {
					return common + "RRULE:FREQ=DAILY;COUNT=500\nDTSTART:" + inDays(2, 9)
				}
				return common + fmt.Sprintf("RECURRENCE-ID:%s\nDTSTART:%s", inDays(2+i, 9), inDays(2+i, 10))
			})
		}
		return b.timeAfter(t, name, version(1), changed+1, version(2), "updated", changed+1)
	}
	err := b.repeat(update("400", 400), update("40", 40))
	if err == nil {
		compare(t.series("400", "an update to a series of 400 changed occurrences"), t.series("40", "of 40"), timesAsMuch)
	}
	return err
}

func (b *bench) yearsOfEvents() error {
	var homes [2]*household
	for i, past := range []int{50_000, 500} {
		var err error
		if homes[i], err = b.withPast(past); err != nil {
			return err
		}
	}
	times := [2]timings{{}, {}}
	for round := range b.rounds {
		for i, h := range homes {
			took, err := h.process(string(announcement(round)), "added", 1)
			if err != nil {
				return err
			}
			times[i]["process"] = append(times[i]["process"], took)
			if err := h.browse(times[i]); err != nil {
				return err
			}
		}
	}
	for _, row := range []struct{ key, name string }{
		{"process", "one mail through `process`"}, {"home", "the page"}, {"calendar", "its calendar"}, {"history", "its history"}, {"mail", "its view of the newest mail"},
	} {
		compare(times[0].series(row.key, row.name+", with 50,000 past events and 100 coming"), times[1].series(row.key, "500 past"), timesAsMuch)
	}
	return nil
}

// withPast fills a household by 100 mails, so that each has as many to list.
func (b *bench) withPast(past int) (*household, error) {
	const mails = 100
	h, err := b.household()
	for mail := 0; mail < mails && err == nil; mail++ {
		_, err = h.process(export(past/mails, func(i int) string {
			n := mail*past/mails + i
			return fmt.Sprintf("UID:past-%d\nSUMMARY:Meeting %[1]d\nDTSTART:%s", n, inDays(-5-n/10, 8+n%10))
		}), "added", past/mails)
	}
	if err == nil {
		_, err = h.process(comingEvents(100), "added", 100)
	}
	return h, err
}

var pageAddress = regexp.MustCompile(`http://\S+/`)

// browse starts serve, and adds the median time of a request for each page to t.
func (h *household) browse(t timings) error {
	const requests = 21
	daemon := h.command("serve", "--log-level", "error")
	daemon.Stderr = os.Stderr
	said, err := daemon.StdoutPipe()
	if err != nil {
		return err
	}
	if err := daemon.Start(); err != nil {
		return err
	}
	defer func() {
		_ = daemon.Process.Signal(syscall.SIGTERM)
		_ = daemon.Wait()
	}()
	address := ""
	for lines := bufio.NewScanner(said); address == "" && lines.Scan(); {
		address = pageAddress.FindString(lines.Text())
	}
	settled(daemon.Process.Pid)
	for key, path := range map[string]string{"home": "", "calendar": "calendar?from=" + time.Now().AddDate(0, 2, 0).Format(time.DateOnly), "history": "history", "mail": fmt.Sprint("mails/", h.mails)} {
		samples := make([]float64, requests)
		for i := range samples {
			began := time.Now()
			if err := fetch(address + path); err != nil {
				return err
			}
			samples[i] = time.Since(began).Seconds()
		}
		t[key] = append(t[key], median(samples))
	}
	return nil
}

func fetch(address string) error {
	response, err := http.Get(address)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("the page answered %s", response.Status)
	}
	_, err = io.Copy(io.Discard, response.Body)
	return err
}
