package config

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/emaildrop/emaildrop/sdk"
)

var today = time.Date(2027, time.March, 1, 9, 0, 0, 0, time.UTC)

func TestRulesLabelHoldAndDrop(t *testing.T) {
	isolate(t)
	rules := mustParse(t, `
rule "leo" {
  when  = matches(mail.from, "@lincoln\\.example$")
  label = "Leo"
}
rule "school" {
  when  = endswith(event.sender, ".example") && !contains(["ads@shop.example"], mail.from)
  label = "School"
}
rule "sales" {
  when   = contains(lower(mail.subject), "sale")
  action = "drop"
}
rule "unsure" {
  when   = event.label == "Leo" && event.kind == "deadline" && event.confidence < 0.9
  action = "hold"
}
rule "broken" {
  when   = startswith(event.title, "Room") ? event.location > 3 : false
  action = "drop"
}`).Rules
	for _, c := range []struct {
		event sdk.Event
		want  string
	}{
		{sdk.Event{Sender: "a@lincoln.example"}, "Leo//"},
		{sdk.Event{Sender: "a@lincoln.example.evil.example"}, "School//"},
		{sdk.Event{Sender: "ads@shop.example", Subject: "Big SALE"}, `/drop/your rule "sales" drops it`},
		{sdk.Event{Sender: "a@lincoln.example", Kind: sdk.KindDeadline, Confidence: 0.8}, `Leo/hold/your rule "unsure" holds it`},
		{sdk.Event{Sender: "a@lincoln.example", Kind: sdk.KindDeadline}, "Leo//"},
		{sdk.Event{Title: "Room", Location: "B"}, `/hold/your rule "broken" fails on it`},
	} {
		facts := FactsOf(c.event, today)
		action, reason := rules.Action(facts)
		reason, _, _ = strings.Cut(reason, ":")
		if got := fmt.Sprintf("%s/%s/%s", rules.Label(facts), action, reason); got != c.want {
			t.Errorf("%+v: got %s, want %s", facts, got, c.want)
		}
	}
}

func block(body string) string { return "tool \"t\" {\nplugin = \"command\"\n" + body + "\n}\n" }

func on(hook, body string) string {
	return fmt.Sprintf("allow { argv = [\"ls\"] }\non %q {\nargv = [\"ls\"]\n%s\n}\n", hook, body)
}

func TestMistakesInRulesHooksAndState(t *testing.T) {
	isolate(t)
	rule := func(body string) string { return "rule \"r\" {\n" + body + "\n}\n" }
	caller := strings.Replace(block("may_call = [\"t\"]\n"+on("text", "")), `"t"`, `"reader"`, 1)
	for source, want := range map[string]string{
		rule(`label = "A"`):                                                   `a rule needs "when"`,
		rule(`when = true`):                                                   `a rule needs a "label"`,
		rule("when = true\naction = \"trust\""):                               `"trust" is not one of ["hold" "drop"]`,
		rule("when = true\nlabel = \"A\\nB\""):                                "a label is one line",
		rule("label = \"A\"\nwhen = false && matches(mail.from, \"(\")"):      "Invalid pattern",
		rule("label = \"A\"\nwhen = false && machtes(mail.from, \"a\")"):      `no function named "machtes"`,
		rule("label = \"A\"\nwhen = false && mail.form == \"a\""):             `It has ["from" "subject"]`,
		strings.Repeat(rule("label = \"A\"\nwhen = true"), 2):                 "Duplicate rule",
		block(on("digest", "")):                                               `a digest needs "at"`,
		block(on("digest", `at = "7pm"`)):                                     "not a time of day",
		block(on("notify", `at = "07:00"`)):                                   "only the digest hook",
		block(on("text", `when = event.outdoor`)):                             `no variable named "event"`,
		block(`on "write" { argv = [event.title] }`):                          `no variable named "event"`,
		block("on \"notify\" {\nwhen = notice.by_user\nargv = [\"send\"]\n}"): "allowlist refuses",
		block("state = true\n" + on("mail", "")):                              "on the mail hook cannot keep state",
		block("state = true\n" + on("part", "")):                              "on the part hook cannot keep state",
		block("state = true\n" + on("text", "")):                              "on the text hook cannot keep state",
		block("state = true") + caller:                                        `"reader", on the text hook, may call this tool`,
	} {
		if _, err := Parse("a.hcl", []byte(source)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s\ngives %v, want %s", source, err, want)
		}
	}
}

func TestWarnings(t *testing.T) {
	isolate(t)
	hook := func(allowed, argv string) string {
		return fmt.Sprintf("allow { argv = [\"ls\", %s] }\non \"event\" { argv = [\"ls\", %s] }", allowed, argv)
	}
	for body, want := range map[string]string{
		hook(`date()`, `event.date`):                                                "",
		hook(`"Swim"`, `event.title`):                                               "",
		hook(`"18:30"`, `event.time`):                                               "",
		hook(`pattern("d=2.*")`, `"d=${event.date}"`):                               "",
		hook(`number(1, 53)`, `event.date`):                                         `a.hcl line 4: tool "t": no allow block can ever match`,
		hook(`text(80)`, `event.title, event.date`):                                 "can ever match",
		hook(`"--day", date()`, `"--date", event.date`):                             "can ever match",
		hook(`text(80)`, `"--date=${event.date}"`):                                  "can ever match",
		`allow { argv = ["sh", "-c", text(80)] }`:                                   "choose a shell's script",
		`allow { argv = ["/bin/sh", "-ec", pattern("a.*")] }`:                       "choose a shell's script",
		`allow { argv = ["sh", "-c", "ls $1", "sh", text(9)] }`:                     "",
		`allow { argv = ["ls", "-c", text(80)] }`:                                   "",
		`allow { argv = [one_of("ls", "curl")] }`:                                   `no program "curl"`,
		"programs = [\"bin/jq\"]\nallow { argv = [\"jq\"] }":                        "",
		`egress = ["192.168.1.20:80"]`:                                              "192.168.1.20 is private",
		`egress = ["localhost:8080"]`:                                               "localhost is private",
		`egress = ["nas.local:80"]`:                                                 "nas.local is private",
		"egress = [\"NAS.local:80\"]\npin = { \"nas.local:80\" = \"10.0.0.2:80\" }": "",
		`egress = ["*.com:443"]`:                                                    "anyone can get a name under com",
		`egress = ["*.co.uk:443"]`:                                                  "under co.uk",
		`egress = ["*.github.io:443"]`:                                              "under github.io",
		`egress = ["*.icloud.com:443", "ntfy.example:443"]`:                         "",
	} {
		c, err := Parse("a.hcl", []byte(block(body)))
		if err != nil {
			t.Fatal(err)
		}
		if got := strings.Join(c.Warnings(func(packages []string) []string { return append(packages, "ls", "sh") }), "\n"); !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("%s\ngives %q, want %q", body, got, want)
		}
	}
}

func TestWhatChangesAFingerprint(t *testing.T) {
	isolate(t)
	fingerprint := func(source string, day int) string {
		c := mustParse(t, source)
		return c.Fingerprint(c.On(sdk.HookWrite)[0], today.AddDate(0, 0, day))
	}
	plain := block(`settings = { reminder = "30m", password = env("PASSWORD") }` + "\n" + on("write", ""))
	before := fingerprint(plain, 0)
	t.Setenv("PASSWORD", "a new one")
	if fingerprint("# a comment\n"+plain+"rule \"r\" {\nwhen = true\naction = \"hold\"\n}", 1) != before {
		t.Error("a password, a comment, a hold or a day changed it")
	}
	if fingerprint(strings.Replace(plain, "30m", "1h", 1), 0) == before || fingerprint(plain+"rule \"r\" {\nwhen = true\nlabel = \"A\"\n}", 0) == before {
		t.Error("a setting or a label did not change it")
	}
	if soon := block(on("write", "when = event.days_away < 30")); fingerprint(soon, 0) == fingerprint(soon, 1) {
		t.Error("a choice by days_away is not made anew each day")
	}
}
