package prose

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/emaildrop/emaildrop/plugins/internal/prose/weights"
	"github.com/emaildrop/emaildrop/sdk"
)

// Test mail is sent on Friday 16 April 2027, in New York.
func testMail(tb testing.TB, subject, text string) (sdk.Mail, Reader) {
	tb.Helper()
	zone, err := time.LoadLocation("America/New_York")
	if err != nil {
		tb.Fatal(err)
	}
	sent := time.Date(2027, 4, 16, 9, 0, 0, 0, zone)
	return sdk.Mail{Subject: subject, Text: text, Sent: sent}, Reader{Zone: zone, DateOrder: sdk.MonthFirst}
}

func read(mail sdk.Mail, reader Reader) Result { return Read(mail, reader, weights.Model()) }

// sketch writes on one line all that is set of an event.
func sketch(e sdk.Event) string {
	show := func(t sdk.Time) string {
		if t.Zone.Name == "" {
			return t.Wall.Format("Jan 2")
		}
		return t.Wall.Format("Jan 2 15:04") + strings.TrimSuffix(" "+t.Zone.Name, " America/New_York")
	}
	parts := []string{e.Title, show(e.Start)}
	add := func(set bool, text string) {
		if set {
			parts = append(parts, text)
		}
	}
	add(!e.End.IsZero(), "to "+show(e.End))
	add(e.Location != "", "at "+e.Location)
	add(e.URL != "", e.URL)
	add(e.RRule != "", e.RRule)
	for _, t := range e.ExDates {
		add(true, "not "+show(t))
	}
	add(!e.MovedFrom.IsZero(), "was "+show(e.MovedFrom))
	add(e.Status == sdk.Cancelled, "cancelled")
	add(e.Review != "", "review")
	return strings.Join(parts, " | ")
}

type example struct{ text, want string }

func check(t *testing.T, examples []example) {
	t.Helper()
	for _, ex := range examples {
		events := read(testMail(t, "", ex.text)).Events
		var got []string
		for _, e := range events {
			if !strings.Contains(ex.want, "review") {
				e.Review = "" // how sure the model is of so few words is for the corpus to judge
			}
			got = append(got, sketch(e))
		}
		if got := strings.Join(got, "; "); got != ex.want {
			t.Errorf("%s\n got %s\nwant %s", ex.text, got, ex.want)
		}
	}
}

func TestCommonMistakesInDates(t *testing.T) {
	check(t, []example{
		{"The fair is on 3 to 5 June.", "Fair | Jun 3 | to Jun 6"},
		{"You may bring a friend to the first lesson.", ""},
		{"Rehearsal is Monday 1:00pm-2:30.", "Rehearsal | Apr 19 13:00 | to Apr 19 14:30"},
		{"The concert is 4/16 at 7pm.", "Concert | Apr 16 19:00"},
		{"Lunch is Monday at 12:00.", "Lunch | Apr 19 12:00"},
		{"Lessons are May 4 at 4pm, May 13 at 5pm and May 22 at 10am.", "Lessons | May 4 16:00; Lessons | May 13 17:00; Lessons | May 22 10:00"},
		{"The webinar is May 4 at 4pm Pacific.\nhttps://x.zoom.us/j/1", "Webinar | May 4 16:00 America/Los_Angeles | https://x.zoom.us/j/1"},
	})
}

func TestLayouts(t *testing.T) {
	check(t, []example{
		{"Monday, May 3\n- Picture Day\n- Band concert 6pm in the Gym", "Picture Day | May 3; Band concert | May 3 18:00 | at Gym"},
		{"Skate Night (6-8pm)\nMay 7\nMay 21", "Skate Night | May 7 18:00 | to May 7 20:00; Skate Night | May 21 18:00 | to May 21 20:00"},
		{"What: Robot Lab\nWhen: May 8\nTime: 10am\nWhere: Annex", "Robot Lab | May 8 10:00 | at Annex"},
		{"Date | Time | Opponent | Field\n5/8 | 9:00 AM | vs Otters | Upper", "Vs Otters | May 8 09:00 | at Upper"},
		{"- Book Swap: May 8\n\n# Book Swap\nMay 8, 10am\nCafeteria", "Book Swap | May 8 10:00 | at Cafeteria"},
	})
}

func TestSeries(t *testing.T) {
	check(t, []example{
		{"Yoga is every Tuesday at 6pm from May 4 to June 1. No class on May 18.",
			"Yoga | May 4 18:00 | FREQ=WEEKLY;BYDAY=TU;UNTIL=20270602T035959Z | not May 18 18:00"},
		{"Choir is every other Monday at 7pm, starting May 3, for 5 sessions.", "Choir | May 3 19:00 | FREQ=WEEKLY;INTERVAL=2;BYDAY=MO;COUNT=5"},
		{"Choir is fortnightly at 7pm: May 3, May 17 and May 31.", "Choir | May 3 19:00 | FREQ=WEEKLY;INTERVAL=2;BYDAY=MO;UNTIL=20270601T035959Z"},
		{"Chess club meets the last Friday of each month at 4pm, starting April 30.", "Chess club | Apr 30 16:00 | FREQ=MONTHLY;BYDAY=-1FR"},
	})
}

func TestDoubtsGoToReview(t *testing.T) {
	check(t, []example{
		{"The banquet is on Thursday, May 7 at 6pm.", "Banquet | May 7 18:00 | review"},
		{"For the fitting I could do May 4 at 10am or May 6 at 2pm.", "Fitting | May 4 10:00 | review; Fitting | May 6 14:00 | review"},
	})
}

func TestWhatCannotBeDatedGivesAWarning(t *testing.T) {
	for text, want := range map[string]string{
		"The concert is on February 30, 2028 at 7pm.":           "not a day of the calendar",
		"The concert begins at 7pm on the Feast of St Swithin.": "could not be worked out",
		strings.Repeat("x ", maxText):                           tooLong,
		strings.Repeat("Concert: May 4\n\n", 2*maxRecords):      tooMany,
	} {
		if warnings := read(testMail(t, "", text)).Warnings; !strings.Contains(strings.Join(warnings, "\n"), want) {
			t.Errorf("%.60q: got %q, want %q", text, warnings, want)
		}
	}
}

func TestMinutesAndAutomaticRepliesGiveNoWarning(t *testing.T) {
	for subject, text := range map[string]string{
		"Minutes":         "Date: April 12\nOmar called the meeting to order at 7:06 PM.",
		"Automatic reply": "My next meeting starts at 9am.",
	} {
		if got := read(testMail(t, subject, text)); len(got.Events)+len(got.Warnings) > 0 {
			t.Errorf("%s: got %+v", subject, got)
		}
	}
}

func TestUIDIgnoresWordingAroundTheEvent(t *testing.T) {
	a := read(testMail(t, "", "The Spring Concert is on May 4 at 7pm.")).Events
	b := read(testMail(t, "Reminder", "5/4 19:00 - SPRING CONCERT")).Events
	if len(a) != 1 || len(b) != 1 || a[0].UID != b[0].UID {
		t.Errorf("got %v and %v, want one UID", a, b)
	}
}

func TestDate(t *testing.T) {
	mail, reader := testMail(t, "Fwd: x", "---------- Forwarded message ---------\nFrom: a@example.org\nDate: Mon, Apr 12, 2027 at 4:12 PM\n\nsee you tomorrow at 3pm")
	for quote, want := range map[string]string{
		"tomorrow at 3pm":                   " | Apr 13 15:00",
		"forms are due May 3":               " | May 3",
		"May 3-5":                           " | May 3 | to May 6",
		"Thursday, May 7":                   " | May 7 | review",
		"every Monday at 5pm, from May 3":   " | May 3 17:00 | FREQ=WEEKLY;BYDAY=MO",
		"am 3. Mai von 19.30 bis 21.00 Uhr": " | May 3 19:30 | to May 3 21:00",
	} {
		if e, ok := Date(quote, mail, reader); !ok || sketch(e) != want {
			t.Errorf("%q: got %q, %v, want %q", quote, sketch(e), ok, want)
		}
	}
	if e, ok := Date("you may march on", mail, reader); ok {
		t.Errorf("got %s from no date", sketch(e))
	}
}

const newsletter = `Dear families,

Thank you for filling the gym last Tuesday. The children had worked on their
pieces since the winter, and it showed in every one of them. We are grateful to
all who carried chairs, and to those who stayed behind to stack them again.

- May 4 - Book Fair, 3:30-6pm, Library
- Fri 5/7: No school

Our Poetry Evening is on Friday, May 14th. Each child has picked two poems, and
younger brothers and sisters are welcome. We start at 6:45 pm in Room 9.

Swim lessons are every Wednesday at 4:30, starting May 5, for 6 weeks. Forms are
due by April 30. A good sleep and some breakfast are all that anybody needs.

Office hours Mon-Fri 7:45 AM - 3:45 PM | Tel (555) 555-0142

On Apr 12, 2027, Ann wrote:
> The recital on May 2 at 3pm has been moved to May 9, or we could do 5/10.
`

func FuzzRead(f *testing.F) {
	f.Add("Re: news 5/4", newsletter)
	f.Add("Fwd: Fest", "Von: a@b\nGesendet: 3. April 2027\n\nDas Fest ist vom 3. bis 5. Juni um halb acht im Hof.")
	f.Add("", "Date | Time\nle 3 mai | de 14h à 17h\nMAY\n3-5 Camp\nel lunes a las 5 y media")
	f.Fuzz(func(t *testing.T, subject, text string) {
		mail, reader := testMail(t, subject, text)
		events := read(mail, reader).Events
		for _, e := range events {
			quoted := strings.Contains(text, e.Evidence) || strings.Contains(subject, e.Evidence)
			if e.Title == "" || e.Start.IsZero() || e.Evidence == "" || !quoted || !e.End.IsZero() && !e.End.Instant().After(e.Start.Instant()) {
				t.Errorf("bad event %s, from %q", sketch(e), e.Evidence)
			}
		}
		Date(text, mail, reader)
	})
}

// BenchmarkRead shows by its bytes a second that cost grows with size and no faster.
func BenchmarkRead(b *testing.B) {
	own, _, _ := strings.Cut(newsletter, "On Apr 12")
	for _, times := range []int{1, 10, 100} {
		b.Run(fmt.Sprint(times), func(b *testing.B) {
			mail, reader := testMail(b, "News", strings.Join(slices.Repeat([]string{own}, times), "\n"))
			b.SetBytes(int64(len(mail.Text)))
			for b.Loop() {
				read(mail, reader)
			}
		})
	}
}

func TestDaysByName(t *testing.T) {
	check(t, []example{
		{"Dinner is at 3pm on Thanksgiving.", "Dinner | Nov 25 15:00"},
		{"The office will be closed on Memorial Day, May 31.", "Office closed | May 31"},
		{"Das Konzert ist am Pfingstmontag um 17 Uhr.", "Konzert | May 17 17:00"},
		{"The reunion is held every year on July 4 at noon.", "Reunion | Jul 4 12:00 | FREQ=YEARLY"},
		{"Surgery is June 22 at 7:45am. The checkup is the next day at 10:15.", "Surgery | Jun 22 07:45; Checkup | Jun 23 10:15"},
	})
}
