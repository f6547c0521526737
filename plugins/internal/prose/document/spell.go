package document

import (
	"strings"

	"github.com/emaildrop/emaildrop/plugins/internal/prose/lang"
)

// Spell writes tokens as the mail has them, on one line and without ornaments.
func (d *Document) Spell(ts lang.Tokens) string {
	const longest = 200
	var b strings.Builder
	for _, t := range ts {
		if b.Len() > longest {
			break
		}
		if t.Kind == lang.Symbol || t.OneOf("*_") || t.End-t.Start > longest {
			continue
		}
		if t.Gap != lang.Joined && b.Len() > 0 {
			b.WriteByte(' ')
		}
		b.WriteString(d.Text[t.Start:t.End])
	}
	return strings.ToValidUTF8(b.String(), "")
}

// Quote returns the mail's own text from the first sentence to the last, both of one message.
func (d *Document) Quote(first, last int) string {
	end := d.Sentences[last].Tokens
	return d.Text[d.Sentences[first].Tokens[0].Start:end[len(end)-1].End]
}
