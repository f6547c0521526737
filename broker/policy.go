package broker

import (
	"fmt"
	"net/netip"
	"slices"
	"strings"
)

// A Policy is one tool's allowlist. The zero Policy allows nothing.
// It must not be changed while a [Broker] uses it or a copy of it.
type Policy struct {
	rules []rule
	pins  map[Target]netip.AddrPort
}

// A rule matches one target or, as a wildcard, the names below it.
type rule struct {
	Target
	wildcard bool
}

func (r rule) matches(t Target) bool {
	if r.wildcard {
		return t.port == r.port && strings.HasSuffix(t.host, "."+r.host)
	}
	return t == r.Target
}

// Allow adds host:port, or *.suffix:port, which matches names at any depth
// below suffix but not suffix itself.
func (p *Policy) Allow(pattern string) error {
	rest, wildcard := strings.CutPrefix(pattern, "*.")
	target, err := parseTarget(rest)
	_, literal := target.literal()
	switch {
	case strings.Contains(rest, "*"), wildcard && literal:
		return fmt.Errorf("cannot allow %q: a wildcard stands only at the start of a name, as in *.example.com:443", pattern)
	case err != nil:
		return fmt.Errorf("cannot allow %q: %w", pattern, err)
	}
	p.rules = append(p.rules, rule{target, wildcard})
	return nil
}

// Pin sends an allowed target to a literal address and port, with no look-up.
// It is the only way to a loopback or private address. Link-local and cloud
// metadata addresses cannot be pinned.
func (p *Policy) Pin(target, address string) error {
	from, err := ParseTarget(target)
	if err != nil {
		return err
	}
	if !p.Allows(from) {
		return fmt.Errorf("cannot pin %q: add it to egress first", target)
	}
	to, err := netip.ParseAddrPort(address)
	if err != nil || to.Port() == 0 || to.Addr().Zone() != "" {
		return fmt.Errorf("cannot pin to %q: write a literal address and a port, such as 127.0.0.1:8080", address)
	}
	to = netip.AddrPortFrom(to.Addr().Unmap(), to.Port())
	if !isPinnable(to.Addr()) {
		return fmt.Errorf("cannot pin to %q: link-local, cloud metadata and other special addresses are never reachable", address)
	}
	if earlier, ok := p.pins[from]; ok && earlier != to {
		return fmt.Errorf("cannot pin %q: it is already pinned to %s", target, earlier)
	}
	if p.pins == nil {
		p.pins = make(map[Target]netip.AddrPort)
	}
	p.pins[from] = to
	return nil
}

// Empty reports whether p allows nothing.
func (p Policy) Empty() bool { return len(p.rules) == 0 }

// Allows reports whether t is on the list.
func (p Policy) Allows(t Target) bool {
	return slices.ContainsFunc(p.rules, func(r rule) bool { return r.matches(t) })
}
