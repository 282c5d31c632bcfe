package catalog

import (
	"context"

	"github.com/agentcard/agentcard/card"
	"github.com/agentcard/agentcard/internal/jsondoc"
	"github.com/agentcard/agentcard/lint"
)

// A Detail is all that the catalog says of an agent at one revision.
type Detail struct {
	// Agent describes the revision that was asked for. Its id, namespace, source and health are today's.
	Agent
	LatestRevision int `json:"latestRevision"`
	// Skills takes the place of the summary's.
	Skills  []Skill  `json:"skills"`
	Servers []Server `json:"servers"`
	// Capabilities holds every flag that the card states, on or off, also those that A2A doesn't define.
	Capabilities map[string]bool `json:"capabilities"`
	Extensions   []Extension     `json:"extensions"`
	Schemes      []card.Scheme   `json:"schemes"`
	// Security holds alternatives, and Auth the same in plain words.
	Security           []card.Requirement `json:"security"`
	Auth               []string           `json:"auth"`
	DefaultInputModes  []string           `json:"defaultInputModes"`
	DefaultOutputModes []string           `json:"defaultOutputModes"`
	Provider           card.Provider      `json:"provider"`
	DocumentationURL   string             `json:"documentationUrl,omitempty"`
	Findings           []lint.Finding     `json:"findings"`

	// Card is the parsed card, with the imported bytes. Unlike the other fields, it has no secret masked. The API doesn't carry it.
	Card *card.Card `json:"-"`
}

// A Skill is an entry of the catalog. Its modes and security are its own, else the card's.
type Skill struct {
	// Key is "<agent id>.<skill id>".
	Key         string             `json:"key"`
	ID          string             `json:"id"`
	Name        string             `json:"name"`
	Description string             `json:"description"`
	Tags        []string           `json:"tags"`
	Examples    []string           `json:"examples"`
	InputModes  []string           `json:"inputModes"`
	OutputModes []string           `json:"outputModes"`
	Security    []card.Requirement `json:"security"`
	// Auth is Security in plain words, one line for each alternative.
	Auth      []string `json:"auth"`
	Streaming bool     `json:"streaming"`
}

// A Server is an endpoint. The first is the preferred one.
type Server struct {
	URL       string `json:"url"`
	Transport string `json:"transport"`
	Protocol  string `json:"protocol"`
	Tenant    string `json:"tenant,omitempty"`
}

// An Extension is a protocol extension that the agent understands.
type Extension struct {
	URI         string `json:"uri"`
	Description string `json:"description,omitempty"`
	Required    bool   `json:"required"`
}

// Agents returns the summaries of some agents, by id, in one query. It leaves out those that
// don't exist for the principal, and keeps the removed ones.
func (c *Catalog) Agents(ctx context.Context, ids []string) (map[string]*Agent, error) {
	p, err := Require(ctx, Read)
	if err != nil {
		return nil, err
	}
	stored, err := loadAgents(ctx, c.db, "id", idArgs(ids))
	agents := make(map[string]*Agent, len(stored))
	for id, agent := range stored {
		if p.sees(agent.Namespace) {
			agents[id] = &agent.Agent
		}
	}
	return agents, err
}

// Detail describes an agent at a revision, and at the latest for zero.
// Like Export, History and Compare, it works for a removed agent too: see [Agent.IsRemoved].
func (c *Catalog) Detail(ctx context.Context, id string, revision int) (*Detail, error) {
	agent, err := loadAgent(ctx, c.db, Read, id)
	if err != nil {
		return nil, err
	}
	original, stored, err := loadCard(ctx, c.db, &agent.Agent, revision)
	if err != nil {
		return nil, err
	}
	shown := c.read(original)
	parsed := shown.Card
	d := &Detail{
		Agent: agent.Agent, LatestRevision: agent.Revision, Card: original, Findings: shown.report.Findings,
		Capabilities: capabilityFlags(parsed), Schemes: parsed.Schemes, Security: parsed.Security, Auth: parsed.Explain(parsed.Security),
		DefaultInputModes: parsed.DefaultInputModes, DefaultOutputModes: parsed.DefaultOutputModes,
		Provider: parsed.Provider, DocumentationURL: parsed.DocumentationURL,
		Servers:    mapped(parsed.Interfaces, func(i card.Interface) Server { return Server{i.URL, i.Binding, i.Speaks(), i.Tenant} }),
		Extensions: mapped(parsed.Capabilities.Extensions, func(e card.Extension) Extension { return Extension{e.URI, e.Description, e.Required} }),
	}
	d.describe(shown)
	d.Fingerprint = stored.Fingerprint
	d.Revision, d.Signature, d.UpdatedAt, d.UpdatedBy = stored.Revision.Revision, stored.Signature, stored.CreatedAt, stored.CreatedBy
	d.Skills = mapped(parsed.Skills, func(s card.Skill) Skill {
		auth := d.Auth
		if len(s.Security) > 0 {
			auth = parsed.Explain(s.Security)
		}
		return Skill{
			Key: id + "." + s.ID, ID: s.ID, Name: s.Name, Description: s.Description, Tags: s.Tags, Examples: s.Examples,
			InputModes: parsed.InputModes(s), OutputModes: parsed.OutputModes(s), Security: parsed.SkillSecurity(s), Auth: auth,
			Streaming: parsed.Capabilities.Streaming == card.On,
		}
	})
	return d, nil
}

func capabilityFlags(c *card.Card) map[string]bool {
	flags := map[string]bool{}
	for _, member := range c.Doc().Root.Get("capabilities").Members() {
		if member.Kind() == jsondoc.Bool {
			flags[member.Key()] = member.IsTrue()
		}
	}
	for name, flag := range map[string]card.Flag{ // the model also reads these in older places and spellings
		"streaming": c.Capabilities.Streaming, "pushNotifications": c.Capabilities.PushNotifications,
		"stateTransitionHistory": c.Capabilities.StateTransitionHistory, "extendedAgentCard": c.Capabilities.ExtendedCard,
	} {
		if flag != card.Unset {
			flags[name] = flag == card.On
		}
	}
	return flags
}

// Export returns the imported bytes of a revision, and of the latest for zero.
func (c *Catalog) Export(ctx context.Context, id string, revision int) ([]byte, error) {
	agent, err := loadAgent(ctx, c.db, Read, id)
	if err != nil {
		return nil, err
	}
	stored, err := loadRevision(ctx, c.db, &agent.Agent, revision)
	if err != nil {
		return nil, err
	}
	return stored.card, nil
}
