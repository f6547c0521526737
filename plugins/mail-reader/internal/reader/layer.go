package reader

import "strings"

// layers sets aside each row of a table that has no time and shares its day with the
// row before or after it, to be read under the table's head by itself. Side by side,
// the prose reader takes two such rows for one event.
func (p passage) layers() []passage {
	const maxLayers = 4
	lines := strings.Split(p.text, "\n")
	dayOf := func(at int) string {
		if at < 0 || at == len(lines) || !strings.Contains(lines[at], " | ") {
			return ""
		}
		day, _, _ := strings.Cut(lines[at], " | ")
		return day
	}
	var texts [maxLayers][]string
	var headed [maxLayers]bool
	head, depth := "", 0
	for i, line := range lines {
		day := dayOf(i)
		if dayOf(i-1) == "" {
			head, headed = line, [maxLayers]bool{}
		}
		if day != dayOf(i-1) {
			depth = 0
		}
		isUntimed := hasDigit(day) && strings.HasPrefix(line[len(day):], " | | ")
		if !isUntimed || day != dayOf(i-1) && day != dayOf(i+1) || line == head || depth == maxLayers-1 {
			texts[0] = append(texts[0], line)
			continue
		}
		if depth++; !headed[depth] {
			texts[depth], headed[depth] = append(texts[depth], "", head), true
		}
		texts[depth] = append(texts[depth], line)
	}
	var layers []passage
	for _, text := range texts {
		if p.text = strings.Join(text, "\n"); len(text) > 0 {
			layers = append(layers, p)
		}
	}
	return layers
}
