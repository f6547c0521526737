package inbox

import (
	"bytes"
	"errors"
	"io"
	"iter"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
)

const separator = "From kim@example.org Fri Jan  1 09:00:00 2027\n"

// texts gives each message's bytes, or its error.
func texts(messages iter.Seq[Message]) (all []string) {
	for message := range messages {
		if message.Err != nil {
			all = append(all, "error: "+message.Err.Error())
		} else {
			all = append(all, string(message.Raw))
		}
	}
	return all
}

func TestSplit(t *testing.T) {
	const a, b = "Subject: a\n\nOne\n", "Subject: b\n\nTwo\n"
	long := strings.Repeat("x", longLine)
	for _, c := range []struct {
		name, file string
		want       []string
	}{
		{"a mail", a, []string{a}},
		{"nothing", "", []string{""}},
		{"a mail that quotes an mbox", a + "\n" + separator + b, []string{a + "\n" + separator + b}},
		{"prose that starts like one", "From Monday on\nNote: shut\n", []string{"From Monday on\nNote: shut\n"}},
		{"an mbox", separator + a + "\n" + separator + b + "\n", []string{a, b}},
		{"no blank lines", separator + a + separator + b, []string{a, b}},
		{"no last newline", separator + a + "end", []string{a + "end"}},
		{"a byte order mark", "\ufeff\n" + separator + a, []string{a}},
		{"Thunderbird", "From - Fri Jan 01 09:00:00 2027\n" + a + "\nFrom \n" + b, []string{a, b}},
		{"Gmail", "From 17@xxx Fri Jan 01 09:00:00 +0000 2027\n" + a + "\n" + separator + b, []string{a, b}},
		{"escapes", separator + a + ">From x\n>>From y\n> From z\n", []string{a + "From x\n>From y\n> From z\n"}},
		{"an escape on the last line", separator + a + ">From x", []string{a + "From x"}},
		{"an escape on a long line", separator + a + ">From " + long + "\n", []string{a + "From " + long + "\n"}},
		{"an unescaped From", separator + a + "\nFrom Monday 9:00 on\nNote: shut\n", []string{a + "\nFrom Monday 9:00 on\nNote: shut\n"}},
		{"a separator and no header", separator + a + separator + "just words\n", []string{a + separator + "just words\n"}},
		{"a separator inside a long line", separator + a + long + separator + b, []string{a + long + separator + b}},
	} {
		for _, ending := range []string{"\n", "\r\n"} {
			var want []string
			for _, text := range c.want {
				want = append(want, strings.ReplaceAll(text, "\n", ending))
			}
			if got := texts(Split("", strings.NewReader(strings.ReplaceAll(c.file, "\n", ending)))); !slices.Equal(got, want) {
				t.Errorf("%s, with %q: %.200q", c.name, ending, got)
			}
		}
	}
}

type endless struct{}

func (endless) Read(p []byte) (int, error) { return len(p), nil }

func TestLimit(t *testing.T) {
	const head = "Subject: a\n\n"
	sized := func(size int64) io.Reader {
		return io.MultiReader(strings.NewReader(head), bytes.NewReader(make([]byte, size-int64(len(head))-1)), strings.NewReader("\n"))
	}
	boxed := func(size int64) io.Reader {
		return io.MultiReader(strings.NewReader(separator), sized(size), strings.NewReader("\n"+separator+head+"b\n"))
	}
	const refused = -1
	for name, c := range map[string]struct {
		file io.Reader
		want []int
	}{
		"at the limit":        {sized(MaxMessage), []int{MaxMessage}},
		"past it":             {sized(MaxMessage + 1), []int{refused}},
		"with no end":         {endless{}, []int{refused}},
		"in an mbox":          {boxed(MaxMessage), []int{MaxMessage, len(head) + 2}},
		"past it, in an mbox": {boxed(MaxMessage + 1), []int{refused, len(head) + 2}},
	} {
		var got []int
		for message := range Split("", c.file) {
			if got = append(got, len(message.Raw)); errors.Is(message.Err, ErrTooLarge) {
				got[len(got)-1] = refused
			}
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: sizes %v, want %v", name, got, c.want)
		}
	}
}

func TestMessageCutByAnErrorIsNotPassedOn(t *testing.T) {
	for _, start := range []string{"Subject: a\n", separator + "Subject: a\n"} {
		got := texts(Split("", io.MultiReader(strings.NewReader(start), iotest.ErrReader(io.ErrUnexpectedEOF))))
		if !slices.Equal(got, []string{"error: unexpected EOF"}) {
			t.Errorf("%q: %q", start, got)
		}
	}
}

func TestOpen(t *testing.T) {
	dir := t.TempDir()
	for name, content := range map[string]string{"cur/1:2,S": "read", "new/2": "new", "new/.hidden": "no", "tmp/3": "no", "dovecot.index": "no"} {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	for path, want := range map[string]string{
		".":       "read|new",
		"new/2":   "new",
		"missing": "error: no such file or directory",
		"tmp":     "error: it is a folder, and no Maildir; name the files in it, as in " + filepath.Join(dir, "tmp", "*"),
	} {
		if got := strings.Join(texts(Open(filepath.Join(dir, path))), "|"); got != want {
			t.Errorf("%s: %q, want %q", path, got, want)
		}
	}
}

// Any bytes give at least one message and no more than went in, however they
// are read; and any two bodies come back from the mboxrd that holds them.
func FuzzSplit(f *testing.F) {
	f.Add(separator+"A: b\n\n>From x\n\n"+separator+"C: d", "From \r\nA:\r\n")
	f.Add(">>From a\n\n\n", "\r")
	fromLine := regexp.MustCompile(`(?m)^>*From `)
	f.Fuzz(func(t *testing.T, first, second string) {
		whole := texts(Split("", strings.NewReader(first)))
		if slow := texts(Split("", iotest.OneByteReader(strings.NewReader(first)))); len(whole) == 0 || !slices.Equal(whole, slow) || len(strings.Join(whole, "")) > len(first) {
			t.Fatalf("%q at once, and %q byte by byte", whole, slow)
		}
		var mbox strings.Builder
		want := []string{"Subject: a\n\n" + first + "\n", "Subject: b\n\n" + second + "\n"}
		for _, mail := range want {
			mbox.WriteString(separator + fromLine.ReplaceAllString(mail, ">$0") + "\n")
		}
		if got := texts(Split("", strings.NewReader(mbox.String()))); !slices.Equal(got, want) {
			t.Fatalf("got %q, want %q", got, want)
		}
	})
}
