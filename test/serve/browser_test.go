//go:build interop && linux

package serve

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
)

var screenshots = flag.String("screenshots", "", "a folder in which the browser tests leave pictures of the page")

func startChromium(t *testing.T) context.Context {
	t.Helper()
	path, err := exec.LookPath("chromium")
	if err != nil {
		t.Fatalf("this test needs Chromium: %v", err)
	}
	options := []chromedp.ExecAllocatorOption{
		chromedp.ExecPath(path), chromedp.WSURLReadTimeout(patience), chromedp.Flag("no-sandbox", os.Geteuid() == 0),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
	}
	for _, name := range []string{
		"headless", "disable-gpu", "disable-quic", "no-first-run", "disable-background-networking",
		"disable-component-update", "disable-sync", "no-proxy-server", "hide-scrollbars",
	} {
		options = append(options, chromedp.Flag(name, true))
	}
	ctx, cancel := context.WithTimeout(t.Context(), 4*patience)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	t.Cleanup(cancel)
	return ctx
}

// A handset is Chromium on a small screen, with a count of the taps on it.
type handset struct {
	*testing.T
	browser context.Context
	started bool
	taps    int
}

const phoneWidth, phoneHeight = 360, 740

func newHandset(t *testing.T) *handset {
	t.Helper()
	p := &handset{T: t, browser: startChromium(t)}
	p.do(chromedp.EmulateViewport(phoneWidth, phoneHeight))
	return p
}

func (p *handset) do(steps ...chromedp.Action[chromedp.Void]) {
	p.Helper()
	ctx, cancel := context.WithTimeout(p.browser, patience)
	if !p.started {
		ctx, p.started = p.browser, true // the browser lives as long as its first context
	}
	defer cancel()
	must(p.T, chromedp.Do(ctx, steps...))
}

func value[T any](p *handset, script string, args ...any) T {
	p.Helper()
	result, err := chromedp.Run(p.browser, chromedp.Evaluate[T](fmt.Sprintf(script, args...)))
	must(p.T, err)
	return result
}

func (p *handset) open(address string) {
	p.Helper()
	p.do(chromedp.Navigate(address))
}

func (p *handset) text(selector string) string {
	p.Helper()
	return value[string](p, `document.querySelector(%q)?.innerText ?? ""`, selector)
}

// until waits for a condition in the page, which may be loading meanwhile.
func (p *handset) until(condition string, args ...any) {
	p.Helper()
	condition = fmt.Sprintf(condition, args...)
	await(p.T, condition, func() bool {
		met, err := chromedp.Run(p.browser, chromedp.Evaluate[bool](`document.readyState == "complete" && !!(`+condition+`)`))
		return err == nil && met
	})
}

// see waits until the page has some words, and takes taps again.
func (p *handset) see(words string) {
	p.Helper()
	p.until(`document.body.innerText.includes(%q) && !document.documentElement.hasAttribute("data-held")`, words)
}

// aim scrolls to the first match, and returns its middle, which must not be covered.
func (p *handset) aim(selector string) (x, y float64) {
	p.Helper()
	at := value[[]float64](p, `(e => {
		const middle = (r = e.getBoundingClientRect()) => [r.x + r.width / 2, r.y + r.height / 2], hit = () => e.contains(document.elementFromPoint(...middle()));
		if (!hit()) e.scrollIntoView({block: "center"});
		return hit() ? middle() : [];
	})(document.querySelector(%q))`, selector)
	if len(at) == 0 {
		p.Fatalf("%s is covered", selector)
	}
	return at[0], at[1]
}

// tap taps, and waits to see some words.
func (p *handset) tap(selector, words string) {
	p.Helper()
	p.taps++
	p.do(chromedp.MouseClickXY(p.aim(selector)))
	p.see(words)
}

// fill does what a picker or a keyboard does.
func (p *handset) fill(name, text string) {
	p.Helper()
	value[bool](p, `(e => (e.value = %q, e.dispatchEvent(new Event("change", {bubbles: true}))))(document.querySelector("[name=%s]"))`, text, name)
}

// look checks the page on each screen: it fits, follows the colour scheme, has
// nothing that axe-core calls serious, and nothing to tap that is under 44 px.
func (p *handset) look(name string) {
	p.Helper()
	axe := read("../../.tools/axe/axe.min.js")
	if axe == "" {
		p.Fatal("this test needs axe-core, which `make interop` fetches")
	}
	value[bool](p, "%s; true", axe)
	backgrounds := map[string]bool{}
	for _, screen := range []struct {
		name, scheme string
		width        int64
	}{{"desktop", "light", 820}, {"dark", "dark", phoneWidth}, {"phone", "light", phoneWidth}} {
		p.do(chromedp.EmulateViewport(screen.width, phoneHeight))
		_, err := chromedp.Call(p.browser, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
			Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: screen.scheme}},
		})
		must(p.T, err)
		if width := value[int64](p, "document.documentElement.scrollWidth"); width > screen.width {
			p.Errorf("%s is %d wide on a screen of %d", name, width, screen.width)
		}
		backgrounds[value[string](p, "getComputedStyle(document.body).backgroundColor")] = true
		value[bool](p, `window.found = null, axe.run().then(r => window.found = r.violations
			.filter(v => ["serious", "critical"].includes(v.impact)).map(v => v.id + ": " + v.nodes[0].html)), true`)
		p.until("window.found")
		small := value[[]string](p, `[...document.querySelectorAll("a, button, input, select, summary")]
			.map(e => e.matches("[type=checkbox], [type=radio]") ? e.closest("label") : e)
			.filter(e => e.checkVisibility() && Math.min(e.offsetWidth, e.offsetHeight) < 44).map(e => "too small: " + e.outerHTML)`)
		if faults := append(value[[]string](p, "window.found"), small...); len(faults) > 0 {
			p.Errorf("%s, %s:\n%s", name, screen.name, strings.Join(faults, "\n"))
		}
		if *screenshots != "" {
			picture, err := chromedp.Run(p.browser, chromedp.CaptureScreenshot())
			must(p.T, err)
			write(p.T, filepath.Join(*screenshots, name+"-"+screen.name+".png"), string(picture))
		}
	}
	if len(backgrounds) != 2 {
		p.Errorf("%s has the backgrounds %v", name, backgrounds)
	}
}
