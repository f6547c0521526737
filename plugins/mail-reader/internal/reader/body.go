package reader

import (
	"strings"

	"github.com/emaildrop/emaildrop/plugins/mail-reader/internal/booking"
	"github.com/emaildrop/emaildrop/plugins/mail-reader/internal/visible"
)

// stubSize is the length of text that says little more than "view this online".
const stubSize = 300

// A body is one version of a message's visible text.
type body struct {
	text string
	html bool
	// hides is set if the HTML has text that is not shown.
	hides bool
}

// better chooses between two versions of a body. HTML is what people are shown,
// and it keeps tables and leaves out what is hidden or struck through, so plain
// text wins only over a stub.
func better(a, b body) body {
	if a.html == b.html {
		if len(b.text) > len(a.text) {
			return b
		}
		return a
	}
	if b.html {
		a, b = b, a
	}
	html, plain := a, b
	isStub := len(html.text) < stubSize && !html.hides && wordCount(plain.text) > 2*wordCount(html.text)
	if html.text == "" || isStub {
		return plain
	}
	return html
}

func wordCount(text string) (count int) {
	for range strings.FieldsSeq(text) {
		count++
	}
	return count
}

// page lays out HTML, and puts the bookings in its markup into l.
func (r *reading) page(l *letter, source string) (body, error) {
	page, err := visible.HTML(source)
	if err != nil {
		return body{}, err
	}
	events, warnings := booking.Find(page.Root, r.zone)
	l.bookings = append(l.bookings, events...)
	r.links = append(r.links, page.Links...)
	r.warn(warnings...)
	if page.HasUnreadStyle {
		r.warn("the mail's style sheet is too intricate, so text that it hides may have been read")
	}
	r.showsPicture = r.showsPicture || page.HasPicture && len(page.Text) < stubSize
	return body{text: page.Text, html: true, hides: page.HasHiddenText}, nil
}
