package main

import (
	"flag"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/emaildrop/emaildrop/plugins/mail-reader/internal/cases"
	"github.com/emaildrop/emaildrop/plugins/mail-reader/internal/reader"
	"github.com/emaildrop/emaildrop/sdk"
)

var update = flag.Bool("update", false, "rewrite "+knownFaults)

const knownFaults = "testdata/known-faults.txt"

func load(t *testing.T, paths ...string) []cases.Case {
	t.Helper()
	all, err := cases.Load(paths...)
	if err != nil {
		t.Fatal(err)
	}
	return all
}

// judge returns a line for each fault, and for each needless review.
func judge(t *testing.T, all []cases.Case) (score cases.Score, lines []string) {
	t.Helper()
	for _, c := range all {
		result, err := reader.Read(t.Context(), c.Call())
		if err != nil {
			t.Fatalf("%s: %v", c.Name, err)
		}
		verdict := score.Add(c, result.Events)
		for _, fault := range slices.Concat(verdict.Faults, verdict.Needless) {
			lines = append(lines, c.Set+"/"+c.Name+": "+fault)
		}
	}
	return score, lines
}

// TestCorpus fails on any fault that comes, goes or changes.
func TestCorpus(t *testing.T) {
	t.Parallel()
	_, got := judge(t, load(t, "testdata/cases", "testdata/faults", "testdata/unsolved"))
	if *update {
		if err := os.WriteFile(knownFaults, []byte(strings.Join(got, "\n")+"\n"), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	data, err := os.ReadFile(knownFaults)
	if err != nil {
		t.Fatal(err)
	}
	known := strings.Split(strings.TrimSpace(string(data)), "\n")
	for _, line := range got {
		if !slices.Contains(known, line) {
			t.Error("new:", line)
		}
	}
	for _, line := range known {
		if !slices.Contains(got, line) {
			t.Error("gone:", line)
		}
	}
	if t.Failed() {
		t.Log("if that is meant, run: go test ./plugins/mail-reader -run TestCorpus -update")
	}
}

// TestKindsOfFault holds new weights to the mails that they are not trained on.
func TestKindsOfFault(t *testing.T) {
	if score, lines := judge(t, load(t, "testdata/faults")); 10*score.Right < 9*score.Cases {
		t.Errorf("only %d of %d are right:\n%s", score.Right, score.Cases, strings.Join(lines, "\n"))
	}
}

// TestGarbledCorpus moves words and lines about, to reach orders that no writer intends.
func TestGarbledCorpus(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(1, 2))
	all := load(t, "testdata/cases")
	for range 1500 {
		c := all[random.IntN(len(all))]
		head, body, _ := strings.Cut(c.Mail, "\n\n")
		words, others := strings.SplitAfter(body, " "), strings.SplitAfter(all[random.IntN(len(all))].Mail, " ")
		for range 8 {
			from := random.IntN(len(others))
			words = slices.Insert(words, random.IntN(len(words)), others[from:min(from+random.IntN(8), len(others))]...)
			words[random.IntN(len(words))] = []string{"", "\n", ". ", ", ", " | "}[random.IntN(5)]
		}
		c.Mail = head + "\n\n" + strings.Join(words, "")
		result, err := reader.Read(t.Context(), c.Call())
		if err != nil {
			continue
		}
		for _, e := range result.Events {
			if e.Origin == sdk.FromProse && (e.Title == "" || e.Evidence == "" || !e.End.IsZero() && !e.End.Instant().After(e.Start.Instant())) {
				t.Fatalf("bad event %+v from:\n%s", e, c.Mail)
			}
		}
	}
}
