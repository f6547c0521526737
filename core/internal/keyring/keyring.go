// Package keyring keeps the tokens of OAuth logins, and renews them.
package keyring

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"github.com/google/renameio/v2"

	"github.com/emaildrop/emaildrop/core/internal/config"
	"github.com/emaildrop/emaildrop/guest/keys/keywire"
)

// DirName is the keyring's folder in the data folder.
const DirName = "logins"

const (
	version = 1
	// assumedLifetime is for a server that names none.
	assumedLifetime = time.Hour
	// maxMargin outlasts a poll, which a server may cut off when its token ends.
	maxMargin = 15 * time.Minute
)

// A Keyring has a file for each login. Processes may share it.
type Keyring struct {
	DataDir string
	Now     func() time.Time
	// Exchange asks the credential's token endpoint.
	Exchange func(context.Context, *config.Credential, keywire.Grant) (keywire.Tokens, error)
}

type record struct {
	Version int `json:"version"`
	// Client keeps the tokens from a server or a use that the user did not log in for.
	Client  string    `json:"client"`
	Refresh string    `json:"refresh_token"`
	Access  string    `json:"access_token"`
	Issued  time.Time `json:"issued"`
	RenewAt time.Time `json:"renew_at"`
}

func clientOf(c *config.Credential) string {
	return strings.Join(append([]string{c.OAuth.TokenURL.String(), c.OAuth.ClientID}, slices.Sorted(slices.Values(c.OAuth.Scopes))...), " ")
}

// Check returns an error, with the cure, unless the user has logged in.
func (k Keyring) Check(c *config.Credential) error {
	_, err := k.load(c)
	return err
}

// LogIn trades the code in grant for tokens, and keeps them.
func (k Keyring) LogIn(ctx context.Context, c *config.Credential, grant keywire.Grant) error {
	turn, err := k.lock(ctx, c)
	if err != nil {
		return err
	}
	defer turn.Close()
	_, err = k.trade(ctx, c, grant)
	return err
}

// Access returns an access token that has some life left, and is not spurned.
func (k Keyring) Access(ctx context.Context, c *config.Credential, spurned string) (string, error) {
	// Two renewals at once would spend one refresh token twice, which ends a login at some servers.
	turn, err := k.lock(ctx, c)
	if err != nil {
		return "", err
	}
	defer turn.Close()
	held, err := k.load(c)
	if err != nil {
		return "", err
	}
	now := k.Now()
	if fresh := !now.Before(held.Issued) && now.Before(held.RenewAt); fresh && held.Access != spurned {
		return held.Access, nil
	}
	return k.trade(ctx, c, keywire.Grant{RefreshToken: held.Refresh})
}

// trade has the new tokens on disk before it returns one.
func (k Keyring) trade(ctx context.Context, c *config.Credential, grant keywire.Grant) (access string, err error) {
	grant.TokenURL, grant.ClientID = c.OAuth.TokenURL.String(), c.OAuth.ClientID
	if grant.ClientSecret, err = c.OAuth.ClientSecret(); err != nil {
		return "", err
	}
	asked := k.Now()
	// The server may already have retired the old token, so an interrupt must not lose the new one.
	tokens, err := k.Exchange(context.WithoutCancel(ctx), c, grant)
	reason := config.Secrets{grant.RefreshToken, grant.ClientSecret, grant.Code}.Redact(tokens.Error)
	refresh := cmp.Or(tokens.Refresh, grant.RefreshToken)
	switch server := c.OAuth.TokenURL.Host; {
	case err != nil:
		return "", fmt.Errorf("credential %q: %w", c.Name, err)
	case tokens.Refused:
		return "", needsLogin(c, fmt.Sprintf("%s has refused the login (%s)", server, reason))
	case tokens.Access == "":
		return "", fmt.Errorf("credential %q: no token from %s: %s", c.Name, server, reason)
	case refresh == "":
		return "", needsLogin(c, server+` gave no refresh token, so the login would not last: add "offline_access" to scopes or, for Google, `+
			`access_type = "offline" and prompt = "consent" to params`)
	}
	lifetime := cmp.Or(tokens.Lifetime, assumedLifetime)
	if err := k.save(c, record{version, clientOf(c), refresh, tokens.Access, asked, asked.Add(lifetime - min(lifetime/2, maxMargin))}); err != nil {
		return "", fmt.Errorf("credential %q: saving its tokens: %w", c.Name, err)
	}
	return tokens.Access, nil
}

func needsLogin(c *config.Credential, why string) error {
	return fmt.Errorf("credential %q needs `emaildrop login %s`: %s", c.Name, c.Name, why)
}

func (k Keyring) path(c *config.Credential, suffix string) string {
	return filepath.Join(k.DataDir, DirName, c.Name+suffix)
}

func (k Keyring) lock(ctx context.Context, c *config.Credential) (*flock.Flock, error) {
	if err := os.MkdirAll(filepath.Join(k.DataDir, DirName), 0o700); err != nil {
		return nil, err
	}
	turn := flock.New(k.path(c, ".lock"))
	_, err := turn.TryLockContext(ctx, 20*time.Millisecond)
	return turn, err
}

func (k Keyring) load(c *config.Credential) (held record, _ error) {
	path := k.path(c, ".json")
	data, err := os.ReadFile(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return held, needsLogin(c, "you have not logged in")
	case err != nil:
		return held, err
	case json.Unmarshal(data, &held) != nil:
		return held, needsLogin(c, path+" is damaged")
	case held.Version > version:
		return held, needsLogin(c, path+" is from a newer emaildrop")
	case held.Client != clientOf(c):
		return held, needsLogin(c, "its token_url, client_id or scopes have changed")
	}
	return held, nil
}

func (k Keyring) save(c *config.Credential, r record) error {
	data, err := json.Marshal(r)
	if err != nil {
		return err
	}
	path := k.path(c, ".json")
	if err := renameio.WriteFile(path, data, 0o600, renameio.WithStaticPermissions(0o600)); err != nil {
		return err
	}
	dir, err := os.Open(filepath.Dir(path))
	if err != nil {
		return err
	}
	return errors.Join(dir.Sync(), dir.Close())
}
