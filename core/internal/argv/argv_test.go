package argv_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/emaildrop/emaildrop/core/internal/argv"
)

func must(slot argv.Slot, err error) argv.Slot {
	if err != nil {
		panic(err)
	}
	return slot
}

func TestSlots(t *testing.T) {
	for _, test := range []struct {
		slot             argv.Slot
		accepts, refuses []string
	}{
		{argv.Literal("-q"), []string{"-q"}, []string{"-Q", "-q ", ""}},
		{must(argv.OneOf("a", "-b")), []string{"a", "-b"}, []string{"ab", ""}},
		{must(argv.Number(-90, 90)), []string{"0", "-90", "40.71"}, []string{"90.01", "NaN", "0x1p4", "1e1", "+1", ".5", "5.", "1_0", "-", " 1", "١"}},
		{argv.Date(), []string{"2028-02-29"}, []string{"2027-02-29", "2027-2-9", "--help", "2027-02-09 "}},
		{must(argv.Pattern("a|ab|[-@]x")), []string{"a", "ab"}, []string{"abc", "ca", "a\n", "-x", "@x"}},
		{must(argv.Pattern("(?s).*?")), []string{"", "a b"}, []string{"a\nb", "a\x00", "\u0085", "\xff"}},
		{must(argv.Text(3)), []string{"日本語", "a-b"}, []string{"four", "-a", "@a", "a\x1b"}},
	} {
		list := argv.Allowlist{{test.slot}}
		for _, token := range slices.Concat(test.accepts, test.refuses) {
			if _, err := list.Vet([]string{token}); (err == nil) != slices.Contains(test.accepts, token) {
				t.Errorf("%v on %q: %v", test.slot, token, err)
			}
		}
	}
}

func TestRefusalNamesTheTokenAndWhatWasExpected(t *testing.T) {
	list := argv.Allowlist{
		{argv.Literal("forecast"), argv.Date()},
		{argv.Literal("forecast"), argv.Literal("today")},
		{argv.Literal("version")},
	}
	for command, want := range map[string]string{
		"forecast --help":   `argument 2 is "--help"; expected date() or "today"`,
		"forecast":          `argument 2 is missing; expected date() or "today"`,
		"forecast today -v": `argument 3 is "-v"; expected no more arguments`,
		"sh":                `argument 1 is "sh"; expected "forecast" or "version"`,
	} {
		if _, err := list.Vet(strings.Fields(command)); err == nil || err.Error() != want {
			t.Errorf("%s: got %v, want %s", command, err, want)
		}
	}
	if _, err := (argv.Allowlist{}).Vet(nil); err == nil {
		t.Error("an empty allowlist accepted an empty argv")
	}
}

func TestAnyAddedOrRemovedTokenIsRefused(t *testing.T) {
	slots := []argv.Slot{argv.Literal("get"), argv.Date(), must(argv.Number(0, 9)), must(argv.Text(9))}
	samples := []string{"get", "2027-01-02", "7", "a b; c"}
	random := rand.New(rand.NewPCG(3, 4))
	for range 2000 {
		var form argv.Form
		var tokens []string
		for range 1 + random.IntN(6) {
			pick := random.IntN(len(slots))
			form, tokens = append(form, slots[pick]), append(tokens, samples[pick])
		}
		list, at := argv.Allowlist{form}, random.IntN(len(tokens))
		if vetted, err := list.Vet(tokens); err != nil || !slices.Equal(vetted.Tokens(), tokens) {
			t.Fatalf("%v on %q: %v", form, tokens, err)
		}
		for _, changed := range [][]string{
			slices.Insert(slices.Clone(tokens), at, samples[random.IntN(len(samples))]),
			slices.Delete(slices.Clone(tokens), at, at+1),
			slices.Replace(slices.Clone(tokens), at, at+1, "--"+tokens[at]),
		} {
			if _, err := list.Vet(changed); err == nil {
				t.Fatalf("%v accepted %q", form, changed)
			}
		}
	}
}

func FuzzOpenSlotsPassNoFlagOrControl(f *testing.F) {
	f.Add(".*", "-rf")
	f.Add(`(?s)\Qa`, "a\n")
	f.Fuzz(func(t *testing.T, expression, token string) {
		list := argv.Allowlist{{must(argv.Text(100))}}
		if pattern, err := argv.Pattern(expression); err == nil {
			list = append(list, argv.Form{pattern})
		}
		_, err := list.Vet([]string{token})
		if err == nil && (strings.IndexAny(token, "-@") == 0 || strings.ContainsFunc(token, unicode.IsControl)) {
			t.Errorf("%q passed", token)
		}
		if err != nil && strings.ContainsFunc(err.Error(), unicode.IsControl) {
			t.Errorf("the refusal %q holds a control character", err)
		}
	})
}
