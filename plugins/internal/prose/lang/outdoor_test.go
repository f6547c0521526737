package lang

import "testing"

func TestOutdoor(t *testing.T) {
	for _, c := range []struct {
		title, location, context string
		want                     bool
	}{
		{"Class picnic", "", "", true},
		{"Concert", "Cobbler Park", "", true},
		{"Soccer banquet", "Grange Hall", "", false},
		{"Fitting", "7 Orchard Street", "", false},
		{"Fair", "", "We go ahead rain or shine.", true},
		{"Meeting", "", "Please park on the street.", false},
	} {
		if got := IsOutdoor(c.title, c.location, c.context); got != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}
