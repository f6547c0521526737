package words

import (
	"slices"
	"testing"
)

func TestAlike(t *testing.T) {
	for _, c := range []struct {
		a, b string
		want bool
	}{
		{"The Spring Concerts", "spring concert", true},
		{"Réunion des parents", "REUNION", true},
		{"Handballtraining", "das Training am Montag", true},
		{"Soccer photos", "Soccer game", false},
		{"Art", "Party", false},
		{"On Monday", "On Monday", false},
	} {
		if got := Alike(Of(c.a), Of(c.b)); got != c.want {
			t.Errorf("%q and %q: %t", c.a, c.b, got)
		}
	}
}

func TestNames(t *testing.T) {
	for text, want := range map[string]Set{
		"A lesson for Mason Novak on Monday": {"mason", "novak"},
		"Emma’s recital with Dr Anand":       {"anand", "emma"},
		"Termin für Jörg":                    {"jorg"},
		"Planned for Tuesday, for everyone":  nil,
	} {
		if got := Names(text); !slices.Equal(got, want) {
			t.Errorf("%q: %q", text, got)
		}
	}
}

func TestNumbersClash(t *testing.T) {
	for _, c := range []struct {
		a, b string
		want bool
	}{
		{"Grade 3 play", "Grade 4 play", true},
		{"U9 match", "U11 match", true},
		{"Grade 3 and grade 4", "Grade 4", false},
		{"Grade 3", "Room 4", false},
		{"Play on March 3", "Play on March 4", false},
	} {
		if got := NumbersOf(c.a).Clash(NumbersOf(c.b)); got != c.want {
			t.Errorf("%q and %q: %t", c.a, c.b, got)
		}
	}
}
