package catalog

import (
	"cmp"
	"context"
	"fmt"
	"strconv"

	"github.com/agentcard/agentcard/diff"
)

// History returns an agent's revisions, the latest first.
func (c *Catalog) History(ctx context.Context, id string) ([]Revision, error) {
	if _, err := loadAgent(ctx, c.db, Read, id); err != nil {
		return nil, err
	}
	return records[Revision](ctx, c.db, "SELECT record FROM revisions WHERE agent = $1 ORDER BY revision DESC", id)
}

// A Comparison is what differs between two revisions of an agent.
type Comparison struct {
	ID   string `json:"id"`
	From int    `json:"from"`
	To   int    `json:"to"`
	diff.Result
}

// Compare compares two revisions. Zero for to is the latest, and zero for from the one before to, if there is one.
func (c *Catalog) Compare(ctx context.Context, id string, from, to int) (*Comparison, error) {
	agent, err := loadAgent(ctx, c.db, Read, id)
	if err != nil {
		return nil, err
	}
	to = cmp.Or(to, agent.Revision)
	from = cmp.Or(from, max(to-1, 1))
	after, _, err := loadCard(ctx, c.db, &agent.Agent, to)
	if err != nil {
		return nil, err
	}
	before, _, err := loadCard(ctx, c.db, &agent.Agent, from)
	if err != nil {
		return nil, err
	}
	return &Comparison{id, from, to, diff.Compare(before, after)}, nil
}

// A FeedQuery asks for a page of changes, the latest first.
type FeedQuery struct {
	// Agent and Namespace, if set, narrow the feed to one.
	Agent, Namespace string
	// Breaking leaves out the changes that break no caller.
	Breaking bool
	// After is the Next of the page before.
	After string
	// Limit is [DefaultLimit] if zero.
	Limit int
}

// A Feed is a page of changes.
type Feed struct {
	Changes []Change `json:"changes"`
	// Next is the cursor for older changes, and empty at the end.
	Next string `json:"next,omitempty"`
}

// Changes returns recent changes across all agents.
func (c *Catalog) Changes(ctx context.Context, query FeedQuery) (*Feed, error) {
	p, err := Require(ctx, Read)
	if err != nil {
		return nil, err
	}
	limit, err := pageLimit(query.Limit)
	if err != nil {
		return nil, err
	}
	text, args := "SELECT record FROM changes WHERE 1 = 1", []any{}
	where := func(condition string, arg any) {
		args = append(args, arg)
		text += fmt.Sprintf(" AND %s $%d", condition, len(args))
	}
	if query.After != "" {
		seq, err := strconv.ParseInt(query.After, 10, 64)
		if err != nil {
			return nil, invalidf("%.50q is no cursor of the feed", query.After)
		}
		where("seq <", seq)
	}
	if query.Agent != "" {
		if !isID(query.Agent) {
			return nil, noSuchAgent(query.Agent)
		}
		where("agent =", query.Agent)
	}
	if query.Namespace != "" {
		where("namespace =", NamespaceKey(query.Namespace))
	}
	if p.Namespace != "" {
		where("namespace =", p.Namespace)
	}
	if query.Breaking {
		text += " AND breaking = 1"
	}
	changes, err := records[Change](ctx, c.db, fmt.Sprintf("%s ORDER BY seq DESC LIMIT %d", text, limit+1), args...)
	if len(changes) > limit {
		return &Feed{changes[:limit], strconv.FormatInt(changes[limit-1].Seq, 10)}, err
	}
	return &Feed{Changes: changes}, err
}
