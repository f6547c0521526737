package config

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func inTool(lines string) string {
	return "tool \"t\" {\n  plugin = \"p\"\n  allow { argv = [\"ok\"] }\n" + lines + "\n}\n"
}

// A mistake is on the line that is marked with a #.
type mistake struct{ source, words string }

func mistakes() []mistake {
	return []mistake{
		{`zoen = "UTC" #`, `Did you mean "zone"?`},
		{`chambre {} #`, `Did you mean "chamber"?`},
		{`zone = "Berlin" #`, "not an IANA time zone"},
		{`zone = null #`, "null"},
		{`zone = “UTC” #`, "Curly quotes"},
		{`date_order = "ymd" #`, `not one of ["mdy" "dmy"]`},
		{`home = { lat = 91, lon = 0 } #`, "lat runs from"},
		{`home = { lat = 1 } #`, `"lon" is required`},
		{`data_dir = env("HOME") #`, "only in a tool's settings"},
		{`keep_mail = "a month" #`, "not a length of time"},
		{`chamber { backend = "docker" } #`, "not one of"},
		{`web { url = "home.example" } #`, "address of your proxy"},
		{`web { url = "https://home.example/mail" } #`, "with nothing after it"},
		{`web { listen = "0.0.0.0:80" } #`, "stays on loopback"},
		{`smtp { listen = "25" } #`, "an address and a port"},
		{`tool "t" {} #`, `needs "plugin"`},
		{`tool "t" { plugin = "../sh" } #`, "is not a name"},
		{inTool("") + `tool "t" { plugin = "p" } #`, "line 1 declares"},
		{inTool(`egres = [] #`), `Did you mean "egress"?`},
		{inTool(`egress = ["example.com"] #`), "port"},
		{inTool(`egress = "example.com:443" #`), "list of string"},
		{inTool(`egress = [env("HOST")] #`), "only in a tool's settings"},
		{inTool(`pin = { "a.example:80" = "127.0.0.1:80" } #`), "add it to egress first"},
		{inTool("egress = [\"a.example:80\"]\n" + `pin = { "a.example:80" = "nas:80" } #`), "literal address"},
		{inTool("egress = [\"a.example:80\"]\n" + `pin = { "a.example:80" = "169.254.169.254:80" } #`), "never reachable"},
		{inTool(`timeout = 20 #`), `such as "20s"`},
		{inTool(`memory = "1MiB" #`), "at least 32 MiB"},
		{inTool(`ca_file = "missing.pem" #`), "no such file"},
		{inTool(`may_call = ["u"] #`), `declares no tool "u"`},
		{inTool(`settings = "x" #`), "is an object"},
		{inTool(`settings = { key = evn("KEY") } #`), `Did you mean "env"?`},
		{inTool(`allow {} #`), `needs "argv"`},
		{inTool(`allow { argv = "ls -l" } #`), "list"},
		{inTool(`allow { argv = [dat()] } #`), `Did you mean "date"?`},
		{inTool(`allow { argv = ["--date=${date()}"] } #`), "a whole token"},
		{inTool(`allow { argv = [["a"]] } #`), "a string or a slot"},
		{inTool(`allow { argv = [pattern("(")] } #`), "missing closing )"},
		{inTool(`allow { argv = [env("KEY")] } #`), "only in a tool's settings"},
		{inTool("allow {\nargv = [date()]\n" + `accepts = [["today"]] #` + "\n}"), `["today"] is refused`},
		{inTool("allow {\nargv = [date()]\n" + `refuses = [["ok"]] #` + "\n}"), "wider than you meant"},
		{inTool(`on "events" { argv = ["ok"] } #`), "Unknown hook"},
		{inTool(`on "mail" { argv = ["no"] } #`), "allowlist refuses"},
		{inTool(`on "mail" { argv = [event.title] } #`), `no variable named "event"`},
		{inTool(`on "event" { argv = [home.lat] } #`), "null"},
		{inTool(`on "event" { argv = [file("key")] } #`), "only in a tool's settings"},
		{inTool("on \"event\" {\nargv = []\n" + `when = home != null && event.outdor #` + "\n}"), `"outdoor"`},
		{inTool("on \"event\" {\nargv = []\n" + `when = home != null && evnt.outdoor #` + "\n}"), `Did you mean "event"?`},
		{inTool("on \"event\" {\nwhen = home != null\n" + `argv = [home.lng] #` + "\n}"), `["lat" "lon"]`},
		{inTool("on \"mail\" {\nargv = [\"ok\"]\n" + `input = "event" #` + "\n}"), "only the event hook"},
	}
}

func TestMistakeIsShownInPlace(t *testing.T) {
	isolate(t)
	for _, m := range mistakes() {
		_, err := Parse("test.hcl", []byte(m.source+"\n"))
		if _, ok := errors.AsType[*Error](err); !ok {
			t.Errorf("got %v for:\n%s", err, m.source)
			continue
		}
		if strings.Contains(err.Error(), "must be known") {
			t.Errorf("one mistake is told twice:\n%v", err)
		}
		before, _, _ := strings.Cut(m.source, "#")
		line, snippet := strings.Count(before, "\n")+1, before[strings.LastIndex(before, "\n")+1:]
		for _, words := range []string{fmt.Sprintf("on test.hcl line %d", line), snippet, m.words} {
			if !strings.Contains(err.Error(), words) {
				t.Errorf("%q is missing from:\n%v", words, err)
			}
		}
	}
}

func TestAllMistakesAreShownAtOnce(t *testing.T) {
	isolate(t)
	_, err := Parse("test.hcl", []byte("zone = 1\nbogus = 2\n"+inTool("timeout = 3")))
	if err == nil || strings.Count(err.Error(), "Error: ") != 3 {
		t.Errorf("got %v", err)
	}
}

func TestUnreadableFileIsExplained(t *testing.T) {
	dir := isolate(t)
	must(t, os.WriteFile(filepath.Join(dir, "huge"), make([]byte, maxFileSize+1), 0o600))
	for name, words := range map[string]string{"missing": "emaildrop init", "huge": "larger than 1 MiB", ".": "is a directory"} {
		if _, err := Load(filepath.Join(dir, name), nil); err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(example)
	f.Add(string(defaultSource(f)))
	for _, m := range mistakes() {
		f.Add(m.source)
	}
	for _, odd := range []string{"null", "[null]", "{ a = null }", "1/0", "0/0", "[for x in [1]: x]", "true ? null : [1]", "[text(1/0), number(1/0, 0), one_of(null)]"} {
		for _, shape := range []string{"egress = %s", "pin = %s", "settings = %s", "memory = %s", "allow { argv = %s }", `on "event" { argv = %s }`} {
			f.Add(inTool(fmt.Sprintf(shape, odd)))
		}
		f.Add("home = " + odd)
		f.Add(fmt.Sprintf("home = { lat = %s, lon = 0 }", odd))
	}
	f.Fuzz(func(t *testing.T, source string) {
		if strings.Contains(string(normalize([]byte(source))), "ca_file") {
			return // it would open whatever path the fuzzer made up
		}
		c, err := Parse("fuzz.hcl", []byte(source))
		if err != nil {
			if _, ok := errors.AsType[*Error](err); !ok || !strings.HasPrefix(err.Error(), "Error: ") {
				t.Errorf("got %v", err)
			}
			return
		}
		for _, tool := range c.Tools {
			for _, hook := range tool.Hooks {
				_, _, _ = hook.Argv(Facts{Event: Event{Title: "x"}}) // it may fail, but not panic
			}
		}
		c.Rules.Action(Facts{})
		c.Warnings(func([]string) []string { return []string{"sh"} })
	})
}
