package debian

import (
	"fmt"
	"io"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// startMeter shows a download on out: as a bar on a terminal, else as one line.
// Write the downloaded bytes to the meter, then close it.
func startMeter(out io.Writer, name string, size int64) io.WriteCloser {
	fmt.Fprintf(out, "  %s (%.1f MB)\n", name, float64(size)/1e6)
	if file, ok := out.(*os.File); !ok || !term.IsTerminal(int(file.Fd())) {
		return noMeter{io.Discard}
	}
	return progressbar.NewOptions64(size,
		progressbar.OptionSetWriter(out),
		progressbar.OptionShowBytes(true),
		progressbar.OptionThrottle(100*time.Millisecond),
		progressbar.OptionClearOnFinish(),
	)
}

type noMeter struct{ io.Writer }

func (noMeter) Close() error { return nil }
