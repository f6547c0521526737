package wire

import (
	"bytes"
	"errors"
	"io"
	"net"
	"reflect"
	"testing"
	"time"
)

func oneOfEach() []Message {
	now := time.Unix(1_800_000_000, 5)
	return []Message{
		&Greeting{Version: Version},
		&Hello{Entropy: []byte{1, 2}, Time: now, Memory: 1 << 33, Egress: true},
		&Reply{Error: "no"},
		&Run{Argv: []string{"sh", "", "\xff\x00"}, Env: []string{}, Trace: "t"},
		&Stdout{Data: []byte("a")},
		&Stderr{Data: []byte("b")},
		&Exit{Status: 137, Limit: MemoryLimit},
		&Dial{Path: Scratch + "/socket"},
		&Clock{Time: now},
	}
}

func encode(tb testing.TB, m Message) []byte {
	tb.Helper()
	var buffer bytes.Buffer
	if err := Write(&buffer, m); err != nil {
		tb.Fatal(err)
	}
	return buffer.Bytes()
}

func TestMessagesSurviveAndCutOnesAreRefused(t *testing.T) {
	for i, want := range oneOfEach() {
		encoded := encode(t, oneOfEach()[i])
		r := bytes.NewReader(append(encoded, "rest"...))
		if got, err := Read(r); err != nil || !reflect.DeepEqual(got, want) || r.Len() != len("rest") {
			t.Errorf("%+v came back as %+v (%v)", want, got, err)
		}
		for n := range encoded {
			if _, err := Read(bytes.NewReader(encoded[:n])); err == nil {
				t.Errorf("%T cut at %d was read", want, n)
			}
		}
	}
}

func TestBadMessagesAreRefused(t *testing.T) {
	for name, input := range map[string]string{
		"unknown kind":    "?\x00\x00\x00\x00",
		"too long":        "A\xff\xff\xff\xff",
		"negative length": "A\x00\x00\x00\x01\x01",
		"huge list":       "R\x00\x00\x00\x05\xfe\xff\xff\xff\x0f",
		"trailing bytes":  "A\x00\x00\x00\x02\x00\x00",
		"another kind":    "G\x00\x00\x00\x01\x02",
	} {
		if _, err := Expect[*Reply](bytes.NewReader([]byte(input))); !errors.Is(err, ErrMalformed) {
			t.Errorf("%s: %v", name, err)
		}
	}
	if Write(io.Discard, &Stdout{Data: make([]byte, MaxMessage)}) == nil {
		t.Error("a message that is too long was written")
	}
}

func TestClosedStreamDeliversItsDataAndRefusesMore(t *testing.T) {
	hostEnd, guestEnd := net.Pipe()
	host, _ := Host(hostEnd)
	guest, _ := Guest(guestEnd)
	defer host.Close()
	ours, err := host.Open(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	theirs, err := guest.Accept()
	if err != nil {
		t.Fatal(err)
	}
	_, _ = io.WriteString(theirs, "last words")
	theirs.Close()
	if _, err := ours.Write(make([]byte, 1<<20)); err == nil {
		t.Error("a write to a closed stream went through")
	}
	if got, err := io.ReadAll(ours); err != nil || string(got) != "last words" {
		t.Errorf("read %q (%v)", got, err)
	}
}

func FuzzRead(f *testing.F) {
	for _, m := range oneOfEach() {
		f.Add(encode(f, m))
	}
	f.Fuzz(func(t *testing.T, input []byte) {
		if m, err := Read(bytes.NewReader(input)); err == nil {
			if again, err := Read(bytes.NewReader(encode(t, m))); err != nil || !reflect.DeepEqual(again, m) {
				t.Errorf("%+v came back as %+v (%v)", m, again, err)
			}
		}
	})
}

// FuzzSession has a guest send any bytes. The host's end must come to an end.
func FuzzSession(f *testing.F) {
	f.Add([]byte("\x00\x00\x00\x01\x00\x00\x00\x02\x00\x00\x00\x02hi"))
	f.Fuzz(func(t *testing.T, input []byte) {
		hostEnd, guestEnd := net.Pipe()
		host, err := Host(hostEnd)
		if err != nil {
			t.Fatal(err)
		}
		go func() { _, _ = io.Copy(io.Discard, guestEnd) }()
		go func() {
			_, _ = guestEnd.Write(input)
			guestEnd.Close()
		}()
		for stream, err := host.Accept(); err == nil; stream, err = host.Accept() {
			go func() { _, _ = io.Copy(stream, stream) }()
		}
		host.Close()
	})
}
