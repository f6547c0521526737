package trust_test

import (
	"testing"

	"github.com/emaildrop/emaildrop/core/internal/trust"
)

func TestWhoSharesAnOrganisation(t *testing.T) {
	for _, c := range []struct {
		a, b string
		want bool
	}{
		{"office@lincoln.example", "nurse@mail.lincoln.example", true},
		{"office@lincoln.co.uk", "office@alder.co.uk", false},
		{"ann@gmail.com", "bob@gmail.com", false},
		{"ann@yahoo.co.uk", "bob@yahoo.co.uk", false},
		{"ann@web.de", "ann@web.de", true},
		{"", "office@lincoln.example", false},
	} {
		if got := trust.Organisation(c.a) == trust.Organisation(c.b); got != c.want {
			t.Errorf("%q and %q: %t", c.a, c.b, got)
		}
	}
}
