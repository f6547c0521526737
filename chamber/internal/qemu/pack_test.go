//go:build linux

package qemu

import (
	"bytes"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"
)

func fileOf(tb testing.TB, content []byte, size int) *os.File {
	tb.Helper()
	file, err := memoryFile("test")
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { file.Close() })
	if _, err := file.WriteAt(content, 0); err != nil || file.Truncate(int64(size)) != nil {
		tb.Fatal(err)
	}
	return file
}

func packed(tb testing.TB, content []byte) []byte {
	tb.Helper()
	path := filepath.Join(tb.TempDir(), "pack")
	if err := pack(path, fileOf(tb, content, len(content))); err != nil {
		tb.Fatal(err)
	}
	saved, _ := os.ReadFile(path)
	return saved
}

func unpacked(tb testing.TB, saved []byte) ([]byte, error) {
	tb.Helper()
	file := fileOf(tb, nil, 0)
	if err := unpack(bytes.NewReader(saved), file); err != nil {
		return nil, err
	}
	return io.ReadAll(io.LimitReader(file, 4<<20))
}

func TestPackKeepsAllButZeros(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 50 {
		content := make([]byte, 1+random.IntN(3*maxExtent))
		marks := random.IntN(20)
		for range marks {
			content[random.IntN(len(content))] = 1
		}
		saved := packed(t, content)
		if got, err := unpacked(t, saved); err != nil || !bytes.Equal(got, content) {
			t.Fatalf("%d bytes came back as %d (%v)", len(content), len(got), err)
		}
		if len(saved) > (marks+2)*(pageSize+16) {
			t.Errorf("%d pages took %d bytes", marks, len(saved))
		}
	}
}

func TestPackThatIsCutOrCorruptIsRefused(t *testing.T) {
	saved := packed(t, append(make([]byte, pageSize), "the state of a machine"...))
	for i := range saved {
		if _, err := unpacked(t, saved[:i]); err == nil {
			t.Errorf("a cut at %d went unnoticed", i)
		}
		corrupt := bytes.Clone(saved)
		corrupt[i] ^= 0x10
		if _, err := unpacked(t, corrupt); err == nil {
			t.Errorf("a flip at %d went unnoticed", i)
		}
	}
}

func FuzzUnpack(f *testing.F) {
	f.Add(packed(f, []byte("state")))
	f.Fuzz(func(t *testing.T, saved []byte) { _, _ = unpacked(t, saved) })
}
