package itinerary

import (
	"slices"
	"strings"

	"github.com/emaildrop/emaildrop/plugins/internal/prose/lang"
)

// A service is a numbered flight, train, coach or ferry.
type service struct {
	// mode is one of [modes], or zero for a bare code such as "LX 963".
	mode sense
	// operator is an airline's code or a kind of train, if stated.
	operator, number string
}

func (s service) String() string { return strings.TrimSpace(s.operator + " " + s.number) }

// serviceAt reads "LX 963", "ICE 954" and "Flight no. 479".
func (p *page) serviceAt(c cell, s span) *fact {
	ts := p.tokens[:s.to]
	if ts[s.from].Gap == lang.Joined && p.tokens.At(s.from-1).Kind <= lang.Number {
		return nil
	}
	found := service{mode: p.announcedMode(s.from)}
	at := s.from
	if length := p.operatorAt(ts, at); length > 0 {
		found.operator, at = p.source(span{at, at + length}), at+length
		if p.senses[s.from].has(brand) {
			found.mode = byRail
		}
	}
	number, next := ts.At(at), p.tokens[:c.to].At(at+1)
	switch {
	case number.Kind != lang.Number, len(number.Word) > 5, found.operator == "" && found.mode == 0:
		return nil
	case next.Gap == lang.Joined && next.Kind == lang.Word, next.OneOf(".,/-") && p.tokens.At(at+2).Kind == lang.Number && continuesCode(p.tokens, at+2):
		return nil // part of a code or a price
	case found.operator == "" && len(number.Word) == 1 && (found.mode != byRail || next.OneOf(":") || next.Word == "of"):
		return nil // "Flight 1 of 2", "Coach 4"
	case found.mode == 0 && (len(number.Word) > 4 || len(number.Word) == 1):
		return nil
	}
	if p.source(span{s.from, at + 1}) == p.number {
		return nil
	}
	found.number = number.Word
	return &fact{span: span{s.from, at + 1}, kind: isService, service: found}
}

// announcedMode returns the mode of a word such as "Flight" before a token.
func (p *page) announcedMode(i int) sense {
	const reach = 4
	for at := i - 1; at >= max(i-reach, 0); at-- {
		if p.senses[at].has(numbered) {
			return p.senses[at] & modes
		}
		if !p.senses[at].has(qualifier) && !p.tokens[at].OneOf("#:.°|") {
			break
		}
	}
	return 0
}

// operatorAt returns the length in tokens of "LX", "U2", "4U", "EZY" or "ICE" before a number.
func (p *page) operatorAt(ts lang.Tokens, i int) int {
	first, second, third := ts[i], ts.At(i+1), ts.At(i+2)
	mixed := len(first.Word) == 1 && len(second.Word) == 1 && second.Gap == lang.Joined && third.Kind == lang.Number
	switch {
	case p.senses[i].has(brand):
		return 1
	case mixed && (first.Case == lang.Upper && second.Kind == lang.Number || first.Kind == lang.Number && second.Case == lang.Upper):
		return 2
	case first.Case != lang.Upper, p.senses[i] != 0, slices.Contains([]string{"am", "pm", "hk", "of", "at", "on", "in", "by"}, first.Word):
		return 0
	case len(first.Word) == 2, len(first.Word) == 3 && second.Gap == lang.Joined:
		return 1
	}
	return 0
}
