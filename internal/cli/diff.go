package cli

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/agentcard/agentcard/card"
	"github.com/agentcard/agentcard/diff"
	"github.com/agentcard/agentcard/internal/gitref"
	"github.com/agentcard/agentcard/internal/input"
	"github.com/agentcard/agentcard/internal/report"
)

type diffRun struct {
	*app
	format, failOn *string
}

func (a *app) diffCommand() *cobra.Command {
	run := &diffRun{app: a}
	cmd := &cobra.Command{
		Use:   "diff (OLD NEW | --against GITREF INPUT...)",
		Short: "Say what changed in a card, and whether that breaks callers",
		Long: `Compares what two cards mean, across layouts. A change is breaking when a request that worked may now fail.
OLD and NEW are each a file, a URL, or "-" for standard input. With --against, each INPUT is a file or a directory,
and new and deleted cards count too. Exits 1 on a breaking change.`,
		Example: `  agentcard diff https://agent.example.com agent-card.json    # what would this release break?
  agentcard diff --against origin/main cards/
  agentcard diff --against v1.4.0 --format markdown . > changes.md`,
		Args: wantArgs(1, -1, "the old card and the new one, or --against GITREF and the files or directories to compare"),
	}
	against := cmd.Flags().String("against", "", "compare with the files at this git `ref`")
	run.format = formatFlag(cmd, "markdown")
	run.failOn = choiceFlag(cmd, "fail-on", string(diff.Breaking), "the least level that exits 1", "never", string(diff.Info), string(diff.Warning), string(diff.Breaking))
	a.addRemoteFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		switch {
		case cmd.Flags().Changed("against") && *against == "":
			return usagef("--against is empty; give a branch, a tag or a commit")
		case cmd.Flags().Changed("against"):
			return run.against(*against, args)
		case len(args) != 2:
			return usagef("give the old card and the new one, or --against GITREF")
		case args[0] == input.Stdin && args[1] == input.Stdin:
			return usagef("only one of the cards can come from standard input")
		}
		return run.pair(args)
	}
	return cmd
}

func (r *diffRun) judge(result diff.Result) {
	failing := map[string]bool{
		string(diff.Breaking): result.Breaking,
		string(diff.Warning):  result.Breaking || result.Count(diff.Warning) > 0,
		string(diff.Info):     !result.Empty(),
	}
	if failing[*r.failOn] {
		r.fail(exitNo)
	}
}

func (r *diffRun) pair(args []string) error {
	defer collectLessOften()()
	var cards []*card.Card
	format := *r.format
	for _, arg := range args {
		in, err := r.readCard(arg)
		switch {
		case err != nil:
		case in.Err != nil:
			err, format = r.refuse(in.Path, in.Err, format), "text" // stdout takes one JSON document
		default:
			cards = append(cards, in.Card)
		}
		if err != nil {
			return err
		}
	}
	if len(cards) < 2 {
		return nil
	}
	result := diff.Compare(cards[0], cards[1])
	r.judge(result)
	switch format {
	case "json":
		return r.printJSON(result)
	case "markdown":
		return r.print(report.DiffMarkdown(result))
	}
	return r.print(report.AppendDiff(nil, r.palette(r.stdout), result))
}

func (r *diffRun) against(ref string, args []string) error {
	if slices.ContainsFunc(args, isStream) {
		return usagef("--against takes files and directories; to compare a URL or standard input, give OLD and NEW")
	}
	reader, err := r.reader()
	if err != nil {
		return err
	}
	before, err := reader.ReadCommit(r.ctx, ref, args)
	if isA[*gitref.UsageError](err) {
		return usageError{err}
	} else if err != nil {
		return err
	}
	sources, err := reader.Expand(slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return isDeleted(arg, before) }))
	if err != nil {
		return err
	}
	tree, seen := report.TreeDiff{Against: ref}, map[string]bool{}
	record := func(c fileDiff) {
		if seen[c.Path] {
			return
		}
		seen[c.Path], tree.Breaking = true, tree.Breaking || c.Breaking
		r.fail(c.exit)
		r.judge(c.Result)
		if c.Empty() && c.Error == nil {
			tree.Unchanged++
		} else {
			tree.Cards = append(tree.Cards, c.CardDiff)
		}
	}
	input.Each(reader, sources, func(in input.Input) fileDiff { return compareFile(filepath.Clean(in.Path), before, in) }, record)
	for path, old := range before {
		if !seen[path] && old.Card != nil {
			record(compareFile(path, before, input.Input{}))
		}
	}
	if len(seen) == 0 {
		return &card.Refusal{Code: card.FormatMismatch, Message: "found no Agent Card in " + strings.Join(args, ", ") + ", now or at " + ref + "; name a card's file, or a directory that holds some"}
	}
	slices.SortFunc(tree.Cards, func(a, b report.CardDiff) int { return strings.Compare(a.Path, b.Path) })
	switch *r.format {
	case "json":
		return r.printJSON(tree)
	case "markdown":
		return r.print(report.TreeDiffMarkdown(tree))
	}
	return r.print(report.AppendTreeDiff(nil, r.palette(r.stdout), tree))
}

// isDeleted tells a file or folder that is gone since the ref from a mistyped path.
func isDeleted(arg string, before map[string]input.Input) bool {
	if _, err := os.Stat(arg); !errors.Is(err, fs.ErrNotExist) {
		return false
	}
	arg = filepath.Clean(arg)
	for path := range before {
		if path == arg || strings.HasPrefix(path, arg+string(filepath.Separator)) {
			return true
		}
	}
	return false
}

type fileDiff struct {
	report.CardDiff
	exit exitCode
}

// compareFile takes a card that couldn't be read at the ref as new: no caller could use it, and mending it must pass.
func compareFile(path string, before map[string]input.Input, now input.Input) fileDiff {
	c, old := report.CardDiff{Path: path, Status: "changed"}, before[path].Card
	switch {
	case now.Err != nil:
		c.Status, c.Error = "refused", report.Refusal(now.Err)
		return fileDiff{c, exitCodeOf(now.Err)}
	case old == nil:
		c.Status = "added"
	case now.Card == nil:
		c.Status = "deleted"
	}
	c.Result = diff.Compare(old, now.Card)
	return fileDiff{CardDiff: c}
}
