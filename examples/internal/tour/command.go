package tour

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"strings"
)

// An Outcome is how a command ended.
type Outcome struct {
	Stdout, Stderr string
	Status         int
}

// Run runs emaildrop, and shows the command and all that it prints.
func (t *Tour) Run(args ...string) Outcome {
	t.printf("  $ emaildrop")
	for _, arg := range args {
		if strings.ContainsAny(arg, " $") {
			arg = "'" + arg + "'"
		}
		t.printf(" %s", arg)
	}
	t.printf("\n")
	outcome := t.run(args)
	t.Show(outcome.Stdout)
	t.Show(outcome.Stderr)
	if outcome.Status != 0 {
		t.Show(fmt.Sprintf("(status %d)", outcome.Status))
	}
	return outcome
}

func (t *Tour) run(args []string) Outcome {
	if t.err != nil {
		return Outcome{}
	}
	var stdout, stderr strings.Builder
	command := exec.Command(t.binary, args...)
	command.Dir, command.Stdout, command.Stderr = t.dir, &stdout, &stderr
	command.Env = append(os.Environ(), "EMAILDROP_CONFIG=emaildrop.hcl", "EMAILDROP_DATA_DIR=data")
	if err := command.Run(); command.ProcessState == nil {
		t.fail(err)
	}
	return Outcome{stdout.String(), stderr.String(), command.ProcessState.ExitCode()}
}

// Show prints text as part of a step.
func (t *Tour) Show(text string) {
	for line := range strings.Lines(text) {
		t.printf("%s\n", strings.TrimRight("    "+line, " \n"))
	}
}

// List returns the lines that an emaildrop command prints with --json.
func List[T any](t *Tour, command string) (list []T) {
	outcome := t.run([]string{command, "--json"})
	if outcome.Status != 0 {
		t.fail(fmt.Errorf("emaildrop %s --json: %s", command, outcome.Stderr))
	}
	for line := range strings.Lines(outcome.Stdout) {
		var item T
		t.fail(json.Unmarshal([]byte(line), &item))
		list = append(list, item)
	}
	return list
}

// An Entry is a line of the audit log.
type Entry struct {
	Kind, Tool, Target, Reason, Backend string
	Argv                                []string
	Allowed                             bool
}

// Audited returns the audit log's lines of one kind.
func (t *Tour) Audited(kind string) (entries []Entry) {
	for _, entry := range List[Entry](t, "audit") {
		if entry.Kind == kind {
			entries = append(entries, entry)
		}
	}
	return entries
}
