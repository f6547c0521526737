package cli

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/emaildrop/emaildrop/core/internal/config"
	"github.com/emaildrop/emaildrop/core/internal/host"
	"github.com/emaildrop/emaildrop/core/internal/keyring"
	"github.com/emaildrop/emaildrop/core/internal/tool"
	"github.com/emaildrop/emaildrop/sdk"
)

// checkKeys reads each key, and tells of the logins that are still to be made.
func (a *app) checkKeys(h *host.Host) (err error) {
	for _, c := range h.Config.Credentials {
		if c.OAuth == nil {
			_, err = c.Authorization()
		} else {
			_, err = c.OAuth.ClientSecret()
			if missing := (keyring.Keyring{DataDir: h.Config.DataDir}).Check(c); missing != nil {
				a.say("To do: %s", missing)
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// checkHandOver finds a token that would go to a plugin which has no use for one.
func checkHandOver(t *config.Tool, manifest sdk.Manifest) error {
	takesToken := slices.ContainsFunc(manifest.Settings, func(s sdk.Setting) bool { return s.Name == tool.AccessTokenSetting })
	if t.Credential.HandsOver() && !takesToken {
		return fmt.Errorf("the plugin %s takes no access token; give the credential %q a request block for what the tool may ask",
			t.Plugin, t.Credential.Name)
	}
	return nil
}

// showKeys lists what each tool may do with its credential.
func (a *app) showKeys(c *config.Config) error {
	holders := slices.DeleteFunc(slices.Clone(c.Tools), func(t *config.Tool) bool { return t.Credential == nil })
	if len(holders) == 0 {
		return nil
	}
	a.say("")
	rows := a.table()
	rows.row("TOOL", "CREDENTIAL", "MAY")
	for _, t := range holders {
		for _, use := range uses(t.Credential) {
			rows.row(t.Name, t.Credential.Name, use)
		}
	}
	return rows.Flush()
}

func uses(c *config.Credential) (lines []string) {
	if c.HandsOver() {
		lines = append(lines, "hold an access token for: "+strings.Join(c.OAuth.Scopes, " "))
	}
	for _, rule := range c.Requests {
		lines = append(lines, fmt.Sprintf("%s https://%s %s", strings.Join(rule.Methods, ", "), strings.TrimSuffix(rule.Target, ":443"), rule.Path))
	}
	for _, target := range slices.Sorted(maps.Keys(c.Pins)) {
		lines = append(lines, fmt.Sprintf("(%s is pinned to %s)", target, c.Pins[target]))
	}
	return lines
}
