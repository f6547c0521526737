package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/emaildrop/emaildrop/plugins/mail-reader/internal/reader"
	"github.com/emaildrop/emaildrop/sdk"
)

// A corpusCase is a mail and its wanted events; testdata/cases/README.md has the format.
type corpusCase struct {
	Name, Mail, Zone string
	DateOrder        sdk.DateOrder `json:"date_order"`
	Now              time.Time
	Events           []wantedEvent
	// Fault, if set, says what the reader is known to get wrong.
	Fault string
}

type wantedEvent struct {
	Title                               []string
	Start, End, Location, RRule, Status string
	OrStart                             []string `json:"or_start"`
	Review, Optional                    bool
}

func loadCorpus(t *testing.T) []corpusCase {
	t.Helper()
	read := func(path string) []byte {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		return data
	}
	batches, _ := filepath.Glob("testdata/cases/*.jsonl")
	singles, _ := filepath.Glob("testdata/cases/everyday/*.want.json")
	var cases []corpusCase
	for _, path := range append(batches, singles...) {
		for decoder := json.NewDecoder(bytes.NewReader(read(path))); decoder.More(); {
			var c corpusCase
			if err := decoder.Decode(&c); err != nil {
				t.Fatalf("%s: %v", path, err)
			}
			if stem, ok := strings.CutSuffix(path, ".want.json"); ok {
				inputs, _ := filepath.Glob(stem + ".???")
				c.Name, c.Mail = filepath.Base(stem), string(read(inputs[0]))
			}
			cases = append(cases, c)
		}
	}
	if len(cases) == 0 {
		t.Fatal("no cases in testdata/cases")
	}
	return cases
}

func (c corpusCase) read(t *testing.T, mail string) (*sdk.Result, error) {
	t.Helper()
	now := cmp.Or(c.Now, time.Date(2026, 9, 1, 0, 0, 0, 0, time.UTC))
	return reader.Read(t.Context(), &sdk.Call{Hook: sdk.HookMail, Raw: []byte(mail), Now: now, Zone: c.Zone, DateOrder: c.DateOrder})
}

func TestCorpus(t *testing.T) {
	for _, c := range loadCorpus(t) {
		t.Run(c.Name, func(t *testing.T) {
			result, err := c.read(t, c.Mail)
			if err != nil {
				t.Fatal(err)
			}
			switch faults := c.faults(result.Events); {
			case c.Fault == "" && len(faults) > 0:
				t.Error(strings.Join(faults, "\n"))
			case c.Fault != "" && len(faults) == 0:
				t.Error("this case is now read right: remove its \"fault\"")
			}
		})
	}
}

// TestGarbledCorpus moves words and lines about, to reach orders that no writer intends.
func TestGarbledCorpus(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	cases := loadCorpus(t)
	for range 3000 {
		c := cases[random.IntN(len(cases))]
		head, body, _ := strings.Cut(c.Mail, "\n\n")
		words, others := strings.SplitAfter(body, " "), strings.SplitAfter(cases[random.IntN(len(cases))].Mail, " ")
		for range 8 {
			from := random.IntN(len(others))
			words = slices.Insert(words, random.IntN(len(words)), others[from:min(from+random.IntN(8), len(others))]...)
			words[random.IntN(len(words))] = []string{"", "\n", ". ", ", ", " | "}[random.IntN(5)]
		}
		mail := head + "\n\n" + strings.Join(words, "")
		result, err := c.read(t, mail)
		if err != nil {
			continue
		}
		for _, e := range result.Events {
			if e.Origin == sdk.FromProse && (e.Title == "" || e.Evidence == "" || !e.End.IsZero() && !e.End.Instant().After(e.Start.Instant())) {
				t.Fatalf("bad event %+v from:\n%s", e, mail)
			}
		}
	}
}

func (c corpusCase) faults(events []sdk.Event) (faults []string) {
	for _, optional := range []bool{false, true} {
		for _, want := range c.Events {
			if want.Optional != optional {
				continue
			}
			i := slices.IndexFunc(events, want.is)
			if !optional && i < 0 {
				faults = append(faults, "missed "+want.Title[0]+" at "+want.Start)
			} else if !optional && !want.detailed(events[i]) {
				faults = append(faults, "wrong end, location, rule or review of "+want.Title[0])
			}
			if i >= 0 {
				events = slices.Delete(events, i, i+1)
			}
		}
	}
	for _, e := range events {
		faults = append(faults, "extra "+e.Title+" at "+e.Start.Wall.Format(time.DateTime))
	}
	return faults
}

func (w wantedEvent) is(e sdk.Event) bool {
	got := titleWords(e.Title)
	titled := slices.ContainsFunc(w.Title, func(title string) bool {
		want := titleWords(title)
		return len(got) > 0 && 2*sharedWords(want, got) >= min(len(want), len(got))
	})
	starts := slices.ContainsFunc(append([]string{w.Start}, w.OrStart...), func(start string) bool { return sameMoment(start, e.Start, e.AllDay) })
	return titled && starts && (w.Status == "cancelled") == (e.Status == sdk.Cancelled)
}

func (w wantedEvent) detailed(e sdk.Event) bool {
	place, rule := titleWords(w.Location), strings.FieldsFunc(w.RRule, func(r rune) bool { return r == ';' })
	return (w.End == "" || !sameMoment(w.Start, e.Start, e.AllDay) || sameMoment(w.End, e.End, e.AllDay)) &&
		sharedWords(place, titleWords(e.Location)) == len(place) &&
		sharedWords(rule, strings.Split(e.RRule, ";")) == len(rule) &&
		(!w.Review || e.Review != "")
}

func sameMoment(want string, got sdk.Time, allDay bool) bool {
	if allDay {
		return want == got.Wall.Format(time.DateOnly)
	}
	instant, err := time.Parse(time.RFC3339, want)
	return err == nil && instant.Equal(got.Instant())
}

// titleWords returns the words that count when titles or places are compared.
func titleWords(text string) []string {
	plain := strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKD.String(text))
	var words []string
	for _, word := range strings.FieldsFunc(plain, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		if !slices.Contains(strings.Fields("a an and at for in of on s the to with"), word) {
			words = append(words, strings.TrimSuffix(word, "s"))
		}
	}
	slices.Sort(words)
	return slices.Compact(words)
}

func sharedWords(a, b []string) int {
	return len(slices.DeleteFunc(slices.Clone(a), func(word string) bool { return !slices.Contains(b, word) }))
}
