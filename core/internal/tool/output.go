package tool

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/hashicorp/go-hclog"

	"github.com/emaildrop/emaildrop/core/internal/config"
	"github.com/emaildrop/emaildrop/core/internal/plain"
)

const (
	maxLogLine  = 4 << 10
	maxLogLines = 1000
	tailLines   = 12
	// logLag lets a plugin's last lines arrive, which its result can overtake.
	logLag = 50 * time.Millisecond
)

// output drains what a plugin prints, and relays it as bounded, escaped debug lines.
type output struct {
	mu      sync.Mutex
	log     hclog.Logger // nil while the plugin waits for its call
	secrets config.Secrets
	line    []byte
	count   int
	first   []string // of the lines that are no log entries: a crash begins with its cause
}

func (o *output) relay(log hclog.Logger, secrets config.Secrets) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.log, o.secrets = log, secrets
}

func (o *output) Write(p []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	for part := range bytes.Lines(p) {
		o.line = append(o.line, part[:min(len(part), maxLogLine-len(o.line))]...)
		if part[len(part)-1] == '\n' {
			if o.count++; o.count <= maxLogLines {
				o.emit(strings.TrimSpace(string(o.line)))
			}
			o.line = o.line[:0]
		}
	}
	return len(p), nil
}

func (o *output) emit(line string) {
	text, isEntry := readLogEntry(line)
	text = plain.Line(o.secrets.Redact(text))
	if !isEntry && text != "" && len(o.first) < tailLines {
		o.first = append(o.first, plain.Clip(text, 200))
	}
	if o.log != nil {
		o.log.Debug("plugin: " + text)
	}
}

// readLogEntry flattens a line of hclog's JSON, and returns any other line as it is.
func readLogEntry(line string) (text string, ok bool) {
	var fields map[string]json.RawMessage
	if json.Unmarshal([]byte(line), &fields) != nil || json.Unmarshal(fields["@message"], &text) != nil {
		return line, false
	}
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		if !strings.HasPrefix(key, "@") && key != "trace" {
			value := string(fields[key])
			_ = json.Unmarshal(fields[key], &value) // unquoted if a string, so that a secret in it is found
			text += " " + key + "=" + value
		}
	}
	return text, true
}

// tail returns what the plugin printed, to end an error message with.
func (o *output) tail() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	if len(o.line) > 0 { // it ended without a newline
		o.emit(strings.TrimSpace(string(o.line)))
		o.line = nil
	}
	if len(o.first) == 0 {
		return ""
	}
	return "; it printed:\n  " + strings.Join(o.first, "\n  ")
}
