package document

import (
	"strconv"
	"strings"
	"unicode"

	"github.com/ledongthuc/pdf"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/unicode/norm"

	"github.com/emaildrop/emaildrop/plugins/mail-reader/internal/charset"
)

// A font says what each code of a string means and how far it advances.
type font struct {
	// wide is set if a code has two bytes.
	wide bool
	// base decodes the codes that are not in texts, if it is not nil.
	base  *charmap.Charmap
	texts map[int]string
	// widths are in ems.
	widths       map[int]float64
	defaultWidth float64
	bold         bool
}

// entryCost is charged against maxUnpacked for each code that a font describes.
const entryCost = 32

func (r *pdfReader) font(dictionary pdf.Value) *font {
	key := dictionary.String()
	if known := r.fonts[key]; known != nil {
		return known
	}
	r.spend(len(key))
	name := strings.ToLower(dictionary.Key("BaseFont").Name())
	f := &font{
		wide: dictionary.Key("Subtype").Name() == "Type0", texts: map[int]string{}, widths: map[int]float64{},
		bold: strings.Contains(name, "bold") || strings.Contains(name, "black"),
	}
	if f.wide {
		r.readWideWidths(f, dictionary.Key("DescendantFonts").Index(0))
	} else {
		f.readSimple(dictionary)
	}
	r.readCMap(f, r.content(dictionary.Key("ToUnicode")))
	r.fonts[key] = f
	return f
}

func (f *font) readSimple(dictionary pdf.Value) {
	encoding := dictionary.Key("Encoding")
	f.base = charmap.Windows1252
	if encoding.Name() == "MacRomanEncoding" || encoding.Key("BaseEncoding").Name() == "MacRomanEncoding" {
		f.base = charmap.Macintosh
	}
	differences := encoding.Key("Differences")
	for i, code := 0, 0; i < min(differences.Len(), 512); i++ {
		if entry := differences.Index(i); entry.Kind() == pdf.Integer {
			code = int(entry.Int64())
		} else {
			if text, ok := glyphText(entry.Name()); ok {
				f.texts[code] = text
			}
			code++
		}
	}
	scale := 0.001
	if matrix := dictionary.Key("FontMatrix"); !matrix.IsNull() {
		scale = matrix.Index(0).Float64()
	}
	first, widths := int(dictionary.Key("FirstChar").Int64()), dictionary.Key("Widths")
	for i := range min(widths.Len(), 256) {
		f.widths[first+i] = widths.Index(i).Float64() * scale
	}
}

// readWideWidths reads "code [width...]" and "first last width" (ISO 32000, 9.7.4.3).
func (r *pdfReader) readWideWidths(f *font, descendant pdf.Value) {
	f.defaultWidth = 1
	if width := descendant.Key("DW"); !width.IsNull() {
		f.defaultWidth = width.Float64() / 1000
	}
	list := descendant.Key("W")
	for i := 0; i+1 < list.Len(); i += 2 {
		first, next := int(list.Index(i).Int64()), list.Index(i+1)
		count, width := next.Len(), 0.0
		if next.Kind() != pdf.Array {
			i++
			count, width = min(int(next.Int64())-first+1, 1<<16), list.Index(i+1).Float64()
		}
		for j := range count {
			r.spend(entryCost / 4)
			f.widths[first+j] = (width + next.Index(j).Float64()) / 1000
		}
	}
}

// readCMap reads a ToUnicode map (9.10.3).
func (r *pdfReader) readCMap(f *font, cmap []byte) {
	put := func(code int, text string, step int) {
		r.spend(entryCost)
		if runes := []rune(charset.Decode([]byte(text[:min(len(text), entryCost)]), "utf-16be")); len(runes) > 0 {
			runes[len(runes)-1] += rune(step)
			f.texts[code] = string(runes)
		}
	}
	for operator, rest := range operations(cmap) {
		for ; operator == "endbfchar" && len(rest) >= 2; rest = rest[2:] {
			put(codeOf(rest[0].text), rest[1].text, 0)
		}
		for operator == "endbfrange" && len(rest) >= 3 {
			first, last, target := codeOf(rest[0].text), codeOf(rest[1].text), rest[2]
			rest = rest[3:]
			if target.kind != '[' {
				for code := first; code <= last; code++ {
					put(code, target.text, code-first)
				}
				continue
			}
			for code := first; len(rest) > 0 && target.kind != ']'; code++ {
				target, rest = rest[0], rest[1:]
				put(code, target.text, 0)
			}
		}
	}
}

func codeOf(bytes string) (code int) {
	for i := range len(bytes) {
		code = (code<<8 | int(bytes[i])) & 0xffff
	}
	return code
}

// glyph returns what a code stands for, or "" if the font does not say.
func (f *font) glyph(code int) (text string, width float64) {
	text, known := f.texts[code]
	if !known && f.base != nil && code >= ' ' {
		text = string(f.base.DecodeByte(byte(code)))
	}
	if strings.ContainsAny(text, "ﬀﬁﬂﬃﬄ") {
		text = norm.NFKC.String(text)
	}
	switch width, known = f.widths[code]; {
	case known:
		return text, width
	case f.wide:
		return text, f.defaultWidth
	// The standard fonts state no widths. These are near enough to find the gaps.
	case strings.ContainsAny(text, " ,.:;'!/fijltI"):
		return text, 0.28
	case strings.ContainsFunc(text, unicode.IsUpper), text == "m", text == "w":
		return text, 0.72
	}
	return text, 0.54
}

// glyphText knows the Adobe glyph names of Western European text.
func glyphText(name string) (string, bool) {
	name, _, _ = strings.Cut(strings.ReplaceAll(name, "_", ""), ".")
	if digits, ok := strings.CutPrefix(name, "uni"); ok {
		code, err := strconv.ParseUint(digits, 16, 16)
		return string(rune(code)), err == nil
	}
	const table = " space=\u00a0 zero=0 one=1 two=2 three=3 four=4 five=5 six=6 seven=7 eight=8 nine=9" +
		" period=. comma=, colon=: semicolon=; hyphen=- minus=- endash=– emdash=— slash=/ bar=| bullet=•" +
		" exclam=! question=? ampersand=& at=@ numbersign=# dollar=$ percent=% plus=+ asterisk=* parenleft=( parenright=)" +
		` quotesingle=' quoteleft=‘ quoteright=’ quotedbl=" quotedblleft=“ quotedblright=” periodcentered=·` +
		" ff=ff fi=fi fl=fl ffi=ffi ffl=ffl germandbls=ß oe=œ ae=æ oslash=ø Euro=€ sterling=£" +
		" acute=\u0301 grave=\u0300 circumflex=\u0302 tilde=\u0303 dieresis=\u0308 ring=\u030a cedilla=\u0327 "
	lookUp := func(name string) (string, bool) {
		_, rest, found := strings.Cut(table, " "+name+"=")
		text, _, _ := strings.Cut(rest, " ")
		return text, found
	}
	if text, found := lookUp(name); found || name == "" {
		return text, found
	}
	accent, found := lookUp(name[1:])
	return name[:1] + accent, len(name) == 1 || found
}
