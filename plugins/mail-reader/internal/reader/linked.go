package reader

import (
	"fmt"
	"net/url"
	"path"
	"strings"

	"github.com/emaildrop/emaildrop/plugins/internal/weblink"
	"github.com/emaildrop/emaildrop/plugins/mail-reader/internal/visible"
	"github.com/emaildrop/emaildrop/sdk"
)

const linkReason = "the mail's news seems to be behind it; open it yourself, or add the tool in examples/tools/links.hcl"

// The length of a body that only points elsewhere, with a greeting and small print, and of one that is a bare link.
const (
	coverNoteSize = 1200
	bareLinkSize  = 40
)

var (
	// namesNews are the things that hold dates.
	namesNews = weblink.List{
		"*newsletter*", "enews", "news", "bulletin*", "digest", "latest issue", "weekly update", "calendar*", "schedule", "timetable", "fixtures",
		"flyer*", "flier*", "dates", "programme", "smore com", "mailchi mp", "campaign archive com", "conta cc", "sway",
		"rundbrief*", "elternbrief*", "rundschreiben", "*kalender", "termine", "terminplan*", "spielplan", "neuigkeiten",
		"infolettre", "lettre d information*", "calendrier", "planning", "actualites", "boletin", "circular", "noticias", "horario",
	}
	// namesCopy is what a mail calls its own copy on the web.
	namesCopy = weblink.List{"browser", "online", "web version", "web page", "webpage", "webversion", "navigateur", "en ligne", "navegador", "en linea"}
	// namesOpening is what a link says when the words around it name the thing.
	namesOpening = weblink.List{"here", "read", "view", "open", "download", "hier", "lesen", "ansehen", "ici", "lire", "voir", "aqui", "leer", "ver"}
	// namesOffer is what a mail's small print says of the sender's newsletter.
	namesOffer = weblink.List{"subscribe", "sign up", "signup", "join", "past", "previous", "privacy", "terms", "abonnieren", "abonner", "abonnez", "suscrib*"}
)

// A lead is how surely a link leads to what the mail has to say.
type lead int

const (
	noLead lead = iota
	leadByBareness
	leadToCopy
	leadBySubject
	leadByName
	leadToFile
)

// A cover is what is known of a mail, to judge its links by.
type cover struct {
	subject string
	// size is the length of its bodies, without addresses and what they quote.
	size int
	// hasNews is set if the mail itself gave an event or a change.
	hasNews bool
}

// offerLink hands on the one link, if any, that the mail's content is behind.
func (r *reading) offerLink(links []visible.Link, hasNews bool) {
	top := r.letters[0]
	if len(links) == 0 || top.scheduled || top.report || len(top.bookings) > 0 {
		return
	}
	c, best, chosen := r.cover(hasNews), noLead, visible.Link{}
	for _, link := range links {
		if lead := c.judge(link); lead > best && !strings.Contains(r.unsubscribe, "<"+link.URL+">") {
			best, chosen = lead, link
		}
	}
	if best != noLead {
		address, _ := url.Parse(chosen.URL) // judge has parsed it
		name := fmt.Sprintf("the link to %s", cut(address.Host+strings.TrimSuffix(address.EscapedPath(), "/"), 100))
		r.parts = append(r.parts, sdk.Part{ID: "link", Name: name, Reason: linkReason, URL: chosen.URL})
	}
}

func (r *reading) cover(hasNews bool) cover {
	c := cover{subject: r.letters[0].Subject, hasNews: hasNews}
	for _, l := range r.letters {
		for line := range strings.Lines(l.Text) {
			if line = strings.TrimSpace(line); line != "" && line[0] != '>' && c.size < coverNoteSize {
				c.size += len(withoutAddresses(line))
			}
		}
	}
	return c
}

func withoutAddresses(line string) string {
	if !strings.Contains(line, "://") {
		return line
	}
	return bareLink.ReplaceAllString(line, "")
}

func (c cover) judge(link visible.Link) lead {
	address, err := url.Parse(link.URL)
	if err != nil || address.Host == "" {
		return noLead
	}
	extension := strings.ToLower(path.Ext(address.Path))
	isCalendar := extension == ".ics" || address.Scheme == "webcal"
	isFile, isShort := isCalendar || extension == ".pdf", c.size < coverNoteSize
	if !isFile && !isShort {
		return noLead
	}
	sentence := sentenceOf(link)
	if link.Quoted || weblink.AddressActs(link.URL) || weblink.Acts(sentence) || namesOffer.In(sentence) && !isCalendar {
		return noLead
	}
	opens := link.Text == "" || strings.Contains(link.Text, "://") || namesOpening.In(link.Text)
	named := namesNews.In(link.Text) || opens && namesNews.In(sentence)
	isSite := strings.Trim(address.Path, "/") == "" && address.RawQuery == ""
	isAllItHas := isShort && !c.hasNews && !weblink.Acts(c.subject)
	switch {
	case isCalendar && c.hasNews && addsToCalendar.In(sentence), isSite:
		return noLead
	case isFile && (named || namesNews.In(address.Path) || isAllItHas), isCalendar && !c.hasNews:
		return leadToFile
	case !isShort, c.hasNews && addsToCalendar.In(sentence):
		return noLead
	case namesCopy.In(link.Text):
		if isAllItHas && c.size < stubSize {
			return leadToCopy
		}
	case named:
		return leadByName
	case isAllItHas && opens && (namesNews.In(c.subject) || namesNews.In(link.URL)):
		return leadBySubject
	case isAllItHas && opens && c.size < bareLinkSize:
		return leadByBareness
	}
	return noLead
}

// addsToCalendar marks a link to the very event that the mail has told of.
var addsToCalendar = weblink.List{"add", "save", "hinzufugen", "eintragen", "ajouter", "anadir", "agregar", "google calendar"}

// sentenceOf returns the words of a link, and those around it in its sentence.
func sentenceOf(link visible.Link) string {
	before, after := withoutAddresses(link.Before), withoutAddresses(link.After)
	for _, end := range [...]string{". ", "! ", "? ", " | "} {
		if at := strings.LastIndex(before, end); at >= 0 {
			before = before[at+len(end):]
		}
		after, _, _ = strings.Cut(after, end)
	}
	return before + " " + withoutAddresses(link.Text) + " " + after
}
