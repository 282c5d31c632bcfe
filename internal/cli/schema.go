package cli

import (
	"github.com/spf13/cobra"

	"github.com/agentcard/agentcard/internal/spec"
)

func (a *app) schemaCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "schema",
		Short:   "Print a JSON Schema of the card, for editors",
		Long:    "Prints a draft-07 JSON Schema with help for every field. Without --spec it fits 1.0, 0.3 and dual cards, by their structure.",
		Example: "  agentcard schema > agent-card.schema.json\n  agentcard schema --spec 1.0",
		Args:    cobra.NoArgs,
	}
	name := cmd.Flags().String("spec", "", "the A2A `version` (0.1, 0.2.x, 0.3, 1.0, dual)")
	formatFlag(cmd)
	cmd.RunE = func(*cobra.Command, []string) error {
		versions, err := spec.Parse(*name)
		if err != nil && *name != "" {
			return usageError{err}
		}
		return a.print(spec.JSONSchema(versions).Pretty())
	}
	return cmd
}
