package mcp

import (
	"cmp"
	"context"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/agentcard/agentcard/internal/catalog"
)

func changesTool() *sdk.Tool {
	return &sdk.Tool{
		Name: "list_changes", Title: "List recent changes",
		Description: "List the agents that were added, changed or removed, the latest first, and whether each change can break callers.",
		InputSchema: inputSchema(object{
			"agent":     property("string", "Only the changes of the agent with this id."),
			"namespace": property("string", "Only the changes in this namespace."),
			"breaking":  property("boolean", "Only the changes that can break callers."),
			"after":     property("string", "For older changes, the value of next in the result before."),
			"limit":     limitProperty(usualChanges),
		}),
	}
}

type changesInput struct {
	Agent     string `json:"agent"`
	Namespace string `json:"namespace"`
	Breaking  bool   `json:"breaking"`
	After     string `json:"after"`
	Limit     int    `json:"limit"`
}

type changesOutput struct {
	Notice  string   `json:"notice"`
	Changes []change `json:"changes"`
	Next    string   `json:"next,omitempty"`
}

type change struct {
	At       string             `json:"at"`
	Agent    string             `json:"agent"`
	Kind     catalog.ChangeKind `json:"kind"`
	Revision int                `json:"revision"`
	Breaking bool               `json:"breaking"`
	Summary  string             `json:"summary,omitempty"`
}

func (t tools) listChanges(ctx context.Context, in changesInput) (*changesOutput, error) {
	in.Limit = cmp.Or(in.Limit, usualChanges)
	feed, err := t.service.Changes(ctx, catalog.FeedQuery(in))
	if err != nil {
		return nil, err
	}
	out := &changesOutput{notice, make([]change, len(feed.Changes)), feed.Next}
	for i, c := range feed.Changes {
		out.Changes[i] = change{c.At.Format(time.RFC3339), c.Agent, c.Kind, c.Revision, c.Breaking, compact(c.Summary, proseLength)}
	}
	return out, nil
}
