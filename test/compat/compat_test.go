// Package compat opens data folders that earlier versions made. A folder under
// testdata/formats is never changed; a new format adds one, with -record NAME.
package compat

import (
	"bytes"
	"encoding/json"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

var record = flag.String("record", "", "record a data folder of this version under that `name`")

// listings are the commands that show all that is stored.
var listings = []string{"events", "review", "mails", "audit"}

// A folder is a data folder that the emaildrop under test works on.
type folder struct {
	t   *testing.T
	dir string
}

func (f folder) run(args ...string) string {
	f.t.Helper()
	command := exec.Command("../../bin/emaildrop", append([]string{"--config", "../../emaildrop.hcl"}, args...)...)
	command.Env = append(os.Environ(), "EMAILDROP_DATA_DIR="+f.dir, "TZ=America/New_York", "LC_ALL=en_US.UTF-8")
	if _, err := exec.LookPath("bwrap"); err == nil {
		command.Env = append(command.Env, "EMAILDROP_BACKEND=bwrap")
	}
	var stderr bytes.Buffer
	command.Stderr = &stderr
	out, err := command.Output()
	if err != nil {
		f.t.Fatalf("emaildrop %q: %v\n%s", args, err, &stderr)
	}
	return string(out)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestEarlierDataFoldersOpenWhole(t *testing.T) {
	if *record != "" {
		recordFolder(t, filepath.Join("testdata/formats", *record))
	}
	formats, _ := filepath.Glob("testdata/formats/*")
	if len(formats) == 0 {
		t.Fatal("testdata/formats is empty")
	}
	for _, format := range formats {
		t.Run(filepath.Base(format), func(t *testing.T) {
			f := folder{t, filepath.Join(t.TempDir(), "data")}
			must(t, os.CopyFS(f.dir, os.DirFS(filepath.Join(format, "data"))))
			for _, listing := range listings {
				recorded, err := os.ReadFile(filepath.Join(format, listing+".jsonl"))
				must(t, err)
				wantAllOf(t, string(recorded), f.run(listing, "--json"))
			}
			wantText(t, f.run("plugins", "list"), "calendar-writer", "echo")
			wantText(t, f.run("senders"), "@alder.example")

			// It also goes on working: the old file is known for ours, and the chain continues.
			wantText(t, f.run("process", "testdata/update.eml"), "updated")
			f.run("review", "accept", "4")
			f.run("events", "undo", "2")
			var calendar []byte
			files, _ := filepath.Glob(filepath.Join(f.dir, "calendar/*.ics"))
			for _, file := range files {
				content, err := os.ReadFile(file)
				must(t, err)
				calendar = append(calendar, content...)
			}
			wantText(t, string(calendar), "SUMMARY:Choir rehearsal", "RECURRENCE-ID", "SUMMARY:Team banquet", "SUMMARY:Spring Fair")
			wantText(t, f.run("audit", "verify"), "intact")
		})
	}
}

func TestAConfigurationOfTheFirstReleaseWorksUnchanged(t *testing.T) {
	f := folder{t, filepath.Join(t.TempDir(), "data")}
	must(t, os.CopyFS(f.dir, os.DirFS("testdata/formats/1/data")))
	wantText(t, f.run("--config", "testdata/release-1.hcl", "validate"), "Valid")
	wantText(t, f.run("--config", "testdata/release-1.hcl", "process", "testdata/update.eml"), "updated")
}

func wantText(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}

// wantAllOf allows lines in another order, and with more fields.
func wantAllOf(t *testing.T, recorded, got string) {
	t.Helper()
	parse := func(lines string) (objects []json.RawMessage) {
		for line := range strings.Lines(lines) {
			var object json.RawMessage
			must(t, json.Unmarshal([]byte(line), &object))
			objects = append(objects, object)
		}
		return objects
	}
	have, wants := parse(got), parse(recorded)
	if len(have) != len(wants) || len(wants) == 0 {
		t.Errorf("got %d lines for the %d recorded", len(have), len(wants))
	}
	for _, want := range wants {
		if !slices.ContainsFunc(have, func(line json.RawMessage) bool { return holds(line, want) }) {
			t.Errorf("no line has %s in:\n%s", want, got)
		}
	}
}

// holds reports whether a JSON value has all of a recorded one, at any depth.
func holds(got, recorded json.RawMessage) bool {
	var gotFields, fields map[string]json.RawMessage
	if json.Unmarshal(recorded, &fields) == nil && json.Unmarshal(got, &gotFields) == nil && fields != nil {
		for name, value := range fields {
			if !holds(gotFields[name], value) {
				return false
			}
		}
		return true
	}
	var gotItems, items []json.RawMessage
	if json.Unmarshal(recorded, &items) == nil && json.Unmarshal(got, &gotItems) == nil && len(items) > 0 {
		return slices.EqualFunc(gotItems, items, holds)
	}
	return bytes.Equal(got, recorded)
}

func recordFolder(t *testing.T, dir string) {
	t.Helper()
	must(t, os.Mkdir(dir, 0o755))
	f := folder{t, filepath.Join(dir, "data")}
	mails, _ := filepath.Glob("testdata/mail/*.eml")
	f.run(append([]string{"process"}, mails...)...)
	f.run("events", "edit", "2", "--title", "Fête du printemps")
	f.run("senders", "trust", "@alder.example")
	plugin := filepath.Join(t.TempDir(), "emaildrop-plugin-echo")
	must(t, os.Link("../../bin/emaildrop-plugin-command", plugin))
	f.run("plugins", "install", plugin)
	for _, listing := range listings {
		must(t, os.WriteFile(filepath.Join(dir, listing+".jsonl"), []byte(f.run(listing, "--json")), 0o644))
	}
	for _, unwanted := range []string{"plugins", ".staging", "audit.lock", "calendar.lock", ".notes.lock", ".write-calendar-writer.lock", "emaildrop.db.lock"} {
		must(t, os.RemoveAll(filepath.Join(f.dir, unwanted)))
	}
}
