package cli

import (
	"bufio"
	"cmp"
	"errors"
	"slices"
	"sync"

	"github.com/aymanbagabas/go-udiff"
	"github.com/spf13/cobra"

	"github.com/agentcard/agentcard/internal/atomicfile"
	"github.com/agentcard/agentcard/internal/input"
	"github.com/agentcard/agentcard/internal/report"
	"github.com/agentcard/agentcard/internal/secret"
	"github.com/agentcard/agentcard/lint"
)

type lintRun struct {
	*app
	spec                     lint.Spec
	failOn                   lint.Severity
	fix, unsafe, diff, quiet bool
	format                   report.LintFormat
}

func (a *app) lintCommand() *cobra.Command {
	run := &lintRun{app: a}
	cmd := &cobra.Command{
		Use:   "lint INPUT...",
		Short: "Say what is wrong with cards and who can't read them, or repair them",
		Long:  "Checks each card against its version of A2A and against what the official SDKs really accept.\nAn INPUT is " + anInput + ". Exits 1 on an error.",
		Example: `  agentcard lint agent-card.json
  agentcard lint --fix --diff cards/            # preview the safe repairs
  agentcard lint --fix --unsafe-fixes cards/    # repair, guessing where needed
  agentcard lint --format sarif . > lint.sarif`,
		Args: wantArgs(1, -1, anInput),
	}
	flags := cmd.Flags()
	flags.BoolVar(&run.fix, "fix", false, "make the repairs that can't change what the author meant")
	flags.BoolVar(&run.unsafe, "unsafe-fixes", false, "with --fix, also make the repairs that guess")
	flags.BoolVar(&run.diff, "diff", false, "print the repairs as a diff, and change no file")
	flags.BoolVarP(&run.quiet, "quiet", "q", false, "print only what fails, one line each")
	specName := flags.String("spec", "", "hold cards to this A2A `version` (0.1, 0.2.x, 0.3, 1.0, dual), not to their own")
	failOn := failOnFlag(cmd, "error")
	format := formatFlag(cmd, "sarif", "github")
	a.addRemoteFlags(cmd)
	cmd.RunE = func(_ *cobra.Command, args []string) (err error) {
		if run.fix = run.fix || run.diff; run.unsafe && !run.fix {
			return usagef("--unsafe-fixes needs --fix or --diff")
		}
		if run.fix && !run.diff && len(args) > 1 && slices.ContainsFunc(args, isStream) {
			return usagef("--fix prints the repair of standard input or a URL, so give that input alone")
		}
		if *specName != "" {
			if run.spec, err = lint.ParseSpec(*specName); err != nil {
				return usageError{err}
			}
		}
		run.failOn = failOn()
		return run.all(args, *format)
	}
	return cmd
}

func isStream(arg string) bool { return !input.Source{Path: arg}.IsFile() }

// failOnFlag adds --fail-on. "never" gives lint.Off.
func failOnFlag(cmd *cobra.Command, initial string) func() lint.Severity {
	names := []string{lint.Off: "never", lint.Info: "info", lint.Warning: "warning", lint.Error: "error"}
	name := choiceFlag(cmd, "fail-on", initial, "the least severity that fails a card", names...)
	return func() lint.Severity { return lint.Severity(slices.Index(names, *name)) }
}

// lintOutcome is all that is kept of a card, so that memory doesn't grow with the number of cards.
type lintOutcome struct {
	output, repaired []byte
	note             string
	settingsErr      error
	totals           report.Totals
	exit             exitCode
}

func (r *lintRun) all(args []string, format string) error {
	stream := r.stdout
	if r.fix && !r.diff && isStream(args[0]) {
		stream = r.stderr // stdout is for the repaired card
	}
	r.format = r.chooseFormat(format, r.palette(stream))
	out := bufio.NewWriterSize(stream, 64<<10)
	var totals report.Totals
	var printErr, settingsErr error
	separator := r.format.Open
	passedOver, err := eachCard(r.app, args, r.one, func(o lintOutcome) {
		if settingsErr = cmp.Or(settingsErr, o.settingsErr); len(o.output) > 0 { // the writer keeps its first error for Flush
			_, _ = out.WriteString(separator)
			_, _ = out.Write(o.output)
			separator = r.format.Separator
		}
		if o.note != "" {
			r.notef("%s", o.note)
		}
		if o.repaired != nil {
			printErr = r.printCard(o.repaired)
		}
		totals.Add(o.totals)
		r.fail(o.exit)
	})
	if err = cmp.Or(err, settingsErr); err != nil && r.format.Open == "" { // a program still gets a whole document
		return errors.Join(err, out.Flush())
	}
	if totals.PassedOver = passedOver; separator == r.format.Open {
		_, _ = out.WriteString(separator)
	}
	_, _ = out.WriteString(r.format.Close(totals))
	return errors.Join(err, printErr, out.Flush())
}

func (r *lintRun) chooseFormat(name string, palette report.Palette) report.LintFormat {
	switch {
	case name == "json":
		return report.JSON()
	case name == "sarif":
		return report.SARIF(version())
	case name == "github":
		return report.GitHub()
	case r.diff:
		format := report.Quiet(palette, lint.Off)
		refusals := format.Card
		format.Card = func(dst []byte, l report.Linted) []byte {
			if isTerminal(r.stdout) {
				l.Diff = safeLines(l.Diff)
			}
			return append(refusals(dst, l), l.Diff...)
		}
		return format
	case r.quiet:
		return report.Quiet(palette, r.failOn)
	}
	return report.Text(palette)
}

func (r *lintRun) one(in input.Input) lintOutcome {
	var o lintOutcome
	l := report.Linted{Path: in.Path, Card: in.Card, Err: in.Err}
	severities, err := r.settings.Severities(in.SettingsPath())
	if err != nil {
		return lintOutcome{settingsErr: err}
	}
	if l.Err == nil && r.fix {
		r.repair(in, severities, &l, &o)
	}
	if l.Err != nil {
		o.exit = exitCodeOf(l.Err)
	} else if l.Report = lint.Check(l.Card, lint.Options{Spec: r.spec, Severities: severities}); l.Report.Fails(r.failOn) {
		o.exit = exitNo
	}
	o.totals = l.Totals()
	scratch := scratchBuffers.Get().(*[]byte)
	defer scratchBuffers.Put(scratch)
	*scratch = r.format.Card((*scratch)[:0], l)
	o.output = slices.Clone(*scratch)
	return o
}

// scratchBuffers spare each card's output the cost of growing step by step.
var scratchBuffers = sync.Pool{New: func() any { return new([]byte) }}

func (r *lintRun) repair(in input.Input, severities map[string]lint.Severity, l *report.Linted, o *lintOutcome) {
	repaired, fixed, err := lint.Repair(in.Card, lint.RepairOptions{Severities: severities, Unsafe: r.unsafe})
	if err != nil {
		repaired, o.note = in.Card, in.Path+": left alone: "+err.Error()
	}
	l.Fixed = len(fixed)
	switch {
	case r.diff:
		l.Diff = udiff.Unified(report.Safe(in.Path), report.Safe(in.Path), secret.Masked(in.Card.Doc()), secret.Masked(repaired.Doc()))
		return
	case !in.IsFile():
		o.repaired = repaired.Bytes()
	case len(fixed) > 0:
		l.Err = atomicfile.Write(in.Path, repaired.Bytes())
	}
	l.Card = repaired
}
