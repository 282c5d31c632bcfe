package mcp

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/agentcard/agentcard/internal/catalog"
)

// maxCardBytes is about 25,000 tokens, the most that common clients take from a tool.
const maxCardBytes = 100_000

func cardTool() *sdk.Tool {
	return &sdk.Tool{
		Name: "get_agent_card", Title: "Get an agent's card",
		Description: "Get an agent's whole A2A Agent Card, with its health and the status of its signature.",
		InputSchema: inputSchema(object{
			"agent":    property("string", "The agent's id, such as acme/tides."),
			"revision": object{"type": "integer", "description": "The latest if left out.", "minimum": 1},
		}, "agent"),
	}
}

type cardInput struct {
	Agent    string `json:"agent"`
	Revision int    `json:"revision"`
}

type cardOutput struct {
	Notice         string               `json:"notice"`
	Agent          string               `json:"agent"`
	Revision       int                  `json:"revision"`
	LatestRevision int                  `json:"latestRevision"`
	RemovedAt      time.Time            `json:"removedAt,omitzero"`
	Health         catalog.HealthStatus `json:"health"`
	Signature      string               `json:"signature"`
	SecretsMasked  bool                 `json:"secretsMasked,omitzero"`
	Card           json.RawMessage      `json:"card"`
}

// getAgentCard has no output schema: to check one, the SDK would reorder the card's keys and round its numbers.
func (t tools) getAgentCard(ctx context.Context, in cardInput) (any, error) {
	d, err := t.service.Detail(ctx, in.Agent, in.Revision)
	if err != nil {
		return nil, err
	}
	c, masked, err := t.maskedCard(ctx, in.Agent, d.Revision)
	if err != nil {
		return nil, err
	}
	text := c.Doc().Root.Compact()
	if len(text) > maxCardBytes {
		return nil, &catalog.Error{Status: http.StatusBadRequest, Message: fmt.Sprintf(
			"this card has %d bytes, and the tool gives %d at most; search_skills has its endpoint and auth, and `agentcard catalog export` all of it", len(text), maxCardBytes)}
	}
	return cardOutput{notice, d.ID, d.Revision, d.LatestRevision, d.RemovedAt, d.Health.Status, d.Signature.Status, masked, text}, nil
}
