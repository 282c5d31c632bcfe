package sign

import (
	"github.com/agentcard/agentcard/card"
	"github.com/agentcard/agentcard/internal/jsondoc"
	"github.com/agentcard/agentcard/internal/spec"
)

// A Form is a way to turn a card into the bytes that are signed. None includes "signatures".
type Form string

// The forms. The last three leave parts of some cards out.
const (
	// Raw is RFC 8785 of the card as it stands. The Go SDK uses it.
	Raw Form = "raw"
	// Spec is section 8.4.1 of the specification: Raw without default values.
	Spec Form = "spec"
	// Pruned has only the fields of 1.0, and no empty value. The JavaScript SDK uses it.
	Pruned Form = "pruned"
	// Python10 is like Pruned, with 0.x fields converted, and written by Python's json.dumps.
	Python10 Form = "python-1.0"
	// Python03 has only the fields of 0.3, no empty value and no default, and is written by json.dumps.
	Python03 Form = "python-0.3"

	// resolved is what JavaScript checks after its resolver: for ProtoJSON, Pruned without any scheme.
	// It is never signed and never accepted. It only explains what that SDK does.
	resolved Form = "resolved"
)

// forms lists the fullest first, so that bytes which several forms share go by that name.
var forms = [...]Form{Raw, Spec, Pruned, Python10, Python03}

// A payload is a card in one form.
type payload struct {
	form  Form
	bytes []byte // nil where the form's SDK could never have signed this card
	// holds reports whether a value of the card is in the bytes as it stands. For a container it says nothing of the children.
	holds func(*jsondoc.Value) bool
	// implied are values that follow from the bytes, but that the bytes would also fit a card without.
	implied valueSet
	// fault is the first thing that the form's SDK would coerce or fail on.
	fault *fault
}

// A fault is a place in a card and what is wrong there.
type fault struct {
	at      *jsondoc.Value
	message string
}

// payloads makes each form of one card once, when it is first needed.
type payloads struct {
	card *card.Card
	made map[Form]*payload
}

func newPayloads(c *card.Card) *payloads { return &payloads{c, map[Form]*payload{}} }

func (ps *payloads) of(form Form) *payload {
	if ps.made[form] == nil {
		ps.made[form] = ps.build(form)
	}
	return ps.made[form]
}

func (ps *payloads) build(form Form) *payload {
	doc := ps.card.Doc()
	switch form {
	case Raw, Spec:
		var defaults valueSet
		if form == Spec {
			if eachDefault(doc.Root, spec.Card, func(v *jsondoc.Value, _ *spec.Field) { defaults.add(v) }); defaults.words == nil {
				return ps.of(Raw)
			}
		}
		holds := func(v *jsondoc.Value) bool { return !isSignatures(v) && !defaults.has(v) }
		return &payload{form: form, bytes: rfc8785.append(make([]byte, 0, len(doc.Source)), doc.Root, holds), holds: holds}
	case Python03:
		if !doc.Root.Get("url").IsSet() { // as with every 1.0 card
			return &payload{form: form, holds: new(valueSet).has, fault: &fault{doc.Root, `the card has no "url"`}}
		}
	case resolved:
		if !ps.card.JSParsesAsProto() || spec.Get(doc.Root, "securitySchemes") == nil {
			return ps.of(Pruned)
		}
	}
	return project(doc, form)
}
