package wizard

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"
)

// A Console is where the questions are asked.
type Console interface {
	// Tell shows one line.
	Tell(line string)
	// Read shows prompt and returns the answer, or io.EOF if no more will come.
	// A secret answer must not be shown.
	Read(ctx context.Context, prompt string, secret bool) (string, error)
	// Interactive reports whether a person is there to correct a bad answer.
	Interactive() bool
}

// An interview keeps its first error, and asks nothing after it.
type interview struct {
	Wizard
	ctx context.Context
	err error
}

// tell shows lines. Only the first may be empty, to begin a paragraph.
func (i *interview) tell(lines ...string) {
	if i.err != nil {
		return
	}
	for n, line := range strings.Split(strings.Join(lines, "\n"), "\n") {
		if line != "" || n == 0 && len(lines) > 1 {
			i.Console.Tell(line)
		}
	}
}

// ask needs an answer if fallback is empty.
func ask[T any](i *interview, question, fallback string, parse func(string) (T, error)) (value T) {
	if fallback != "" {
		question += " [" + fallback + "]"
	}
	i.until(question, false, fallback, func(answer string) (err error) {
		if !utf8.ValidString(answer) {
			return errors.New("the answer is not UTF-8")
		}
		value, err = parse(cmp.Or(strings.TrimSpace(answer), fallback))
		return err
	})
	return value
}

func (i *interview) secret(question, fallback string) (password string) {
	if fallback != "" {
		question += " [the same]"
	}
	i.until(question, true, fallback, func(answer string) error {
		password = answer
		return nil
	})
	return password
}

func (i *interview) choose(question, fallback string, choices []provider) provider {
	var names []string
	for _, choice := range choices {
		names = append(names, choice.name)
	}
	list := strings.Join(names, ", ")
	return ask(i, question+" ("+list+")", fallback, func(answer string) (provider, error) {
		at := slices.Index(names, strings.ToLower(answer))
		if at < 0 {
			return provider{}, fmt.Errorf("choose one of %s", list)
		}
		return choices[at], nil
	})
}

// until asks a person until take accepts the answer. A script is asked once, as
// its next line is meant for the next question.
func (i *interview) until(question string, secret bool, fallback string, take func(answer string) error) {
	for i.err == nil {
		answer, err := i.Console.Read(i.ctx, question+": ", secret)
		if err != nil && (i.Console.Interactive() || !errors.Is(err, io.EOF)) {
			i.err = err
			return
		}
		if strings.TrimSpace(answer) == "" {
			answer = fallback
		}
		if err = errors.New("this needs an answer"); answer != "" {
			err = take(answer)
		}
		switch {
		case err == nil:
			return
		case i.Console.Interactive():
			i.Console.Tell("  " + err.Error())
		default:
			i.err = fmt.Errorf("%s: %w", question, err)
		}
	}
}

func verbatim(answer string) (string, error) { return answer, nil }
