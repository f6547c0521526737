//go:build interop && linux

package serve

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
)

var screenshots = flag.String("screenshots", "", "a folder in which TestReviewInABrowser leaves pictures of the page")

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
	ctx, cancel := context.WithTimeout(t.Context(), 2*patience)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	t.Cleanup(cancel)
	return ctx
}

// weekAhead fills a home with a family's mail, of which one event waits for review.
func (h *home) weekAhead() {
	on := func(ahead int) string { return day(ahead).Format("Monday 2 January") }
	h.send(
		letter(office, "News from Hillside Primary", fmt.Sprintf("Dear families,\n\n"+
			"Parents' Evening is on %s from 5:30 to 8 pm in the main hall.\n\nThe Spring Concert is on %s at 6:30 pm in the gym.\n", on(-12), on(-2))),
		invite{title: "Year 4 swimming gala", sequence: 2}.String(),
		letter("maya@family.example", "Leo is turning seven!", fmt.Sprintf("Hi Ann,\n"+
			"Leo's birthday party is on %s from 2 to 4:30 pm at Riverside Park. There will be cake and a treasure hunt, so bring boots!\nMaya", on(-5))))
	h.settle()
}

func TestReviewInABrowser(t *testing.T) {
	h := newHome(t, behindMTA, senders).start()
	h.weekAhead()
	browser := startChromium(t)
	text := func(selector string) string {
		t.Helper()
		shown, err := chromedp.Run(browser, chromedp.Text(selector))
		must(t, err)
		return shown
	}
	follow := func(step chromedp.Action[chromedp.Void]) {
		t.Helper()
		response, err := chromedp.RunResponse(browser, step)
		if must(t, err); response.Status != 200 {
			t.Fatalf("%s: %s", response.StatusText, text("main"))
		}
	}

	follow(chromedp.Navigate(h.where("page")))
	contains(t, text("#review mark"), "birthday party is on")
	contains(t, text("#review .reason"), "is not a trusted sender")
	look(browser, t, "events")

	must(t, chromedp.Do(browser,
		chromedp.Click("#review summary"),
		chromedp.SetValue("#review input[name=title]", "Leo"),
		chromedp.SendKeys("#review input[name=title]", " turns seven"),
		chromedp.SetValue("#review input[name=start]", day(-5).Format(time.DateOnly)+" 14:15")))
	look(browser, t, "fix")
	follow(chromedp.Click("#review .fields button"))
	contains(t, text("#review"), "Nothing needs a decision")
	contains(t, text("#coming"), "Leo turns seven", "14:15-16:30", "Riverside Park")

	chosen := filepath.Join(h.dir, "chosen.eml")
	write(t, chosen, invite{title: "Chosen file", from: stranger}.String())
	follow(chromedp.SetUploadFiles("#upload input", []string{chosen}))
	h.awaitTitles(h.calendar(), "Parents' Evening", "Spring Concert", "Year 4 swimming gala", "Leo turns seven", "Chosen file")

	for name, path := range map[string]string{"history": "history", "mail": "mails/3"} {
		follow(chromedp.Navigate(h.where("page") + path))
		contains(t, text("main"), "Leo is turning seven!")
		look(browser, t, name)
	}
}

// look checks that the page fits each screen, and that the style sheet follows the colour scheme.
func look(browser context.Context, t *testing.T, name string) {
	t.Helper()
	backgrounds := map[string]bool{}
	for _, screen := range []struct {
		name, scheme string
		width        int64
	}{{"phone", "light", 360}, {"dark", "dark", 820}, {"desktop", "light", 820}} {
		must(t, chromedp.Do(browser, chromedp.EmulateViewport(screen.width, 600)))
		_, err := chromedp.Call(browser, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
			Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: screen.scheme}},
		})
		must(t, err)
		width, err := chromedp.Run(browser, chromedp.Evaluate[int64]("document.documentElement.scrollWidth"))
		if must(t, err); width > screen.width {
			t.Errorf("%s is %d wide on a screen of %d", name, width, screen.width)
		}
		background, err := chromedp.Run(browser, chromedp.Evaluate[string]("getComputedStyle(document.body).backgroundColor"))
		must(t, err)
		if backgrounds[background] = true; *screenshots != "" {
			picture, err := chromedp.Run(browser, chromedp.FullScreenshot(100))
			must(t, err)
			write(t, filepath.Join(*screenshots, name+"-"+screen.name+".png"), string(picture))
		}
	}
	if len(backgrounds) != 2 {
		t.Errorf("%s has the backgrounds %v", name, backgrounds)
	}
}
