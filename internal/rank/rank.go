// Package rank finds the skills that fit a request, by field-weighted BM25
// over an in-memory index. It uses no model and keeps none of the text that it
// is given.
//
// A ranking depends only on the agents that the index holds, never on the order
// in which they were put or removed.
package rank

// Agent is the text of one agent. An agent without skills is never found; give
// it one empty [Skill] to have it found by its own name and description.
type Agent[T any] struct {
	// ID is the key for replacing and removing, and the order of equal scores.
	ID          string
	Name        string
	Description string
	Skills      []Skill
	// Data is kept as it is, for [Query.Filter] and [Hit.Data].
	Data T
}

// Skill is the text of one skill.
type Skill struct {
	Name        string
	Description string
	Tags        []string
	Examples    []string
}

// Field is a place where a word can match.
type Field string

// The fields that are searched.
const (
	Name             Field = "name"
	Description      Field = "description"
	Tags             Field = "tags"
	Examples         Field = "examples"
	AgentName        Field = "agentName"
	AgentDescription Field = "agentDescription"
)

// DefaultLimit is the number of hits for a query that sets no limit.
const DefaultLimit = 10

// MaxQueryBytes is the length of the longest query text.
const MaxQueryBytes = 4096

// Query is a request and how to answer it.
type Query[T any] struct {
	Text string
	// Limit is the most hits to return; [DefaultLimit] unless it is positive.
	Limit int
	// Prefix lets the last word match the words that it begins, unless a space
	// or punctuation follows it.
	Prefix bool
	// OnePerAgent keeps only the best skill of each agent.
	OnePerAgent bool
	// Filter, if set, admits agents by their [Agent.Data] before the limit
	// applies. One search may call it for every agent, so it should compare
	// fields and no more; a small T with no pointer to follow is the fastest.
	// It must not use the index.
	Filter func(T) bool
}

// Hit is a skill that fits a query.
type Hit[T any] struct {
	// Agent is the [Agent.ID], and Skill a position in its [Agent.Skills].
	Agent string
	Skill int
	// Score compares the hits of one query. It has no upper bound.
	Score float64
	Data  T
}

// Result is the answer to a query.
type Result[T any] struct {
	// Hits has the best first; equal scores are in order of agent, then skill.
	Hits []Hit[T]
	// sought maps each term that was looked for to the query word behind it.
	sought   map[string]origin
	openings openings
}
