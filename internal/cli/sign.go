package cli

import (
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/agentcard/agentcard/internal/input"
	"github.com/agentcard/agentcard/internal/report"
	"github.com/agentcard/agentcard/lint"
	"github.com/agentcard/agentcard/sign"
)

func (a *app) signCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "sign INPUT... --key PRIVATE",
		Short: "Sign cards, and name the clients that will reject the signature",
		Long: `Drops the default values that mean nothing, and signs the whole card. The JavaScript and Python SDKs check
other bytes: their forms are signed too where that leaves nothing open, or where --for asks for them.
Signing again replaces this key's signatures.`,
		Example: `  agentcard sign agent-card.json --key private.jwk --write
  agentcard sign agent-card.json --key-env CARD_KEY --jku https://agent.example.com/.well-known/jwks.json -o signed.json
  agentcard sign cards/ --key private.pem --for js-1.0,python-1.0 --write`,
		Args: wantArgs(1, -1, anInput),
	}
	source := keyFlags(cmd, "the private key")
	cmd.MarkFlagsOneRequired("key", "key-env")
	optionsWith := forFlag(cmd)
	jku := cmd.Flags().String("jku", "", "tell verifiers that the public key set is at this `URL`")
	destination := destinationFlags(cmd)
	a.addRemoteFlags(cmd)
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		options, err := optionsWith(*jku)
		if err != nil {
			return err
		}
		key, err := source.private()
		if err != nil {
			return err
		}
		if isSameFile(destination.file, source.file) {
			return usagef("-o names the private key; choose another file")
		}
		if *jku != "" && !sign.MayFollow(*jku, *jku) {
			a.notef("the jku is not https, so verifiers won't follow it")
		}
		return a.rewriteCards(args, destination, func(in input.Input) rewritten {
			signed, err := sign.Sign(in.Card, key, options)
			if err != nil {
				return rewritten{err: err}
			}
			notes := describeSigned(signed, key)
			if !lint.Check(signed.Card, lint.Options{}).Valid {
				notes = append(notes, "this is not a valid card, and mending it will break the signature; `agentcard lint` says what is wrong")
			}
			return rewritten{text: signed.Card.Bytes(), notes: notes}
		})
	}
	return cmd
}

func isSameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

func describeSigned(signed *sign.Signed, key *sign.Key) []string {
	var forms []string
	for _, form := range signed.Forms {
		forms = append(forms, string(form))
	}
	notes := []string{fmt.Sprintf("signed with the %s (%s: %s)", key, report.Count(len(forms), "form"), strings.Join(forms, ", "))}
	if len(signed.Dropped) > 0 {
		notes = append(notes, "dropped default values that mean nothing: "+listPointers(signed.Dropped))
	}
	if signed.Discarded > 0 {
		notes = append(notes, fmt.Sprintf("removed %s by other keys, because the card has changed; sign with those keys again", report.Count(signed.Discarded, "signature")))
	}
	for _, open := range signed.Open {
		notes = append(notes, fmt.Sprintf("the signature for %s leaves these open to change or removal: %s", open.Client, listPointers(open.Pointers)))
	}
	for _, rejection := range signed.Rejections {
		notes = append(notes, rejection.String())
	}
	return notes
}

// listPointers is complete for any real card, and keeps a huge one from flooding the terminal.
func listPointers(pointers []string) string {
	const most = 500
	list := fmt.Sprintf("%.50000s", strings.Join(pointers[:min(len(pointers), most)], ", "))
	if len(pointers) > most {
		list += fmt.Sprintf(" and %d more", len(pointers)-most)
	}
	return list
}
