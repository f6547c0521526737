package main

import (
	"strings"
	"unicode/utf8"
)

// minPiece is the size in bytes below which a piece is not worth asking about.
const minPiece = 400

// split cuts text into pieces of at most size bytes, between paragraphs where
// it can. Each begins a little before the last one ended, so that a sentence
// across the cut is whole in one of them.
func split(text string, size int) (pieces []string) {
	for len(text) > size {
		end := lastBreak(text, size/2, size)
		pieces = append(pieces, text[:end])
		overlap := min(size/4, maxQuote)
		text = text[lastBreak(text, end-overlap, end-overlap/2):]
	}
	return append(pieces, text)
}

// halve splits a piece in about two, or returns nil if it is too small.
func halve(piece string) []string {
	if len(piece) < minPiece {
		return nil
	}
	return split(piece, len(piece)*2/3)
}

// lastBreak returns the best place from low to high at which to cut text.
func lastBreak(text string, low, high int) int {
	for _, gap := range []string{"\n\n", "\n", ". ", " "} {
		if at := strings.LastIndex(text[low:high], gap); at >= 0 {
			return low + at + len(gap)
		}
	}
	return len(clip(text, high))
}

// clip returns at most size bytes of text, and no part of a character.
func clip(text string, size int) string {
	if len(text) <= size {
		return text
	}
	for back := 1; back < utf8.UTFMax && size > 0 && !utf8.RuneStart(text[size]); back++ {
		size--
	}
	return text[:size]
}
