package delivery

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/emaildrop/emaildrop/core/internal/config"
	"github.com/emaildrop/emaildrop/core/internal/ledger"
	"github.com/emaildrop/emaildrop/core/internal/store"
	"github.com/emaildrop/emaildrop/sdk"
)

// configure replaces the rig's whole configuration, and delivers.
func (r *rig) configure(blocks ...string) {
	r.t.Helper()
	settings, err := config.Parse(config.FileName, []byte(strings.Join(blocks, "")))
	check(r.t, err)
	settings.DataDir = r.Config.DataDir
	r.Config, r.Ledger.Rules = settings, settings.Rules
	check(r.t, r.Survey(r.t.Context()))
	r.deliver()
}

// wantTold compares what a tool was told since the last look: a title, or a minus and the receipt.
func (r *rig) wantTold(name string, want ...string) {
	r.t.Helper()
	var told []string
	for _, call := range r.called(name) {
		for _, series := range call.Series {
			if len(series.Events) == 0 {
				told = append(told, "-"+string(series.Receipt))
			} else {
				told = append(told, series.Events[0].Title)
			}
		}
	}
	if delete(r.calls, name); !slices.Equal(told, want) {
		r.t.Errorf("%s was told %q, want %q", name, told, want)
	}
}

func only(writer, when string) string {
	return strings.Replace(writer, `on "write" { argv = ["write"] }`, "on \"write\" {\nargv = [\"write\"]\nwhen = "+when+"\n}", 1)
}

func leos(title string) string {
	return fmt.Sprintf("rule \"leo\" {\nwhen = event.title == %q\nlabel = \"Leo\"\n}\n", title)
}

func TestAnEventThatStopsMatchingLeavesThatCalendarAlone(t *testing.T) {
	r, his := newRig(t), only(remoteWriter, `event.label == "Leo"`)
	r.configure(localWriter, his, leos("swim"))
	r.mail("swim", "judo")
	r.deliver()
	r.wantTold("remote", "Leo: swim")

	r.configure(localWriter, his, leos("judo"))
	r.wantTold("remote", "-etag", "Leo: judo")
	if !strings.Contains(r.file("swim"), "SUMMARY:swim") || !strings.Contains(r.file("judo"), "SUMMARY:Leo: judo") {
		t.Errorf("the folder has %q and %q", r.file("swim"), r.file("judo"))
	}

	r.mail("swim")
	check(t, r.Ledger.Delete(t.Context(), 1))
	r.deliver()
	r.wantTold("remote")

	r.configure(localWriter, only(remoteWriter, "false"))
	r.wantTold("remote") // a tool that is switched off removes nothing
}

func TestAnEventLeavesTheFolderAndComesBack(t *testing.T) {
	r := newRig(t)
	r.mail("swim")
	r.deliver()
	r.configure(only(localWriter, `event.kind == "deadline"`))
	if check(t, r.survey(t.Context(), 0)); r.file("swim") != "" {
		t.Errorf("the folder still has %q", r.file("swim"))
	}
	if r.configure(localWriter); r.file("swim") == "" {
		t.Error("its leaving was taken for the user's deletion")
	}
}

func TestAChangedSettingReachesComingEventsOnce(t *testing.T) {
	r := newRig(t)
	r.mail("swim")
	r.deliver()
	r.wantTold("local", "swim")
	reminding := func(lead string) string {
		return strings.Replace(localWriter, "allow", "settings = { reminder = \""+lead+"\" }\nallow", 1)
	}
	r.configure(reminding("1h"))
	r.configure(reminding("1h"))
	r.wantTold("local", "swim")

	r.Now = func() time.Time { return time.Date(2027, time.April, 1, 9, 0, 0, 0, time.UTC) }
	r.configure(reminding("2h"))
	r.wantTold("local")
}

func TestOneEntrySaysWhatWaits(t *testing.T) {
	const hold = "waiting_entry = true\nrule \"all\" {\nwhen = true\naction = \"hold\"\n}\n"
	r := newRig(t)
	entry := func() string {
		content, _ := os.ReadFile(filepath.Join(string(r.folder()), "waiting.ics"))
		return string(content)
	}
	r.tools["his"] = upload
	r.configure(hold, localWriter, remoteWriter, strings.Replace(only(remoteWriter, `event.label == "Leo"`), "remote", "his", 1))
	r.mail("swim", "judo", "chess")
	r.deliver()
	r.deliver()
	first := r.called("remote")[0].Series[0].Events[0]
	r.wantTold("remote", "3 items wait in emaildrop")
	r.wantTold("his")

	r.Now = func() time.Time { return time.Date(2027, time.March, 2, 0, 1, 0, 0, time.UTC) }
	r.deliver()
	if moved := r.called("remote")[0].Series[0].Events[0]; moved.UID != first.UID || moved.Start.Wall.Day() != 2 || !moved.AllDay {
		t.Errorf("on the next day: %+v", moved)
	}
	r.update(func(tx store.Tx) error { return tx.RaiseAlarm(store.Alarm{Part: "imap"}) })
	if r.deliver(); !strings.Contains(entry(), "3 items wait, imap fails in emaildrop") {
		t.Errorf("the folder has %q", entry())
	}

	items, err := r.Ledger.Waiting(t.Context())
	check(t, err)
	for _, item := range items {
		check(t, r.Ledger.Reject(t.Context(), item.ID))
	}
	r.update(func(tx store.Tx) error { return tx.ClearAlarm("imap") })
	delete(r.calls, "remote")
	r.deliver()
	r.wantTold("remote", "-etag")
	entries, err := r.Ledger.Entries(t.Context())
	if entry() != "" || err != nil || slices.ContainsFunc(entries, func(e ledger.Entry) bool { return e.Event.Status != sdk.Cancelled }) {
		t.Errorf("there are still %q and %+v, %v", entry(), entries, err)
	}
}
