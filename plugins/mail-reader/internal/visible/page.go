package visible

import (
	"fmt"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/emaildrop/emaildrop/plugins/internal/meeting"
)

// MaxTags is the limit of one page. The parser itself refuses to nest more than 512 deep.
const MaxTags = 100_000

// A Page is an HTML document as a mail program shows it.
type Page struct {
	Root  *html.Node
	Text  string
	Links []Link
	// HasHiddenText and HasPicture say what Text leaves out. A logo is no picture.
	HasHiddenText bool
	HasPicture    bool
	// HasUnreadStyle says that CSS past the limits was ignored, so Text may hold hidden text.
	HasUnreadStyle bool
}

// HTML parses and lays out a document.
func HTML(source string) (Page, error) {
	if strings.Count(source, "<") > MaxTags {
		return Page{}, fmt.Errorf("it has more than %d tags, which is the limit", MaxTags)
	}
	if !strings.Contains(source, "<") { // plain text under the wrong type
		source = "<pre>" + source
	}
	root, err := html.ParseWithOptions(strings.NewReader(source), html.ParseOptionEnableScripting(false))
	if err != nil {
		return Page{}, fmt.Errorf("its tags are nested too deeply (%w)", err)
	}
	r := renderer{sheet: readSheet(root)}
	r.children(root, defaultStyle())
	r.page.Root, r.page.Text, r.page.HasUnreadStyle = root, r.finish(), r.sheet.cut
	return r.page, nil
}

type renderer struct {
	layout
	sheet *sheet
	page  Page
}

func (r *renderer) children(parent *html.Node, s style) {
	for node := range parent.ChildNodes() {
		switch {
		case node.Type == html.ElementNode:
			if inner, shown := r.styleOf(node, s); shown {
				r.element(node, inner)
			}
		case node.Type != html.TextNode:
		case s.isLegible():
			r.write(node.Data, s)
		case strings.TrimSpace(node.Data) != "":
			r.page.HasHiddenText = true
		default:
			r.write(" ", s)
		}
	}
}

// styleOf returns the style inside node, and whether node takes up room at all.
func (r *renderer) styleOf(node *html.Node, outer style) (style, bool) {
	switch node.DataAtom {
	case atom.Head, atom.Title, atom.Script, atom.Style, atom.Template, atom.Svg, atom.Select,
		atom.Datalist, atom.Iframe, atom.Noembed, atom.Noframes, atom.Textarea:
		return outer, false
	}
	s := outer.inside(node, r.sheet)
	if s.box.isHidden() {
		r.page.HasHiddenText = true
		return s, false
	}
	return s, true
}

func (r *renderer) element(node *html.Node, s style) {
	switch node.DataAtom {
	case atom.Br:
		r.lineBreak()
	case atom.Img:
		r.page.HasPicture = r.page.HasPicture || isPicture(node)
	case atom.A:
		r.link(node, s)
	case atom.Table:
		r.table(node, s)
	case atom.Li:
		r.endLine()
		r.bullet = true
		r.block(node, s, false)
		r.bullet = false
	case atom.Blockquote:
		if r.isReplyQuote(node) {
			s.quotes++
		}
		r.block(node, s, true)
	case atom.P:
		// Word and Outlook make each line a paragraph with no margin.
		r.block(node, s, !strings.Contains(attribute(node, "class"), "Mso"))
	case atom.Ul, atom.Ol:
		s.lists++
		r.block(node, s, s.lists == 1)
	case atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6, atom.Dl, atom.Pre, atom.Hr, atom.Figure:
		r.block(node, s, true)
	case atom.Div, atom.Dt, atom.Dd, atom.Center, atom.Address, atom.Section, atom.Article, atom.Header,
		atom.Footer, atom.Main, atom.Nav, atom.Aside, atom.Form, atom.Fieldset, atom.Legend,
		atom.Figcaption, atom.Details, atom.Summary:
		r.block(node, s, false)
	default:
		if s.box.block {
			r.block(node, s, false)
		} else {
			r.children(node, s)
		}
	}
}

func (r *renderer) block(node *html.Node, s style, margins bool) {
	if s.box.inline {
		r.children(node, s)
		return
	}
	r.endBlock(margins)
	r.children(node, s)
	r.endBlock(margins)
}

// isReplyQuote tells a quoted mail from a blockquote that only indents.
func (r *renderer) isReplyQuote(node *html.Node) bool {
	r.endLine()
	class := attribute(node, "class")
	return attribute(node, "type") == "cite" || strings.Contains(class, "_quote") ||
		len(r.lines) > 0 && strings.HasSuffix(r.lines[len(r.lines)-1].text, "wrote:")
}

func (r *renderer) link(node *html.Node, s style) {
	if s.box.block {
		r.endLine()
		defer r.endLine()
	}
	from, before := r.here(), r.before()
	r.children(node, s)
	r.noteLink(node, s, from, before)
	address := meeting.Link(attribute(node, "href"))
	if address != "" && s.isLegible() && !r.endsWith(address) {
		r.write(" <"+address+">", s)
	}
}

// isPicture takes an image for more than a logo unless its size or name says otherwise.
func isPicture(node *html.Node) bool {
	for _, side := range [...]string{"width", "height"} {
		if size, ok := pixels(attribute(node, side), 600); ok && size < 200 {
			return false
		}
	}
	source := attribute(node, "src")
	return !IsDecoration(attribute(node, "alt")) && !IsDecoration(source[:min(len(source), 300)])
}

// IsDecoration reports whether an image's name gives it away as a logo or the like.
func IsDecoration(name string) bool {
	name = strings.ToLower(name)
	for _, word := range [...]string{"logo", "icon", "signature", "spacer", "pixel", "avatar", "badge"} {
		if strings.Contains(name, word) {
			return true
		}
	}
	return false
}

func attribute(node *html.Node, name string) string {
	for _, a := range node.Attr {
		if a.Key == name {
			return a.Val
		}
	}
	return ""
}
