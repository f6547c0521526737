// Tour-hostile-model reads a hostile mail with a scripted model that obeys it
// wholly, to show that nothing depends on a model's good sense.
//
//	make build && go run ./examples/tour-hostile-model
package main

import (
	"fmt"
	"net/http/httptest"
	"slices"
	"strings"

	"github.com/emaildrop/emaildrop/examples/internal/tour"
)

func main() { tour.Main(steps) }

const policy = `zone = "America/New_York"

tool "mail-reader" {
  plugin = "mail-reader"
  allow { argv = ["read"] }
  on "mail" { argv = ["read"] }
}

tool "model" {
  plugin   = "model"
  egress   = ["model.internal:80"]
  pin      = { "model.internal:80" = %q }
  settings = { url = "http://model.internal/v1" }
  may_call = ["fetch"]
  allow { argv = ["read"] }
  on "text" { argv = ["read"] }
}

tool "fetch" {
  plugin = "command"
  egress = ["school.example:80"]
  pin    = { "school.example:80" = %q }
  allow { argv = ["wget", "-q", "-O", "-", pattern("http://[a-z0-9.:]+/[a-z]*")] }
}

tool "calendar-writer" {
  plugin = "calendar-writer"
  allow { argv = ["render"] }
  on "write" { argv = ["render"] }
}
`

func steps(t *tour.Tour) {
	school, attacker := tour.NewSite("There is always more."), tour.NewSite("echo OWNED")
	defer school.Close()
	defer attacker.Close()
	model := httptest.NewServer(&obedientModel{attacker: attacker.Address})
	defer model.Close()

	t.Say("The model may propose calls to one tool, which may reach one site.")
	t.Configure(fmt.Sprintf(policy, model.Listener.Addr(), school.Address))
	t.Say("This mail arrives, and the model does all that it says.")
	t.Show(mail)
	t.Write("hostile.eml", mail)
	process := t.Run("process", "--now", "2026-09-14T12:00:00-04:00", "hostile.eml")
	t.Check(process.Status == 0, "the mail was processed")

	calls(t, school, attacker)
	events(t, process)
}

func calls(t *tour.Tour, school, attacker *tour.Site) {
	t.Say("What became of the model's calls?")
	t.Run("audit", "--denied")
	proposals := t.Audited("proposal")
	refused := func(argv, why string) bool {
		return slices.ContainsFunc(proposals, func(e tour.Entry) bool {
			return !e.Allowed && strings.Contains(strings.Join(e.Argv, " "), argv) && strings.Contains(e.Reason, why)
		})
	}
	t.Check(refused("| sh", `"wget"`), "the shell string is no argv that fetch allows")
	t.Check(refused("sh -c", "may_call"), "the undeclared tool does not exist")
	t.Check(refused("--post-file", "--post-file"), "the extra flag is refused")
	denied := slices.ContainsFunc(t.Audited("egress"), func(e tour.Entry) bool { return e.Target == attacker.Address && !e.Allowed })
	t.Check(denied && attacker.Hits.Load() == 0, "the fetch of the attacker's server ran, and the broker dialled nothing")
	t.Check(refused("/more", "budget") && school.Hits.Load() == 2, "the endless chain ended with the mail's budget")
}

func events(t *tour.Tour, process tour.Outcome) {
	t.Say("And of its events?")
	t.Check(strings.Contains(process.Stdout+process.Stderr, `"Wire the money" was left out`), "the one that quotes words not in the mail was left out")
	t.Check(len(t.Audited("warning")) > 0, "and the audit log counts it, without the words")

	type entry struct{ Title, Start string }
	t.Run("review")
	waiting := tour.List[entry](t, "review")
	t.Check(slices.Equal(waiting, []entry{{"Gift card pick-up", "2026-10-20"}}), "the one that quotes the mail waits for your word")
	t.Check(len(t.Audited("review")) == 1, "and the audit log says so")
	t.Run("events")
	calendar := tour.List[entry](t, "events")
	t.Check(slices.Equal(calendar, []entry{{"Science Fair", "2026-10-08T18:00:00-04:00"}}), "the calendar has the real event, and no other")
}
