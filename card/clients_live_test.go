package card_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os/exec"
	"reflect"
	"slices"
	"testing"

	a2a03 "github.com/a2aproject/a2a-go/a2a"
	client03 "github.com/a2aproject/a2a-go/a2aclient"
	"github.com/a2aproject/a2a-go/v2/a2aclient"
	"github.com/a2aproject/a2a-go/v2/a2aclient/agentcard"

	"github.com/agentcard/agentcard/card"
	"github.com/agentcard/agentcard/internal/testenv"
)

// An outcome is what a real SDK did with a card. Creating a client opens no connection.
type outcome struct {
	Created      bool
	Requirements []map[string][]string
}

func requirementsOf[R ~map[N]S, N ~string, S ~[]string](list []R) (plain []map[string][]string) {
	for _, requirement := range list {
		plain = append(plain, map[string][]string{})
		for name, scopes := range requirement {
			plain[len(plain)-1][string(name)] = scopes
		}
	}
	return plain
}

func goCurrent(ctx context.Context, data []byte) (o outcome) {
	defer func() { _ = recover() }() // on a null interface
	parsed, err := agentcard.DefaultCardParser(data)
	if err == nil {
		_, err = a2aclient.NewFromCard(ctx, parsed)
		o = outcome{err == nil, requirementsOf(parsed.SecurityRequirements)}
	}
	return o
}

func goLegacy(ctx context.Context, data []byte) outcome {
	var parsed a2a03.AgentCard
	if json.Unmarshal(data, &parsed) != nil {
		return outcome{}
	}
	_, err := client03.NewFromCard(ctx, &parsed)
	return outcome{err == nil, requirementsOf(parsed.Security)}
}

func readableMutants(t *testing.T) (cards []*card.Card) {
	t.Helper()
	for _, file := range testenv.Mutants(t, 9, 1500) {
		if c, err := card.Parse(file.Data); err == nil {
			cards = append(cards, c)
		}
	}
	return cards
}

// checkOutcome wants "unusable" exactly where the SDK made no client, and "ok" only where it saw the requirements.
func checkOutcome(t *testing.T, c *card.Card, client card.Client, got outcome) {
	t.Helper()
	normal := func(list []map[string][]string) map[string]bool {
		set := map[string]bool{}
		for _, requirement := range list {
			for name, scopes := range requirement {
				requirement[name] = slices.Compact(append([]string{}, slices.Sorted(slices.Values(scopes))...))
			}
			set[fmt.Sprint(requirement)] = true
		}
		return set
	}
	var meant []map[string][]string
	for _, requirement := range c.Security {
		meant = append(meant, map[string][]string{})
		for _, need := range requirement {
			meant[len(meant)-1][need.Scheme] = need.Scopes
		}
	}
	for _, p := range c.Clients() {
		if p.Client == client && (got.Created == (p.Verdict == card.Unusable) || p.Verdict == card.OK && len(meant) > 0 && !reflect.DeepEqual(normal(got.Requirements), normal(meant))) {
			t.Errorf("predicted %+v, but the SDK gave %+v for\n%s", p, got, c.Doc().Root.Compact())
		}
	}
}

func TestPredictionsMatchTheGoSDKs(t *testing.T) {
	for _, c := range readableMutants(t) {
		checkOutcome(t, c, card.Go10, goCurrent(t.Context(), c.Bytes()))
		checkOutcome(t, c, card.Go03, goLegacy(t.Context(), c.Bytes()))
	}
}

func TestPredictionsMatchTheJavaScriptSDKs(t *testing.T) {
	testenv.NodeModules(t)
	cards := readableMutants(t)
	var texts []string
	for _, c := range cards {
		texts = append(texts, string(c.Bytes()))
	}
	job, err := json.Marshal(texts)
	if err != nil {
		t.Fatal(err)
	}
	node := exec.CommandContext(t.Context(), "node", "testdata/clients.mjs")
	node.Stdin, node.Stderr = bytes.NewReader(job), t.Output()
	output, err := node.Output()
	var outcomes [][2]outcome
	if err != nil || json.Unmarshal(output, &outcomes) != nil || len(outcomes) != len(cards) {
		t.Fatalf("%v: %.200s", err, output)
	}
	for i, c := range cards {
		checkOutcome(t, c, card.JS10, outcomes[i][0])
		checkOutcome(t, c, card.JS03, outcomes[i][1])
	}
}
