// Tour-broker shows the one way out of a chamber, with two servers on this
// machine that stand in for the network.
//
//	make build && go run ./examples/tour-broker
package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/emaildrop/emaildrop/examples/internal/tour"
)

func main() { tour.Main(steps) }

// policy lets wget ask for any page, so that only the broker stands in its way.
const policy = `tool "fetch" {
  plugin = "command"
  egress = [%q]
  pin    = { %[1]q = %q }

  allow { argv = ["wget", "-q", "-O", "-", pattern("http://[a-z0-9.:]+/")] }
}
`

func steps(t *tour.Tour) {
	internal, weather := tour.NewSite("the company's secrets"), tour.NewSite("sunny, 21 °C")
	defer internal.Close()
	defer weather.Close()
	fetch := func(host string) tour.Outcome {
		return t.Run("call", "fetch", "--", "wget", "-q", "-O", "-", "http://"+host+"/")
	}

	t.Say("First, a careless policy grants internal.example. This shows that the way is open.")
	t.Configure(fmt.Sprintf(policy, "internal.example:80", internal.Address))
	page := fetch("internal.example")
	t.Check(strings.Contains(page.Stdout, "secrets") && internal.Hits.Swap(0) == 1, "the internal server had one hit")

	t.Say("Now the real policy, which grants only weather.example.")
	t.Configure(fmt.Sprintf(policy, "weather.example:80", weather.Address))
	byName, byAddress := fetch("internal.example"), fetch(internal.Address)
	t.Check(byName.Status == 1 && byAddress.Status == 1, "the internal server is refused, by name and by address")
	t.Check(internal.Hits.Load() == 0, "it had no hit")
	page = fetch("weather.example")
	t.Check(strings.Contains(page.Stdout, "sunny") && weather.Hits.Load() == 1, "weather.example is tunnelled")

	t.Say("Each decision was written down before anything was dialled.")
	t.Run("audit")
	var decisions, tunnels []string
	for _, entry := range t.Audited("egress") {
		decisions = append(decisions, fmt.Sprint(entry.Target, " ", entry.Allowed))
	}
	for _, entry := range t.Audited("tunnel") {
		tunnels = append(tunnels, entry.Target)
	}
	want := []string{"internal.example:80 true", "internal.example:80 false", internal.Address + " false", "weather.example:80 true"}
	t.Check(slices.Equal(decisions, want), "the log has all four decisions")
	t.Check(slices.Equal(tunnels, []string{"internal.example:80", "weather.example:80"}), "and a tunnel for the two that were allowed")
	t.Check(t.Run("audit", "verify").Status == 0, "its hash chain is whole")
}
