package chamber

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

// testPackages need a shared library, replace a command of busybox's, and offer an alternative.
func testPackages() []string { return []string{"jq", "mawk"} }

// furnished has some of all that a Spec can ask for. Tests share it, since each Spec costs a boot.
func furnished() Spec {
	spec := withProbe()
	spec.Memory, spec.Packages = 48<<20, testPackages()
	spec.Programs = append(spec.Programs, Program{Name: "first", Path: built("first.jq")})
	spec.Files = map[string]string{"/data/rooms.json": built("rooms.json"), "/lib/rooms.json": built("rooms.json")}
	return spec
}

func TestConformancePackagesAndFiles(t *testing.T) {
	for _, backend := range backends() {
		t.Run(backend, func(t *testing.T) {
			chamber := launch(t, launcherFor(t, testConfig(backend)), furnished())
			for text, want := range map[string]string{
				"jq .gym /data/rooms.json /usr/lib/rooms.json":       "120\n120",
				"/usr/bin/awk -W version 2>&1 | head -c 4":           "mawk",
				"first /data/rooms.json":                             `"gym"`,
				"/usr/bin/env id -un":                                "tool",
				"touch /usr/lib/new /data/rooms.json || echo walled": "walled",
			} {
				if got := output(t, chamber, text); got != want {
					t.Errorf("%s: got %q, want %q", text, got, want)
				}
			}
		})
	}
}

func TestPackagesAndFilesAreOnlyWhereAskedFor(t *testing.T) {
	launcher, note := quickest(t), filepath.Join(t.TempDir(), "note")
	for _, content := range []string{"one", "two"} {
		must(t, os.WriteFile(note, []byte("#!/bin/sh\necho "+content), 0o700))
		chamber := launch(t, launcher, Spec{Files: map[string]string{"/bin/note": note}})
		if got := output(t, chamber, "note; which jq; true"); got != content {
			t.Errorf("got %q, want %q", got, content)
		}
	}
	for want, spec := range map[string]Spec{
		"not fetched yet: run `emaildrop setup`": {Packages: []string{"jq", "sl"}},
		"plain absolute path":                    {Files: map[string]string{"/data/../../note": note}},
		"fills itself":                           {Files: map[string]string{Scratch + "/note": note}},
		"has something already":                  {Files: map[string]string{"/init/note": note}},
		"is not a file":                          {Files: map[string]string{"/data": t.TempDir()}},
	} {
		_, err := launcher.Launch(t.Context(), spec)
		wantError(t, err, want)
	}
	if commands, err := launcher.CommandsOf(testPackages()); err != nil || !slices.Contains(commands, "jq") {
		t.Errorf("the packages' commands are %q, %v", commands, err)
	}
}

func TestDiagnosisSaysWhenTheImageIsOld(t *testing.T) {
	config := testConfig("auto")
	secured := launcherFor(t, config).base.Secured
	if fresh := diagnoseImage(config.CacheDir, secured.Add(time.Hour)); !fresh.OK || fresh.Cure != "" {
		t.Errorf("a new image: %+v", fresh)
	}
	old := diagnoseImage(config.CacheDir, secured.AddDate(0, 0, 45))
	if !old.OK || !strings.Contains(old.Detail, "45 days old") || !strings.Contains(old.Cure, "--refresh") {
		t.Errorf("an old image: %+v", old)
	}
	if missing := DiagnosePackages(config, []string{"jq", "sl"}); missing.OK || !strings.Contains(missing.Cure, "emaildrop setup") {
		t.Errorf("packages that are not fetched: %+v", missing)
	}
}
