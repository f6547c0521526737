package prose

import (
	"fmt"
	"strings"
	"testing"

	"github.com/emaildrop/emaildrop/sdk"
)

// sketchChange writes on one line what a change does, but for the words that name its event.
func sketchChange(c sdk.Change) string {
	parts := []string{string(c.Intent)}
	add := func(label string, t sdk.Time) {
		if !t.IsZero() {
			parts = append(parts, label+strings.TrimSuffix(t.Wall.Format(" Jan 2 15:04"), " 00:00"))
		}
	}
	add("of", c.Target.Start)
	add("through", c.Target.Through)
	add("to", c.New.Start)
	for _, part := range []struct {
		set  bool
		text string
	}{
		{!c.New.Clock.IsZero(), fmt.Sprintf("to %d:%02d", c.New.Clock.Hour, c.New.Clock.Minute)},
		{c.New.ShiftDays != 0, fmt.Sprintf("by %d days", c.New.ShiftDays)},
		{c.New.Shift != 0, "by " + c.New.Shift.String()},
		{c.New.Onward, "onward"},
		{c.Target.Reference != "", c.Target.Reference},
	} {
		if part.set {
			parts = append(parts, part.text)
		}
	}
	return strings.Join(parts, " ")
}

func TestChanges(t *testing.T) {
	const quoted = "\n\nOn Apr 12, 2027, Ann wrote:\n> The budget meeting is on May 4 at 2pm."
	for text, want := range map[string]string{
		"The picnic on May 8 is cancelled.":                          "cancel of May 8",
		"Sorry, there is no piano lesson next week.":                 "cancel of Apr 19 through Apr 25",
		"Practice is cancelled on May 4 and 11.":                     "cancel of May 4; cancel of May 11",
		"All games are cancelled this weekend.":                      "cancel of Apr 17 through Apr 18",
		"There is no class on 4 or 11 May.":                          "cancel of May 4; cancel of May 11",
		"Your booking KX-20418 has been cancelled.":                  "cancel KX-20418",
		"Sorry, it is called off." + quoted:                          "cancel of May 4 14:00",
		"The recital on May 2 at 3pm has been moved to May 9.":       "move of May 2 15:00 to May 9",
		"The recital has moved from May 2 to May 9 at 4pm.":          "move of May 2 to May 9 16:00",
		"We have had to move dinner, so it is now an hour later.":    "move by 1h0m0s",
		"The trip has been brought forward by a week.":               "move by -7 days",
		"From now on, choir will start at 7pm instead.":              "move to 19:00 onward",
		"From June, choir will always start at 7pm instead.":         "move of Jun 1 to 19:00 onward",
		"From May 3 on, choir will always start at 7pm instead.":     "move of May 3 to 19:00 onward",
		"The course is ending early: May 11 will be our last class.": "end to May 11",
		"Good news: the fair on May 8 is back on after all.":         "reinstate of May 8",
		"Die Probe am 4. Mai fällt leider aus.":                      "cancel of May 4",
		"The concert on May 8 has not been cancelled.":               "",
		"Could we move lunch to Tuesday? Let me know.":               "",
	} {
		var got []string
		for _, c := range read(testMail(t, "", text)).Changes {
			if c.Intent != sdk.Remind {
				got = append(got, sketchChange(c))
			}
		}
		if got := strings.Join(got, "; "); got != want {
			t.Errorf("%s\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestEventsAgreeWithTheirMailsChanges(t *testing.T) {
	const quoted = "\n\nOn Apr 12, 2027, Ann wrote:\n> The budget meeting is on May 4 at 2pm."
	check(t, []example{
		{"The picnic on May 8 is cancelled.", "Picnic | May 8 | cancelled"},
		{"The recital on May 2 at 3pm has been moved to May 9.", "Recital | May 9 15:00 | was May 2 15:00"},
		{"The recital is now on May 9 at 4pm instead of May 2.", "Recital | May 9 16:00 | was May 2"},
		{"Sorry, it is called off." + quoted, "Budget meeting | May 4 14:00 | cancelled"},
		{"Thanks!" + quoted, "Budget meeting | May 4 14:00"},
	})
}

func TestADeadlineSaysThatItIsOne(t *testing.T) {
	events := read(testMail(t, "Zoo trip", "The zoo trip is on May 14. Please return the permission slip by May 3.")).Events
	if len(events) != 2 || events[1].Kind != sdk.KindDeadline || !events[1].AllDay || !strings.HasPrefix(events[1].Title, "Deadline: ") {
		t.Errorf("got %+v", events)
	}
}

func TestWhatIsLeftOutIsSuggested(t *testing.T) {
	got := read(testMail(t, "News", "Our new catalogue comes out on May 3."))
	if len(got.Events) != 0 || len(got.Suggestions) != 1 || got.Suggestions[0].Start.Wall.Day() != 3 {
		t.Errorf("got %+v", got)
	}
}

func TestQuestionsAndConditionsChangeNothingUnasked(t *testing.T) {
	for _, mail := range [][2]string{
		{"Fireworks cancelled? No!", "See you at the park."},
		{"Fireworks cancelled?", "See you at the park."},
		{"", "If it rains, we will move the picnic to May 9."},
	} {
		got := read(testMail(t, mail[0], mail[1]))
		for _, c := range got.Changes {
			if c.Intent != sdk.Remind && c.Review == "" {
				t.Errorf("%q: got %s", mail, sketchChange(c))
			}
		}
		for _, e := range got.Events {
			if e.Review == "" {
				t.Errorf("%q: got %s", mail, sketch(e))
			}
		}
	}
}
