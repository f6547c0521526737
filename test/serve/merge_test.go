package serve

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const alarm = "BEGIN:VALARM\r\nACTION:DISPLAY\r\nDESCRIPTION:Go\r\nTRIGGER:-PT15M\r\nEND:VALARM\r\n"

// hand gives a mail to `emaildrop process`, and returns once it is written.
func (h *home) hand(mail invite) {
	h.Helper()
	path := filepath.Join(h.dir, "mail.eml")
	write(h.T, path, mail.String())
	h.run("process", path)
}

// A calendarApp reads and writes the one event of a calendar.
type calendarApp struct {
	get func() string
	put func(string)
}

func (p calendarApp) edit(from, to string) { p.put(strings.Replace(p.get(), from, to, 1)) }

// editsMerge takes one event through all that a phone and the mail can do to each other.
func editsMerge(h *home, p calendarApp) {
	h.Helper()
	want := func(title string, sequence int) {
		h.Helper()
		file := p.get()
		contains(h.T, file, "SUMMARY:"+title+"\r\n", day(sequence).Format("DTSTART:20060102"), "TRIGGER:-PT15M")
	}
	h.hand(invite{title: "Swim gala", uid: "gala"})
	p.edit("END:VEVENT", alarm+"END:VEVENT")
	h.hand(invite{title: "Swim gala", uid: "gala", sequence: 1})
	want("Swim gala", 1)

	p.edit("SUMMARY:Swim gala", "SUMMARY:Leo swims")
	h.hand(invite{title: "Swim gala", uid: "gala", sequence: 2})
	want("Leo swims", 2)
	if problems := h.only("events").Problems; len(problems) > 0 {
		h.Errorf("the merged event has the problems %q", problems)
	}

	h.hand(invite{title: "Spring gala", uid: "gala", sequence: 3})
	want("Leo swims", 2)
	item := h.only("review")
	contains(h.T, item.Reason, "you have changed its title")
	h.run("review", "reject", item.ID.String())
	want("Leo swims", 2)
	h.run("review", "accept", item.ID.String())
	want("Spring gala", 3)

	// That choice was for one change only.
	p.edit("SUMMARY:Spring gala", "SUMMARY:Leo dives")
	h.hand(invite{title: "Spring gala", uid: "gala", sequence: 4, cancelled: true})
	want("Leo dives", 3)
	h.run("review", "accept", h.only("review").ID.String())
	if file := p.get(); file != "" {
		h.Errorf("the cancelled event is still there:\n%s", file)
	}
}

func TestEditsInTheFolderMerge(t *testing.T) {
	h := newHome(t)
	file := func() string { return slices.Concat(calendarFiles(h.calendar()), []string{""})[0] }
	editsMerge(h, calendarApp{get: func() string { return read(file()) }, put: func(content string) { write(t, file(), content) }})
}
