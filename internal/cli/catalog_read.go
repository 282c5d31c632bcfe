package cli

import (
	"context"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/agentcard/agentcard/internal/atomicfile"
	"github.com/agentcard/agentcard/internal/catalog"
	"github.com/agentcard/agentcard/internal/catalog/text"
	"github.com/agentcard/agentcard/internal/report"
)

const anAgentID = "an agent's id, such as acme/tides"

func (c *catalogApp) listCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "list",
		Short:   "List the agents",
		Long:    "A filter can be given several times. An agent needs every tag and every capability, and one value of each other filter.",
		Example: "  agentcard catalog list\n  agentcard catalog list --namespace acme --capability streaming",
		Args:    wantArgs(0, 0, "no arguments; filters are flags, as in --tag billing"),
	}
	filter, format := filterFlags(cmd), formatFlag(cmd)
	removed := cmd.Flags().Bool("removed", false, "list the removed agents, which undelete can bring back")
	cmd.RunE = c.run(func(ctx context.Context, service catalog.Service, _ []string) error {
		query := catalog.ListQuery{Filter: filter(), Removed: *removed, Limit: catalog.MaxLimit}
		var agents []*catalog.Agent
		for {
			page, err := service.List(ctx, query)
			if err != nil {
				return err
			}
			if agents, query.After = append(agents, page.Agents...), page.Next; page.Next == "" {
				return c.printAs(*format, map[string]any{"agents": agents}, func() []byte { return text.Agents(agents) })
			}
		}
	})
	return cmd
}

func revisionFlag(cmd *cobra.Command) *int {
	return cmd.Flags().Int("revision", 0, "the revision's `number`, in place of the latest")
}

func (c *catalogApp) showCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "show ID",
		Short:   "Describe an agent: its source, health, skills, servers and auth",
		Example: "  agentcard catalog show acme/tides",
		Args:    wantArgs(1, 1, anAgentID),
	}
	revision, format := revisionFlag(cmd), formatFlag(cmd)
	cmd.RunE = c.run(func(ctx context.Context, service catalog.Service, args []string) error {
		detail, err := service.Detail(ctx, args[0], *revision)
		if err != nil {
			return err
		}
		return c.printAs(*format, detail, func() []byte { return text.Detail(c.palette(c.stdout), detail) })
	})
	return cmd
}

func (c *catalogApp) historyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "history ID",
		Short:   "List an agent's revisions, the latest first",
		Example: "  agentcard catalog history acme/tides",
		Args:    wantArgs(1, 1, anAgentID),
	}
	format := formatFlag(cmd)
	cmd.RunE = c.run(func(ctx context.Context, service catalog.Service, args []string) error {
		revisions, err := service.History(ctx, args[0])
		if err != nil {
			return err
		}
		return c.printAs(*format, catalog.RevisionList{ID: args[0], Revisions: revisions}, func() []byte { return text.History(revisions) })
	})
	return cmd
}

func (c *catalogApp) diffCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "diff ID [FROM [TO]]",
		Short:   "Compare two revisions of an agent",
		Long:    "TO is the latest revision unless given, and FROM the one before it. Exits 1 on a breaking change.",
		Example: "  agentcard catalog diff acme/tides\n  agentcard catalog diff acme/tides 1 3",
		Args:    wantArgs(1, 3, anAgentID+", and then the numbers of up to two revisions"),
	}
	format := formatFlag(cmd)
	cmd.RunE = c.run(func(ctx context.Context, service catalog.Service, args []string) (err error) {
		var numbers [2]int
		for i, arg := range args[1:] {
			if numbers[i], err = strconv.Atoi(arg); err != nil || numbers[i] < 1 {
				return usagef("%q is no revision; they count from 1", arg)
			}
		}
		comparison, err := service.Compare(ctx, args[0], numbers[0], numbers[1])
		if err != nil {
			return err
		}
		if comparison.Breaking {
			c.fail(exitNo)
		}
		return c.printAs(*format, comparison, func() []byte { return report.AppendDiff(nil, c.palette(c.stdout), comparison.Result) })
	})
	return cmd
}

func (c *catalogApp) changesCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "changes",
		Short:   "List recent changes across all agents, the latest first",
		Example: "  agentcard catalog changes --breaking",
		Args:    wantArgs(0, 0, "no arguments"),
	}
	var query catalog.FeedQuery
	flags, format := cmd.Flags(), formatFlag(cmd)
	flags.BoolVar(&query.Breaking, "breaking", false, "only the changes that can break callers")
	flags.StringVar(&query.Namespace, "namespace", "", "only the changes in this namespace")
	flags.StringVar(&query.Agent, "agent", "", "only the changes of the agent with this `id`")
	flags.IntVar(&query.Limit, "limit", catalog.DefaultLimit, "the most changes to list")
	flags.StringVar(&query.After, "after", "", "go on from this `cursor`, the next of the JSON output")
	cmd.RunE = c.run(func(ctx context.Context, service catalog.Service, _ []string) error {
		feed, err := service.Changes(ctx, query)
		if err != nil {
			return err
		}
		return c.printAs(*format, feed, func() []byte { return text.Changes(feed.Changes) })
	})
	return cmd
}

func (c *catalogApp) exportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "export ID",
		Short:   "Print an agent's card, byte for byte as it was imported",
		Example: "  agentcard catalog export acme/tides --revision 1",
		Args:    wantArgs(1, 1, anAgentID),
	}
	revision, file := revisionFlag(cmd), cmd.Flags().StringP("output", "o", "-", "write the card to this `file`")
	formatFlag(cmd) // a card is JSON either way
	cmd.RunE = c.run(func(ctx context.Context, service catalog.Service, args []string) error {
		switch data, err := service.Export(ctx, args[0], *revision); {
		case err != nil:
			return err
		case *file != "-" && isSQLiteFile(*file):
			return usagef("%s is a database, which the card would overwrite; give another file", *file)
		case *file != "-":
			return atomicfile.Write(*file, data)
		default:
			return c.printCard(data)
		}
	})
	return cmd
}
