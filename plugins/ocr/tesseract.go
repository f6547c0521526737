package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"io"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"

	"github.com/emaildrop/emaildrop/plugins/internal/prose/lang"
)

const (
	english = "eng"
	// Tesseract's modes of page segmentation.
	inBlocks  = "3"
	scattered = "11"

	maxWords = 5000
)

// languageOf picks one model, which is quicker than all four, and keeps the accents that English would win over.
func languageOf(words []word) string {
	var text strings.Builder
	for _, w := range words {
		if w.confidence >= likely {
			text.WriteString(w.text + " ")
		}
	}
	models := [lang.Count]string{lang.English: english, lang.German: "deu", lang.French: "fra", lang.Spanish: "spa"}
	return models[lang.Detect(lang.Tokenize(nil, text.String(), 0, text.Len()))]
}

func recognise(ctx context.Context, picture *image.Gray, language, mode string) ([]word, error) {
	header := fmt.Sprintf("P5 %d %d 255\n", picture.Rect.Dx(), picture.Rect.Dy())
	input := io.MultiReader(strings.NewReader(header), bytes.NewReader(picture.Pix))
	table, err := execute(ctx, input, "tesseract", "-", "-", "-l", language, "--psm", mode, "--dpi", "200", "-c", "tessedit_create_tsv=1")
	if err != nil {
		return nil, err
	}
	words := parseWords(string(table))
	if len(words) > maxWords {
		return nil, fmt.Errorf("it has more than %d words on a page, which is the limit", maxWords)
	}
	return words, nil
}

// readPlain reads the picture as it is, once for each language.
func (v view) readPlain(ctx context.Context, language string) ([]word, error) {
	if words, ok := v.plain[language]; ok {
		return words, nil
	}
	words, err := recognise(ctx, v.grey, language, inBlocks)
	if err == nil {
		v.plain[language] = words
	}
	return words, err
}

// recogniseLarge returns the words in very large type, which tesseract takes for drawings until they are shrunk.
func recogniseLarge(ctx context.Context, picture *image.Gray, language string) ([]word, error) {
	const factor, leastHeight = 4, 16
	small := image.NewGray(image.Rect(0, 0, picture.Rect.Dx()/factor, picture.Rect.Dy()/factor))
	if small.Rect.Empty() {
		return nil, nil
	}
	for y := range small.Rect.Dy() {
		for x := range small.Rect.Dx() {
			sum := 0
			for i := range factor * factor {
				sum += int(picture.Pix[picture.PixOffset(x*factor+i%factor, y*factor+i/factor)])
			}
			small.Pix[small.PixOffset(x, y)] = uint8(sum / (factor * factor))
		}
	}
	words, err := recognise(ctx, small, language, scattered)
	words = slices.DeleteFunc(words, func(w word) bool { return w.box.Dy() < leastHeight || w.confidence < likely })
	for i, w := range words {
		words[i].box = image.Rectangle{w.box.Min.Mul(factor), w.box.Max.Mul(factor)}
	}
	return words, err
}

// parseWords reads tesseract's TSV: six fields of position in the page's tree, a box, a confidence and the text.
func parseWords(table string) (words []word) {
	const wordLevel = "5"
	for row := range strings.Lines(table) {
		fields := strings.Split(row, "\t")
		if len(fields) != 12 || fields[0] != wordLevel {
			continue
		}
		var n [5]int
		for i := range n {
			whole, _, _ := strings.Cut(fields[6+i], ".")
			n[i], _ = strconv.Atoi(whole)
		}
		// What is left of a rule or an underline is read as one of these.
		if text := strings.Trim(fields[11], " \r\n|_"); text != "" && n[2] > 0 && n[3] > 0 {
			words = append(words, word{text: text, box: image.Rect(n[0], n[1], n[0]+n[2], n[1]+n[3]), confidence: n[4]})
		}
	}
	return words
}

func execute(ctx context.Context, input io.Reader, program string, arguments ...string) ([]byte, error) {
	command := exec.CommandContext(ctx, program, arguments...)
	command.Stdin, command.Env = input, append(os.Environ(), "OMP_THREAD_LIMIT=1") // more threads only wait for each other
	output, err := command.Output()
	var failed *exec.ExitError
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return nil, fmt.Errorf("%s is not in the chamber; give the tool the packages of examples/tools/ocr.hcl, and run `emaildrop setup`", program)
	case errors.As(err, &failed):
		return nil, fmt.Errorf("%s: %w: %.300s", program, err, strings.Join(strings.Fields(string(failed.Stderr)), " "))
	}
	return output, err
}
