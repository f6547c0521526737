package reader

import (
	"bytes"
	"cmp"
	"fmt"
	"image"
	_ "image/gif"  // for the size of a picture
	_ "image/jpeg" // likewise
	_ "image/png"  // likewise
	"mime"
	"net/http"
	"path"
	"slices"
	"strings"

	"github.com/emaildrop/emaildrop/plugins/mail-reader/internal/visible"
	"github.com/emaildrop/emaildrop/sdk"
)

// What the user is told of a part that no tool reads.
const (
	ocrAdvice     = "look for dates yourself, or add the OCR tool in examples/tools/ocr.hcl"
	pictureReason = "images are read only by OCR; " + ocrAdvice
	foreignReason = "emaildrop cannot read this kind of file; look at it for dates"
)

// offer hands on a file that was not read or, if a tool has made a document of it, reads that.
func (r *reading) offer(l *letter, f file, part sdk.Part) {
	r.offered++
	part.ID, part.Name, part.Whole = fmt.Sprint("attachment ", r.offered), f.label(), f.whole && part.Whole
	if at := slices.IndexFunc(r.documents, func(d sdk.Document) bool { return d.Part == part.ID }); at >= 0 {
		r.readDocument(l, r.documents[at])
		r.documents = slices.Delete(r.documents, at, at+1)
		return
	}
	switch {
	case !r.wantsParts:
	case r.handedOn == sdk.MaxParts || r.handedOnSize+f.size > sdk.MaxPartData:
		if part.Reason != "" {
			part.Reason = fmt.Sprintf("tools are given at most %d parts of a mail, and %d MiB; look for dates yourself", sdk.MaxParts, sdk.MaxPartData>>20)
		}
	default:
		var err error
		if part.Data, err = r.load(f, maxMessage); err != nil {
			part.Reason = err.Error()
		}
		r.handedOn, r.handedOnSize = r.handedOn+1, r.handedOnSize+len(part.Data)
	}
	r.parts = append(r.parts, part)
}

// offerPicture passes over logos and tracking pixels. A small file in the body is
// most often one of those too, so it is offered only if it has room for text, and with no warning.
func (r *reading) offerPicture(l *letter, f file) {
	const largestLogo, leastSide, leastArea, leastScreenshot = 30 << 10, 40, 200 * 150, 500 * 200
	size, _, err := image.DecodeConfig(bytes.NewReader(f.head))
	area, reason := size.Width*size.Height, pictureReason
	isTiny := err == nil && (min(size.Width, size.Height) < leastSide || area < leastArea)
	isSmallFile := f.size < largestLogo && (f.inline || strings.HasPrefix(f.name, "image0"))
	switch {
	case f.whole:
	case visible.IsDecoration(f.name), isTiny, isSmallFile && area < leastScreenshot:
		return
	case isSmallFile:
		reason = ""
	}
	mediaType := f.likelyType()
	if !strings.HasPrefix(mediaType, "image/") {
		mediaType = "image/unknown"
	}
	r.hasPicture = r.hasPicture || reason != "" || r.wantsParts || r.isSecondReading
	r.offer(l, f, sdk.Part{Type: mediaType, Reason: reason, Whole: true})
}

var typesByExtension = map[string]string{
	".doc": "application/msword", ".xls": "application/vnd.ms-excel", ".odt": "application/vnd.oasis.opendocument.text",
	".xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet", ".ods": "application/vnd.oasis.opendocument.spreadsheet",
	".pptx": "application/vnd.openxmlformats-officedocument.presentationml.presentation", ".heic": "image/heic", ".tif": "image/tiff", ".tiff": "image/tiff",
}

// likelyType goes by the content, unless that is only a container.
func (f file) likelyType() string {
	sniffed, _, _ := strings.Cut(http.DetectContentType(f.head), ";")
	if !slices.Contains([]string{"application/octet-stream", "application/zip", "text/plain", "text/xml"}, sniffed) {
		return sniffed
	}
	return cmp.Or(typesByExtension[strings.ToLower(path.Ext(f.name))], f.mediaType, sniffed)
}

// readDocument reads what a part tool returned, as one more attachment of l.
func (r *reading) readDocument(l *letter, d sdk.Document) {
	f := fileOf(d.Data)
	mediaType, params, _ := mime.ParseMediaType(d.Type) // with no type, the content decides
	f.whole, f.source, f.mediaType, f.charset = false, d.Source, mediaType, params["charset"]
	kind := f.kind()
	if mediaType == "text/plain" && kind != kindCalendar && kind != kindEmpty {
		kind = kindText // whatever it begins with
	}
	texts, invitations, bookings := len(l.documents), len(l.invitations), len(l.bookings)
	r.attachment(l, f, kind)
	for i := texts; i < len(l.documents); i++ {
		l.documents[i].source, l.documents[i].unsure, l.documents[i].transcribed = d.Source, d.Unsure, kind == kindText
	}
	for _, events := range [...][]sdk.Event{l.invitations[invitations:], l.bookings[bookings:]} {
		for i := range events {
			events[i].FoundIn = d.Source
		}
	}
	if kind == kindHTML && texts == len(l.documents) && bookings == len(l.bookings) {
		r.warn(d.Source + ", has no text, as with a page that a script fills in; open it yourself")
	}
}
