package card

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/agentcard/agentcard/internal/authdoc"
	"github.com/agentcard/agentcard/internal/jsondoc"
	"github.com/agentcard/agentcard/internal/spec"
)

// ConvertOptions adjust [Convert].
type ConvertOptions struct {
	// Add declares endpoints that the card doesn't list, such as one for the other generation.
	// Each needs a URL and a ProtocolVersion.
	Add []Interface
	// BaseURL moves every endpoint to this origin, as [Rebase] does.
	BaseURL string
	// AllowLoss converts even if auth, an endpoint or a signature is lost.
	AllowLoss bool
}

// A Conversion is a card in another layout.
type Conversion struct {
	Card *Card
	// Losses lists what the new layout can't hold. With none, converting back gives a card of the same meaning.
	Losses []Loss
	// Notes say what was assumed, and which clients are left without an endpoint.
	Notes []string
}

// A LossKind says what a conversion lost. All but LostDetail stop it, unless that is allowed.
type LossKind string

// The kinds of loss.
const (
	LostAuth      LossKind = "auth"
	LostEndpoint  LossKind = "endpoint"
	LostSignature LossKind = "signature"
	LostDetail    LossKind = "detail"
)

// A Loss is one thing that a conversion can't carry over. Pointer refers to the original card.
type Loss struct {
	Kind    LossKind `json:"kind"`
	Pointer string   `json:"pointer"`
	Message string   `json:"message"`
}

// A LossError stops a conversion that would lose auth, an endpoint or a signature. It lists every loss.
type LossError struct{ Losses []Loss }

func (e *LossError) Error() string {
	var grave []string
	for _, loss := range e.Losses {
		if loss.Kind != LostDetail {
			grave = append(grave, loss.Pointer+": "+loss.Message)
		}
	}
	return "the card would lose something that callers need: " + strings.Join(grave, "; ")
}

// Convert writes a card in the 1.0, 0.3 or dual layout. It edits the text, so unknown fields and
// formatting stay. An endpoint keeps the protocol version that it speaks: rewriting a card upgrades no server.
func Convert(c *Card, to Layout, options ConvertOptions) (*Conversion, error) {
	target, ok := map[Layout]spec.Versions{Layout03: spec.V030, Layout10: spec.V100, LayoutDual: spec.Dual}[to]
	if !ok {
		return nil, fmt.Errorf("can't write the layout %q: choose 1.0, 0.3 or dual", to)
	}
	return rewrite(c, options.AllowLoss, func(w *rewriter) error {
		w.to = target
		w.useCamelCase(w.root, spec.Card)
		if err := w.rebase(options.BaseURL); err != nil {
			return err
		}
		w.convertAuth()
		w.convertCapabilities()
		return w.convertEndpoints(options.Add)
	})
}

// A rewriter edits a fresh copy of a card's tree.
type rewriter struct {
	root   *jsondoc.Value
	to     spec.Versions
	losses []Loss
	notes  []string
}

func rewrite(c *Card, allowLoss bool, edit func(*rewriter) error) (*Conversion, error) {
	doc, err := jsondoc.Parse(c.Bytes())
	if err != nil {
		return nil, err
	}
	w := &rewriter{root: doc.Root}
	if err := edit(w); err != nil {
		return nil, err
	}
	if signatures := w.root.Get("signatures"); signatures.Len() > 0 && string(doc.Bytes()) != doc.Source {
		w.lose(LostSignature, signatures, "the card changes, so its signatures no longer hold; sign the result again")
		w.root.Delete("signatures")
	}
	if !allowLoss && slices.ContainsFunc(w.losses, func(l Loss) bool { return l.Kind != LostDetail }) {
		return nil, &LossError{w.losses}
	}
	doc.DropBOM = true
	result, err := Parse(doc.Bytes())
	if err != nil {
		return nil, errors.New("the result would be over the limits for a card, or no card at all; split it up, or keep its layout")
	}
	return &Conversion{Card: result, Losses: w.losses, Notes: w.notes}, nil
}

func (w *rewriter) lose(kind LossKind, at *jsondoc.Value, format string, args ...any) {
	w.losses = append(w.losses, Loss{kind, at.Pointer(), fmt.Sprintf(format, args...)})
}

func (w *rewriter) note(format string, args ...any) {
	w.notes = append(w.notes, fmt.Sprintf(format, args...))
}

// useCamelCase respells known fields, and drops duplicates that a later one overrides, so that
// no copy of a field survives in the old layout's form.
func (w *rewriter) useCamelCase(v *jsondoc.Value, t *spec.Type) {
	if t = t.For(v); t.Elem != nil {
		for _, child := range v.Children() {
			w.useCamelCase(child, t.Elem)
		}
	}
	for _, field := range t.Fields {
		member := spec.Get(v, field.Name)
		if member == nil {
			continue
		}
		if member.Key() != field.Name {
			member.Rename(field.Name)
		}
		isOverridden := func(other *jsondoc.Value) bool { return other != member && other.Key() == field.Name }
		if slices.ContainsFunc(v.Members(), isOverridden) {
			w.lose(lossKindOf(member), member, "this key appears more than once, and only its last value stays")
			v.DeleteFunc(isOverridden)
		}
		w.useCamelCase(member, field.Type)
	}
}

// lossKindOf says what is at stake in a field.
func lossKindOf(v *jsondoc.Value) LossKind {
	if authdoc.Holds(v) {
		return LostAuth
	}
	if pointer := v.Pointer(); pointer == "/url" || strings.Contains(pointer, "Interfaces") {
		return LostEndpoint
	}
	return LostDetail
}

func (w *rewriter) convertAuth() {
	lose := func(losses []authdoc.Loss) {
		for _, loss := range losses {
			kind := LostAuth
			if loss.Harmless {
				kind = LostDetail
			}
			w.lose(kind, loss.At, "%s", loss.Message)
		}
	}
	switch old := authdoc.ReadAuthentication(w.root); {
	case old.CanTranslate():
		w.lose(LostDetail, old.Node, "this field of A2A 0.1 becomes securitySchemes, with a requirement for each scheme; check them")
		old.Translate(w.to)
	case len(old.Names) > 0 && !old.Superseded:
		w.lose(LostAuth, old.Node, "no current client reads this field of A2A 0.1, and it says too little to define %q as a scheme; write securitySchemes by hand", old.Names[0])
	}
	schemes := spec.Get(w.root, "securitySchemes")
	if schemes.Len() > 0 && schemes.Kind() != jsondoc.Object {
		w.lose(LostAuth, schemes, "this must be an object of named schemes before it can be translated")
	}
	for _, scheme := range schemes.Members() {
		lose(authdoc.SchemeLosses(scheme, w.to))
	}
	if w.to.Has(spec.V100) {
		lose(authdoc.SplitLosses(w.root))
		authdoc.SplitFlows(w.root)
	}
	for _, scheme := range schemes.Members() {
		authdoc.RespellScheme(scheme, w.to)
	}
	for _, owner := range authdoc.Owners(w.root) {
		lose(authdoc.RequirementLosses(owner, w.to))
		authdoc.RespellRequirements(owner, w.to)
	}
}

func (w *rewriter) convertCapabilities() {
	capabilities := w.root.Get("capabilities")
	if history := capabilities.Get("stateTransitionHistory"); history != nil && w.to == spec.V100 {
		w.lose(LostDetail, history, "1.0 has no stateTransitionHistory")
		history.Remove()
	}
	const legacyName = "supportsAuthenticatedExtendedCard"
	current, legacy := spec.Get(capabilities, "extendedAgentCard"), spec.Get(w.root, legacyName)
	switch {
	case current == nil && legacy != nil && w.to.Has(spec.V100):
		if !capabilities.IsSet() {
			capabilities = spec.Card.Put(w.root, "capabilities", jsondoc.NewObject())
		}
		if capabilities.Kind() != jsondoc.Object {
			return
		}
		spec.Capabilities.Put(capabilities, "extendedAgentCard", legacy)
	case legacy == nil && current != nil && w.to.Has(spec.V030):
		spec.Card.Put(w.root, legacyName, current)
	case current != nil && legacy != nil && w.to != spec.Dual && !jsondoc.Equal(current, legacy):
		w.lose(LostDetail, legacy, "this disagrees with capabilities.extendedAgentCard, and only one of them can stay")
	}
	switch w.to {
	case spec.V100:
		w.root.Delete(legacyName)
	case spec.V030:
		capabilities.Delete("extendedAgentCard")
	}
}
