package document

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/emaildrop/emaildrop/plugins/internal/typeset"
	"github.com/emaildrop/emaildrop/plugins/mail-reader/internal/fixture"
)

// A sheet is how a month is drawn. Alignments run from 0, left, to 2, right.
type sheet struct {
	title, heads            string
	month                   time.Time
	first                   time.Weekday
	headAlign, numberAlign  int
	ruled, showsOtherMonths bool
	// entries hold the lines of each day.
	entries map[int]string
}

const cellWidth, cellHeight, gridLeft, gridTop = 100, 80, 20, 500

func (s sheet) draw() string {
	aligned := func(column, y, align int, text string) string {
		width := 0.0
		for i := range len(text) {
			_, more := (&font{texts: map[int]string{0: text[i : i+1]}}).glyph(0)
			width += 10 * more
		}
		return at(gridLeft+column*cellWidth+4+align*(cellWidth-8-int(width))/2, y, text)
	}
	heads := strings.Fields(s.heads)
	var numbers, entries strings.Builder
	for column, head := range heads {
		numbers.WriteString(aligned(column, gridTop+8, s.headAlign, head))
	}
	day := s.month.AddDate(0, 0, -(int(s.month.Weekday()-s.first)+7)%7)
	for i := 0; i%7 != 0 || day.Before(s.month.AddDate(0, 1, 0)); i, day = i+1, day.AddDate(0, 0, 1) {
		column, top, isOwn := i%7, gridTop-i/7*cellHeight, day.Month() == s.month.Month()
		if column >= len(heads) {
			continue
		}
		if s.ruled {
			fmt.Fprintf(&numbers, "%d %d %d %d re S\n", gridLeft+column*cellWidth, top, cellWidth, -cellHeight)
		}
		if isOwn || s.showsOtherMonths {
			numbers.WriteString(aligned(column, top-12, s.numberAlign, strconv.Itoa(day.Day())))
		}
		for n, line := range strings.Split(s.entries[day.Day()], "\n") {
			if isOwn && line != "" {
				entries.WriteString(aligned(column, top-26-12*n, 0, line))
			}
		}
	}
	return at(300, 560, s.title) + numbers.String() + entries.String()
}

const sundayFirst = "Sun Mon Tue Wed Thu Fri Sat"

func march(entries map[int]string) sheet {
	return sheet{title: "March 2027", heads: sundayFirst, month: time.Date(2027, time.March, 1, 0, 0, 0, 0, time.UTC), ruled: true, entries: entries}
}

func textOf(t *testing.T, content string) string {
	t.Helper()
	text, err := PDF(fixture.PDF(content, ""), sent)
	if err != nil {
		t.Errorf("%v, in %q", err, text)
	}
	return text
}

func TestEachEntryOfAGridGetsItsDay(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 150 {
		s := sheet{
			heads: sundayFirst, month: time.Date(2027, time.Month(1+random.IntN(11)), 1, 0, 0, 0, 0, time.UTC),
			headAlign: random.IntN(3), numberAlign: random.IntN(3), ruled: random.IntN(2) == 0, showsOtherMonths: random.IntN(2) == 0,
		}
		if s.title = s.month.Format([]string{"January 2006", "January", "Jan 2006"}[random.IntN(3)]); random.IntN(2) == 0 {
			s.heads, s.first = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday", time.Monday
		}
		day := s.month.AddDate(0, 0, random.IntN(s.month.AddDate(0, 1, -1).Day()))
		s.entries = map[int]string{day.Day(): "PTA\n6 pm"}
		want := s.title + "\n\nDate | Time | Event | Location\n" + day.Format("Monday, January 2, 2006") + " | 6 pm | PTA"
		if got := textOf(t, s.draw()); got != want {
			t.Fatalf("%+v: got %q, want %q", s, got, want)
		}
	}
}

func TestTheEntriesOfACellAreToldApart(t *testing.T) {
	const day = "\nTuesday, March 9, 2027 | "
	for lines, want := range map[string]string{
		"Play\nQuiz":                   "| Play" + day + "| Quiz",
		"Family Science\nEvening":      "| Family Science Evening",
		"Play\n6:30 PM\nLibrary":       "6:30 PM | Play | Library",
		"9am Swim\n1pm Picnic":         "9am | Swim" + day + "1pm | Picnic",
		"Play at 6pm\nQuiz\n7pm":       "at 6pm | Play" + day + "7pm | Quiz",
		"6:00 PM\nSpring Play\nin MPR": "6:00 PM | Spring Play | in MPR",
	} {
		if got := textOf(t, march(map[int]string{9: lines}).draw()); !strings.HasSuffix(got, "Location"+day+want) {
			t.Errorf("%q: got %q", lines, got)
		}
	}
}

func TestGridsOfOtherKinds(t *testing.T) {
	german := march(map[int]string{12: "Wandertag"})
	german.title, german.heads, german.first = `M\344rz`, "Mo Di Mi Do Fr", time.Monday
	smudged := march(map[int]string{7: "Fair"})
	smudged.heads, smudged.numberAlign = "5un Mon Tue Wed Thu Fri 5at", 1
	smudged.headAlign = 1
	menu := march(map[int]string{})
	for day := range 31 {
		menu.entries[day] = "Pizza"
	}
	menu.title, menu.entries[19] = "March Lunch Menu", "No School"
	bar := fmt.Sprintf("%d %d %d 12 re f\n", gridLeft+cellWidth+2, gridTop-cellHeight-29, 5*cellWidth-4)
	for _, c := range []struct{ name, content, want string }{
		{"five days in German", german.draw(), "Freitag, 12. März 2027 | | Wandertag"},
		{"a bar", bar + march(map[int]string{8: "Break"}).draw(), "Monday, March 8, 2027 - Friday, March 12, 2027 | | Break"},
		{"on its side", "0 1 -1 0 0 0 cm " + march(map[int]string{31: "Fair"}).draw(), "Wednesday, March 31, 2027 | | Fair"},
		{"weekdays that were misread", smudged.draw(), "Sunday, March 7, 2027 | | Fair\n\n5at"},
		{"a menu", menu.draw(), "Location\nFriday, March 19, 2027 | | No School"},
		{"a note in a blank cell", march(nil).draw() + at(530, 140, "Dues are 5 euros"), "March 2027\n\nDues are 5 euros"},
	} {
		if got := textOf(t, c.content); !strings.HasSuffix(got, c.want) {
			t.Errorf("%s: got %q", c.name, got)
		}
	}
}

func TestAGridThatCannotBeDatedGivesAWarningAndNoLooseWords(t *testing.T) {
	for _, c := range [][2]string{{"Our month", sundayFirst}, {"April 2027", sundayFirst}, {"March 2027", "zo ma di wo do vr za"}} {
		s := march(map[int]string{9: "Fair 6 pm"})
		s.title, s.heads = c[0], c[1]
		if text, err := PDF(fixture.PDF(s.draw(), ""), sent); !errors.Is(err, typeset.ErrUndatedGrid) || strings.Contains(text, "Fair") {
			t.Errorf("%q: got %q, %v", c, text, err)
		}
	}
}

func TestTablesAreReadByTheirCells(t *testing.T) {
	rule := func(y int) string { return fmt.Sprintf("40 %d m 400 %[1]d l S\n", y) }
	for _, c := range []struct{ name, content, want string }{
		{"painted by columns", at(50, 700, "May 3") + at(50, 680, "May 4") + at(150, 700, "Fair") + at(150, 680, "Play"), "May 3 | Fair\nMay 4 | Play"},
		{"cells that are centred", at(50, 706, "Tue,") + at(50, 694, "May 4") + at(150, 700, "Fair") + at(50, 660, "Fri, May 7") + at(150, 672, "The") + at(150, 660, "Spring") + at(150, 648, "Play"),
			"Tue, May 4 | Fair\nFri, May 7 | The Spring Play"},
		{"a day for two rows", at(50, 700, "May 3") + at(120, 700, "9am") + at(200, 700, "Fair") + at(120, 685, "2pm") + at(200, 685, "Quiz") + at(50, 670, "May 4") + at(200, 670, "Play"),
			"May 3 | 9am | Fair\nMay 3 | 2pm | Quiz\nMay 4 | | Play"},
		{"rules", rule(695) + rule(680) + at(50, 700, "May 3") + at(150, 700, "Fair") + at(150, 685, "Quiz") + at(50, 670, "May 4") + at(150, 670, "Play"),
			"May 3 | Fair\nMay 3 | Quiz\nMay 4 | Play"},
		{"a timetable", at(150, 700, "May 3") + at(250, 700, "May 4") + at(50, 680, "4 pm") + at(250, 680, "Tap") + at(50, 660, "5 pm") + at(150, 660, "Jazz"),
			"May 3 | 5 pm | Jazz\nMay 4 | 4 pm | Tap"},
		{"a calendar's leaf", at(100, 712, "JUNE") + at(50, 700, "Sun") + at(107, 700, "13") + at(160, 700, "2 pm") + at(102, 688, "2027"), "Sun | 13 JUNE 2027 | 2 pm"},
		{"a table beside itself", at(50, 700, "May 3") + at(120, 700, "Fair") + at(250, 700, "June 1") + at(320, 700, "Quiz") + at(50, 685, "May 4") + at(120, 685, "Play") + at(250, 685, "June 2") + at(320, 685, "Swim"),
			"May 3 | Fair\nMay 4 | Play\n\nJune 1 | Quiz\nJune 2 | Swim"},
	} {
		if got := textOf(t, c.content); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func FuzzGrid(f *testing.F) {
	f.Add(march(map[int]string{9: "Play\n6:30 PM", 31: "Fair"}).draw())
	f.Fuzz(func(t *testing.T, content string) {
		if _, err := PDF(fixture.PDF(content, ""), sent); err != nil && strings.Contains(err.Error(), "runtime error") {
			t.Error(err)
		}
	})
}
