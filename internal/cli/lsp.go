package cli

import (
	"errors"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/agentcard/agentcard/internal/lsp"
)

func (a *app) lspCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "lsp",
		Short: "Run the language server, for an editor",
		Long: `Speaks the Language Server Protocol on standard input and output: findings while you type, quick fixes,
help on hover, completion, and an outline of skills. JSON files that are no cards are left alone.`,
		Example: `  agentcard lsp    # the command to give your editor, for JSON files`,
		Args:    cobra.NoArgs,
	}
	cmd.Flags().Bool("stdio", true, "changes nothing; some editors always pass it")
	cmd.RunE = func(*cobra.Command, []string) error {
		if isTerminal(a.stdin) {
			a.notef("waiting for an editor on standard input; press Ctrl-C to stop")
		}
		ctx, stop := signal.NotifyContext(a.ctx, os.Interrupt, syscall.SIGTERM)
		defer stop()
		err := lsp.Serve(ctx, a.stdin, a.stdout, lsp.Options{Version: version(), Settings: a.settings.Fixed})
		if errors.Is(err, lsp.ErrNoShutdown) {
			return denial{err} // the protocol asks for exit code 1
		}
		return err
	}
	return cmd
}
