package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
)

// A choice is a flag that takes one of a few words.
type choice struct {
	value   string
	allowed []string
}

func (c *choice) String() string { return c.value }
func (c *choice) Type() string   { return strings.Join(c.allowed, "|") }

func (c *choice) Set(value string) error {
	if !slices.Contains(c.allowed, value) {
		return fmt.Errorf("choose one of %s", strings.Join(c.allowed, ", "))
	}
	c.value = value
	return nil
}

// choiceFlag adds a flag whose words the shell completes. It returns where the chosen one will be.
func choiceFlag(cmd *cobra.Command, name, initial, usage string, allowed ...string) *string {
	c := &choice{initial, allowed}
	cmd.Flags().Var(c, name, usage)
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(allowed, cobra.ShellCompDirectiveNoFileComp)))
	return &c.value
}

// formatFlag adds --format, with text, json and any more.
func formatFlag(cmd *cobra.Command, more ...string) *string {
	return choiceFlag(cmd, "format", "text", "how to write the results", append([]string{"text", "json"}, more...)...)
}

func requireFlags(cmd *cobra.Command, names ...string) {
	for _, name := range names {
		cobra.CheckErr(cmd.MarkFlagRequired(name))
	}
}

// wantArgs checks the number of arguments, and says what they are. most is -1 for no limit.
func wantArgs(least, most int, what string) cobra.PositionalArgs {
	return func(_ *cobra.Command, args []string) error {
		if len(args) < least || most >= 0 && len(args) > most {
			return usagef("give %s", what)
		}
		return nil
	}
}

const anInput = `a file, a directory, a URL, or "-" for standard input`
