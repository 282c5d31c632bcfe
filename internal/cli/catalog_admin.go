package cli

import (
	"context"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/agentcard/agentcard/internal/atomicfile"
	"github.com/agentcard/agentcard/internal/catalog"
	"github.com/agentcard/agentcard/internal/catalog/text"
	"github.com/agentcard/agentcard/internal/input"
	"github.com/agentcard/agentcard/internal/report"
)

func (c *catalogApp) removeCommand() *cobra.Command {
	return c.actionCommand("remove", "acme/tides", "removed", "Hide an agent and stop refreshing it; undelete brings it back", catalog.Service.Remove)
}

func (c *catalogApp) undeleteCommand() *cobra.Command {
	return c.actionCommand("undelete", "acme/tides", "undeleted", "Bring back a removed agent, with its history", catalog.Service.Undelete)
}

func (c *catalogApp) purgeCommand() *cobra.Command {
	return c.actionCommand("purge", "acme/tides", "purged", "Delete a removed agent and its history for good", catalog.Service.Purge)
}

// actionCommand makes a command that does one thing to what an id names.
func (c *catalogApp) actionCommand(name, exampleID, outcome, short string, act func(catalog.Service, context.Context, string) error) *cobra.Command {
	cmd := &cobra.Command{Use: name + " ID", Short: short, Example: "  agentcard catalog " + name + " " + exampleID, Args: wantArgs(1, 1, "one id")}
	format := formatFlag(cmd)
	cmd.RunE = c.run(func(ctx context.Context, service catalog.Service, args []string) error {
		if err := act(service, ctx, args[0]); err != nil {
			return err
		}
		return c.printAs(*format, map[string]string{"id": args[0], "outcome": outcome}, func() []byte { return fmt.Appendln(nil, outcome, report.Safe(args[0])) })
	})
	return cmd
}

func (c *catalogApp) tokenCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "token",
		Short:   "Make, list and revoke the server's access tokens",
		Example: "  agentcard catalog token create ci --role write --namespace acme",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	revoke := c.actionCommand("revoke", "", "revoked", "End a token and its sign-ins, by its id or name", catalog.Service.RevokeToken)
	revoke.Example = "  agentcard catalog token revoke ci"
	cmd.AddCommand(c.tokenCreateCommand(), c.tokenListCommand(), revoke)
	return cmd
}

func (c *catalogApp) tokenCreateCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "create NAME",
		Short:   "Make a token, and print it this once",
		Long:    "From the first token on, the server serves nothing without one. NAME is recorded with each write.",
		Example: "  agentcard catalog token create ops --role admin",
		Args:    wantArgs(1, 1, "a name that says who holds the token"),
	}
	role := choiceFlag(cmd, "role", string(catalog.Read), "what the token may do", string(catalog.Read), string(catalog.Write), string(catalog.Admin))
	namespace, format := cmd.Flags().String("namespace", "", "limit the token to the agents of this namespace"), formatFlag(cmd)
	cmd.RunE = c.run(func(ctx context.Context, service catalog.Service, args []string) error {
		if cmd.Flags().Changed("namespace") && *namespace == "" {
			return usagef("--namespace is empty; leave it out for a token without a limit")
		}
		token, err := service.CreateToken(ctx, catalog.TokenRequest{Name: args[0], Role: catalog.Role(*role), Namespace: *namespace})
		if err != nil {
			return err
		}
		c.notef("made the %s token %s; keep it now, since only its hash is stored", token.Role, token.ID)
		return c.printAs(*format, token, func() []byte { return fmt.Appendln(nil, report.Safe(token.Secret)) })
	})
	return cmd
}

func (c *catalogApp) tokenListCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "list", Short: "List the tokens", Example: "  agentcard catalog token list", Args: wantArgs(0, 0, "no arguments")}
	format := formatFlag(cmd)
	cmd.RunE = c.run(func(ctx context.Context, service catalog.Service, _ []string) error {
		tokens, err := service.Tokens(ctx)
		if err != nil {
			return err
		}
		return c.printAs(*format, catalog.TokenList{Tokens: tokens}, func() []byte { return text.Tokens(tokens) })
	})
	return cmd
}

func (c *catalogApp) backupCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "backup [FILE]",
		Short:   "Write the whole catalog, with its history and its tokens' hashes",
		Long:    "Writes to standard output without a FILE. It is safe while a server runs, and restores into either database.",
		Example: "  agentcard catalog backup catalog.jsonl\n  agentcard catalog backup | gzip > catalog.jsonl.gz",
		Args:    wantArgs(0, 1, "one file"),
	}
	file := cmd.Flags().StringP("output", "o", "-", "the same as FILE")
	cmd.PreRunE = func(*cobra.Command, []string) error { // or a mistyped --db would put an empty backup over a good one
		if address := c.address(); c.serverURL() == "" && !input.IsURL(address) && !isSQLiteFile(address) {
			return fmt.Errorf("there is no catalog at %s; check --db", address)
		}
		return nil
	}
	cmd.RunE = c.run(func(ctx context.Context, service catalog.Service, args []string) error {
		if len(args) > 0 {
			*file = args[0]
		}
		switch {
		case *file == "-" && isTerminal(c.stdout):
			return usagef("give a file, or redirect standard output")
		case *file == "-":
			return service.Backup(ctx, c.stdout)
		case isSQLiteFile(*file):
			return usagef("%s is a database, which a backup would overwrite; give another file", *file)
		}
		return atomicfile.Stream(*file, 0o600, func(to io.Writer) error { return service.Backup(ctx, to) })
	})
	return cmd
}

func isSQLiteFile(path string) bool {
	const magic = "SQLite format 3\x00"
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(file, int64(len(magic))))
	return string(start) == magic
}

func (c *catalogApp) restoreCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "restore [FILE]",
		Short:   "Read a backup into a catalog that has no agents",
		Long:    "Reads standard input without a FILE. It restores everything or nothing.",
		Example: "  agentcard catalog --db postgres://catalog@db/catalog restore catalog.jsonl",
		Args:    wantArgs(0, 1, "one file"),
	}
	format := formatFlag(cmd)
	cmd.RunE = c.run(func(ctx context.Context, service catalog.Service, args []string) error {
		from := c.stdin
		if len(args) > 0 && args[0] != "-" {
			file, err := os.Open(args[0])
			if err != nil {
				return err
			}
			defer file.Close()
			from = file
		} else if isTerminal(from) {
			return usagef("give a backup's file, or pipe one in")
		}
		totals, err := service.Restore(ctx, from)
		if err != nil {
			return err
		}
		return c.printAs(*format, totals, func() []byte {
			return fmt.Appendf(nil, "Restored %s, %s and %s.\n", report.Count(totals.Agents, "agent"), report.Count(totals.Revisions, "revision"), report.Count(totals.Tokens, "token"))
		})
	})
	return cmd
}
