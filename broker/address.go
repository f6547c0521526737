package broker

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"strings"

	"code.dny.dev/ssrf"
)

// maxAddresses is how many of a name's addresses are tried.
const maxAddresses = 4

// route returns the vetted addresses of an allowed target, in the order in
// which to try them, or no addresses and the decision that says why.
func (s *session) route(ctx context.Context, target Target) ([]netip.AddrPort, Decision) {
	decision := Decision{Target: target.String(), Allowed: true, Reason: "in the tool's egress list"}
	if pin, ok := s.Policy.pins[target]; ok {
		decision.Reason += ", and pinned"
		return []netip.AddrPort{pin}, decision
	}
	answers, err := s.resolve(ctx, target)
	if err != nil {
		decision.Refusal, decision.Reason = Unresolved, fmt.Sprintf("the name did not resolve (%v)", err)
		return nil, decision
	}
	var addresses []netip.AddrPort
	for _, answer := range answers {
		address := netip.AddrPortFrom(answer.Unmap(), target.port)
		if !isPublic(address.Addr()) {
			decision = deny(decision.Target, NotPublic, fmt.Sprintf("%s is not a public address", address.Addr()))
			decision.Address = address.String()
			return nil, decision
		}
		addresses = append(addresses, address)
	}
	return shortlist(addresses), decision
}

func (s *session) resolve(ctx context.Context, target Target) ([]netip.Addr, error) {
	if address, ok := target.literal(); ok {
		return []netip.Addr{address}, nil
	}
	if strings.HasSuffix("."+target.host, ".localhost") { // RFC 6761, 6.3
		return []netip.Addr{netip.AddrFrom4([4]byte{127, 0, 0, 1})}, nil
	}
	ctx, cancel := context.WithTimeout(ctx, s.Limits.Resolve)
	defer cancel()
	// The final dot keeps the resolver from trying its search domains.
	answers, err := s.Resolver.LookupNetIP(ctx, "ip", target.host+".")
	if failure, ok := errors.AsType[*net.DNSError](err); ok {
		return nil, errors.New(failure.Err)
	}
	if err == nil && len(answers) == 0 {
		return nil, errors.New("it has no address")
	}
	return answers, err
}

// shortlist keeps the resolver's order, but puts the other IP version second:
// when one address is out of reach, so as a rule is its whole family.
func shortlist(addresses []netip.AddrPort) []netip.AddrPort {
	other := slices.IndexFunc(addresses, func(a netip.AddrPort) bool { return a.Addr().Is4() != addresses[0].Addr().Is4() })
	if other > 1 {
		addresses[1], addresses[other] = addresses[other], addresses[1]
	}
	return addresses[:min(len(addresses), maxAddresses)]
}

// isPublic reports whether an unmapped address is outside IANA's special ranges.
func isPublic(address netip.Addr) bool {
	return address.IsValid() && address.Zone() == "" && !isMetadata(address) && ssrf.New().SafeAddr(address) == nil
}

// isPinnable leaves out the IPv6 ranges that wrap an IPv4 address, since that
// one could be link-local.
func isPinnable(address netip.Addr) bool {
	ordinary := address.IsLoopback() || address.IsPrivate() || address.Is4() && address.IsGlobalUnicast()
	return ordinary && !isMetadata(address) || isPublic(address)
}

// isMetadata knows the services that hand out a cloud machine's credentials
// and are not link-local.
func isMetadata(address netip.Addr) bool {
	switch address.String() {
	case "168.63.129.16", // Azure
		"100.100.100.200",               // Alibaba
		"192.0.0.192",                   // Oracle
		"fd00:c1::a9fe:a9fe",            // Oracle
		"fd00:ec2::254", "fd00:ec2::23", // Amazon
		"fd20:ce::254": // Google
		return true
	}
	return false
}
