package document

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"

	"golang.org/x/net/html"
)

// Word returns the body of a .docx file as HTML.
func Word(data []byte) (string, error) {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return "", fmt.Errorf("it is a damaged archive (%w)", err)
	}
	body, err := archive.Open("word/document.xml")
	if err != nil {
		return "", errors.New("it is an archive or an office file that emaildrop cannot read; unpack it, or save it as PDF")
	}
	defer body.Close()
	// The zip reader holds a file to its stated size.
	if info, err := body.Stat(); err != nil || info.Size() > maxUnpacked || info.Size() < 0 {
		return "", fmt.Errorf("it unpacks to more than %d MiB, which is the limit", maxUnpacked>>20)
	}
	var w wordWriter
	for decoder := xml.NewDecoder(body); ; {
		token, err := decoder.RawToken()
		if errors.Is(err, io.EOF) {
			return w.out.String(), nil
		} else if err != nil {
			return "", fmt.Errorf("it is a damaged Word file (%w)", err)
		}
		w.write(token)
	}
}

// A wordWriter turns WordprocessingML into HTML, token by token.
type wordWriter struct {
	out strings.Builder
	// heading is of the paragraph; bold and hidden are of the run.
	heading, bold, hidden bool
	inText                bool
	// fallback counts the open elements that repeat a text box for old readers.
	fallback int
}

func (w *wordWriter) write(token xml.Token) {
	switch token := token.(type) {
	case xml.StartElement:
		if token.Name.Local == "Fallback" {
			w.fallback++
		}
		if w.fallback == 0 {
			w.open(token)
		}
	case xml.EndElement:
		if w.fallback == 0 {
			w.close(token.Name.Local)
		} else if token.Name.Local == "Fallback" {
			w.fallback--
		}
	case xml.CharData:
		if !w.inText || w.hidden {
			return
		}
		text := html.EscapeString(string(token))
		if w.bold || w.heading {
			text = "<b>" + text + "</b>"
		}
		w.out.WriteString(text)
	}
}

func (w *wordWriter) open(element xml.StartElement) {
	value := ""
	for _, a := range element.Attr {
		if a.Name.Local == "val" {
			value = a.Value
		}
	}
	on := value != "0" && value != "false"
	switch element.Name.Local {
	case "p":
		w.out.WriteString("<div>")
		w.heading = false
	case "pStyle":
		w.heading = strings.HasPrefix(value, "Heading") || value == "Title"
	case "numPr":
		w.out.WriteString("• ")
	case "r":
		w.bold, w.hidden = false, false
	case "b":
		w.bold = on
	case "vanish", "strike", "dstrike":
		w.hidden = w.hidden || on
	case "t":
		w.inText = true
	case "tab":
		w.out.WriteString(" ")
	case "noBreakHyphen":
		w.out.WriteString("-")
	case "br", "cr":
		w.out.WriteString("<br>")
	case "tbl":
		w.out.WriteString("<table>")
	case "tr":
		w.out.WriteString("<tr>")
	case "tc":
		w.out.WriteString("<td>")
	}
}

func (w *wordWriter) close(name string) {
	switch name {
	case "t":
		w.inText = false
	case "p":
		w.out.WriteString("<br></div>")
	case "tbl":
		w.out.WriteString("</table>")
	}
}
