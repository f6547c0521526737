package reader

import (
	"flag"
	"os"
	"path/filepath"
	"testing"
)

var mailFolder = flag.String("mail", "../../testdata/cases/everyday", "the folder of .eml files for BenchmarkFolder")

// BenchmarkFolder reports the time for one mail, over a whole folder.
func BenchmarkFolder(b *testing.B) {
	paths, _ := filepath.Glob(filepath.Join(*mailFolder, "*.eml"))
	if len(paths) == 0 {
		b.Fatalf("%s has no .eml file", *mailFolder)
	}
	mails := make([]string, len(paths))
	for i, path := range paths {
		raw, err := os.ReadFile(path)
		if err != nil {
			b.Fatal(err)
		}
		mails[i] = string(raw)
	}
	for b.Loop() {
		for _, raw := range mails {
			if _, err := Read(b.Context(), call(raw)); err != nil {
				b.Fatal(err)
			}
		}
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*len(mails)), "ns/op")
}
