package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"time"
)

const (
	maxPages = 10
	// pageSide, in pixels, gives a letter 200 dots an inch, and bounds what a vast page may cost.
	pageSide = "2200"
)

var pageCount = regexp.MustCompile(`(?m)^Pages: +(\d{1,9})\n`)

// readPDF reads those pages, or all, as far as the limit and the time allow.
func (t *transcript) readPDF(ctx context.Context, data []byte, pages []int) error {
	dir, err := os.MkdirTemp("", "ocr")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	rendered := filepath.Join(dir, "page") // the PDF itself is piped, as both might not fit here
	count := len(pages)
	if count == 0 {
		if count, err = countPages(ctx, data); err != nil {
			return err
		}
		for page := range min(count, maxPages+1) {
			pages = append(pages, page+1)
		}
	}
	var longest time.Duration
	for i, page := range pages {
		if deadline, ok := ctx.Deadline(); i == maxPages || ok && time.Until(deadline) < 2*longest {
			t.warnings = append(t.warnings, fmt.Sprintf("only %d of its %d scanned pages were read, as the limit is %d pages and the tool's timeout", i, count, maxPages))
			break
		}
		began, number := time.Now(), strconv.Itoa(page)
		if _, err := execute(ctx, bytes.NewReader(data), "pdftoppm", "-f", number, "-l", number, "-scale-to", pageSide, "-tiff", "-singlefile", "-", rendered); err != nil {
			return err
		}
		picture, err := os.ReadFile(rendered + ".tif")
		if err != nil {
			return err
		}
		if err := t.readPicture(ctx, picture); err != nil {
			return err
		}
		longest = max(longest, time.Since(began))
	}
	return nil
}

func countPages(ctx context.Context, data []byte) (int, error) {
	info, err := execute(ctx, bytes.NewReader(data), "pdfinfo", "-")
	if err != nil {
		return 0, err
	}
	// The last, as the file's own title comes before it.
	counts := pageCount.FindAllSubmatch(info, -1)
	if len(counts) == 0 {
		return 0, errors.New("it has no pages")
	}
	return strconv.Atoi(string(counts[len(counts)-1][1]))
}
