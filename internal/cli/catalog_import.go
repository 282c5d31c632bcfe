package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/agentcard/agentcard/card"
	"github.com/agentcard/agentcard/internal/catalog"
	"github.com/agentcard/agentcard/internal/catalog/text"
	"github.com/agentcard/agentcard/internal/input"
	"github.com/agentcard/agentcard/internal/report"
)

func (c *catalogApp) importCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "import [INPUT...]",
		Short: "Add cards to the catalog, or new versions of them",
		Long: "An INPUT is " + anInput + ". An agent that came from a URL is refreshed from there.\n" +
			"Only public addresses are fetched, unless --allow-net or the settings allow more.",
		Example: `  agentcard catalog import cards/
  agentcard catalog import --dry-run agent-card.json
  agentcard catalog import --discover agents.example.com`,
	}
	var request catalog.ImportRequest
	flags := cmd.Flags()
	urls := flags.StringArray("url", nil, "fetch the card at exactly this `URL`")
	addresses := flags.StringArray("discover", nil, "find the card at this `address`, and those that its site lists")
	from := flags.String("from", "", "discover each address in this `file`, one a line")
	id := flags.String("id", "", "the agent's `id`, in place of namespace/name")
	flags.BoolVar(&request.DryRun, "dry-run", false, "show the format, the findings and what would change, and save nothing")
	flags.BoolVar(&request.Replace, "replace", false, "take over an id that belongs to another source")
	failOn, format := failOnFlag(cmd, "never"), formatFlag(cmd)
	cmd.Args = func(_ *cobra.Command, args []string) error {
		if flags.Changed("id") && *id == "" { // a script's unset variable must not mean another agent's id
			return usagef("--id is empty; leave it out for namespace/name")
		}
		if len(args)+len(*urls)+len(*addresses) == 0 && *from == "" {
			return usagef("give %s; or --url, --discover or --from", anInput)
		}
		return nil
	}
	cmd.RunE = c.run(func(ctx context.Context, service catalog.Service, args []string) error {
		if *from != "" {
			listed, err := c.readAddresses(*from)
			if err != nil {
				return err
			}
			if *addresses = append(*addresses, listed...); len(args)+len(*urls)+len(*addresses) == 0 {
				return &card.Refusal{Code: card.FormatMismatch, Message: *from + " holds no address; write one a line"}
			}
		}
		request.FailOn = failOn()
		run := &importRun{catalogApp: c, service: service, request: request, id: *id, format: *format}
		return run.finish(run.all(ctx, args, *urls, *addresses))
	})
	return cmd
}

// readAddresses reads a file with one address a line. A # starts a comment.
func (a *app) readAddresses(path string) ([]string, error) {
	lines, err := a.readLines(path)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	var addresses []string
	for _, line := range lines {
		if address, _, _ := strings.Cut(line.Text, "#"); address != "" {
			addresses = append(addresses, strings.TrimSpace(address))
		}
	}
	return addresses, nil
}

func (c *catalogApp) refreshCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "refresh [ID...]",
		Short:   "Fetch cards from their URLs again now",
		Long:    "Without an id, it refreshes every agent that came from a URL. A failure keeps the last good card.",
		Example: "  agentcard catalog refresh\n  agentcard catalog refresh acme/tides",
	}
	format := formatFlag(cmd)
	cmd.RunE = c.run(func(ctx context.Context, service catalog.Service, ids []string) error {
		run := &importRun{catalogApp: c, format: *format}
		results, err := service.Refresh(ctx, ids)
		return run.finish(errors.Join(err, run.report(results)))
	})
	return cmd
}

// An importRun sends cards to the catalog in batches, so that memory doesn't grow with their number.
type importRun struct {
	*catalogApp
	service    catalog.Service
	request    catalog.ImportRequest
	id, format string

	size int
	// unread holds the inputs of this batch that are no cards, with their places among its items.
	unread  []unreadInput
	results []catalog.ImportResult
	counts  map[catalog.Outcome]int
}

type unreadInput struct {
	at     int
	result catalog.ImportResult
}

const (
	importBatchItems = 4000
	importBatchBytes = 16 << 20
)

func (r *importRun) all(ctx context.Context, args, urls, addresses []string) error {
	// The catalog does the fetching, within the operator's bounds.
	reader := &input.Reader{Stdin: r.stdin, Settings: &r.settings, Fetch: func(address string) (*card.Card, string, error) { return nil, address, nil }}
	sources, err := reader.Expand(args)
	if err != nil {
		return err
	}
	workDir, err := os.Getwd()
	if err != nil {
		return err
	}
	for _, arg := range args {
		if info, err := os.Stat(arg); err == nil && info.IsDir() {
			r.request.Folders = append(r.request.Folders, absolute(workDir, arg))
		}
	}
	if len(sources) > 100 {
		defer collectLessOften()()
	}
	passedOver := input.Each(reader, sources, func(in input.Input) input.Input { return in }, func(in input.Input) {
		// A dry run goes in one piece, to see which cards collide, and so does --id, to see that it names one.
		if err == nil {
			if r.add(in, workDir); !r.request.DryRun && r.id == "" && (len(r.request.Items) >= importBatchItems || r.size >= importBatchBytes) {
				err = r.send(ctx)
			}
		}
	})
	for _, address := range urls {
		r.request.Items = append(r.request.Items, catalog.Item{URL: address, ID: r.id})
	}
	for _, address := range addresses {
		r.request.Items = append(r.request.Items, catalog.Item{Discover: address, ID: r.id})
	}
	switch {
	case err != nil:
		return err
	case r.id != "" && len(r.request.Items) > 1:
		return usagef("--id names one agent, and there are %d inputs", len(r.request.Items))
	case len(sources) == passedOver && len(r.request.Items) == 0:
		return &card.Refusal{Code: card.FormatMismatch, Message: fmt.Sprintf("found no Agent Card (%s passed over); name a card's file, or a directory that holds some", report.Count(passedOver, "other JSON file"))}
	case passedOver > 0:
		r.notef("passed over %s", report.Count(passedOver, "other JSON file"))
	}
	return r.send(ctx)
}

func (r *importRun) add(in input.Input, workDir string) {
	item := catalog.Item{Parsed: in.Card, Discover: in.URL, ID: r.id, Label: in.Path}
	if in.Err != nil {
		r.unread = append(r.unread, unreadInput{len(r.request.Items), catalog.ImportResult{Source: in.Path, Outcome: catalog.Refused, Error: report.Refusal(in.Err)}})
		return
	}
	if in.IsFile() && (in.Walked || isLastingFile(in.Path)) {
		item.Path = absolute(workDir, in.Path)
	}
	if r.request.Items = append(r.request.Items, item); in.Card != nil {
		r.size += len(in.Card.Doc().Source)
	}
}

// absolute is [filepath.Abs] without a system call for each file.
func absolute(workDir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(workDir, path)
}

// isLastingFile is false for a name such as /dev/stdin or /dev/fd/63, which is another file's next time.
func isLastingFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular() && !slices.Contains([]string{"/dev", "/dev/fd", "/proc/self/fd"}, filepath.Dir(path))
}

func (r *importRun) send(ctx context.Context) error {
	results, err := r.service.Import(ctx, r.request)
	for _, unread := range slices.Backward(r.unread) {
		results = slices.Insert(results, min(unread.at, len(results)), unread.result)
	}
	r.request.Items, r.unread, r.size = nil, nil, 0
	return errors.Join(err, r.report(results))
}

func (r *importRun) report(results []catalog.ImportResult) error {
	var out []byte
	palette := r.palette(r.stdout)
	for _, result := range results {
		if r.counts == nil {
			r.counts = map[catalog.Outcome]int{}
		}
		switch r.counts[result.Outcome]++; {
		case result.Error == nil:
		case result.Error.Code == report.IOFailed:
			r.fail(exitFailed)
		default:
			r.fail(exitRefused)
		}
		if r.format == "json" {
			r.results = append(r.results, result)
		} else {
			out = text.AppendResult(out, palette, result)
		}
	}
	return r.print(out)
}

// finish reports what was done, also when a failure cut the run short.
func (r *importRun) finish(err error) error {
	if err != nil && len(r.counts) == 0 && !isA[*card.Refusal](err) {
		return err
	}
	return errors.Join(err, r.printAs(r.format, catalog.ResultList{Results: r.results}, func() []byte { return text.AppendTotals(nil, r.counts, r.request.DryRun) }))
}
