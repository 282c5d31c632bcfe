package cli

import (
	"context"
	"sync"

	"github.com/spf13/cobra"

	"github.com/agentcard/agentcard/internal/catalog"
	"github.com/agentcard/agentcard/internal/catalog/client"
	"github.com/agentcard/agentcard/internal/catalog/mcp"
	"github.com/agentcard/agentcard/internal/catalog/search"
)

func (c *catalogApp) mcpCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "mcp",
		Short: "Offer the catalog to a model, by MCP on standard input and output",
		Long: "An MCP client starts this command. Its tools only read: search_skills, get_agent_card and list_changes.\n" +
			"`agentcard catalog serve` offers the same tools by streamable HTTP, at " + mcp.Path + ".",
		Example: "  agentcard catalog mcp\n  agentcard catalog --server https://catalog.example.com mcp",
		Args:    wantArgs(0, 0, "no arguments"),
		RunE: c.run(func(ctx context.Context, service catalog.Service, _ []string) error {
			if remote, ok := service.(*client.Client); ok {
				return mcp.Serve(ctx, service, search.Remote{Client: remote}, version(), c.stdin, c.stdout)
			}
			var following sync.WaitGroup
			defer following.Wait()
			ctx, stop := context.WithCancel(ctx)
			defer stop()
			index := search.New(service.(*catalog.Catalog), c.logger("text", "info"))
			following.Go(func() { index.Run(ctx) })
			return mcp.Serve(ctx, service, index, version(), c.stdin, c.stdout)
		}),
	}
}
