package tool

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"time"

	"github.com/emaildrop/emaildrop/core/internal/audit"
	"github.com/emaildrop/emaildrop/core/internal/config"
	"github.com/emaildrop/emaildrop/core/internal/keyring"
	"github.com/emaildrop/emaildrop/guest/keys/keywire"
	"github.com/emaildrop/emaildrop/sdk"
)

// AccessTokenSetting is the setting in which a tool is handed an access token.
const AccessTokenSetting = "access_token"

// Keyring returns the OAuth logins, whose tokens it gets in a key chamber and under trace.
func (r *Runner) Keyring(trace string) keyring.Keyring {
	return keyring.Keyring{
		DataDir: r.Catalog.DataDir, Now: time.Now,
		Exchange: func(ctx context.Context, c *config.Credential, grant keywire.Grant) (keywire.Tokens, error) {
			return r.exchange(ctx, trace, c, grant)
		},
	}
}

// exchange has a chamber of its own, so a refresh token never meets a tool's bytes.
func (r *Runner) exchange(ctx context.Context, trace string, c *config.Credential, grant keywire.Grant) (tokens keywire.Tokens, _ error) {
	if err := r.recordChamber(trace, keyChamberName(c)); err != nil {
		return tokens, err
	}
	k, err := r.startKeys(ctx, c, keywire.Exchange, grant)
	if err != nil {
		return tokens, err
	}
	defer k.close()
	egress := r.openKeyEgress(ctx, k, c, c.OAuth.Egress, trace)
	err = k.await(ctx, &tokens)
	if advice := egress.close(); tokens.Error != "" {
		tokens.Error = strings.Join(append([]string{tokens.Error}, advice...), "\n")
	}
	return tokens, err
}

// keyChamberName stands for a tool's name in the audit log. No tool's has a colon.
func keyChamberName(c *config.Credential) string { return "key:" + c.Name }

// A key is one call's use of its tool's credential.
type key struct {
	credential *config.Credential
	ring       keyring.Keyring
	// authorization is the header's latest value.
	authorization string
	renewed       bool
}

// fetchKey fails before the tool runs if its credential is of no use. It hands
// an access token over in call's settings, if the credential is of that kind.
func (r *Runner) fetchKey(ctx context.Context, tool *config.Tool, call *sdk.Call, secrets *config.Secrets) (_ *key, err error) {
	c := tool.Credential
	if c == nil {
		return nil, nil
	}
	k := &key{credential: c, ring: r.Keyring(call.Trace)}
	if c.OAuth == nil {
		k.authorization, err = c.Authorization()
		return k, err
	}
	var spurned string
	if doubted := r.doubted(c).Swap(nil); doubted != nil {
		spurned = *doubted
	}
	if err := k.access(ctx, spurned); err != nil {
		r.doubted(c).Store(&spurned)
		return nil, fmt.Errorf("tool %q: %w", tool.Name, err)
	}
	if !c.HandsOver() {
		return k, nil
	}
	*secrets = append(*secrets, k.token())
	call.Settings, err = withSetting(call.Settings, AccessTokenSetting, k.token())
	return k, errors.Join(err, r.Audit.Append(audit.Entry{
		Trace: call.Trace, Kind: audit.KindKey, Tool: tool.Name, Credential: c.Name,
		Allowed: new(true), Reason: "the tool was handed an access token",
	}))
}

// doubt notes that a call failed. Only the tool knows whether a token that it was
// handed was the cause, so the next call gets a new one, or learns that the login is dead.
func (r *Runner) doubt(k *key) {
	if k != nil && k.credential.HandsOver() {
		r.doubted(k.credential).Store(new(k.token()))
	}
}

func (r *Runner) doubted(c *config.Credential) *atomic.Pointer[string] {
	token, _ := r.doubts.LoadOrStore(c, new(atomic.Pointer[string]))
	return token.(*atomic.Pointer[string])
}

func (k *key) token() string { return strings.TrimPrefix(k.authorization, "Bearer ") }

func (k *key) access(ctx context.Context, spurned string) error {
	token, err := k.ring.Access(ctx, k.credential, spurned)
	if err == nil {
		k.authorization = "Bearer " + token
	}
	return err
}

// forRequest returns the header for an allowed request. After a 401 it renews
// an access token, once in a call, and otherwise returns "".
func (k *key) forRequest(ctx context.Context, again bool) (string, error) {
	var spurned string
	switch oauth := k.credential.OAuth != nil; {
	case again && (!oauth || k.renewed):
		return "", nil
	case !oauth:
		return k.authorization, nil
	case again:
		k.renewed, spurned = true, k.token()
	}
	if err := k.access(ctx, spurned); err != nil {
		return "", err
	}
	return k.authorization, nil
}

func withSetting(settings sdk.Settings, name, value string) (_ sdk.Settings, err error) {
	object := map[string]json.RawMessage{}
	if len(settings) > 0 {
		if err := json.Unmarshal(settings, &object); err != nil {
			return nil, err
		}
	}
	if object[name], err = json.Marshal(value); err != nil {
		return nil, err
	}
	return json.Marshal(object)
}

// keyedTargets lists where a tool finds its key chamber: at each request's host,
// and on port 80 too, for a program that is given an http address.
func keyedTargets(c *config.Credential) (targets []string) {
	for _, rule := range c.Requests {
		targets = append(targets, rule.Target)
		if host, ok := strings.CutSuffix(rule.Target, ":443"); ok {
			targets = append(targets, host+":80")
		}
	}
	return targets
}

func needsKeyChamber(tool *config.Tool) bool {
	return tool.Credential != nil && !tool.Credential.HandsOver()
}
