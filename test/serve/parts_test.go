//go:build interop && linux

package serve

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"image"
	"image/color"
	"image/jpeg"
	"net/http"
	"net/http/httptest"
	"net/smtp"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"golang.org/x/image/draw"
	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/f64"
	"golang.org/x/image/math/fixed"
)

// photographedFlyer returns light letters on blue, lying on their side as a phone stores them, with the EXIF tag that says so.
func photographedFlyer(t *testing.T, title string, lines ...string) []byte {
	t.Helper()
	const width, height = 500, 360
	typeface, err := opentype.Parse(goregular.TTF)
	must(t, err)
	flyer := image.NewRGBA(image.Rect(0, 0, width, height))
	draw.Draw(flyer, flyer.Rect, image.NewUniform(color.RGBA{20, 50, 120, 255}), image.Point{}, draw.Src)
	for i, line := range append([]string{title}, lines...) {
		face, err := opentype.NewFace(typeface, &opentype.FaceOptions{Size: float64(max(50-26*i, 24)), DPI: 72})
		must(t, err)
		(&font.Drawer{Dst: flyer, Src: image.White, Face: face, Dot: fixed.P(40, 100+55*i)}).DrawString(line)
	}
	stored := image.NewRGBA(image.Rect(0, 0, height, width))
	draw.NearestNeighbor.Transform(stored, f64.Aff3{0, 1, 0, -1, 0, width}, flyer, flyer.Rect, draw.Src, nil)
	var file bytes.Buffer
	must(t, jpeg.Encode(&file, stored, nil))
	const turnRight = "\xff\xe1\x00\x22Exif\x00\x00MM\x00*\x00\x00\x00\x08\x00\x01\x01\x12\x00\x03\x00\x00\x00\x01\x00\x06\x00\x00\x00\x00\x00\x00"
	return slices.Insert(file.Bytes(), 2, []byte(turnRight)...)
}

func TestAFlyerIsReadInAVM(t *testing.T) {
	h := newHome(t, read("../../examples/tools/ocr.hcl"))
	h.backend = "qemu"
	h.run("setup")
	flyer := photographedFlyer(t, "Spring Carnival", "Saturday, April 17", "11 AM - 3 PM", "in the School Gym")
	path := filepath.Join(h.dir, "flyer.eml")
	write(t, path, "From: "+office+"\nDate: Mon, 29 Mar 2027 09:00:00 +0100\nSubject: Please share\nContent-Type: image/jpeg; name=flyer.jpg\n"+
		"Content-Transfer-Encoding: base64\n\n"+base64.StdEncoding.EncodeToString(flyer))
	contains(t, h.run("extract", "--json", path), `"title":"Spring Carnival"`, `"start":"2027-04-17T11:00:00+01:00"`, `"warnings":[]`,
		`"found_in":"the attachment \"flyer.jpg\", read by ocr"`)
	contains(t, h.run("audit"), "ocr", "qemu")
}

func TestALinkedNewsletterIsFetchedWhenTrustedOrAskedFor(t *testing.T) {
	var mu sync.Mutex
	var requests []string
	school := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		requests = append(requests, r.Method+" "+r.URL.Path)
		name, date := "Spring Concert", day(0)
		if r.URL.Path == "/club" {
			name, date = "Chess Tournament", day(1)
		}
		fmt.Fprintf(w, `<html><img src="/pixel"><h1>News</h1><p>The %s is on %s at 6:00 pm in the Main Hall.`, name, date.Format("Monday, January 2, 2006"))
	}))
	defer school.Close()
	wantRequests := func(want ...string) {
		t.Helper()
		mu.Lock()
		defer mu.Unlock()
		if !slices.Equal(requests, want) {
			t.Fatalf("the server saw %q, want %q", requests, want)
		}
	}
	pinned := fmt.Sprintf("pin = { \"school.example:80\" = %q }\negress = [\"school.example:80\",", school.Listener.Addr())
	h := newHome(t, senders, behindMTA, strings.Replace(read("../../examples/tools/links.hcl"), "egress = [", pinned, 1))
	h.backend = "qemu"
	h.start()
	send := func(from, path string) {
		_, domain, _ := strings.Cut(from, "@")
		must(t, smtp.SendMail(h.where("smtp"), nil, from, []string{"ann@home.example"}, fmt.Appendf(nil,
			"Authentication-Results: mx.home.example; dmarc=pass header.from=%s\r\nFrom: %s\r\nSubject: This week\r\nContent-Type: text/html\r\n\r\n"+
				`<p><a href="http://school.example/%s">Read the newsletter</a><p><a href="http://school.example/u/1">Unsubscribe</a>`, domain, from, path)))
	}

	send(office, "school")
	h.awaitTitles(h.calendar(), "Spring Concert")
	wantRequests("GET /school")
	contains(t, h.get(h.where("page")+"events/1").body, "Found in the link to school.example/school, read by links")

	send("stranger@club.example", "club")
	page := h.where("page") + "mails/2"
	h.await("the link waits", func() bool { return strings.Contains(h.get(page).body, "Fetch the link") })
	wantRequests("GET /school")
	h.request("POST", page+"/fetch", nil, "")
	h.await("the stranger's event waits", func() bool { return strings.Contains(h.get(h.where("page")).body, "Chess Tournament") })
	wantRequests("GET /school", "GET /club")
	h.awaitTitles(h.calendar(), "Spring Concert")
}
