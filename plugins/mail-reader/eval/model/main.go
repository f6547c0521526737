// Model scores emaildrop on labelled mail twice: the reader alone, and with a language model beside it.
// Each mail goes the whole way through `emaildrop extract`, chambers and broker included.
//
//	make eval-model MODEL=HuggingFaceTB/SmolLM2-1.7B-Instruct CASES=FOLDER
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/emaildrop/emaildrop/plugins/internal/llama"
	"github.com/emaildrop/emaildrop/plugins/mail-reader/internal/cases"
)

type options struct {
	emaildrop, model, server, ask, llamaFlags string
	sample                                    int
}

func main() {
	log.SetFlags(0)
	var o options
	flag.StringVar(&o.emaildrop, "emaildrop", "bin/emaildrop", "the `program` to score")
	flag.StringVar(&o.model, "model", "", "a GGUF `file` for llama-server or, with -server, the model's name")
	flag.StringVar(&o.server, "server", "", "use the server that runs at this `address`, such as 127.0.0.1:11434")
	flag.StringVar(&o.ask, "ask", "", "the plugin's setting ask: `questions` parted by commas")
	flag.StringVar(&o.llamaFlags, "llama", "", "more `flags` for llama-server")
	flag.IntVar(&o.sample, "sample", 0, "score only this `number` of the cases, the same ones each time")
	flag.Parse()
	if flag.NArg() == 0 || o.model == "" {
		log.Fatal("name the model and the cases: make eval-model MODEL=FILE.gguf CASES=FOLDER")
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, o, flag.Args())
	if stop(); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, o options, paths []string) error {
	all, err := cases.Load(paths...)
	if err != nil {
		return err
	}
	if o.sample > 0 {
		rand.New(rand.NewPCG(1, 1)).Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
		all = all[:min(o.sample, len(all))]
	}
	if o.server == "" {
		server, err := llama.Start(ctx, o.model, append([]string{"--ctx-size", "4096"}, strings.Fields(o.llamaFlags)...)...)
		if err != nil {
			return err
		}
		defer func() {
			fmt.Printf("llama-server took %.2f s of processor time a mail\n", server.Stop().Seconds()/float64(len(all)))
		}()
		o.server = server.Address
	}
	b, err := newBench(o)
	if err != nil {
		return err
	}
	defer b.close()
	if _, err := b.run(ctx, withModel, "call", "model", "--", "check"); err != nil {
		return err
	}

	var trials []trial
	for i, c := range all {
		t, err := b.try(ctx, c)
		if err := errors.Join(err, ctx.Err()); err != nil {
			return fmt.Errorf("%s: %w", c.Name, err)
		}
		if trials = append(trials, t); (i+1)%10 == 0 {
			log.Printf("%d of %d", i+1, len(all))
		}
	}
	return report(os.Stdout, trials)
}
