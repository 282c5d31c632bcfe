package mcp

import (
	"cmp"
	"context"
	"net/http"
	"slices"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/agentcard/agentcard/card"
	"github.com/agentcard/agentcard/internal/catalog"
)

func searchTool() *sdk.Tool {
	filters := object{}
	for _, facet := range catalog.Facets() {
		filters[facet.Name] = object{"type": "array", "items": object{"type": "string"}, "description": "Only agents " + facet.Help + "."}
	}
	return &sdk.Tool{
		Name: "search_skills", Title: "Search skills",
		Description: "Find the agents' skills that fit a task, the best first, each with the endpoint and the auth that a caller needs. " +
			"It matches words and not meanings: if nothing fits, try other words.",
		InputSchema: inputSchema(object{
			"query":  object{"type": "string", "description": "The task, in a few words.", "pattern": `\S`},
			"limit":  limitProperty(usualSkills),
			"filter": inputSchema(filters),
		}, "query"),
	}
}

type searchInput struct {
	Query  string         `json:"query"`
	Limit  int            `json:"limit"`
	Filter catalog.Filter `json:"filter"`
}

type searchOutput struct {
	Notice  string       `json:"notice"`
	Results []foundSkill `json:"results"`
}

type foundSkill struct {
	Agent       string     `json:"agent" jsonschema:"The agent's id, for get_agent_card."`
	AgentName   string     `json:"agentName"`
	Skill       string     `json:"skill,omitempty" jsonschema:"The skill's id. It is left out for an agent without skills."`
	Name        string     `json:"name,omitempty"`
	Description string     `json:"description,omitempty"`
	Score       float64    `json:"score" jsonschema:"It compares the results of one search, and says nothing of trust."`
	Matched     []string   `json:"matched" jsonschema:"The words of the query that were found."`
	Endpoints   []endpoint `json:"endpoints" jsonschema:"The preferred one is first."`
	Auth        []string   `json:"auth" jsonschema:"A caller needs any one of these."`
}

type endpoint struct {
	URL       string `json:"url"`
	Transport string `json:"transport"`
	Protocol  string `json:"protocol" jsonschema:"The A2A version."`
	Tenant    string `json:"tenant,omitempty"`
}

func (t tools) searchSkills(ctx context.Context, in searchInput) (*searchOutput, error) {
	results, err := t.searcher.Search(ctx, catalog.SearchQuery{Text: in.Query, Limit: cmp.Or(in.Limit, usualSkills), Filter: catalog.FilterOf(map[string][]string(in.Filter))})
	if err != nil {
		return nil, err
	}
	out, cards := &searchOutput{notice, []foundSkill{}}, map[string]*card.Card{}
	for _, hit := range results.Results {
		if cards[hit.Agent] == nil {
			cards[hit.Agent], _, err = t.maskedCard(ctx, hit.Agent, 0)
			if catalog.StatusOf(err) == http.StatusNotFound { // purged meanwhile
				continue
			} else if err != nil {
				return nil, err
			}
		}
		out.Results = append(out.Results, describe(hit, cards[hit.Agent]))
	}
	return out, nil
}

func describe(hit catalog.SearchHit, c *card.Card) foundSkill {
	found := foundSkill{
		Agent: hit.Agent, AgentName: compact(hit.AgentName, nameLength), Skill: compact(hit.Skill, nameLength), Name: compact(hit.Name, nameLength),
		Description: compact(hit.Description, proseLength), Score: hit.Score, Matched: hit.Matched, Endpoints: []endpoint{},
	}
	if hit.Skill == "" {
		found.Description = compact(c.Description, proseLength)
	}
	for _, i := range c.Interfaces[:min(len(c.Interfaces), maxListItems)] {
		found.Endpoints = append(found.Endpoints,
			endpoint{compact(i.URL, urlLength), compact(i.Binding, nameLength), compact(i.Speaks(), nameLength), compact(i.Tenant, nameLength)})
	}
	security := c.Security
	if at := slices.IndexFunc(c.Skills, func(s card.Skill) bool { return s.ID == hit.Skill && s.Name == hit.Name }); at >= 0 {
		security = c.SkillSecurity(c.Skills[at])
	}
	found.Auth = compactList(explainAuth(c, security), urlLength)
	return found
}

// explainAuth never says that a caller needs nothing where the card only fails to say what.
func explainAuth(c *card.Card, security []card.Requirement) []string {
	if len(security) > 0 {
		return c.Explain(security[:min(len(security), maxListItems)])
	}
	lines := []string{"none that the card requires"}
	for _, scheme := range c.Schemes {
		lines = append(lines, "perhaps "+scheme.Explain()+", which it defines")
	}
	return lines
}
