package ics

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/emaildrop/emaildrop/sdk"
)

func swimFile(tb testing.TB, change func(*sdk.Event)) []byte {
	tb.Helper()
	e := sdk.Event{
		UID: "swim", Title: "Swim", Location: "Pool", Description: "Bring a towel", Subject: "Lessons", RRule: "FREQ=WEEKLY;COUNT=4",
		Start: sdk.Time{Wall: time.Date(2027, 3, 9, 9, 0, 0, 0, time.UTC), Zone: sdk.Zone{Name: "Europe/Berlin"}},
	}
	if change(&e); e.UID == "" {
		return nil
	}
	file, err := Render([]sdk.Event{e}, Style{})
	if err != nil {
		tb.Fatal(err)
	}
	return file
}

const (
	endEvent  = "END:VEVENT\r\n"
	withAlarm = "BEGIN:VALARM\r\nACTION:DISPLAY\r\nDESCRIPTION:Go\r\nTRIGGER:-PT15M\r\nEND:VALARM\r\n" + endEvent
	oneMoved  = endEvent + "BEGIN:VEVENT\r\nUID:swim\r\nDTSTAMP:20270101T000000Z\r\nSUMMARY:Late swim\r\n" +
		"RECURRENCE-ID:20270316T080000Z\r\nDTSTART:20270316T100000Z\r\n" + endEvent
)

func TestMerge(t *testing.T) {
	postpone := func(e *sdk.Event) { e.Start.Wall, e.Subject = e.Start.Wall.AddDate(0, 0, 1), "Postponed" }
	rename := func(e *sdk.Event) { e.Title = "Dive" }
	cancel := func(e *sdk.Event) { e.UID = "" }
	for name, test := range map[string]struct {
		from, to string
		mail     func(*sdk.Event)
		// clash is overruled, and want and lacks are then looked for in the file.
		clash       string
		want, lacks []string
	}{
		"an alarm":          {endEvent, withAlarm, postpone, "", []string{"TRIGGER:-PT15M", ":20270310T090000"}, []string{":20270309T", "Lessons"}},
		"a title":           {"SUMMARY:Swim", "SUMMARY:Leo swims", postpone, "", []string{"SUMMARY:Leo swims", ":20270310T090000"}, nil},
		"a note":            {"Subject: Lessons", `Subject: Lessons\nAsk Kim`, postpone, "", []string{`Subject: Postponed\nAsk Kim`}, []string{"Lessons"}},
		"a note on top":     {"DESCRIPTION:", `DESCRIPTION:Ask Kim\n`, postpone, "", []string{`:Ask Kim\nBring a towel`, "Postponed"}, nil},
		"a line taken out":  {`Bring a towel\n\n`, "", postpone, "", []string{"Postponed"}, []string{"towel"}},
		"a colour":          {endEvent, "COLOR:red\r\n" + endEvent, rename, "", []string{"COLOR:red", "SUMMARY:Dive"}, nil},
		"the same title":    {"SUMMARY:Swim", "SUMMARY:Dive", rename, "", []string{"SUMMARY:Dive"}, nil},
		"another spelling":  {";TZID=Europe/Berlin:20270309T090000", ":20270309T080000Z", postpone, "", []string{":20270310T090000"}, nil},
		"one date":          {endEvent, oneMoved, rename, "", []string{"SUMMARY:Late swim", "SUMMARY:Dive"}, nil},
		"an alarm, and off": {endEvent, withAlarm, cancel, "", nil, []string{"BEGIN"}},

		"two titles":          {"SUMMARY:Swim", "SUMMARY:Mine", rename, "title", []string{"SUMMARY:Dive"}, []string{"Mine"}},
		"two times":           {"20270309T090000", "20270309T110000", postpone, "time", []string{":20270310T090000"}, nil},
		"one line, two ways":  {"a towel", "a cap", func(e *sdk.Event) { e.Description = "Bring fins" }, "notes", []string{"Bring fins"}, nil},
		"one date, all moved": {endEvent, oneMoved, postpone, "time", []string{":20270310T090000"}, []string{"Late swim"}},
		"a title, and off":    {"SUMMARY:Swim", "SUMMARY:Mine", cancel, "title", nil, []string{"BEGIN"}},
	} {
		base, next := swimFile(t, func(*sdk.Event) {}), swimFile(t, test.mail)
		edit := Edit{Base: base, Held: []byte(strings.Replace(string(base), test.from, test.to, 1))}
		if string(edit.Held) == string(base) {
			t.Fatalf("%s: there is no %q to edit", name, test.from)
		}
		merged, err := edit.Merge(next)
		if clash, ok := errors.AsType[*Clash](err); ok != (test.clash != "") || ok && clash.Part != test.clash {
			t.Errorf("%s: got %v, want the clash %q", name, err, test.clash)
		} else if ok {
			edit.Overrule = true
			merged, err = edit.Merge(next)
		}
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		file := strings.ReplaceAll(string(merged), "\r\n ", "")
		for i, text := range append(test.want, test.lacks...) {
			if wanted := i < len(test.want); strings.Contains(file, text) != wanted {
				t.Errorf("%s: whether it has %q is not %v:\n%s", name, text, wanted, file)
			}
		}
		// After a crash, the same merge is asked of its own result.
		if again, err := (Edit{Base: base, Held: merged}).Merge(next); merged != nil && test.clash == "" && string(again) != string(merged) {
			t.Errorf("%s: a second merge gives %v:\n%s", name, err, again)
		}
	}
}

func FuzzMergeNeverInvitesOrFetches(f *testing.F) {
	base, next := swimFile(f, func(*sdk.Event) {}), swimFile(f, func(e *sdk.Event) { e.Title = "Dive" })
	for _, to := range []string{withAlarm, oneMoved, "ATTENDEE:mailto:kim@club.example\r\n" + endEvent, ""} {
		f.Add(strings.Replace(string(base), endEvent, to, 1))
	}
	f.Fuzz(func(t *testing.T, held string) {
		merged, err := Edit{Base: base, Held: []byte(held), Overrule: true}.Merge(next)
		if err != nil {
			return
		}
		if c, err := readCopy(merged); err == nil && c.checkHarmless() != nil {
			t.Errorf("merged into\n%s", merged)
		}
	})
}
