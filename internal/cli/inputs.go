package cli

import (
	"fmt"
	"runtime"
	"strings"

	"github.com/spf13/cobra"

	"github.com/agentcard/agentcard/card"
	"github.com/agentcard/agentcard/internal/atomicfile"
	"github.com/agentcard/agentcard/internal/input"
	"github.com/agentcard/agentcard/internal/report"
)

// reader reads URLs too in the commands that have called addRemoteFlags.
func (a *app) reader() (*input.Reader, error) {
	fetch, err := a.fetcher()
	return &input.Reader{Stdin: a.stdin, Settings: &a.settings, Fetch: fetch}, err
}

// eachCard runs work on every input that args name, on all cores, and emit on the results in order.
// An input whose Err is set goes to work too. It returns how many files it passed over; finding no card is an error.
func eachCard[T any](a *app, args []string, work func(input.Input) T, emit func(T)) (passedOver int, err error) {
	reader, err := a.reader()
	if err != nil {
		return 0, err
	}
	sources, err := reader.Expand(args)
	if err != nil {
		return 0, err
	}
	if len(sources) > 100 {
		defer collectLessOften()()
	}
	if passedOver = input.Each(reader, sources, work, emit); passedOver == len(sources) {
		return passedOver, &card.Refusal{Code: card.FormatMismatch, Message: fmt.Sprintf("found no Agent Card in %s (%s passed over); name a card's file, or a directory that holds some",
			strings.Join(args, ", "), report.Count(passedOver, "other JSON file"))}
	}
	return passedOver, nil
}

// collectLessOften suits a batch, which makes much garbage and keeps little. The collector's
// target grows with the live heap, so a block that is never touched raises it at no cost in memory.
func collectLessOften() (restore func()) {
	ballast := make([]byte, 12<<20)
	return func() { runtime.KeepAlive(ballast) }
}

// readCard reads an argument that must name one card. Whether that could be read is in the input's Err.
func (a *app) readCard(arg string) (input.Input, error) {
	var found []input.Input
	if _, err := eachCard(a, []string{arg}, func(in input.Input) input.Input { return in }, func(in input.Input) { found = append(found, in) }); err != nil {
		return input.Input{}, err
	}
	if len(found) > 1 {
		return input.Input{}, usagef("%s holds %d cards; name one of them", arg, len(found))
	}
	return found[0], nil
}

// A destination says where a command that rewrites cards puts them: stdout, one file, or back in place.
type destination struct {
	file  string
	write bool
}

func destinationFlags(cmd *cobra.Command) *destination {
	d := &destination{}
	cmd.Flags().StringVarP(&d.file, "output", "o", "", "write the card to this `file`")
	cmd.Flags().BoolVar(&d.write, "write", false, "replace each input file")
	cmd.MarkFlagsMutuallyExclusive("output", "write")
	return d
}

// A rewritten is a command's work on one card.
type rewritten struct {
	text []byte
	// notes go to stderr, also when err is set.
	notes []string
	err   error
}

// rewriteCards runs rewrite on every input, and puts the results where the user asked.
func (a *app) rewriteCards(args []string, to *destination, rewrite func(input.Input) rewritten) error {
	type result struct {
		input.Source
		rewritten
	}
	work := func(in input.Input) result {
		r := result{in.Source, rewritten{err: in.Err}}
		if in.Err == nil && to.write && !in.IsFile() {
			r.err = usagef("--write needs a file; use -o, or leave both out to print the card")
		}
		if r.err == nil {
			r.rewritten = rewrite(in)
		}
		switch {
		case r.err != nil:
		case to.write && string(r.text) != in.Card.Doc().Source:
			r.err = atomicfile.Write(in.Path, r.text)
		case to.file != "" && to.file != "-":
			r.err = atomicfile.Write(to.file, r.text)
		case !to.write:
			r.err = a.printCard(r.text)
		}
		return r
	}
	emit := func(r result) {
		for _, note := range r.notes {
			a.notef("%s: %s", r.Path, note)
		}
		if r.err != nil {
			a.inputFailed(r.Path, r.err)
		}
	}
	if to.write {
		_, err := eachCard(a, args, work, emit)
		return err
	}
	if len(args) > 1 {
		return usagef("several inputs need --write")
	}
	in, err := a.readCard(args[0])
	if isA[usageError](err) {
		return usagef("%w, or use --write", err)
	}
	if err == nil {
		emit(work(in))
	}
	return err
}
