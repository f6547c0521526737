package assemble

import (
	"regexp"
	"slices"
	"strings"

	"github.com/emaildrop/emaildrop/plugins/internal/prose/lang"
	"github.com/emaildrop/emaildrop/plugins/internal/prose/propose"
)

var (
	referenceLabels = lang.KeysOf(`ref reference confirmation booking reservation order buchung buchungsnummer bestellung
		réservation commande reserva pedido localizador`)
	referenceCode = regexp.MustCompile(`^[ :#.]*(?i:(?:reference|ref|number|no|nr|n°|code|id|is)\b[ :#.]*){0,2}([A-Z0-9][A-Z0-9-]{4,19})\b`)
)

// reference returns the booking or order number of a mail that has exactly one.
func reference(sheet *propose.Sheet) (code string) {
	for _, s := range sheet.Sentences[:sheet.News()] {
		for i, t := range s.Tokens {
			if !slices.Contains(referenceLabels, t.Word) || s.Tokens.Between(i, i+3).Has(lang.Dated) {
				continue
			}
			switch found := referenceCode.FindStringSubmatch(sheet.Text[t.End:min(t.End+50, len(sheet.Text))]); {
			case found == nil || !strings.ContainsAny(found[1], "0123456789"):
			case code != "" && code != found[1]:
				return ""
			default:
				code = found[1]
			}
		}
	}
	return code
}
