// Package cases loads labelled mail, and scores the reader by it. testdata/README.md has the format.
package cases

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/emaildrop/emaildrop/sdk"
)

// A Case is a mail and what is wanted of it.
type Case struct {
	Name, Mail string
	// Set names the file or folder that it came from, and Source its sender's group, or else the set.
	Set, Source string
	Zone        string
	DateOrder   sdk.DateOrder `json:"date_order"`
	Now         time.Time
	Events      []Want
	// Deadlines is nil if they were not labelled.
	Deadlines []Want
}

// A Want is an event or a deadline that a mail should give.
type Want struct {
	// Title lists those that would do. With none, any does.
	Title                               []string
	Start, End, Location, RRule, Status string
	OrStart                             []string `json:"or_start"`
	Review, Optional                    bool
}

// Call returns the call in which the reader is given the mail.
func (c Case) Call() *sdk.Call {
	now := cmp.Or(c.Now, time.Date(2026, time.September, 1, 0, 0, 0, 0, time.UTC))
	return &sdk.Call{Hook: sdk.HookMail, Raw: []byte(c.Mail), Now: now, Zone: c.Zone, DateOrder: cmp.Or(c.DateOrder, sdk.MonthFirst)}
}

// Load reads the .jsonl and .want.json files at or below each path. It leaves
// out cases that list no events, such as those that list a calendar's occurrences.
func Load(paths ...string) (all []Case, err error) {
	for _, root := range paths {
		before := len(all)
		err := filepath.WalkDir(root, func(path string, _ fs.DirEntry, err error) error {
			if err == nil && (strings.HasSuffix(path, ".jsonl") || strings.HasSuffix(path, ".want.json")) {
				all, err = appendFile(all, path)
			}
			return err
		})
		if err != nil {
			return nil, err
		}
		if len(all) == before {
			return nil, fmt.Errorf("%s holds no case with a list of events", root)
		}
	}
	return all, nil
}

func appendFile(all []Case, path string) ([]Case, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	for decoder := json.NewDecoder(bytes.NewReader(data)); decoder.More(); {
		c := Case{Set: strings.TrimSuffix(filepath.Base(path), ".jsonl")}
		if err := decoder.Decode(&c); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		if stem, ok := strings.CutSuffix(path, ".want.json"); ok {
			c.Name, c.Set = filepath.Base(stem), filepath.Base(filepath.Dir(path))
			if c.Mail, err = inputOf(stem); err != nil {
				return nil, err
			}
		}
		if c.Source = cmp.Or(c.Source, c.Set); c.Events != nil {
			all = append(all, c)
		}
	}
	return all, nil
}

func inputOf(stem string) (string, error) {
	paths, _ := filepath.Glob(stem + ".*")
	for _, path := range paths {
		if !strings.HasSuffix(path, ".want.json") {
			data, err := os.ReadFile(path)
			return string(data), err
		}
	}
	return "", fmt.Errorf("%s.want.json has no mail beside it", stem)
}
