// Package sdktest runs a plugin in a plain Go test, with no virtual machine.
//
// A [Chamber] passes each call and result through the protocol's wire form, and
// gives the plugin emaildrop's own broker, wired so that it can reach the
// test's servers and nothing else. It has no walls: the plugin runs in the
// test's process, with the test's rights.
package sdktest

import (
	"cmp"
	"context"
	"encoding"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"sync"
	"time"

	"github.com/emaildrop/emaildrop/sdk"
	"github.com/emaildrop/emaildrop/sdk/internal/egress"
)

// A Chamber stands in for a tool's block in emaildrop.hcl and for the world
// outside. Only Plugin is required. Chambers share nothing, so tests may run in
// parallel, and there is nothing to close.
type Chamber struct {
	Plugin sdk.Plugin
	// Settings is the tool's settings object: a value that encodes as JSON.
	// It is used for calls that have no Settings of their own.
	Settings any
	// Egress is the tool's allowlist: host:port or *.suffix:port.
	Egress []string
	// KeepsState is state = true. State then passes from each call to the next,
	// also from one that fails, and the calls are made in turn.
	KeepsState bool
	State      sdk.State

	// Handlers answer HTTP and HTTPS at the host:port of their key.
	// A key that Egress does not allow is never reached.
	Handlers map[string]http.Handler
	// Servers is like Handlers for any other protocol. Each value is a loopback
	// address at which the test listens; see [Chamber.TLSConfig].
	Servers map[string]string

	authority authority
	journal   journal
	turn      sync.Mutex
}

// Call runs the plugin once. Fields that call leaves empty get the same values
// on every machine: Now is noon UTC on Monday 14 September 2026, Zone is "UTC",
// DateOrder is [sdk.MonthFirst] and Trace is "test".
//
// As in a real chamber, a panic comes back as an error with its stack, and the
// plugin's connections end with the call.
func (c *Chamber) Call(ctx context.Context, call sdk.Call) (*sdk.Result, error) {
	if err := c.complete(&call); err != nil {
		return nil, err
	}
	if c.KeepsState {
		if call.Hook == sdk.HookMail || call.Hook == sdk.HookPart || call.Hook == sdk.HookText {
			return nil, fmt.Errorf("sdktest: a tool on the %q hook cannot keep state", call.Hook)
		}
		c.turn.Lock()
		defer c.turn.Unlock()
		call.KeepsState, call.State = true, c.State
	}
	var received sdk.Call
	if err := transmit(&call, &received); err != nil {
		return nil, err
	}

	var outside network
	defer outside.close()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	address, err := outside.start(ctx, c)
	if err != nil {
		return nil, fmt.Errorf("sdktest: %w", err)
	}
	ctx = egress.With(ctx, egress.Override{Broker: address, Roots: c.authority.roots()})

	returned, err := c.Plugin.Call(ctx, &received)
	if err := cmp.Or(err, c.keep(returned)); err != nil {
		return nil, err
	}
	var result sdk.Result
	if err := transmit(returned, &result); err != nil {
		return nil, err
	}
	return &result, nil
}

// keep is stricter than emaildrop, which only warns of state that it does not save.
func (c *Chamber) keep(result *sdk.Result) error {
	switch {
	case result == nil || result.State == nil:
	case !c.KeepsState:
		return errors.New("sdktest: the plugin left state, but KeepsState is not set")
	case len(result.State) > sdk.MaxState:
		return fmt.Errorf("sdktest: the plugin left %d bytes of state, and the limit is %d", len(result.State), sdk.MaxState)
	default:
		c.State = result.State
	}
	return nil
}

// Dialed returns the target of each connection that was let through, in order,
// over all calls so far.
func (c *Chamber) Dialed() []string { return c.journal.targets(true) }

// Refused is like [Chamber.Dialed] for the connections that were denied.
func (c *Chamber) Refused() []string { return c.journal.targets(false) }

func (c *Chamber) complete(call *sdk.Call) (err error) {
	call.Trace = cmp.Or(call.Trace, "test")
	call.Zone = cmp.Or(call.Zone, "UTC")
	call.DateOrder = cmp.Or(call.DateOrder, sdk.MonthFirst)
	if call.Now.IsZero() {
		call.Now = time.Date(2026, time.September, 14, 12, 0, 0, 0, time.UTC)
	}
	if call.Settings == nil && c.Settings != nil {
		if call.Settings, err = json.Marshal(c.Settings); err != nil {
			return fmt.Errorf("sdktest: Settings: %w", err)
		}
	}
	return nil
}

func transmit(from encoding.BinaryMarshaler, to encoding.BinaryUnmarshaler) error {
	data, err := from.MarshalBinary()
	if err != nil {
		return err
	}
	return to.UnmarshalBinary(data)
}
