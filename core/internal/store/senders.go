package store

import (
	"crypto/rand"
	"strings"

	"github.com/emaildrop/emaildrop/core/internal/trust"
)

// A Standing is what the user has said of a sender, outside emaildrop.hcl.
type Standing string

// The standings.
const (
	TrustedSender Standing = "trusted"
	IgnoredSender Standing = "ignored"
	UnknownSender Standing = ""
)

// SetStanding replaces what was said of pattern.
func (t Tx) SetStanding(pattern trust.Pattern, standing Standing) error {
	if standing == UnknownSender {
		return t.exec(`DELETE FROM senders WHERE pattern = ?`, pattern)
	}
	return t.exec(`INSERT OR REPLACE INTO senders VALUES (?, ?)`, pattern, standing)
}

// StandingOf returns what was said of just that pattern.
func (t Tx) StandingOf(pattern trust.Pattern) (Standing, error) {
	return orZero(one(t, single[Standing], `SELECT standing FROM senders WHERE pattern = ?`, pattern))
}

// Senders returns the senders of a standing.
func (t Tx) Senders(standing Standing) (trust.Patterns, error) {
	return all(t, single[trust.Pattern], `SELECT pattern FROM senders WHERE standing = ? ORDER BY pattern`, standing)
}

// Token returns the secret of that name. It is made on first use, or if renew is set.
func (t Tx) Token(name string, renew bool) (string, error) {
	return one(t, single[string], `INSERT INTO tokens VALUES (?, ?)
		ON CONFLICT DO UPDATE SET token = iif(?, excluded.token, token) RETURNING token`, name, strings.ToLower(rand.Text()), renew)
}
