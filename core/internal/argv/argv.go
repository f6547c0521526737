// Package argv checks a tool's argument array against its allowlist.
package argv

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/emaildrop/emaildrop/core/internal/plain"
)

// A Form is one allowed shape of an argv: a slot for each token.
type Form []Slot

func (f Form) String() string {
	names := make([]string, len(f))
	for i, slot := range f {
		names[i] = slot.String()
	}
	return "[" + strings.Join(names, ", ") + "]"
}

// An Allowlist accepts what any of its forms accepts. An empty one accepts nothing.
type Allowlist []Form

// Vetted is an argv that an allowlist accepted. Only [Allowlist.Vet] makes one.
type Vetted struct{ tokens []string }

// Tokens returns the argv.
func (v Vetted) Tokens() []string { return slices.Clone(v.tokens) }

// Vet checks the whole array. Its error is a [*Refusal].
func (a Allowlist) Vet(tokens []string) (Vetted, error) {
	refusal := &Refusal{tokens: tokens}
	for _, form := range a {
		at := 0
		for at < len(form) && at < len(tokens) && form[at].Accepts(tokens[at]) {
			at++
		}
		switch {
		case at == len(form) && at == len(tokens):
			return Vetted{slices.Clone(tokens)}, nil
		case at < len(form):
			refusal.note(at, form[at].String())
		default:
			refusal.note(at, "no more arguments")
		}
	}
	return Vetted{}, refusal
}

// A Refusal names the token at which the closest forms gave up.
type Refusal struct {
	tokens   []string
	at       int
	expected []string
}

func (r *Refusal) note(at int, expected string) {
	if at > r.at {
		r.at, r.expected = at, nil
	}
	if at == r.at && !slices.Contains(r.expected, expected) {
		r.expected = append(r.expected, expected)
	}
}

func (r *Refusal) Error() string {
	if len(r.expected) == 0 {
		return "the tool has no allow block, so it accepts no argv"
	}
	got := "missing"
	if r.at < len(r.tokens) {
		got = strconv.Quote(plain.Clip(r.tokens[r.at], 200))
	}
	return fmt.Sprintf("argument %d is %s; expected %s", r.at+1, got, strings.Join(r.expected, " or "))
}
