package document

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"

	"github.com/ledongthuc/pdf"

	"github.com/emaildrop/emaildrop/plugins/internal/typeset"
	"github.com/emaildrop/emaildrop/plugins/mail-reader/internal/visible"
)

// The limits of one PDF.
const (
	maxPages   = 100
	maxObjects = 500_000
	// maxReads bounds the library's reads of the file, and so its loops: it
	// remembers no object, and reads one anew each time that it follows a reference.
	maxReads     = 50_000
	maxTreeDepth = 32
)

// A limit is what a reader panics with to get out of the library.
type limit string

func (l limit) Error() string { return "it has " + string(l) + ", which is the limit" }

// PDF returns the text layer. With an error, text is what could still be read.
// A month grid that names no year is taken to be near the day on which it was sent.
func PDF(data []byte, sent time.Time) (text string, err error) {
	r := &pdfReader{sent: sent, unpacked: maxUnpacked, fonts: map[string]*font{}}
	err = guarded(func() error { return r.read(data) })
	text = strings.Join(r.texts, "\n\n")
	switch {
	case err != nil:
	case r.damaged != nil:
		err = r.damaged
	case text == "":
		err = &ScanError{}
	case len(r.pictures) > 0:
		err = &ScanError{Pages: r.pictures, of: r.pages}
	}
	return text, err
}

// A ScanError says that a PDF has pages which only OCR can read.
type ScanError struct {
	// Pages count from 1. None means all.
	Pages []int
	of    int
}

func (e *ScanError) Error() string {
	if len(e.Pages) == 0 {
		return "it has no text layer, as with a scan"
	}
	return fmt.Sprintf("%d of its %d pages have large pictures or no usable text", len(e.Pages), e.of)
}

// guarded runs read, and turns a panic into an error: that is how the library reports a bad file.
func guarded(read func() error) (err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case limit:
			err = cause
		default:
			err = fmt.Errorf("it is a damaged PDF (%.100v)", cause)
		}
	}()
	return read()
}

type pdfReader struct {
	sent  time.Time
	texts []string
	pages int
	// pictures are the pages that have no text to speak of, or a picture that may have more.
	pictures []int
	// damaged is the error of the first page that could not be read.
	damaged error
	// unpacked is what is left of maxUnpacked.
	unpacked int
	// fonts are known by their dictionary as text, since pages share them.
	fonts map[string]*font
	nodes int
}

func (r *pdfReader) read(data []byte) error {
	data = mend(data)
	if claimsTooManyObjects(data) {
		panic(limit(fmt.Sprintf("more than %d objects", maxObjects)))
	}
	file, err := pdf.NewReader(&meteredFile{data: data}, int64(len(data)))
	if err != nil {
		if reached := limit(""); errors.As(err, &reached) {
			return reached
		}
		if strings.Contains(err.Error(), "ncrypt") {
			return errors.New("it is protected by a password; open it and save its text")
		}
		return fmt.Errorf("it is a damaged PDF (%w)", err)
	}
	r.walk(file.Trailer().Key("Root").Key("Pages"), pdf.Value{}, 0)
	return nil
}

// walk reads the pages below a node of the page tree, which inherits resources.
func (r *pdfReader) walk(node, resources pdf.Value, depth int) {
	if r.nodes++; depth > maxTreeDepth || r.nodes > maxTreeDepth*maxPages {
		panic("its pages form a loop")
	}
	if own := node.Key("Resources"); !own.IsNull() {
		resources = own
	}
	if kids := node.Key("Kids"); !kids.IsNull() {
		for i := range kids.Len() {
			r.walk(kids.Index(i), resources, depth+1)
		}
		return
	}
	if r.pages++; r.pages > maxPages {
		panic(limit(fmt.Sprintf("more than %d pages", maxPages)))
	}
	page := painter{file: r}
	err := guarded(func() error {
		page.paint(r.content(node.Key("Contents")), resources, newGraphics(), 0)
		return nil
	})
	if r.damaged == nil {
		r.damaged = err
	}
	rules, boxes := page.shapes.turned(page.direction)
	text, err := typeset.Page{Runs: page.runs, InOrder: true, Rules: rules, Boxes: boxes}.Text(r.sent)
	text, r.damaged = visible.Plain(text), cmp.Or(r.damaged, err)
	if page.unknown > len(text)/4 {
		text = ""
	}
	if len(text) < caption && (page.pictures.seen || page.unknown > 0) || page.pictures.hasFlyer() {
		r.pictures = append(r.pictures, r.pages)
	}
	if text != "" {
		r.texts = append(r.texts, text)
	}
}

// content unpacks a stream, or an array of streams.
func (r *pdfReader) content(stream pdf.Value) []byte {
	var out bytes.Buffer
	for i := range max(stream.Len(), 1) {
		piece := stream
		if stream.Kind() == pdf.Array {
			piece = stream.Index(i)
		}
		if piece.Kind() != pdf.Stream {
			continue
		}
		size, err := out.ReadFrom(io.LimitReader(piece.Reader(), int64(r.unpacked)))
		r.spend(int(size))
		if err != nil && size == 0 { // a wrong checksum or padding at the end is common, and harmless
			panic(err)
		}
		out.WriteByte('\n')
	}
	return out.Bytes()
}

func (r *pdfReader) spend(size int) {
	if r.unpacked -= size; r.unpacked <= 0 {
		panic(limit(fmt.Sprintf("more than %d MiB of content when unpacked", maxUnpacked>>20)))
	}
}

// mend takes off what the library will not have before and after a PDF, and
// gives it a version that it knows.
func mend(data []byte) []byte {
	data = data[max(bytes.Index(data, []byte("%PDF-")), 0):]
	if end := bytes.LastIndex(data, []byte("%%EOF")); end >= 0 {
		data = data[:end+len("%%EOF")]
	}
	const header = "%PDF-1.7\n"
	if len(data) > len(header) && (data[5] != '1' || data[8] != '\n' && data[8] != '\r') {
		data = append([]byte(header), data[len(header):]...)
	}
	return data
}

// claimsTooManyObjects looks at the numbers for which the library allocates
// unchecked: the size of a cross-reference table and where it starts.
func claimsTooManyObjects(data []byte) bool {
	for _, keyword := range [...]string{"/Size", "/Index", "/Columns", "\nxref", "\rxref"} {
		for _, rest, found := bytes.Cut(data, []byte(keyword)); found; _, rest, found = bytes.Cut(rest, []byte(keyword)) {
			number := bytes.TrimLeft(rest[:min(len(rest), 40)], "[ \t\r\n")
			number = number[:len(number)-len(bytes.TrimLeft(number, "0123456789"))]
			if count, _ := strconv.Atoi(string(number)); count > maxObjects {
				return true
			}
		}
	}
	return false
}

type meteredFile struct {
	data  []byte
	reads int
}

func (f *meteredFile) ReadAt(p []byte, offset int64) (int, error) {
	if f.reads++; f.reads > maxReads {
		panic(limit(fmt.Sprintf("more than %d references to follow", maxReads)))
	}
	return bytes.NewReader(f.data).ReadAt(p, offset)
}
