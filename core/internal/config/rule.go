package config

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2"
)

const maxLabel = 40

type ruleBlock struct {
	Name   string         `hcl:"name,label"`
	Range  hcl.Range      `hcl:",def_range"`
	When   *hcl.Attribute `hcl:"when"`
	Label  *hcl.Attribute `hcl:"label"`
	Action *hcl.Attribute `hcl:"action"`
}

// A Rule labels, holds or drops events. It has no way to grant trust.
type Rule struct {
	Name, Label string
	// Action is empty for a rule that only labels.
	Action RuleAction

	when *expression
}

// A RuleAction is what a rule does with what a mail says.
type RuleAction string

// The actions.
const (
	Hold RuleAction = "hold"
	Drop RuleAction = "drop"
)

// Rules are the rule blocks, in file order.
type Rules []*Rule

// Label returns that of the first rule that has one and holds for any of the facts.
func (rules Rules) Label(facts ...Facts) string {
	for _, rule := range rules {
		holds := func(f Facts) bool {
			holds, _ := rule.when.holds(f) // [Rules.Action] tells of a rule that fails
			return holds
		}
		if rule.Label != "" && slices.ContainsFunc(facts, holds) {
			return rule.Label
		}
	}
	return ""
}

// Action returns that of the first rule that has one and holds, and says why.
// A rule that cannot be evaluated holds the event.
func (rules Rules) Action(facts Facts) (_ RuleAction, reason string) {
	facts.Event.Label = rules.Label(facts)
	for _, rule := range rules {
		switch holds, diagnostics := rule.when.holds(facts); {
		case diagnostics.HasErrors():
			return Hold, fmt.Sprintf("your rule %q fails on it: %v", rule.Name, diagnostics)
		case holds && rule.Action != "":
			return rule.Action, fmt.Sprintf("your rule %q %ss it", rule.Name, rule.Action)
		}
	}
	return "", ""
}

func (d *decoder) rule(block ruleBlock) {
	switch {
	case block.When == nil:
		d.fail(block.Range, "Missing required argument", errors.New(`a rule needs "when"`))
	case block.Label == nil && block.Action == nil:
		d.fail(block.Range, "Missing required argument", errors.New(`a rule needs a "label", an "action" or both`))
	case slices.ContainsFunc(d.config.Rules, func(r *Rule) bool { return r.Name == block.Name }):
		d.fail(block.Range, "Duplicate rule", fmt.Errorf("there is a rule %q already", block.Name))
	}
	rule := &Rule{Name: block.Name}
	rule.when, _ = d.condition(block.When, mailVariable, eventVariable)
	parse(d, block.Label, &rule.Label, parseLabel)
	parse(d, block.Action, &rule.Action, choice(Hold, Drop))
	d.config.Rules = append(d.config.Rules, rule)
}

func parseLabel(label string) (string, error) {
	label = strings.TrimSpace(label)
	if label == "" || utf8.RuneCountInString(label) > maxLabel || strings.ContainsFunc(label, unicode.IsControl) {
		return "", fmt.Errorf("a label is one line of 1 to %d characters", maxLabel)
	}
	return label, nil
}
