package catalog

// These give lists a name in JSON, in the API and in the commands' output alike.
type (
	// A ResultList is the answer to an import or a refresh.
	ResultList struct {
		Results []ImportResult `json:"results"`
	}
	// A RevisionList is an agent's history.
	RevisionList struct {
		ID        string     `json:"id"`
		Revisions []Revision `json:"revisions"`
	}
	// A TokenList holds tokens without their secrets.
	TokenList struct {
		Tokens []Token `json:"tokens"`
	}
	// A RefreshRequest names the agents to refresh, or none for all.
	RefreshRequest struct {
		IDs []string `json:"ids,omitempty"`
	}
)
