package config

import (
	"encoding/binary"
	"encoding/pem"
	"errors"
	"fmt"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf16"

	"github.com/emaildrop/emaildrop/sdk"
)

const example = `zone       = "America/New_York"
date_order = "dmy"
data_dir   = "~/mail"
home       = { lat = 40.71, lon = -74.01 }

chamber {
  backend  = "bwrap"
  snapshot = false
}

tool "weather" {
  plugin   = "weather"
  egress   = ["api.open-meteo.com:443"]
  timeout  = "20s"
  may_call = ["fetch"]
  settings = { place = "Zürich" }

  allow {
    argv    = ["forecast", "--date", date(), "--lat", number(-90, 90), "--lon", number(-180, 180)]
    refuses = [["forecast", "--date", "--help"]]
  }

  on "event" {
    when = home != null && event.outdoor && event.days_away >= 0 && event.days_away < 16
    argv = ["forecast", "--date", event.date, "--lat", home.lat, "--lon", home.lon]
  }
}

tool "fetch" {
  plugin = "command"
  memory = "64MiB"
  egress = ["nas.example:80"]
  pin    = { "nas.example:80" = "127.0.0.1:8080" }

  allow {
    argv    = ["wget", "-q", "-O", "-", pattern("http://[a-z0-9.:]+/[a-z]*")]
    accepts = [["wget", "-q", "-O", "-", "http://nas.example/"]]
  }
}
`

// isolate hides the environment of whoever runs the tests, and returns a new home folder.
func isolate(t *testing.T) string {
	t.Helper()
	for _, name := range []string{"EMAILDROP_CONFIG", "EMAILDROP_BACKEND", "EMAILDROP_DATA_DIR", "XDG_DATA_HOME", "XDG_CONFIG_HOME", "LC_ALL", "LC_TIME", "LANG"} {
		t.Setenv(name, "")
	}
	home := t.TempDir()
	t.Setenv("HOME", home)
	return home
}

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func mustParse(t *testing.T, source string) *Config {
	t.Helper()
	c, err := Parse("test.hcl", []byte(source))
	must(t, err)
	return c
}

func defaultSource(tb testing.TB) []byte {
	tb.Helper()
	source, err := os.ReadFile("../../../emaildrop.hcl")
	must(tb, err)
	return source
}

func summary(t *testing.T, c *Config) string {
	t.Helper()
	text := fmt.Sprintln(c.Zone, c.DateOrder, c.DataDir, c.Chamber)
	for _, tool := range c.Tools {
		settings, _, err := tool.Settings()
		must(t, err)
		text += fmt.Sprintln(tool.Name, tool.Range.Start.Line, tool.Plugin, tool.EgressList, tool.Timeout, tool.Memory, tool.MayCall, len(tool.Allow), string(settings))
	}
	return text
}

func TestDefaultStaysOffTheNetwork(t *testing.T) {
	isolate(t)
	c, err := Load("", defaultSource(t))
	must(t, err)
	must(t, c.Require(sdk.HookMail, sdk.HookWrite))
	for _, tool := range c.Tools {
		for _, hook := range tool.Hooks {
			_, wanted, err := hook.Argv(Facts{Event: Event{Date: "2027-01-01", Outdoor: true}})
			if must(t, err); wanted && !tool.Egress.Empty() {
				t.Errorf("%s has egress and is called", tool.Name)
			}
		}
	}
}

func TestExampleIsRead(t *testing.T) {
	home := isolate(t)
	c := mustParse(t, example)
	want := "America/New_York dmy " + home + `/mail {bwrap false 1610612736}
weather 11 weather [api.open-meteo.com:443] 20s 0 [fetch] 1 {"place":"Zürich"}
fetch 29 command [nas.example:80] 1m0s 67108864 [] 1 ` + "\n"
	if got := summary(t, c); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
	if err := c.Require(sdk.HookMail); err == nil || !strings.Contains(err.Error(), `No tool on the "mail" hook`) {
		t.Errorf("got %v", err)
	}
}

func TestEventHookBuildsItsArgv(t *testing.T) {
	isolate(t)
	hook := mustParse(t, example).On(sdk.HookEvent)[0]
	for event, want := range map[Event]string{
		{Date: "2027-01-01", Outdoor: true, DaysAway: 15}: "forecast --date 2027-01-01 --lat 40.71 --lon -74.01",
		{Date: "2027-01-01", Outdoor: true, DaysAway: 16}: "",
		{Date: "2027-01-01"}:                              "",
	} {
		tokens, wanted, err := hook.Argv(Facts{Event: event})
		if got := strings.Join(tokens, " "); err != nil || got != want || wanted != (want != "") {
			t.Errorf("%+v: got %q, %v, %v", event, got, wanted, err)
		}
	}
}

func inUTF16(order binary.AppendByteOrder, text string) string {
	var encoded []byte
	for _, unit := range utf16.Encode([]rune("\ufeff" + text)) {
		encoded = order.AppendUint16(encoded, unit)
	}
	return string(encoded)
}

func TestFileAsEditorsSaveItGivesTheSameResult(t *testing.T) {
	isolate(t)
	want, crlf := summary(t, mustParse(t, example)), strings.ReplaceAll(example, "\n", "\r\n")
	formatted, err := Format("test.hcl", []byte(example))
	must(t, err)
	for name, source := range map[string]string{
		"BOM": "\ufeff" + example, "CRLF": crlf, "CR": strings.ReplaceAll(example, "\n", "\r"),
		"UTF-16LE": inUTF16(binary.LittleEndian, crlf), "UTF-16BE": inUTF16(binary.BigEndian, example),
		"tabs": strings.ReplaceAll(example, "\n  ", "\n\t"), "no-break spaces": strings.ReplaceAll(example, "\n  ", "\n\u00a0\u00a0"),
	} {
		if got := summary(t, mustParse(t, source)); got != want {
			t.Errorf("%s: got\n%swant\n%s", name, got, want)
		}
		if got, err := Format("test.hcl", []byte(source)); err != nil || !slices.Equal(got, formatted) {
			t.Errorf("%s is formatted as %q, %v", name, got, err)
		}
	}
}

func TestEnvironmentOverridesTheFile(t *testing.T) {
	isolate(t)
	t.Setenv("EMAILDROP_BACKEND", "qemu")
	t.Setenv("EMAILDROP_DATA_DIR", "/data")
	if c := mustParse(t, example); c.Chamber.Backend != "qemu" || c.DataDir != "/data" {
		t.Errorf("got %q and %q", c.Chamber.Backend, c.DataDir)
	}
	t.Setenv("EMAILDROP_BACKEND", "none")
	if _, err := Parse("", nil); err == nil || !strings.Contains(err.Error(), "$EMAILDROP_BACKEND") {
		t.Errorf("got %v", err)
	}
}

func TestWorkingFolderIsNeverSearched(t *testing.T) {
	isolate(t)
	t.Chdir(t.TempDir())
	must(t, os.WriteFile(FileName, nil, 0o600))
	found := []string{Find("")}
	user, err := UserPath()
	must(t, errors.Join(err, os.MkdirAll(filepath.Dir(user), 0o700), os.WriteFile(user, nil, 0o600)))
	found = append(found, Find(""))
	t.Setenv("EMAILDROP_CONFIG", "variable")
	if found = append(found, Find(""), Find("flag")); !slices.Equal(found, []string{"", user, "variable", "flag"}) {
		t.Errorf("found %q", found)
	}
}

func TestSecretsAreReadOnlyWhenTheirToolIsCalled(t *testing.T) {
	dir := isolate(t)
	c, err := Parse(filepath.Join(dir, FileName), []byte(inTool(`settings = { a = env("TEST_SECRET"), b = file("key") }`)))
	must(t, err)
	if _, _, err := c.Tools[0].Settings(); err == nil || !strings.Contains(err.Error(), "$TEST_SECRET is not set") {
		t.Errorf("got %v", err)
	}
	t.Setenv("TEST_SECRET", "sesame")
	must(t, os.WriteFile(filepath.Join(dir, "key"), []byte("\ufeffsesame barley\r\n"), 0o600))
	settings, secrets, err := c.Tools[0].Settings()
	must(t, err)
	if got := secrets.Redact(string(settings)); got != `{"a":"(secret)","b":"(secret)"}` {
		t.Errorf("got %s", got)
	}
}

func TestKeyInACAFileStaysOutside(t *testing.T) {
	dir := isolate(t)
	server := httptest.NewTLSServer(nil)
	server.Close()
	certificate := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})
	key := pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: []byte("key")})
	must(t, os.WriteFile(filepath.Join(dir, "ca.pem"), slices.Concat(key, certificate), 0o600))
	if got := mustParse(t, inTool(`ca_file = "~/ca.pem"`)).Tools[0].CARoots; !slices.Equal(got, certificate) {
		t.Errorf("got %s", got)
	}
}

func TestCustomsFollowTheLocaleThenTheZone(t *testing.T) {
	isolate(t)
	for _, test := range []struct{ locale, zone, want string }{
		{"en_US.UTF-8", "Europe/Berlin", "mdy imperial"},
		{"en_GB.UTF-8", "America/Chicago", "dmy metric"},
		{"C.UTF-8", "America/Chicago", "mdy imperial"},
		{"", "Europe/Berlin", "dmy metric"},
	} {
		t.Setenv("LANG", test.locale)
		zone, err := time.LoadLocation(test.zone)
		must(t, err)
		if order, units := customs(zone); string(order)+" "+units != test.want {
			t.Errorf("%+v: got %s %s", test, order, units)
		}
	}
}
