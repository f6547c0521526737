// Package egress lets sdktest stand in for a chamber's way out, one call at a
// time, so that tests can run in parallel.
package egress

import (
	"context"
	"crypto/x509"
)

// An Override replaces what a plugin would find in its chamber.
type Override struct {
	// Broker is the address of the line protocol.
	Broker string
	// Roots are the authorities to trust.
	Roots *x509.CertPool
}

type key struct{}

// With returns a context that carries o.
func With(ctx context.Context, o Override) context.Context { return context.WithValue(ctx, key{}, o) }

// From returns the Override in ctx, if there is one.
func From(ctx context.Context) (Override, bool) {
	o, ok := ctx.Value(key{}).(Override)
	return o, ok
}
