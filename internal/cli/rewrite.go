package cli

import (
	"github.com/spf13/cobra"

	"github.com/agentcard/agentcard/card"
	"github.com/agentcard/agentcard/internal/atomicfile"
	"github.com/agentcard/agentcard/internal/input"
	"github.com/agentcard/agentcard/internal/report"
)

// A destination says where a command that rewrites cards puts them: stdout, one file, or back in place.
type destination struct {
	file   string
	write  bool
	format *string
}

func destinationFlags(cmd *cobra.Command) *destination {
	d := &destination{format: formatFlag(cmd)}
	cmd.Flags().StringVarP(&d.file, "output", "o", "", "write the card to this `file`")
	cmd.Flags().BoolVar(&d.write, "write", false, "replace each input file")
	cmd.MarkFlagsMutuallyExclusive("output", "write")
	return d
}

// printsCard reports whether stdout is for the card. If not, it is free for a report in JSON.
func (d *destination) printsCard() bool { return !d.write && (d.file == "" || d.file == "-") }

// A rewritten is a command's work on one card.
type rewritten struct {
	text []byte
	// notes go to stderr, also when err is set.
	notes []string
	err   error
}

type rewriteResult struct {
	Path  string        `json:"path"`
	Notes []string      `json:"notes"`
	Error *card.Refusal `json:"error,omitzero"`
	err   error
}

// rewriteCards runs rewrite on every input, and puts the results where the user asked.
func (a *app) rewriteCards(args []string, to *destination, rewrite func(input.Input) rewritten) (err error) {
	work := func(in input.Input) rewriteResult {
		switch {
		case in.Err != nil:
			return rewriteResult{Path: in.Path, err: in.Err}
		case to.write && !in.IsFile():
			return rewriteResult{Path: in.Path, err: usagef("--write needs a file; use -o, or leave both out to print the card")}
		}
		r := rewrite(in)
		if r.err == nil {
			r.err = a.put(in, r.text, to)
		}
		return rewriteResult{Path: in.Path, Notes: r.notes, err: r.err}
	}
	var results []rewriteResult
	emit := func(r rewriteResult) {
		for _, note := range r.Notes {
			a.notef("%s: %s", r.Path, note)
		}
		if r.err != nil {
			a.inputFailed(r.Path, r.err)
			if r.Error = report.Refusal(r.err); isA[denial](r.err) || isA[usageError](r.err) {
				r.Error.Code = "NOT_WRITTEN"
			}
		}
		results = append(results, r)
	}
	if to.write {
		_, err = eachCard(a, args, work, emit)
	} else {
		err = a.rewriteOne(args, func(in input.Input) { emit(work(in)) })
	}
	if err != nil || *to.format != "json" || to.printsCard() {
		return err
	}
	return a.printJSON(map[string]any{"results": results})
}

func (a *app) rewriteOne(args []string, rewrite func(input.Input)) error {
	if len(args) > 1 {
		return usagef("several inputs need --write")
	}
	in, err := a.readCard(args[0])
	if isA[usageError](err) {
		return usagef("%w, or use --write", err)
	}
	if err == nil {
		rewrite(in)
	}
	return err
}

func (a *app) put(in input.Input, text []byte, to *destination) error {
	switch {
	case to.printsCard():
		return a.printCard(text)
	case !to.write:
		return atomicfile.Write(to.file, text)
	case string(text) != in.Card.Doc().Source:
		return atomicfile.Write(in.Path, text)
	}
	return nil
}
