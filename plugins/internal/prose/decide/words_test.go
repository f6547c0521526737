package decide

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestSearchAgreesWithBinarySearch(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, size := range []int{0, 1, 2, 50, 5000} {
		hashes := make([]uint32, size)
		for i := range hashes {
			hashes[i] = random.Uint32()
		}
		slices.Sort(hashes)
		for _, hash := range append([]uint32{0, 1<<32 - 1, random.Uint32(), random.Uint32()}, hashes...) {
			want, wantOK := slices.BinarySearch(hashes, hash)
			if got, ok := search(hashes, hash); ok != wantOK || ok && got != want {
				t.Fatalf("%d among %d: got %d, %v, want %d, %v", hash, size, got, ok, want, wantOK)
			}
		}
	}
}
