// Package weights holds the trained model of the prose reader. `make train` writes its files.
package weights

import (
	"embed"
	"sync"

	"github.com/emaildrop/emaildrop/plugins/internal/prose/decide"
)

// Vectors is the table of word meanings, as [decide.Load] takes it.
//
//go:embed vectors.bin
var Vectors string

//go:embed *.judge
var judges embed.FS

// Model returns the trained model, which it loads once.
var Model = sync.OnceValue(func() *decide.Model {
	model, err := decide.Load(Vectors, judges)
	if err != nil {
		panic("weights: " + err.Error()) // only a broken build can get here
	}
	return model
})
