package trust

import (
	"slices"
	"strings"
)

const (
	// maxStamp is the most fields that a provider's verdict is looked for in.
	maxStamp = 32
	// microsoft is the one provider that has left its name out of the field.
	microsoft = "mx.microsoft.com"
)

// splitsItsVerdict knows the providers that write several fields. Each ends with
// SPF, which has a result for every mail. Of any other provider only the topmost
// field is known to be its own.
func splitsItsVerdict(server string) bool {
	return slices.ContainsFunc([]string{".icloud.com", ".messagingengine.com", ".protonmail.ch"},
		func(suffix string) bool { return strings.HasSuffix(server, suffix) })
}

// stamp returns what the author of the topmost field says. fields are the
// Authentication-Results from there down to the next Received.
//
// What a sender forged stands below the provider's last field, and so below its
// SPF result. A run that does not get that far is not the known layout.
func stamp(fields []string) results {
	top := parseResults(fields[0])
	if !splitsItsVerdict(top.server) {
		return top
	}
	whole := results{server: top.server}
	for _, field := range fields[:min(len(fields), maxStamp)] {
		next := parseResults(field)
		foreign := organization(next.server) != organization(top.server)
		secondVerdict := next.has("dmarc") && whole.has("dmarc")
		if foreign || secondVerdict {
			break
		}
		if whole.checks = append(whole.checks, next.checks...); next.has("spf") {
			return whole
		}
	}
	return top
}

func (r results) has(method string) bool {
	return slices.ContainsFunc(r.checks, func(c check) bool { return c.method == method })
}
