// Package cli is the command line: one file a command, with its flags, files and exit codes.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/agentcard/agentcard/internal/report"
	"github.com/agentcard/agentcard/internal/settings"
)

// Main runs the command line of this process, and returns its exit code.
func Main() int { return Run(context.Background(), os.Args[1:], os.Stdin, os.Stdout, os.Stderr) }

// Run runs one command line. Servers stop when ctx ends.
func Run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	a := &app{stdin: stdin, stdout: stdout, stderr: stderr}
	root := a.rootCommand()
	root.SetArgs(args)
	cmd, err := root.ExecuteContextC(ctx)
	if err == nil {
		return int(a.exit)
	}
	if _, isUsage := errors.AsType[usageError](err); isUsage || !a.started { // before the start, cobra has found fault with the arguments
		fmt.Fprintf(stderr, "agentcard: %s\nRun `%s --help` for usage.\n", safeLines(err.Error()), cmd.CommandPath())
		return int(exitUsage)
	}
	fmt.Fprintln(stderr, "agentcard:", report.Safe(err.Error()))
	a.fail(exitCodeOf(err))
	return int(a.exit)
}

func (a *app) rootCommand() *cobra.Command {
	var config string
	root := &cobra.Command{
		Use:   "agentcard",
		Short: "Build, check, sign, serve and catalog A2A Agent Cards",
		Example: `  agentcard builder                  # write a card in the browser
  agentcard lint agent-card.json     # what is wrong, and who can't read it
  agentcard serve agent-card.json    # publish it`,
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
		PersistentPreRunE: func(cmd *cobra.Command, _ []string) (err error) {
			// cobra checks these only after this hook, and they are faults of usage too.
			if err := errors.Join(cmd.ValidateRequiredFlags(), cmd.ValidateFlagGroups()); err != nil {
				return err
			}
			a.ctx, a.started = cmd.Context(), true
			if config != "" {
				a.settings.Fixed, err = settings.Load(config)
			}
			return err
		},
	}
	root.SetIn(a.stdin)
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	root.PersistentFlags().StringVar(&config, "config", "", "settings `file`, in place of the nearest "+settings.FileName)
	group := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
		for _, cmd := range commands {
			cmd.GroupID = title
			root.AddCommand(cmd)
		}
	}
	group("Write a card", a.builderCommand(), a.initCommand(), a.lintCommand(), a.showCommand(), a.convertCommand(), a.routeCommand())
	group("Publish it", a.keygenCommand(), a.signCommand(), a.verifyCommand(), a.serveCommand())
	group("Watch it", a.fetchCommand(), a.scanCommand(), a.diffCommand(), a.catalogCommand())
	group("Tools", a.rulesCommand(), a.schemaCommand(), a.lspCommand(), a.versionCommand())
	root.SetHelpCommandGroupID("Tools")
	root.SetCompletionCommandGroupID("Tools")
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	for path, example := range map[string]string{
		"help":                  "agentcard help lint",
		"completion":            "source <(agentcard completion bash)",
		"completion bash":       "source <(agentcard completion bash)",
		"completion zsh":        "source <(agentcard completion zsh)",
		"completion fish":       "agentcard completion fish | source",
		"completion powershell": "agentcard completion powershell | Out-String | Invoke-Expression",
	} {
		if cmd, _, err := root.Find(strings.Fields(path)); err == nil { // cobra makes these commands itself
			cmd.Example = "  " + example
		}
	}
	return root
}
