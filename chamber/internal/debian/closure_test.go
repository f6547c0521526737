package debian

import (
	"fmt"
	"reflect"
	"strings"
	"testing"
)

func TestClosure(t *testing.T) {
	var text strings.Builder
	for name, fields := range map[string]string{
		"app":      "Pre-Depends: early\nDepends: lib:any (>= 1), debconf | debconf-2.0\nRecommends: gawk",
		"early":    "",
		"lib":      "Depends: app",
		"debconf":  "",
		"script":   "Depends: awk",
		"gawk":     "Provides: awk",
		"mawk":     "Provides: awk, other (= 2)\nPriority: required",
		"choosy":   "Depends: absent | early (>> 1) | gawk | mawk",
		"stranded": "Depends: early (>= 2)",
	} {
		fmt.Fprintf(&text, "Package: %s\nVersion: 1\nSize: 1\n%s\n\n", name, fields)
	}
	index := parseIndex(text.String())
	for names, want := range map[string]string{
		"app":         "app early lib",
		"debconf":     "debconf",
		"script":      "script mawk",
		"script gawk": "script gawk",
		"choosy":      "choosy gawk",
		"choosy mawk": "choosy mawk",
		"stranded":    "stranded needs early (>= 2), which the archive does not have",
		"awk":         "awk is a virtual package: name one of mawk, gawk",
		"absent":      "Debian's main component has no package absent",
	} {
		packages, err := index.Closure(strings.Fields(names))
		var got []string
		for _, p := range packages {
			got = append(got, p.Name)
		}
		if err != nil {
			got = []string{err.Error()}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %q, want %q", names, got, want)
		}
	}
}

const samplePostinst = `#!/bin/sh
# update-alternatives --install /usr/bin/old old /usr/bin/gone 1
if [ "$1" = configure ]; then
  update-alternatives --quiet --install "/usr/bin/awk" awk /usr/bin/mawk 5 \
    --slave /usr/bin/nawk nawk /usr/bin/mawk --slave $man/awk.1 awk.1 $man/mawk.1
  update-alternatives --install /usr/bin/$tool $tool /usr/lib/$tool 9
fi`

func TestParseAlternatives(t *testing.T) {
	want := []Alternative{{"/usr/bin/awk", "/usr/bin/mawk", 5}, {"/usr/bin/nawk", "/usr/bin/mawk", 5}}
	if got := parseAlternatives(samplePostinst); !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func FuzzAlternatives(f *testing.F) {
	f.Add(samplePostinst)
	f.Fuzz(func(t *testing.T, script string) {
		for _, offer := range parseAlternatives(script) {
			if offer.Link[0] != '/' || offer.Target[0] != '/' {
				t.Errorf("accepted %+v", offer)
			}
		}
	})
}
