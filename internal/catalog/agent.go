package catalog

import (
	"cmp"
	"time"

	"github.com/agentcard/agentcard/card"
)

// The JSON of Agent, Revision, Change and Token is also how they are stored and backed up:
// fields can be added, and none can be renamed or change its type.

// An Agent sums up an agent as of its latest revision. Its text is strangers' text, of any length.
type Agent struct {
	// ID is "namespace/name" as a slug, or what the importer chose. It may have any number of slashes.
	ID        string `json:"id"`
	Name      string `json:"name"`
	Namespace string `json:"namespace"`
	// Version is the agent's own. Protocols are the A2A versions that its endpoints speak.
	Version     string      `json:"version"`
	Revision    int         `json:"revision"`
	Description string      `json:"description"`
	Protocols   []string    `json:"protocols"`
	Layout      card.Layout `json:"layout"`
	// Endpoint is the URL of the preferred endpoint.
	Endpoint string      `json:"endpoint"`
	Skills   []SkillName `json:"skills"`
	// Tags holds each tag of its skills once.
	Tags        []string  `json:"tags"`
	Score       int       `json:"score"`
	Grade       string    `json:"grade"`
	Fingerprint string    `json:"fingerprint"`
	Signature   Signature `json:"signature"`
	Source      Source    `json:"source"`
	Health      Health    `json:"health"`
	CreatedAt   time.Time `json:"createdAt"`
	// UpdatedAt and UpdatedBy are those of the latest revision.
	UpdatedAt time.Time `json:"updatedAt"`
	UpdatedBy string    `json:"updatedBy"`
	// RemovedAt is set from removal until undeletion.
	RemovedAt time.Time `json:"removedAt,omitzero"`
}

// IsRemoved reports whether the agent is hidden from lists and searches.
func (a *Agent) IsRemoved() bool { return !a.RemovedAt.IsZero() }

// A SkillName names a skill.
type SkillName struct {
	ID   string `json:"id"`
	Name string `json:"name"`
}

// A Source is where a card came from. For pasted text or standard input it is empty.
type Source struct {
	// URL is where the card is fetched, now and at each refresh.
	URL string `json:"url,omitempty"`
	// Entry is set for a card that stands inside the AI Catalog listing at URL, to its identifier there.
	Entry string `json:"entry,omitempty"`
	// Path is the absolute path of a file, on the importer's machine.
	Path string `json:"path,omitempty"`
}

func (s Source) String() string {
	if s.Entry != "" {
		return s.URL + "#" + s.Entry
	}
	return cmp.Or(s.URL, s.Path, "pasted text")
}

// A Signature is what came of checking a card against the catalog's trusted keys.
type Signature struct {
	// Status is "valid", "partial", "invalid", "unknown-key" or "unsigned".
	Status string `json:"status"`
	// KeyID names the trusted key of a valid or partial signature.
	KeyID string `json:"kid,omitempty"`
}

// A HealthStatus says how the last fetch of an agent's card went.
type HealthStatus string

// The states of health. In Unreachable and CardRefused, the catalog keeps the last good card.
const (
	Unwatched   HealthStatus = "unwatched" // the card came from no URL
	Healthy     HealthStatus = "ok"
	Unreachable HealthStatus = "unreachable"
	CardRefused HealthStatus = "refused"
)

// Health is the state of an agent's source.
type Health struct {
	Status    HealthStatus `json:"status"`
	CheckedAt time.Time    `json:"checkedAt,omitzero"`
	// Message says what went wrong, and Failures how many times in a row.
	Message  string `json:"message,omitempty"`
	Failures int    `json:"failures,omitzero"`
}

// A Revision is one version of an agent's card.
type Revision struct {
	// Revision counts from 1, without gaps.
	Revision    int       `json:"revision"`
	Version     string    `json:"version"`
	Fingerprint string    `json:"fingerprint"`
	Signature   Signature `json:"signature"`
	Source      Source    `json:"source"`
	// Breaking and Summary compare it with the revision before.
	Breaking  bool      `json:"breaking"`
	Summary   string    `json:"summary"`
	CreatedAt time.Time `json:"createdAt"`
	CreatedBy string    `json:"createdBy"`
	// RewrittenAt and RewrittenBy are set if other bytes with the same fingerprint came later, and took the place.
	RewrittenAt time.Time `json:"rewrittenAt,omitzero"`
	RewrittenBy string    `json:"rewrittenBy,omitempty"`
}

// A ChangeKind says what happened to an agent.
type ChangeKind string

// The kinds of change.
const (
	AgentCreated     ChangeKind = "created"
	AgentUpdated     ChangeKind = "updated"
	AgentRemoved     ChangeKind = "removed"
	AgentUndeleted   ChangeKind = "undeleted"
	AgentPurged      ChangeKind = "purged"
	SourceChanged    ChangeKind = "source-changed"    // the id was bound to another source
	SignatureChanged ChangeKind = "signature-changed" // the same card has another signature status, or a new one is no longer valid
)

// A Change is an entry of the feed.
type Change struct {
	// Seq grows with each change, in the order of commits. It may skip numbers.
	Seq       int64      `json:"seq"`
	Kind      ChangeKind `json:"kind"`
	Agent     string     `json:"agent"`
	Name      string     `json:"name"`
	Namespace string     `json:"namespace"`
	// Revision is the agent's latest after the change. For AgentUpdated, compare it with the one before.
	Revision int       `json:"revision"`
	Breaking bool      `json:"breaking"`
	Summary  string    `json:"summary"`
	At       time.Time `json:"at"`
	By       string    `json:"by"`
}
