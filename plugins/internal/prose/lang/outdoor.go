package lang

// IsOutdoor reports whether the weather matters to an event. The place decides,
// then the title, then the words around them.
func IsOutdoor(title, location, context string) bool {
	text := location + "\n" + title + "\n" + context[:min(len(context), 2000)]
	var room [128]Token
	ts := Tokenize(room[:0], text, 0, len(text))
	Detect(ts).Language().Mark(ts)
	named := len(location) + 1 + len(title)
	for _, end := range []int{len(location), named, len(text)} {
		var cues Cue
		for i := 0; i < len(ts) && ts[i].End <= end; i++ {
			street := ts.At(i + 1).Is(Street) // Orchard Street is no orchard
			if !street && (ts[i].Start < named || !ts[i].Is(Venue|Occasion)) {
				cues |= ts[i].Cues
			}
		}
		if cues.Has(Indoor | Outdoor) {
			return !cues.Has(Indoor)
		}
	}
	return false
}
