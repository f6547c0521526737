package decide

import (
	"math"

	"github.com/emaildrop/emaildrop/plugins/internal/prose/features"
)

// Width is the number of dimensions in which a word's meaning lies.
const Width = 64

// Vectors give the meaning of common words, as a pretrained model has it.
type Vectors struct {
	// hashes are those of the words, sorted. Each has a row of Width signed bytes.
	hashes []uint32
	rows   string
}

// Row returns that of a word. One that is unknown stands for the longest known word that
// ends it, as "Abend" does "Elternabend", or else begins it.
func (v Vectors) Row(word string) (int, bool) {
	const shortest, longest = 4, 40
	if row, ok := v.find(word); ok || len(word) > longest {
		return row, ok
	}
	for n := len(word) - 1; n >= max(shortest, len(word)/3); n-- {
		if row, ok := v.find(word[:n]); ok && n >= len(word)-3 {
			return row, true
		}
		if row, ok := v.find(word[len(word)-n:]); ok && n < len(word)-2 {
			return row, true
		}
	}
	return 0, false
}

func (v Vectors) find(word string) (int, bool) {
	return search(v.hashes, hash(fnvStart, word))
}

// search finds a hash among sorted ones. They are spread evenly, so the size of a miss tells how far to jump.
func search(hashes []uint32, hash uint32) (int, bool) {
	low, high := 0, len(hashes)-1
	for at := int(uint64(hash) * uint64(len(hashes)) >> 32); low <= high; {
		at = min(max(at, low), high)
		switch miss := int64(hash) - int64(hashes[at]); {
		case miss == 0:
			return at, true
		case miss > 0:
			low, at = at+1, at+int(miss*int64(len(hashes))>>32)
		default:
			high, at = at-1, at+int(miss*int64(len(hashes))>>32)
		}
	}
	return 0, false
}

// HasMeaning reports whether a word counts by its vector too.
func HasMeaning(w features.Word) bool { return w.Role < features.Meaningful && w.Next == "" }

// Spelling returns the number by which a model knows a word in its role.
func Spelling(w features.Word) uint32 {
	return hash(hash(hash(fnvStart+uint32(w.Role), w.Text), " "), w.Next)
}

const fnvStart = 2166136261

// hash goes on with FNV-1a, which hash/fnv does only for bytes on the heap.
func hash(sum uint32, text string) uint32 {
	for i := range len(text) {
		sum = (sum ^ uint32(text[i])) * 16777619
	}
	return sum
}

// sumUnit is the size of 1 in the sums that the trees are given.
const sumUnit = 100

func (j *judge) spelling(words []features.Word) int32 {
	var sum int64
	for _, w := range words {
		if i, ok := search(j.spellings, Spelling(w)); ok {
			sum += int64(j.weights[i])
		}
	}
	return int32(sum * sumUnit / unit)
}

// meaning adds up how far the words of each role go in that role's direction. Many words count little more than a few.
func (j *judge) meaning(words []features.Word, vectors Vectors) int32 {
	const vectorUnit = 256
	var sums, counts [features.Meaningful]int64
	for _, w := range words {
		if !HasMeaning(w) {
			continue
		}
		if row, ok := vectors.Row(w.Text); ok {
			vector, direction := vectors.rows[row*Width:][:Width], j.meanings[int(w.Role)*Width:][:Width]
			for i := range Width {
				sums[w.Role] += int64(int8(vector[i])) * int64(direction[i])
			}
			counts[w.Role]++
		}
	}
	var total float64
	for role, count := range counts {
		if count > 0 {
			total += float64(sums[role]) / math.Sqrt(float64(count))
		}
	}
	return int32(total * sumUnit / unit / vectorUnit)
}
