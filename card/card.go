// Package card reads an A2A Agent Card of any version into one model, writes and converts
// every layout, and predicts which SDK clients can read a card.
//
// [Parse] is lenient: a card with wrong fields is still a card, and package lint says what
// is wrong with it. The model is a view. The text stays whole beside it, so unknown fields,
// key order and number text survive every function here.
package card

import (
	"github.com/go-json-experiment/json/jsontext"

	"github.com/agentcard/agentcard/internal/jsondoc"
	"github.com/agentcard/agentcard/internal/spec"
)

// A Layout is the shape of a card's JSON. It says nothing of the protocol that the endpoints speak.
type Layout string

// The layouts. Dual holds the 0.3 and the 1.0 spelling side by side, and every SDK reads it.
const (
	Layout01   Layout = "0.1"
	Layout02   Layout = "0.2"
	Layout03   Layout = "0.3"
	Layout10   Layout = "1.0"
	LayoutDual Layout = "dual"
)

// A Card is an Agent Card. A field that is absent, or of the wrong type, has its zero value.
// Treat a parsed card as read-only; it is then safe for concurrent use.
// Marshalling it gives this model, which is no A2A layout: the card itself is [Card.Bytes].
type Card struct {
	Layout      Layout `json:"layout,omitzero"`
	Name        string `json:"name,omitzero"`
	Description string `json:"description,omitzero"`
	// Version is the agent's own version, not the protocol's.
	Version          string   `json:"version,omitzero"`
	Provider         Provider `json:"provider,omitzero"`
	DocumentationURL string   `json:"documentationUrl,omitzero"`
	IconURL          string   `json:"iconUrl,omitzero"`
	// Interfaces holds every endpoint once, the preferred one first.
	Interfaces   []Interface  `json:"interfaces,omitzero"`
	Capabilities Capabilities `json:"capabilities,omitzero"`
	Schemes      []Scheme     `json:"schemes,omitzero"`
	// Security holds alternatives: a caller must satisfy one of them.
	Security           []Requirement `json:"security,omitzero"`
	DefaultInputModes  []string      `json:"defaultInputModes,omitzero"`
	DefaultOutputModes []string      `json:"defaultOutputModes,omitzero"`
	Skills             []Skill       `json:"skills,omitzero"`
	Signatures         []Signature   `json:"signatures,omitzero"`

	doc         *jsondoc.Doc
	version     spec.Versions
	schemeIndex map[string]int
}

// Bytes returns the text that the card was parsed from.
func (c *Card) Bytes() []byte { return []byte(c.doc.Source) }

// Doc returns the card's tree, for the other packages of this module. It is shared:
// to edit a card, parse its Bytes again.
func (c *Card) Doc() *jsondoc.Doc { return c.doc }

// Spec returns the versions that the card is held to, for the other packages of this module.
func (c *Card) Spec() spec.Versions { return c.version }

// origin ties a part of the model to the text.
type origin struct{ node *jsondoc.Value }

// Pointer returns the part's place in the card, as an RFC 6901 pointer.
func (o origin) Pointer() string { return o.node.Pointer() }

// Node returns the part's place in the card's tree, for the other packages of this module.
func (o origin) Node() *jsondoc.Value { return o.node }

// A Provider is whoever runs the agent.
type Provider struct {
	Organization string `json:"organization,omitzero"`
	URL          string `json:"url,omitzero"`
}

// An Interface is an endpoint. For the top-level url of 0.x, its pointer is that of the card.
type Interface struct {
	origin `json:"-"`
	URL    string `json:"url,omitzero"`
	// Binding is JSONRPC, HTTP+JSON, GRPC or a custom one, as the card spells it.
	Binding string `json:"binding,omitzero"`
	// ProtocolVersion is as the card states it, and can be empty. See Speaks.
	ProtocolVersion string `json:"protocolVersion,omitzero"`
	Tenant          string `json:"tenant,omitzero"`

	current bool // listed in supportedInterfaces
}

// Speaks returns the endpoint's protocol version as Major.Minor. Where none is stated it is what
// clients assume: 1.0 in supportedInterfaces, and 0.3 elsewhere.
func (i Interface) Speaks() string {
	switch {
	case i.ProtocolVersion != "":
		return spec.MajorMinor(i.ProtocolVersion)
	case i.current:
		return spec.CurrentProtocol
	}
	return spec.MajorMinor(spec.LegacyProtocol)
}

// IsLegacy reports whether the endpoint speaks a version before 1.0.
func (i Interface) IsLegacy() bool {
	release, ok := spec.ParseRelease(i.Speaks())
	return ok && release.Major == 0 || !ok && !i.current
}

// Capabilities are the optional parts of the protocol that the agent promises.
type Capabilities struct {
	Streaming              Flag        `json:"streaming,omitzero"`
	PushNotifications      Flag        `json:"pushNotifications,omitzero"`
	StateTransitionHistory Flag        `json:"stateTransitionHistory,omitzero"`
	ExtendedCard           Flag        `json:"extendedCard,omitzero"`
	Extensions             []Extension `json:"extensions,omitzero"`
}

// A Flag is a boolean that can be absent.
type Flag uint8

// The states of a Flag.
const (
	Unset Flag = iota
	Off
	On
)

// MarshalJSON writes true, false or null.
func (f Flag) MarshalJSON() ([]byte, error) {
	return []byte([...]string{Unset: "null", Off: "false", On: "true"}[f]), nil
}

// An Extension is a protocol extension that the agent understands.
type Extension struct {
	origin      `json:"-"`
	URI         string `json:"uri,omitzero"`
	Description string `json:"description,omitzero"`
	Required    bool   `json:"required,omitzero"`
	// Params is a JSON object, or nil.
	Params jsontext.Value `json:"params,omitzero"`
}

// A Skill is one thing that the agent can do. Empty modes and security mean that the card's hold.
type Skill struct {
	origin      `json:"-"`
	ID          string        `json:"id,omitzero"`
	Name        string        `json:"name,omitzero"`
	Description string        `json:"description,omitzero"`
	Tags        []string      `json:"tags,omitzero"`
	Examples    []string      `json:"examples,omitzero"`
	InputModes  []string      `json:"inputModes,omitzero"`
	OutputModes []string      `json:"outputModes,omitzero"`
	Security    []Requirement `json:"security,omitzero"`
}

// InputModes returns the media types that a skill accepts: its own, else the card's.
func (c *Card) InputModes(s Skill) []string { return ownOr(s.InputModes, c.DefaultInputModes) }

// OutputModes returns the media types in which a skill answers: its own, else the card's.
func (c *Card) OutputModes(s Skill) []string { return ownOr(s.OutputModes, c.DefaultOutputModes) }

// SkillSecurity returns what a caller of the skill must present: its own requirements, else the card's.
func (c *Card) SkillSecurity(s Skill) []Requirement { return ownOr(s.Security, c.Security) }

func ownOr[T any](own, inherited []T) []T {
	if len(own) > 0 {
		return own
	}
	return inherited
}

// A Signature is a detached JWS. Package sign makes and checks them.
type Signature struct {
	origin    `json:"-"`
	Protected string `json:"protected,omitzero"`
	Signature string `json:"signature,omitzero"`
}
