package main

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestRowsArePairedWithinEachHead(t *testing.T) {
	if got, want := string(interleave([]byte("aabbAABBccddCCDD"), 2, 2)), "aaAAbbBBccCCddDD"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestOtherModelsAreRefused(t *testing.T) {
	folder := t.TempDir()
	for _, name := range []string{"config.json", "tokenizer_config.json", "tokenizer.json"} {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(`{"model_type":"qwen3"}`), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if err := convert(folder, io.Discard); err == nil || !strings.Contains(err.Error(), "no SmolLM2") {
		t.Errorf("got %v", err)
	}
}
