package tool

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/emaildrop/emaildrop/core/internal/audit"
	"github.com/emaildrop/emaildrop/core/internal/catalog"
	"github.com/emaildrop/emaildrop/sdk"
)

// site starts a server, and returns the lines that let a tool reach it as site.example.
func site(t *testing.T) (grant string, hits *atomic.Int32) {
	t.Helper()
	hits = new(atomic.Int32)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		hits.Add(1)
		fmt.Fprint(w, "the page")
	}))
	t.Cleanup(server.Close)
	return fmt.Sprintf("egress = [%q]\npin = { %[1]q = %q }", "site.example:80", server.Listener.Addr()), hits
}

func TestEachCallHasANewChamber(t *testing.T) {
	r := newRig(t, block("tool", "broken", ""))
	for range 2 {
		if got := r.call("tool", "", "count", "calls").Text; got != "1" {
			t.Errorf("the plugin has seen %s calls", got)
		}
	}
	if launched, audited := len(r.launcher.chambers()), len(r.audited(audit.KindChamber)); launched != 2 || audited != 2 {
		t.Errorf("%d chambers were launched and %d audited", launched, audited)
	}
}

func TestRefusedArgvStartsNoChamber(t *testing.T) {
	r := newRig(t, block("tool", "broken", ""))
	_, err := r.try("tool", "", "count", "calls", "--extra")
	wantError(t, err, ErrRefused, "--extra")
	if entries := r.audited(audit.KindArgv); len(r.launcher.chambers()) != 0 || len(entries) != 1 || !entries[0].Denied() {
		t.Errorf("got %d chambers and the lines %+v", len(r.launcher.chambers()), entries)
	}
}

func TestNothingRunsWithoutItsAuditLine(t *testing.T) {
	r := newRig(t, block("tool", "broken", ""))
	must(t, r.Audit.Close())
	_, err := r.try("tool", "", "count", "calls")
	wantError(t, err, nil, "audit")
	_, err = r.Exec(t.Context(), Command{Argv: []string{"true"}})
	wantError(t, err, nil, "audit")
	_, err = r.Describe(t.Context(), catalog.Plugin{Name: "broken", Path: built("broken")})
	wantError(t, err, nil, "audit")
	if len(r.launcher.chambers()) != 0 {
		t.Error("a chamber was launched")
	}
}

func TestNothingIsDialledWithoutItsAuditLine(t *testing.T) {
	grant, hits := site(t)
	r := newRig(t, block("tool", "broken", grant))
	r.launcher.onLaunch = func() { r.Audit.Close() }
	if result := r.call("tool", "", "get", "http://site.example/"); result.ExitCode == 0 || hits.Load() != 0 {
		t.Errorf("got %+v and %d hits", result, hits.Load())
	}
}

func TestToolCannotUseAnothersEgress(t *testing.T) {
	grant, hits := site(t)
	r := newRig(t, block("granted", "broken", grant), block("none", "broken", ""),
		block("other", "broken", strings.ReplaceAll(grant, "site.example", "other.example")))
	if got := r.call("granted", "", "get", "http://site.example/").Text; got != "the page" {
		t.Fatalf("got %q", got)
	}
	none, other := r.call("none", "", "get", "http://site.example/"), r.call("other", "", "get", "http://site.example/")
	if none.ExitCode == 0 || other.ExitCode == 0 || hits.Load() != 1 {
		t.Errorf("got %+v, %+v and %d hits", none, other, hits.Load())
	}
	wantWords(t, strings.Join(other.Warnings, "\n"), `tool "other" may not reach site.example:80`, `egress = ["site.example:80"]`)
	if e := r.audited(audit.KindEgress); len(e) != 2 || e[0].Tool != "granted" || e[0].Denied() || e[1].Tool != "other" || !e[1].Denied() {
		t.Errorf("audited %+v", e)
	}
}

func TestFieldsOfAnotherHookAreDroppedAndAudited(t *testing.T) {
	everything := encode(t, sdk.Result{
		Mails: [][]byte{{'m'}}, Cursor: []byte{'c'}, Mail: sdk.Mail{Subject: "s"}, Notes: []string{"n"},
		Events:  []sdk.Event{{UID: "1", Start: sdk.Date(2027, 1, 1), AllDay: true}},
		Written: []sdk.Written{{UID: "asked"}, {UID: "not asked"}},
	})
	for hook, want := range map[sdk.Hook]string{
		sdk.HookPoll: "mc", sdk.HookMail: "s1", sdk.HookText: "1", sdk.HookEvent: "n", sdk.HookWrite: "asked",
	} {
		r := newRig(t, block("tool", "broken", ""))
		call := sdk.Call{Hook: hook, Argv: []string{"return", everything}, Series: []sdk.Series{{UID: "asked"}}}
		result, err := r.Call(t.Context(), r.Config.Tools[0], call, &Budget{})
		must(t, err)
		kept := result.Mail.Subject + strings.Join(result.Notes, "")
		for _, mail := range result.Mails {
			kept += string(mail)
		}
		kept += string(result.Cursor)
		for _, event := range result.Events {
			kept += event.UID
		}
		for _, written := range result.Written {
			kept += written.UID
		}
		if dropped := r.audited(audit.KindDropped); kept != want || len(dropped) != 1 || !strings.Contains(dropped[0].Reason, "calendar entr") {
			t.Errorf("on %s: kept %q, want %q; audited %+v", hook, kept, want, dropped)
		}
	}
}

func TestInvalidEventIsDroppedWithAWarning(t *testing.T) {
	day := sdk.Date(2027, 1, 2)
	r := newRig(t, block("tool", "broken", ""))
	result := r.call("tool", sdk.HookMail, "return", encode(t, sdk.Result{Events: []sdk.Event{
		{UID: "1", Title: "Backwards", Start: day, End: sdk.Date(2027, 1, 1), AllDay: true},
		{UID: "2", Title: "Good", Start: day, AllDay: true},
		{UID: "3", Title: "Smuggler", Start: day, AllDay: true, RRule: "FREQ=DAILY\r\nATTACH:x"},
	}}))
	if len(result.Events) != 1 || result.Events[0].Title != "Good" || len(r.audited(audit.KindDropped)) != 1 {
		t.Errorf("got %+v", result.Events)
	}
	wantWords(t, strings.Join(result.Warnings, "\n"), `"Backwards" was left out: it ends before`, `"Smuggler" was left out`)
}

func TestExitStatusFailsAHookButNotADirectCall(t *testing.T) {
	r := newRig(t, block("tool", "broken", ""))
	const failure = `{"ExitCode": 7, "Stderr": "no luck"}`
	_, err := r.try("tool", sdk.HookEvent, "return", failure)
	wantError(t, err, ErrFailed, "status 7: no luck")
	if got := r.call("tool", "", "return", failure).ExitCode; got != 7 {
		t.Errorf("got status %d", got)
	}
}

func TestSecretsAreRedacted(t *testing.T) {
	// One secret begins with the other, and has what JSON must escape.
	t.Setenv("TEST_SECRET", "sesame")
	file := filepath.Join(t.TempDir(), "secret")
	must(t, os.WriteFile(file, []byte("sesame\"barley\r\n"), 0o600))
	r := newRig(t, block("tool", "broken", fmt.Sprintf(`settings = { short = env("TEST_SECRET"), long = file(%q) }`, file)))

	_, err := r.try("tool", sdk.HookText, "leak", "error")
	wantError(t, err, ErrFailed)
	result := r.call("tool", sdk.HookText, "leak", "result")
	for place, text := range map[string]string{
		"error": err.Error(), "result": encode(t, result), "log": r.logOf("leak", "log"), "audit log": encode(t, r.audited(audit.KindProposal)),
	} {
		if !strings.Contains(text, "(secret) (secret)") || strings.Contains(text, "sesame") || strings.Contains(text, "barley") {
			t.Errorf("the %s has: %.1500s", place, text)
		}
	}
}

func TestChangedBinaryIsRefused(t *testing.T) {
	r := newRig(t, block("tool", "broken", ""))
	source := filepath.Join(t.TempDir(), catalog.Prefix+"stranger")
	must(t, os.Symlink(built("broken"), source))
	plugin, err := r.Catalog.Inspect(source)
	must(t, err)
	manifest, err := r.Describe(t.Context(), plugin)
	must(t, err)
	wantWords(t, manifest.Summary, "Misbehaves")
	must(t, r.Catalog.Install(plugin))
	r.Config.Tools[0].Plugin = plugin.Name
	r.call("tool", "", "count", "calls")

	plugin, err = r.Catalog.Find(plugin.Name)
	must(t, err)
	binary, err := os.ReadFile(plugin.Path)
	must(t, err)
	binary[len(binary)/2]++
	must(t, os.WriteFile(plugin.Path, binary, 0o600))
	_, err = r.try("tool", "", "count", "calls")
	wantError(t, err, nil, r.Catalog.LockPath(), "plugins install")
}
