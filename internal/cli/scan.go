package cli

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/agentcard/agentcard/internal/atomicfile"
	"github.com/agentcard/agentcard/internal/input"
	"github.com/agentcard/agentcard/internal/scan"
)

type scanRun struct {
	*app
	scanner                    scan.Scanner
	from, expect, jwks, report string
	verbose                    bool
}

func (a *app) scanCommand() *cobra.Command {
	run := &scanRun{app: a}
	cmd := &cobra.Command{
		Use:   "scan ADDRESS...",
		Short: "Look at sites as a calling agent would, and say why a caller would fail",
		Long: "Finds each site's card, and checks how it is served, who can read it and where it sends callers.\n" +
			"An ADDRESS is a host, an agent's URL or a card's URL. Exits 1 if any check fails.",
		Example: `  agentcard scan localhost:8080
  agentcard scan --probe --expect agent-card.json agent.example.com
  agentcard scan --from agents.txt --report scan.html`,
	}
	flags := cmd.Flags()
	flags.StringVar(&run.from, "from", "", "also scan the addresses in this `file`, one a line")
	flags.BoolVar(&run.scanner.Probe, "probe", false, "also call each interface, with requests that start no work")
	flags.StringVar(&run.expect, "expect", "", "fail if the live card has drifted from this `file`")
	flags.StringVar(&run.jwks, "jwks", "", "check signatures against the keys in this `file` or at this URL")
	flags.StringVar(&run.report, "report", "", "also write the HTML report to this `file`")
	flags.BoolVarP(&run.verbose, "verbose", "v", false, "print every check of every site, even for many")
	flags.IntVar(&run.scanner.Concurrency, "concurrency", scan.DefaultConcurrency, "how many sites to scan at once")
	flags.IntVar(&run.scanner.PerHost, "per-host", scan.DefaultPerHost, "how many requests one host and port gets at once")
	format := formatFlag(cmd, "html")
	a.addRemoteFlags(cmd)
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		if run.scanner.Concurrency < 1 || run.scanner.PerHost < 1 {
			return usagef("--concurrency and --per-host must be at least 1")
		}
		addresses, err := run.addresses(args)
		if err != nil {
			return err
		}
		if err := run.prepare(addresses[0]); err != nil {
			return err
		}
		return run.all(addresses, *format)
	}
	return cmd
}

func (r *scanRun) addresses(args []string) ([]string, error) {
	if r.from != "" {
		listed, err := r.readAddresses(r.from)
		if err != nil {
			return nil, err
		}
		args = append(args, listed...)
	}
	if len(args) == 0 {
		return nil, usagef("give an address such as agent.example.com, or --from a file that lists some")
	}
	return args, nil
}

func (r *scanRun) prepare(firstAddress string) (err error) {
	s := &r.scanner
	if s.Client, err = r.guardedClient(); err != nil {
		return err
	}
	s.Header = r.remote.header
	if s.Severities, err = r.settings.Severities(input.Stdin); err != nil {
		return err
	}
	if r.expect != "" {
		in, err := r.readCard(r.expect)
		if err = cmp.Or(err, in.Err); err != nil {
			return fmt.Errorf("--expect %s: %w", in.Path, err)
		}
		s.Expect = in.Card
	}
	if r.jwks != "" {
		if !input.IsURL(firstAddress) {
			firstAddress = "https://" + firstAddress
		}
		s.Keys, err = r.pinnedKeys(&keySource{}, r.jwks, firstAddress)
	}
	return err
}

func (r *scanRun) all(addresses []string, format string) error {
	palette, many := r.palette(r.stdout), len(addresses) > 1
	bar := progressBar{app: r.app, total: len(addresses), shown: many && isTerminal(r.stderr)}
	bar.draw()
	var printErr error
	targets := r.scanner.All(r.ctx, addresses, func(t scan.Target) {
		if t.Status == scan.Fail {
			r.fail(exitNo)
		}
		if t.Error != nil {
			r.fail(exitRefused)
		}
		bar.erase()
		switch {
		case format != "text", printErr != nil:
		case many && !r.verbose:
			printErr = r.print(scan.AppendBrief(nil, palette, t))
		case bar.done > 0:
			printErr = r.print(scan.AppendTarget([]byte("\n"), palette, t))
		default:
			printErr = r.print(scan.AppendTarget(nil, palette, t))
		}
		bar.done++
		bar.draw()
	})
	bar.erase()
	return errors.Join(printErr, r.finish(targets, format))
}

func (r *scanRun) finish(targets []scan.Target, format string) (err error) {
	var page bytes.Buffer
	if format == "html" || r.report != "" {
		if err := scan.WriteHTML(&page, targets, time.Now()); err != nil {
			return err
		}
	}
	switch summary := scan.Summarize(targets); {
	case format == "html":
		err = r.print(page.Bytes())
	case format == "json":
		err = r.printJSON(map[string]any{"targets": targets, "summary": summary})
	case len(targets) > 1:
		err = r.print(scan.AppendSummary(nil, r.palette(r.stdout), summary))
	}
	if r.report != "" {
		err = errors.Join(err, atomicfile.Write(r.report, page.Bytes()))
	}
	return err
}

// A progressBar keeps to the last line of stderr.
type progressBar struct {
	*app
	done, total int
	shown       bool
}

func (b *progressBar) draw() {
	if b.shown {
		_, _ = b.stderr.Write(scan.AppendProgress(nil, b.done, b.total))
	}
}

func (b *progressBar) erase() {
	if b.shown {
		fmt.Fprint(b.stderr, "\r\x1b[K")
	}
}
