package tool

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/emaildrop/emaildrop/broker"
	"github.com/emaildrop/emaildrop/core/internal/audit"
	"github.com/emaildrop/emaildrop/core/internal/config"
	"github.com/emaildrop/emaildrop/core/internal/plain"
	"github.com/emaildrop/emaildrop/guest/keys/keywire"
)

// What one call may ask of its key chamber, as each is a line of the audit log.
const (
	maxRequests = 10_000
	maxRefusals = 32
)

// A clerk writes down the decisions of one call's key chamber, and gives it the
// key for each request that it allows.
type clerk struct {
	chamber *keyChamber
	key     *key
	log     *audit.Log
	entry   audit.Entry // what all its lines share

	advice []string
	// trouble is why it stopped before the call did.
	trouble error
}

// openKeys returns the way to a call's key chamber, and a function that ends
// it and says what the user should know.
func (r *Runner) openKeys(ctx context.Context, k *keyChamber, key *key, tool, trace string) (broker.Detour, func() ([]string, error)) {
	if k == nil {
		return broker.Detour{}, func() ([]string, error) { return nil, nil }
	}
	credential := key.credential
	detour := broker.Detour{Name: "key chamber", Open: k.open}
	for _, target := range keyedTargets(credential) {
		_ = detour.Targets.Allow(target) // the configuration has checked it
	}
	egress := r.openKeyEgress(ctx, k, credential, credential.Egress, trace)
	c := &clerk{chamber: k, key: key, log: r.Audit, entry: audit.Entry{Trace: trace, Kind: audit.KindKey, Tool: tool, Credential: credential.Name}}
	var working sync.WaitGroup
	working.Go(func() {
		defer k.hangUp()
		c.trouble = c.work(ctx)
	})
	return detour, func() ([]string, error) {
		k.hangUp()
		working.Wait()
		return append(c.advice, egress.close()...), c.trouble
	}
}

func (c *clerk) work(ctx context.Context) error {
	for requests, refusals := 0, 0; ; requests++ {
		var decision keywire.Decision
		if c.chamber.hear(&decision) != nil {
			return nil // the call is over, or the tool finds its streams broken
		}
		if requests == maxRequests || refusals == maxRefusals {
			decision.Refusal = fmt.Sprintf("a call may make %d requests, and have %d refused; it gets no more", maxRequests, maxRefusals)
			c.advise(fmt.Sprintf("tool %q: %s", c.entry.Tool, decision.Refusal))
			return c.record(decision)
		}
		if decision.Refusal != "" {
			refusals++
			c.advise(fmt.Sprintf("tool %q may not use the credential %q for %s: %s",
				c.entry.Tool, c.entry.Credential, plain.Clip(describeRequest(decision), 200), decision.Refusal))
		}
		clearance, err := c.clear(ctx, decision)
		if err != nil || c.chamber.tell(clearance) != nil {
			return err
		}
	}
}

func (c *clerk) clear(ctx context.Context, decision keywire.Decision) (keywire.Clearance, error) {
	if decision.Refusal != "" {
		return keywire.Clearance{}, c.record(decision)
	}
	authorization, err := c.key.forRequest(ctx, decision.Again)
	if err != nil {
		decision.Refusal = "there is no key for it"
		return keywire.Clearance{}, errors.Join(err, c.record(decision))
	}
	if authorization == "" { // the server's 401 stands
		c.advise(fmt.Sprintf("%s refused the key of the credential %q", decision.Target, c.entry.Credential))
		return keywire.Clearance{}, nil
	}
	return keywire.Clearance{Authorization: authorization}, c.record(decision)
}

// record leaves the query out, which may hold a mail's text.
func (c *clerk) record(d keywire.Decision) error {
	entry := c.entry
	entry.Method, entry.Target, entry.Path = d.Method, d.Target, d.Path
	entry.Allowed, entry.Reason = new(d.Refusal == ""), d.Refusal
	if d.Again && d.Refusal == "" {
		entry.Reason = "again, with a renewed token"
	}
	return c.log.Append(entry)
}

func (c *clerk) advise(line string) {
	if line = plain.Line(line); !slices.Contains(c.advice, line) && len(c.advice) < maxWarnings {
		c.advice = append(c.advice, line)
	}
}

func describeRequest(d keywire.Decision) string {
	return strings.TrimSpace(d.Method + " " + strings.TrimSuffix(d.Target, ":443") + d.Path)
}

func (r *Runner) openKeyEgress(ctx context.Context, k *keyChamber, c *config.Credential, policy broker.Policy, trace string) *egress {
	name := keyChamberName(c)
	e := &egress{Recorder: r.Audit.Recorder(trace, name), log: r.Log.With("credential", c.Name, "trace", trace)}
	e.advise = func(d broker.Decision) string { return d.AdviceFor("credential", c.Name) }
	e.serve(ctx, k.Chamber, broker.Broker{Policy: policy})
	return e
}
