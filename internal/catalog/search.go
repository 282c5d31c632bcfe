package catalog

import "context"

// A Searcher ranks skills for the context's principal. Package search makes one, and the pages use it.
type Searcher interface {
	Search(ctx context.Context, query SearchQuery) (*SearchResults, error)
}

// A SearchQuery is a request in words.
type SearchQuery struct {
	Text   string
	Filter Filter
	// Limit is the most hits to return, and has a default if zero.
	Limit int
	// Prefix lets the last word match the words that it begins, for a search while typing.
	Prefix bool
}

// SearchResults hold the skills that fit a query, the best first.
type SearchResults struct {
	Query   string      `json:"query"`
	Results []SearchHit `json:"results"`
}

// A SearchHit is a skill that fits a query. For an agent without skills, the skill's fields are empty.
type SearchHit struct {
	// Agent is the agent's id, and Skill the skill's.
	Agent       string   `json:"agent"`
	AgentName   string   `json:"agentName"`
	Skill       string   `json:"skill"`
	Name        string   `json:"name"`
	Description string   `json:"description"`
	Tags        []string `json:"tags"`
	Score       float64  `json:"score"`
	// Matched lists the query's words that were found, and Matches where.
	Matched []string      `json:"matched"`
	Matches []SearchMatch `json:"matches"`
}

// A SearchMatch is one text of a hit in which words were found.
type SearchMatch struct {
	// Field is name, description, tags, examples, agentName or agentDescription.
	Field string `json:"field"`
	// Text is the whole field, or the one tag or example.
	Text string `json:"text"`
	// Ranges are the words to mark, as byte offsets [start, end) in Text, in order and apart.
	Ranges [][2]int `json:"ranges"`
}
