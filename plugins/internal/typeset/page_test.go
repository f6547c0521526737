package typeset

import (
	"math/rand/v2"
	"strings"
	"testing"
	"time"
)

// drawn returns a page whose runs lie as they do in a drawing, in which two spaces part them. It is in no order, as after OCR.
func drawn(drawing string) (page Page) {
	for row, line := range strings.Split(drawing, "\n") {
		column := 0
		for text := range strings.SplitSeq(line, "  ") {
			left := column + len(text) - len(strings.TrimLeft(text, " "))
			if column += len(text) + 2; strings.TrimSpace(text) != "" {
				page.Runs = append(page.Runs, Run{Text: strings.TrimSpace(text), Left: 6 * float64(left), Right: 6 * float64(column-2), Base: -13 * float64(row), Size: 10})
			}
		}
	}
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(page.Runs), func(i, j int) { page.Runs[i], page.Runs[j] = page.Runs[j], page.Runs[i] })
	return page
}

func TestColumnsAreKeptApartAndRowsTogether(t *testing.T) {
	for _, c := range []struct{ name, drawing, want string }{
		{"two events side by side", `
Story Time       Lego Club
May 3            May 6
10:30 AM         4 PM`, "Story Time\nMay 3\n10:30 AM\n\nLego Club\nMay 6\n4 PM"},
		{"fields", `
When:      May 3
Where:     Gym`, "When: | May 3\nWhere: | Gym"},
		{"a table under a menu", `
Youth Soccer league                 Home

Date       Time      Game           Field
May 3      9 AM      Badgers        North
May 10     1 PM      Comets         South`, "Youth Soccer league | Home\n\nDate | Time | Game | Field\nMay 3 | 9 AM | Badgers | North\nMay 10 | 1 PM | Comets | South"},
		{"a list beside an article", `
What a good month it has been       May 3    Fair
at our school, where all of the     May 4    Play
children read more than ever        May 9    Quiz
and the halls are full of art.`, "What a good month it has been at our school, where all of the children read more than ever and the halls are full of art.\n\nMay 3 | Fair\nMay 4 | Play\nMay 9 | Quiz"},
	} {
		if got, err := drawn(c.drawing).Text(time.Time{}); err != nil || got != c.want {
			t.Errorf("%s: got %q, %v", c.name, got, err)
		}
	}
}

func TestNoWordIsLostOrRepeated(t *testing.T) {
	random, texts := rand.New(rand.NewPCG(3, 4)), []string{"May 3", "7 pm", "Fair", "Tue,", "and so on for a while", "12"}
	for range 300 {
		page := Page{InOrder: random.IntN(2) == 0}
		fairs := 0
		for _, spot := range random.Perm(40)[:random.IntN(30)] {
			text, x, y := texts[random.IntN(len(texts))], float64(spot%4*120+random.IntN(30)), float64(spot/4*20+random.IntN(8))
			page.Runs = append(page.Runs, Run{Text: text, Left: x, Right: x + 5*float64(len(text)), Base: y, Size: 10})
			fairs += strings.Count(text, "Fair")
		}
		if text, err := page.Text(time.Time{}); err != nil || strings.Count(text, "Fair") != fairs {
			t.Fatalf("%+v gave %q, %v", page, text, err)
		}
	}
}
