package cli

import (
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/spf13/cobra"

	"github.com/agentcard/agentcard/card"
	"github.com/agentcard/agentcard/discover"
	"github.com/agentcard/agentcard/internal/atomicfile"
	"github.com/agentcard/agentcard/internal/report"
)

func (a *app) fetchCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "fetch ADDRESS",
		Short: "Find an agent's card, and print it as it is served",
		Long: "An ADDRESS is a host, an agent's URL or a card's URL. A bare host means https.\n" +
			"The card goes to standard output, byte for byte, and every attempt to standard error.",
		Example: `  agentcard fetch agent.example.com
  agentcard fetch https://example.com/agents/tides -o tides.json
  agentcard fetch --header "Authorization: Bearer $TOKEN" https://private.example.com`,
		Args: wantArgs(1, 1, "one address, such as agent.example.com"),
	}
	output := cmd.Flags().StringP("output", "o", "", "write the card to this `file`")
	format := formatFlag(cmd)
	a.addRemoteFlags(cmd)
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		client, err := a.clientFor(args[0])
		if err != nil {
			return err
		}
		address := discover.Redact(args[0])
		found, err := client.Discover(a.ctx, args[0], discover.Validators{})
		toFile := *output != "" && *output != "-"
		if err == nil && toFile {
			err = atomicfile.Write(*output, found.Card.Bytes())
		}
		if *format == "json" {
			return a.printFetched(address, found, err)
		}
		for _, attempt := range discover.Summarize(found.Attempts) {
			a.notef("%s", attempt)
		}
		if err != nil {
			return a.refuse(address, withoutAddress(address, err), *format)
		}
		if toFile {
			return nil
		}
		return a.printCard(found.Card.Bytes())
	}
	return cmd
}

func (a *app) printFetched(address string, found *discover.Result, err error) error {
	fetched := struct {
		Address  string             `json:"address"`
		CardURL  string             `json:"cardUrl,omitempty"`
		Attempts []discover.Summary `json:"attempts"`
		Card     jsontext.Value     `json:"card,omitzero"`
		Error    *card.Refusal      `json:"error,omitzero"`
	}{Address: address, Attempts: discover.Summarize(found.Attempts)}
	if err != nil {
		a.fail(exitCodeOf(err))
		fetched.Error = report.Refusal(err)
	} else {
		fetched.CardURL, fetched.Card = found.Response.URL, found.Card.Doc().Root.Compact()
	}
	text, err := json.Marshal(fetched, jsontext.WithIndent("  "), jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true)) // as a card may have
	if err != nil {
		return err
	}
	return a.printCard(append(text, '\n'))
}
