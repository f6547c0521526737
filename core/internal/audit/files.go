package audit

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
)

const (
	currentName = "audit.jsonl"
	rotatedName = "audit.%06d.jsonl" // numbered from 1, oldest first
	lockName    = "audit.lock"

	// maxLine is more than the longest line that is written.
	maxLine = 256 << 10
)

// rotated returns the numbers of the rotated files in dir, in order.
func rotated(dir string) ([]int, error) {
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, os.ErrNotExist) {
		return nil, err
	}
	var numbers []int
	for _, entry := range entries {
		var n int
		if _, err := fmt.Sscanf(entry.Name(), "audit.%d.jsonl", &n); err == nil && entry.Name() == fmt.Sprintf(rotatedName, n) {
			numbers = append(numbers, n)
		}
	}
	slices.Sort(numbers)
	return numbers, nil
}

// lastRotated returns the number of the newest rotated file, or zero.
func lastRotated(dir string) (int, error) {
	numbers, err := rotated(dir)
	if len(numbers) == 0 {
		return 0, err
	}
	return numbers[len(numbers)-1], nil
}

// tail returns the last whole line of a file of the given size, and what
// follows that line's newline.
func tail(file io.ReaderAt, size int64) (last, rest []byte, err error) {
	for window := int64(2 << 10); ; window *= 16 {
		data := make([]byte, min(window, size))
		if _, err := file.ReadAt(data, size-int64(len(data))); err != nil {
			return nil, nil, err
		}
		end := bytes.LastIndexByte(data, '\n')
		start := bytes.LastIndexByte(data[:max(end, 0)], '\n')
		if start >= 0 || window >= size {
			return data[start+1 : max(end, 0)], data[end+1:], nil
		}
	}
}
