package keyring

import (
	"context"
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/emaildrop/emaildrop/core/internal/config"
	"github.com/emaildrop/emaildrop/guest/keys/keywire"
)

func credential(t *testing.T, tokenURL string) *config.Credential {
	t.Helper()
	c, err := config.Parse("", fmt.Appendf(nil, "credential \"mail\" {\noauth {\nauth_url = %q\ntoken_url = %[1]q\nclient_id = \"id\"\n}\n}\n", tokenURL))
	if err != nil {
		t.Fatal(err)
	}
	return c.Credentials[0]
}

// A rig is logged in at a server that takes each refresh token once.
type rig struct {
	Keyring
	c      *config.Credential
	now    time.Time
	issued int
	during func()
}

func newRig(t *testing.T) *rig {
	t.Helper()
	r := &rig{c: credential(t, "https://login.example/"), now: time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC), during: func() {}}
	r.Keyring = Keyring{DataDir: t.TempDir(), Now: func() time.Time { return r.now }}
	r.Exchange = func(ctx context.Context, _ *config.Credential, grant keywire.Grant) (keywire.Tokens, error) {
		if grant.Code == "" && grant.RefreshToken != fmt.Sprint("refresh", r.issued) {
			return keywire.Tokens{Error: "invalid_grant: " + grant.RefreshToken, Refused: true}, nil
		}
		r.issued++
		r.during()
		return keywire.Tokens{Access: fmt.Sprint("access", r.issued), Refresh: fmt.Sprint("refresh", r.issued), Lifetime: time.Hour}, ctx.Err()
	}
	if err := r.LogIn(t.Context(), r.c, keywire.Grant{Code: "code"}); err != nil {
		t.Fatal(err)
	}
	return r
}

func (r *rig) want(t *testing.T, spurned, want string) {
	t.Helper()
	if got, err := r.Access(t.Context(), r.c, spurned); got != want {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}

func TestTokenIsRenewedOnceWhenDue(t *testing.T) {
	r := newRig(t)
	r.now = r.now.Add(40 * time.Minute)
	r.want(t, "", "access1")
	r.now = r.now.Add(6 * time.Minute)
	var callers sync.WaitGroup
	for range 4 {
		callers.Go(func() { r.want(t, "", "access2") })
	}
	callers.Wait()
	r.want(t, "access1", "access2")
	r.want(t, "access2", "access3")
	r.now = r.now.AddDate(-1, 0, 0) // the clock was wrong
	r.want(t, "", "access4")
	if info, err := os.Stat(r.path(r.c, ".json")); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("got %v, %v", info, err)
	}
}

func TestRotatedTokenSurvivesAnInterrupt(t *testing.T) {
	r := newRig(t)
	ctx, cancel := context.WithCancel(t.Context())
	r.during = cancel
	_, _ = r.Access(ctx, r.c, "access1")
	r.want(t, "access2", "access3")
}

func TestDeadLoginNamesTheCommand(t *testing.T) {
	for want, spoil := range map[string]func(*rig){
		"invalid_grant: (secret)": func(r *rig) { r.issued++ },
		"have changed":            func(r *rig) { r.c = credential(t, "https://evil.example/") },
		"have not logged in":      func(r *rig) { _ = os.Remove(r.path(r.c, ".json")) },
		"is damaged":              func(r *rig) { _ = os.Truncate(r.path(r.c, ".json"), 9) },
	} {
		r := newRig(t)
		spoil(r)
		if _, err := r.Access(t.Context(), r.c, "access1"); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "`emaildrop login mail`") {
			t.Errorf("got %v, want %q and the command", err, want)
		}
	}
}
