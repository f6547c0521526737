package decide

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"

	"github.com/emaildrop/emaildrop/plugins/internal/prose/features"
)

// Load reads a model: the word vectors, and a file QUESTION.judge for each question
// that has been trained. The vectors are used in place.
func Load(vectors string, judges fs.FS) (*Model, error) {
	d := decoder{rest: vectors}
	m := &Model{Vectors: Vectors{hashes: numbers[uint32](&d), rows: d.list(1)}, judges: map[Question]*judge{}}
	if d.short || len(m.Vectors.rows) != Width*len(m.Vectors.hashes) {
		return nil, errors.New("the word vectors are cut short")
	}
	names, err := fs.Glob(judges, "*.judge")
	if err != nil {
		return nil, err
	}
	for _, name := range names {
		data, err := fs.ReadFile(judges, name)
		if err != nil {
			return nil, err
		}
		if m.judges[Question(strings.TrimSuffix(name, path.Ext(name)))], err = loadJudge(string(data)); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
	}
	return m, nil
}

func loadJudge(data string) (*judge, error) {
	d := decoder{rest: data}
	j := &judge{
		names: strings.Split(d.list(1), "\n"), spellings: numbers[uint32](&d), weights: numbers[int32](&d),
		meanings: numbers[int32](&d), roots: numbers[int32](&d), leaves: numbers[int32](&d),
	}
	fields := numbers[int32](&d)
	if d.short || len(j.weights) != len(j.spellings) || len(j.meanings) != int(features.Meaningful)*Width {
		return nil, errors.New("the file is cut short, or of another version; run: make train")
	}
	j.nodes = make([]node, len(fields)/4)
	for i := range j.nodes {
		f := fields[4*i:]
		j.nodes[i] = node{f[0], f[1], [2]int32{f[2], f[3]}}
	}
	return j, nil
}

// A decoder reads lists of little-endian numbers, each after its length.
type decoder struct {
	rest  string
	short bool
}

// list returns the bytes of the next list, whose items have that size.
func (d *decoder) list(size int) string {
	if len(d.rest) < 4 || int(number(d.rest))*size > len(d.rest)-4 {
		d.short = true
		return ""
	}
	end := 4 + int(number(d.rest))*size
	list := d.rest[4:end]
	d.rest = d.rest[end:]
	return list
}

func numbers[T int32 | uint32](d *decoder) []T {
	data := d.list(4)
	all := make([]T, len(data)/4)
	for i := range all {
		all[i] = T(number(data[4*i:]))
	}
	return all
}

func number(data string) uint32 {
	return uint32(data[0]) | uint32(data[1])<<8 | uint32(data[2])<<16 | uint32(data[3])<<24
}
