package itinerary

import (
	"slices"
	"strings"

	"github.com/emaildrop/emaildrop/plugins/internal/prose/lang"
)

// reference returns the first booking reference. The number of a ticket,
// which changes when the booking does, counts only if there is no other.
func (p *page) reference() (code string) {
	for i := range p.tokens {
		if !p.senses[i].has(reference) || p.sense(i+1).has(reference) {
			continue
		}
		switch found := p.codeAfter(i); {
		case found == "":
		case !strings.HasSuffix(p.tokens[i].Word, "ticket"):
			return found
		case code == "":
			code = found
		}
	}
	return code
}

// codeAfter reads what follows a label, as in "Confirmation # is: K7PX2M".
func (p *page) codeAfter(label int) string {
	const reach, shortest, longest, locator = 6, 5, 20, 6
	at := label + 1
	if remark := p.tokens.Between(at, at+2*reach); remark.At(0).Word == "(" && remark.At(1).Case == lang.Lower && remark.At(1).Kind == lang.Word {
		at += slices.IndexFunc(remark, func(t lang.Token) bool { return t.Word == ")" }) + 1
	}
	last := at + reach
	for at < last && (p.tokens.At(at).OneOf("#:.°|-(*") || p.sense(at).has(qualifier) && p.joined(at).to == at+1) {
		at++
	}
	code := p.joined(at)
	for dash := p.tokens.At(code.to); dash.Word == "-" && dash.Gap == lang.Joined && p.tokens.At(code.to+1).Gap == lang.Joined; dash = p.tokens.At(code.to) {
		code.to = p.joined(code.to + 1).to
	}
	for p.isDigitGroup(code.to-1) && p.isDigitGroup(code.to) && p.tokens[code.to].Start == p.tokens[code.to-1].End+1 && !p.beginsLine(code.to) {
		code.to++
	}
	text := strings.ReplaceAll(p.source(code), " ", "")
	if len(text) < shortest || len(text) > longest || text != strings.ToUpper(text) {
		return ""
	}
	// Six letters may as well be the next word of a heading in capitals.
	standsOut := at > label+1 || p.tokens[label].Case != lang.Upper
	isLocator := len(text) == locator && standsOut || p.sensesIn(span{label, at}).has(qualifier) && len(text) <= locator+2
	if strings.ContainsAny(text, "0123456789") || isLocator && p.sense(at) == 0 {
		return text
	}
	return ""
}

// isDigitGroup reports whether a token can be one part of "312 045 8876".
func (p *page) isDigitGroup(i int) bool {
	t := p.tokens.At(i)
	return t.Kind == lang.Number && (len(t.Word) == 3 || len(t.Word) == 4)
}
