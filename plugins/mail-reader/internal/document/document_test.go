package document

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/emaildrop/emaildrop/plugins/mail-reader/internal/fixture"
	"github.com/emaildrop/emaildrop/plugins/mail-reader/internal/visible"
)

func at(x, y int, text string) string {
	return fmt.Sprintf("BT /R 10 Tf %d %d Td (%s) Tj ET\n", x, y, text)
}

var sent = time.Date(2027, time.February, 22, 9, 0, 0, 0, time.UTC)

const cmap = "1 beginbfchar <0001> <004D> endbfchar 2 beginbfrange <0002> <0003> [<0061> <0079>] <0010> <0019> <0030> endbfrange"

var pages = []struct{ name, content, want string }{
	{"a heading and lines", "BT /B 10 Tf 14 TL 50 700 Td (Fair) Tj /R 10 Tf (When: noon) ' T* (Where: gym) Tj ET", "# Fair\nWhen: noon\nWhere: gym"},
	{"a wrapped sentence", at(50, 700, "The fair is going to be held on") + at(50, 688, "May 3, and not as before in Sep-") + at(50, 676, "tember.") + at(50, 640, "Bye"),
		"The fair is going to be held on May 3, and not as before in September.\n\nBye"},
	{"a list is not wrapped", at(50, 700, "May 3 Picture day for all classes") + at(50, 688, "May 4 Fair"), "May 3 Picture day for all classes\nMay 4 Fair"},
	{"a table with wrapped cells", at(50, 700, "May 3") + at(150, 700, "Book") + at(150, 688, "fair") + at(250, 700, "Main") + at(250, 688, "hall") + at(50, 670, "May 4") + at(150, 670, "Play"),
		"May 3 | Book fair | Main hall\nMay 4 | Play"},
	{"painted from the bottom up", at(50, 600, "May 3") + at(50, 700, "Fair"), "Fair\n\nMay 3"},
	{"a shadow", at(51, 699, "Fair") + at(50, 700, "Fair"), "Fair"},
	{"kerning and gaps", "BT /R 10 Tf [(M) 40 (ay) -300 (3)] TJ ET", "May 3"},
	{"escapes and glyph names", at(50, 700, `\(caf\1\) \002 \3ve \226`), "(café) 7 five –"},
	{"two-byte codes", "BT /W 10 Tf <000100020003> Tj 19 0 Td <0013> Tj ET", "May 3"},
	{"a turned page", "0 1 -1 0 0 0 cm " + at(50, 700, "Fair") + at(50, 688, "May 3"), "Fair\nMay 3"},
	{"an inline image", "BI /W 1 ID (\xff<EI) EI\n" + at(50, 700, "The fair is on May 3, whatever the weather"), "The fair is on May 3, whatever the weather"},
}

func TestPDFTextIsRebuilt(t *testing.T) {
	for _, c := range pages {
		if got, err := PDF(fixture.PDF(c.content, cmap), sent); err != nil || got != c.want {
			t.Errorf("%s: got %q, %v; want %q", c.name, got, err, c.want)
		}
	}
}

func TestPDFPageWithTextAndAPicture(t *testing.T) {
	const words = "Dear families, here is all of this week's news."
	for _, c := range []struct {
		name, placing string
		needsOCR      bool
	}{
		{"a flyer below the text", "400 0 0 500 50 100", true},
		{"a flyer on its side", "0 400 -500 0 550 100", true},
		{"a flyer stored upside down", "400 0 0 -500 50 600", true},
		{"a logo", "120 0 0 60 400 720", false},
		{"a background", "595 0 0 842 0 0", false},
	} {
		text, err := PDF(fixture.PDF("q "+c.placing+" cm /I Do Q "+at(50, 700, words), ""), sent)
		var scan *ScanError
		if errors.As(err, &scan) != c.needsOCR || text != words {
			t.Errorf("%s: got %q, %v", c.name, text, err)
		}
	}
}

func TestPDFWithJunkAroundIt(t *testing.T) {
	file := bytes.Replace(fixture.PDF(at(0, 0, "Fair"), ""), []byte("%PDF-1.4"), []byte("\r\n%PDF-2.0"), 1)
	if got, err := PDF(append(file, make([]byte, 300)...), sent); err != nil || got != "Fair" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestUnreadablePDFNamesTheCause(t *testing.T) {
	good := fixture.PDF(at(0, 0, "Fair"), "")
	edited := func(old, replacement string) []byte { return bytes.Replace(good, []byte(old), []byte(replacement), 1) }
	tree := func(kids string) []byte {
		return fixture.PDFObjects("<< /Pages 2 0 R >>", "<< /Kids ["+kids+"] >>", "<< >>")
	}
	for _, c := range []struct {
		name string
		file []byte
		want string
	}{
		{"a scan", fixture.PDF("/I Do", ""), "no text layer"},
		{"a scan with a caption", fixture.PDF("/I Do "+at(0, 0, "Page 1"), ""), "pictures"},
		{"a font with no meanings", fixture.PDF("BT /W 10 Tf <00010002> Tj ET", ""), "no text layer"},
		{"cut short", good[:len(good)/2], "damaged"},
		{"a password", edited("/Root", "/Encrypt << /Filter /Standard /V 5 >> /Root"), "password"},
		{"a vast table", edited("/Size 6", "/Size 9999999999"), "objects"},
		{"a table that follows itself", edited("/Root", fmt.Sprintf("/Prev %d /Root", bytes.Index(good, []byte("xref")))), "limit"},
		{"pages in a loop", tree("2 0 R"), "loop"},
		{"too many pages", tree(strings.Repeat("3 0 R ", maxPages+1)), "100 pages"},
		{"a form within itself", fixture.PDF(strings.Repeat("/F Do ", 9), ""), "limit"},
		{"a bomb", fixture.PDF(strings.Repeat(" ", maxUnpacked+1), ""), "32 MiB"},
	} {
		if _, err := PDF(c.file, sent); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", c.name, err, c.want)
		}
	}
}

func wantText(t *testing.T, source string, err error, want string) {
	t.Helper()
	if page, _ := visible.HTML(source); err != nil || page.Text != want {
		t.Errorf("got %q, %v; want %q", page.Text, err, want)
	}
}

const wordBody = `<w:p><w:pPr><w:pStyle w:val="Title"/></w:pPr><w:r><w:t>Fair</w:t></w:r></w:p><w:p/>
<w:p><w:r><w:t>May </w:t></w:r><w:r><w:rPr><w:strike/></w:rPr><w:t>2</w:t></w:r><w:r><w:t>3 &lt;b></w:t></w:r></w:p>
<mc:Fallback><w:p><w:r><w:t>again</w:t></w:r></w:p></mc:Fallback>
<w:tbl><w:tr><w:tc><w:p><w:r><w:t>Noon</w:t></w:r></w:p></w:tc><w:tc><w:p><w:r><w:t>Tea</w:t></w:r></w:p></w:tc></w:tr></w:tbl>`

func TestWord(t *testing.T) {
	source, err := Word(fixture.Word(wordBody))
	wantText(t, source, err, "# Fair\n\nMay 3 <b>\n\nNoon | Tea")
	if _, err := Word(fixture.Word(strings.Repeat(" ", maxUnpacked))); err == nil || !strings.Contains(err.Error(), "limit") {
		t.Errorf("a bomb gave %v", err)
	}
}

const (
	plainRTF   = `{\rtf1\ansicpg1252{\fonttbl{\f0 Arial;}}{\*\generator x}M\'e4rz {\strike 2}3\par 5\u8211?7 <b>{\v secret}}`
	wrappedRTF = `{\rtf1\fromhtml1{\*\htmltag64 <h1>}\htmlrtf {\b x\htmlrtf0 Fair\htmlrtf }\htmlrtf0{\*\htmltag72 </h1>}a\par b}`
)

func TestRTF(t *testing.T) {
	source, err := RTF([]byte(plainRTF))
	wantText(t, source, err, "März 3\n5–7 <b>")
	source, err = RTF([]byte(wrappedRTF))
	wantText(t, source, err, "# Fair\n\na b")
}

// FuzzPDFContent looks at the error, since PDF turns our own panics into one too.
func FuzzPDFContent(f *testing.F) {
	for _, c := range pages {
		f.Add(c.content, cmap)
	}
	f.Fuzz(func(t *testing.T, content, cmap string) {
		if _, err := PDF(fixture.PDF(content, cmap), sent); err != nil && strings.Contains(err.Error(), "runtime error") {
			t.Error(err)
		}
	})
}

func FuzzWord(f *testing.F) {
	f.Add(wordBody)
	f.Fuzz(func(t *testing.T, body string) {
		if source, _ := Word(fixture.Word(body)); strings.Contains(source, "<script") {
			t.Errorf("text became markup: %q", source)
		}
	})
}

func FuzzRTF(f *testing.F) {
	f.Add([]byte(plainRTF))
	f.Add([]byte(wrappedRTF))
	f.Fuzz(func(t *testing.T, data []byte) {
		if source, _ := RTF(data); len(source) > 8*len(data) {
			t.Errorf("%d bytes grew to %d", len(data), len(source))
		}
	})
}
