package cli

import (
	"github.com/spf13/cobra"

	"github.com/agentcard/agentcard/card"
	"github.com/agentcard/agentcard/internal/report"
	"github.com/agentcard/agentcard/internal/secret"
)

func (a *app) showCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "show INPUT",
		Short:   "Describe a card for a person, with its auth in plain words",
		Example: "  agentcard show agent-card.json\n  agentcard show https://agent.example.com",
		Args:    wantArgs(1, 1, "one card: "+anInput),
	}
	format := formatFlag(cmd)
	a.addRemoteFlags(cmd)
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		in, err := a.readCard(args[0])
		if err != nil {
			return err
		}
		if in.Err != nil {
			return a.refuse(in.Path, in.Err, *format)
		}
		c, err := card.Parse([]byte(secret.Masked(in.Card.Doc())))
		if err != nil {
			return err
		}
		if *format == "json" {
			return a.printJSON(map[string]any{"path": in.Path, "card": c, "auth": c.Explain(c.Security), "clients": c.Clients()})
		}
		return a.print(report.AppendCard(nil, a.palette(a.stdout), c))
	}
	return cmd
}
