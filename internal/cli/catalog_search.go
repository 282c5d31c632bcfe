package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/agentcard/agentcard/internal/catalog"
	"github.com/agentcard/agentcard/internal/catalog/client"
	"github.com/agentcard/agentcard/internal/catalog/search"
	"github.com/agentcard/agentcard/internal/catalog/text"
	"github.com/agentcard/agentcard/internal/rank"
)

func (c *catalogApp) searchCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "search QUERY",
		Short: "Rank the skills that fit a request",
		Long: "Ranks as `agentcard route` does, and takes the filters of `agentcard catalog list`.\n" +
			"On a database it reads every agent each time. For a large catalog, run `agentcard catalog serve` and use --server.",
		Example: `  agentcard catalog search "which invoices are overdue?"
  agentcard catalog search refund --namespace acme --capability streaming --top 3`,
		Args: func(cmd *cobra.Command, args []string) error {
			if strings.TrimSpace(strings.Join(args, "")) == "" {
				return usagef("give a request, as in: %s \"overdue invoices\"", cmd.CommandPath())
			}
			return nil
		},
	}
	filter, format := filterFlags(cmd), formatFlag(cmd)
	top := cmd.Flags().Int("top", rank.DefaultLimit, "show this many skills")
	cmd.RunE = c.run(func(ctx context.Context, service catalog.Service, args []string) error {
		if *top < 1 || *top > catalog.MaxLimit {
			return usagef("--top must be from 1 to %d", catalog.MaxLimit)
		}
		defer collectLessOften()()
		results, err := c.searcherOnce(service).Search(ctx, catalog.SearchQuery{Text: strings.Join(args, " "), Filter: filter(), Limit: *top})
		if err != nil {
			return err
		}
		return c.printAs(*format, results, func() []byte { return text.Hits(c.palette(c.stdout), results.Results) })
	})
	return cmd
}

func (c *catalogApp) searcherOnce(service catalog.Service) catalog.Searcher {
	if remote, ok := service.(*client.Client); ok {
		return search.Remote{Client: remote}
	}
	return search.Once{Catalog: service.(*catalog.Catalog), Slow: func() {
		c.notef("this catalog has over 20,000 agents, and each search reads them all; for answers in milliseconds, run `agentcard catalog serve` and search with --server URL")
	}}
}
