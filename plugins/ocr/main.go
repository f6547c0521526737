// Ocr is the emaildrop plugin that reads pictures and scanned PDFs with
// tesseract, and returns their words in lines, columns and rows.
package main

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/emaildrop/emaildrop/plugins/internal/typeset"
	"github.com/emaildrop/emaildrop/sdk"
)

const suggestion = `tool "ocr" {
  plugin   = "ocr"
  packages = ["tesseract-ocr", "tesseract-ocr-deu", "tesseract-ocr-fra", "tesseract-ocr-spa", "poppler-utils"]
  memory   = "512MiB"
  timeout  = "10m"

  allow { argv = ["read"] }
  on "part" {
    when = startswith(part.type, "image/") || part.type == "application/pdf"
    argv = ["read"]
  }
}
`

func main() { sdk.Serve(plugin()) }

func plugin() sdk.Plugin {
	return sdk.Plugin{
		Run:      run,
		Manifest: sdk.Manifest{Summary: "Reads the words of pictures and scanned PDFs", Suggestion: suggestion},
	}
}

func run(ctx context.Context, call *sdk.Call) (*sdk.Result, error) {
	t := transcript{now: call.Now}
	var err error
	switch {
	case !slices.Equal(call.Argv, []string{"read"}):
		return nil, fmt.Errorf(`ocr takes the argv ["read"], not %q`, call.Argv)
	case call.Hook != sdk.HookPart:
		return nil, fmt.Errorf("ocr runs on the %q hook only; to try it, add: --hook part --mail FILE", sdk.HookPart)
	case call.Part.Type == "application/pdf":
		err = t.readPDF(ctx, call.Part.Data, call.Part.Pages)
	case strings.HasPrefix(call.Part.Type, "image/"):
		err = t.readPicture(ctx, call.Part.Data)
	default:
		return &sdk.Result{}, nil
	}
	if err != nil {
		return nil, err
	}
	document := sdk.Document{Type: "text/plain; charset=utf-8", Data: []byte(strings.Join(t.pages, "\n\n")), Unsure: t.unsure}
	return &sdk.Result{Document: document, Warnings: slices.Compact(t.warnings)}, nil
}

// A transcript is what has been read of one part.
type transcript struct {
	now                     time.Time
	pages, unsure, warnings []string
}

// readPicture reads a picture in three ways, as tesseract is blind to different
// things in each: as ink on a white ground, as it is, and from afar.
func (t *transcript) readPicture(ctx context.Context, data []byte) error {
	p, err := decode(data)
	if err != nil {
		return err
	}
	if p.hasMorePages {
		t.warnings = append(t.warnings, "only its first page was read; save it as PDF")
	}
	view := p.straightened()
	inked, err := recognise(ctx, view.ink, english, scattered)
	if err != nil {
		return err
	}
	if legible(inked) < someWriting || seemsTurned(inked) {
		if view, inked, err = tryTurning(ctx, p, view, inked); err != nil {
			return err
		}
	}
	language := languageOf(inked)
	if language != english {
		if inked, err = recognise(ctx, view.ink, language, scattered); err != nil {
			return err
		}
	}
	plain, err := view.readPlain(ctx, language)
	if err != nil {
		return err
	}
	large, err := recogniseLarge(ctx, view.grey, language)
	if err != nil {
		return err
	}
	t.add(view, reconcile(reconcile(inked, plain), large))
	return nil
}

// tryTurning finds the way up of a picture that does not state it, by what can be read.
func tryTurning(ctx context.Context, p picture, best view, words []word) (view, []word, error) {
	// Only this way of reading finds lines that run up or down, and so tells them from a photo of no words.
	seen, err := best.readPlain(ctx, english)
	if err != nil || !seemsTurned(slices.Concat(words, seen)) {
		return best, words, err
	}
	for _, quarters := range [...]int{1, 3, 2} {
		turned := p.turned(quarters).straightened()
		found, err := recognise(ctx, turned.ink, english, scattered)
		if err != nil {
			return view{}, nil, err
		}
		if legible(found) > 2*legible(words) {
			if best, words = turned, found; !seemsTurned(words) {
				break
			}
		}
	}
	return best, words, nil
}

func (t *transcript) add(v view, words []word) {
	const enoughToMatter = 8
	phrases, illegible := phrasesOf(words)
	page, read := typeset.Page{}, 0
	for _, rule := range v.rules {
		page.Rules = append(page.Rules, v.inPoints(rule))
	}
	for _, phrase := range phrases {
		for _, w := range phrase.words {
			box := v.inPoints(w.box)
			page.Runs = append(page.Runs, typeset.Run{Text: w.text + " ", Left: box.Left, Right: box.Right, Base: -phrase.base * v.point(), Size: phrase.size * v.point()})
			if read++; w.isUnsure() {
				t.unsure = append(t.unsure, w.text)
			}
		}
	}
	text, err := page.Text(t.now)
	if t.pages = append(t.pages, text); err != nil {
		t.warnings = append(t.warnings, err.Error())
	}
	if illegible >= enoughToMatter && illegible > read {
		t.warnings = append(t.warnings, "most of its words could not be made out; look at it for dates")
	}
}
