package config

import (
	"errors"
	"fmt"
	"math"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/gohcl"
)

// A decoder fills a Config and collects every mistake on the way, so that one
// run shows them all.
type decoder struct {
	config      *Config
	dir         string           // relative paths start here
	scope       *hcl.EvalContext // zone, home and units
	diagnostics hcl.Diagnostics
}

func (d *decoder) add(diagnostics hcl.Diagnostics) (ok bool) {
	d.diagnostics = d.diagnostics.Extend(diagnostics)
	return !diagnostics.HasErrors()
}

func (d *decoder) fail(at hcl.Range, summary string, detail error) {
	d.diagnostics = d.diagnostics.Append(Mistake(at, summary, detail))
}

// read decodes an attribute, if it was given, and hands its value to use.
func read[T any](d *decoder, attribute *hcl.Attribute, use func(T) error) {
	var value T
	if attribute == nil || !d.add(gohcl.DecodeExpression(attribute.Expr, d.scope, &value)) {
		return
	}
	if err := use(value); err != nil {
		d.fail(attribute.Expr.Range(), "Invalid "+attribute.Name, err)
	}
}

// parse stores in field what convert makes of an attribute.
func parse[From, To any](d *decoder, attribute *hcl.Attribute, field *To, convert func(From) (To, error)) {
	read(d, attribute, func(value From) error {
		converted, err := convert(value)
		if err == nil {
			*field = converted
		}
		return err
	})
}

func choice[S ~string](words ...S) func(string) (S, error) {
	return func(word string) (S, error) {
		if !slices.Contains(words, S(word)) {
			return "", fmt.Errorf("%q is not one of %q", word, words)
		}
		return S(word), nil
	}
}

func (d *decoder) path(path string) (string, error) { return expand(d.dir, path) }

func expand(dir, path string) (string, error) {
	switch {
	case path == "":
		return "", errors.New("the path is empty")
	case path == "~" || strings.HasPrefix(path, "~/"):
		home, err := os.UserHomeDir()
		return filepath.Join(home, path[1:]), err
	case filepath.IsAbs(path):
		return filepath.Clean(path), nil
	}
	return filepath.Abs(filepath.Join(dir, path))
}

// ParseDuration accepts a length of time above zero, also in days.
func ParseDuration(text string) (time.Duration, error) {
	duration, err := time.ParseDuration(text)
	if count, ok := strings.CutSuffix(text, "d"); ok {
		var days uint64
		days, err = strconv.ParseUint(count, 10, 16)
		duration = time.Duration(days) * 24 * time.Hour
	}
	if err != nil || duration <= 0 {
		return 0, fmt.Errorf(`%q is not a length of time such as "20s", "5m" or "30d"`, text)
	}
	return duration, nil
}

// parseSize takes a bare number for MiB.
func parseSize(text string) (int64, error) {
	if _, err := strconv.Atoi(text); err == nil {
		text += "MiB"
	}
	size, err := humanize.ParseBytes(text)
	if err != nil || size > math.MaxInt64 {
		return 0, fmt.Errorf(`%q is not a size such as "256MiB" or "1GiB"`, text)
	}
	return int64(size), nil
}

// parseListen puts a port with no host on loopback: the whole network must be asked for.
func parseListen(address string) (string, error) {
	host, port, err := net.SplitHostPort(address)
	if err == nil {
		_, err = strconv.ParseUint(port, 10, 16)
	}
	if err != nil {
		return "", fmt.Errorf(`%q is not an address and a port such as "127.0.0.1:8025"`, address)
	}
	if host == "" {
		host = "127.0.0.1"
	}
	return net.JoinHostPort(host, port), nil
}
