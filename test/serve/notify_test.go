//go:build interop && linux

package serve

import (
	"fmt"
	"io"
	"mime/quotedprintable"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/emersion/go-smtp"
)

// A phone is a push service and a mail server on loopback, and what reached them.
type phone struct {
	mu sync.Mutex
	// While it is out of reach, a push hangs until its sender has gone.
	outOfReach bool
	tries      int
	pushes     []http.Header
	mails      []string
}

func (p *phone) ServeHTTP(_ http.ResponseWriter, r *http.Request) {
	_, _ = io.Copy(io.Discard, r.Body)
	p.mu.Lock()
	lost := p.outOfReach
	if p.tries++; !lost {
		p.pushes = append(p.pushes, r.Header)
	}
	p.mu.Unlock()
	if lost {
		<-r.Context().Done()
	}
}

func (*phone) Reset()                               {}
func (*phone) Logout() error                        { return nil }
func (*phone) Mail(string, *smtp.MailOptions) error { return nil }
func (*phone) Rcpt(string, *smtp.RcptOptions) error { return nil }

func (p *phone) Data(r io.Reader) error {
	data, err := io.ReadAll(r)
	p.mu.Lock()
	defer p.mu.Unlock()
	p.mails = append(p.mails, string(data))
	return err
}

func (p *phone) has(condition func() bool) func() bool {
	return func() bool {
		p.mu.Lock()
		defer p.mu.Unlock()
		return condition()
	}
}

func notifyTool(name, target, address, settings, hook string) string {
	return fmt.Sprintf("tool %q {\n plugin = \"notify\"\n egress = [%q]\n pin = { %[2]q = %q }\n settings = { %s }\n"+
		" allow { argv = [\"send\"] }\n %s\n argv = [\"send\"]\n }\n}\n", name, target, address, settings, hook)
}

func TestOnePushThroughAKillAndADigestByMail(t *testing.T) {
	leavesNoProcess(t)
	p := &phone{outOfReach: true}
	service := httptest.NewServer(p)
	t.Cleanup(service.Close)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	relay := smtp.NewServer(smtp.BackendFunc(func(*smtp.Conn) (smtp.Session, error) { return p, nil }))
	go func() { _ = relay.Serve(listener) }()
	t.Cleanup(func() { relay.Close() })

	blocks := []string{"waiting_entry = true\n", behindMTA, senders, notifyTool("push", "ntfy.example:80", service.Listener.Addr().String(),
		`url = "http://ntfy.example/family", format = "ntfy"`, "on \"notify\" {\n when = notice.kind == \"waiting\"")}
	h := newHome(t, blocks...)
	h.backend = "qemu"
	h.start().send(invite{title: "Swim gala"}.String(), invite{title: "Garden party", from: stranger}.String())
	h.await("a first try", p.has(func() bool { return p.tries > 0 }))
	h.kill()

	p.mu.Lock()
	p.outOfReach = false
	p.mu.Unlock()
	h.start().await("the push", p.has(func() bool { return len(p.pushes) > 0 }))
	item := h.only("review")
	link := h.where("page") + "review/" + item.ID.String()
	if push := p.pushes[0]; push.Get("Title") != "Add this? Garden party" || push.Get("Click") != link {
		t.Errorf("got the push %v, want a link to %s", push, link)
	}
	contains(t, h.get(link).body, "Garden party")
	h.awaitTitles(h.calendar(), "Swim gala", "1 item waits in emaildrop")

	// The reload also shows that what was sent is not sent again.
	london, err := time.LoadLocation("Europe/London")
	must(t, err)
	h.reload(append(slices.Clip(blocks), notifyTool("morning", "relay.example:25", listener.Addr().String(),
		`url = "smtp://relay.example:25", format = "mail", cleartext = true, to = "ann@home.example"`,
		"on \"digest\" {\n at = "+time.Now().Add(30*time.Second).In(london).Format(`"15:04"`)))...)
	h.await("the digest", p.has(func() bool { return len(p.mails) > 0 }))
	head, body, _ := strings.Cut(p.mails[0], "\r\n\r\n")
	text, err := io.ReadAll(quotedprintable.NewReader(strings.NewReader(body)))
	must(t, err)
	contains(t, head, "nothing today, 1 item waits", "ann@home.example")
	contains(t, string(text), "Waiting for you", "Garden party", link)

	// The digest comes back as mail, and gives nothing. The accepted event takes the entry away.
	h.send(p.mails[0])
	h.run("review", "accept", item.ID.String())
	h.awaitTitles(h.calendar(), "Swim gala", "Garden party")
	h.settle()
	h.stop()
	if waiting := h.list("review"); len(p.pushes) != 1 || len(p.mails) != 1 || len(waiting) > 0 {
		t.Errorf("got %d pushes and %d mails, and %+v waits", len(p.pushes), len(p.mails), waiting)
	}
	h.run("audit", "verify")
}

func TestALabelChoosesACalendarAndItsOutageIsTold(t *testing.T) {
	p, server := &phone{}, startRadicale(t)
	service := httptest.NewServer(p)
	t.Cleanup(service.Close)
	blocks := func(leos string) []string {
		return []string{
			"waiting_entry = true\n", behindMTA, senders,
			fmt.Sprintf("rule \"leo\" {\n when = startswith(event.title, %q)\n label = \"Leo\"\n}\n", leos),
			strings.Replace(server.tool(), `on "write" { argv = ["caldav"] }`,
				"on \"write\" {\n when = event.label == \"Leo\" || event.all_day\n argv = [\"caldav\"]\n}", 1),
			notifyTool("push", "ntfy.example:80", service.Listener.Addr().String(),
				`url = "http://ntfy.example/family", format = "ntfy"`, "on \"notify\" {\n when = notice.part != \"\""),
		}
	}
	h := newHome(t, blocks("Swim")...).start()
	h.send(invite{title: "Swim gala"}.String(), invite{title: "Judo", sequence: 1}.String(), invite{title: "Party", from: stranger, sequence: 2}.String())
	h.awaitTitles(server.calendar(), "Leo: Swim gala", "1 item waits in emaildrop")

	h.reload(blocks("Judo")...)
	h.run("review", "reject", h.only("review").ID.String())
	h.awaitTitles(server.calendar(), "Leo: Judo")
	h.awaitTitles(h.calendar(), "Swim gala", "Leo: Judo")
	contains(t, h.get(h.where("page")+"calendar").body, "Leo: Judo")

	server.stop()
	h.reload(blocks("Swim")...)
	h.await("the alarm", p.has(func() bool { return len(p.pushes) > 0 }))
	h.awaitTitles(h.calendar(), "Leo: Swim gala", "Judo", "caldav fails in emaildrop")
	server.start()
	h.await("the all-clear", p.has(func() bool { return len(p.pushes) > 1 }))
	h.awaitTitles(server.calendar(), "Leo: Swim gala")
	h.stop()
	if len(p.pushes) != 2 || p.pushes[0].Get("Title") != "emaildrop needs you: caldav fails" || p.pushes[1].Get("Title") != "caldav works again" {
		t.Errorf("got the pushes %v", p.pushes)
	}
}
