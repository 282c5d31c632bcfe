package card

import (
	"slices"
	"strconv"

	"github.com/agentcard/agentcard/internal/ascii"
	"github.com/agentcard/agentcard/internal/authdoc"
	"github.com/agentcard/agentcard/internal/jsondoc"
	"github.com/agentcard/agentcard/internal/spec"
)

// A Client is an official SDK's client, with default options.
type Client string

// The clients: a2a-go 2.7 and 0.3.15, @a2a-js/sdk 1.3 and 0.3.14, a2a-python 1.1 and 0.3.26.
const (
	Go10     Client = "go-1.0"
	Go03     Client = "go-0.3"
	JS10     Client = "js-1.0"
	JS03     Client = "js-0.3"
	Python10 Client = "python-1.0"
	Python03 Client = "python-0.3"
)

// A Verdict says what a client makes of a card.
type Verdict string

// The verdicts, from best to worst.
const (
	// OK: the SDK creates a client, and sees the schemes and the card-level requirements as written.
	OK Verdict = "ok"
	// AuthLost: the SDK creates a client, but misreads the auth, so its calls are likely to be refused.
	AuthLost Verdict = "auth-lost"
	// Unusable: the SDK can't parse the card, or finds no endpoint that it can call.
	Unusable Verdict = "unusable"
)

// A Prediction is one client's verdict. Reason and Remedy are empty for OK.
type Prediction struct {
	Client  Client  `json:"client"`
	Verdict Verdict `json:"verdict"`
	Reason  string  `json:"reason,omitempty"`
	Remedy  string  `json:"remedy,omitempty"`
}

// Clients predicts what each official SDK makes of the card. The order is always the same.
func (c *Card) Clients() []Prediction {
	r := &reading{Card: c, root: c.doc.Root}
	r.auth = authdoc.Effective(authdoc.RequirementsOf(r.root))
	r.survey()
	predictions := []Prediction{r.go10(), r.go03(), r.js10(), r.js03(), r.python10(), r.python03()}
	for i, client := range [...]Client{Go10, Go03, JS10, JS03, Python10, Python03} {
		predictions[i].Client = client
		if predictions[i].Verdict == "" {
			predictions[i].Verdict = OK
		}
	}
	return predictions
}

// A reading is what the clients' models share. Their steps return the zero Prediction
// when nothing is wrong, so that cmp.Or gives the first fault.
type reading struct {
	*Card
	root *jsondoc.Value
	auth authdoc.Requirements // what the author meant
	doubts
}

var fine Prediction

func unusable(reason, remedy string) Prediction {
	return Prediction{Verdict: Unusable, Reason: reason, Remedy: remedy}
}

func authLost(reason, remedy string) Prediction {
	return Prediction{Verdict: AuthLost, Reason: reason, Remedy: remedy}
}

const runFix = "run `agentcard lint --fix`"

// speak is the remedy for a card that lacks what one generation reads.
func (r *reading) speak(generation spec.Versions) string {
	switch {
	case r.version.Readers().Has(generation):
		return runFix
	case generation == spec.V100:
		return "if the server speaks 1.0 too, run `agentcard convert --to dual --endpoint 1.0=URL`"
	}
	return "if the server speaks 0.3 too, run `agentcard convert --to dual --endpoint 0.3=URL`"
}

// noEndpoint is the verdict on a card without the generation's endpoint field. It comes
// before other faults, because mending those alone would not help.
func (r *reading) noEndpoint(generation spec.Versions) Prediction {
	name := "url"
	if generation == spec.V100 {
		name = "supportedInterfaces"
	}
	if len(r.Interfaces) == 0 || r.version.Readers().Has(generation) {
		return unusable("it finds no endpoint in "+name, "write "+strconv.Quote(name)+": "+spec.Card.Field(name).Example)
	}
	return unusable("it finds endpoints only in "+name, r.speak(generation))
}

func noBinding(wanted string) Prediction {
	return unusable("it speaks "+wanted+", and no endpoint has that binding", "list an endpoint that does, spelt exactly so, or register another transport in the client")
}

func wrongType(v *jsondoc.Value, want jsondoc.Kind) Prediction {
	return unusable("it can't parse "+place(v)+", which is "+v.Kind().String(), "write "+want.String()+" there")
}

// place names a value in a message. Keys are strangers' text of any length.
func place(v *jsondoc.Value) string { return ascii.Prefix(v.Pointer(), 120) }

// requirementsKept compares the list that a client reads, in the shapes that it understands, with what was meant.
func (r *reading) requirementsKept(list *jsondoc.Value, generation spec.Versions, understood func(authdoc.Requirements) bool) Prediction {
	if r.auth.Malformed {
		return authLost(place(r.auth.Node)+" is no list of requirements", "write it as "+spec.Card.Field(authdoc.RequirementsKey(r.version.Readers().Latest())).Example)
	}
	read := authdoc.ReadRequirements(list)
	switch {
	case len(r.auth.Alternatives) == 0 || read.SameAs(r.auth) && understood(read):
		return fine
	case list == nil:
		return authLost("it doesn't read "+r.auth.Node.Key()+", so it sees no auth", r.speak(generation))
	case read.SameAs(r.auth):
		return authLost("the requirements in "+list.Key()+" have a shape that it misreads", runFix)
	}
	return authLost("security and securityRequirements disagree", "make both say the same")
}

func hasShape(generation spec.Versions) func(authdoc.Requirements) bool {
	return func(r authdoc.Requirements) bool { return r.Shapes.Has(generation) }
}

// isWrapped reports whether every requirement has its "schemes". With scopes, they must also stand in "list".
func isWrapped(scopesToo bool) func(authdoc.Requirements) bool {
	return func(r authdoc.Requirements) bool {
		for _, needs := range r.Alternatives {
			for _, need := range needs {
				if need.Node.Parent().Key() != "schemes" || scopesToo && len(need.Scopes) > 0 && need.Node == need.ScopeList {
					return false
				}
			}
		}
		return true
	}
}

// schemesKept asks of each scheme that was meant whether the client, which reads them from read, understands it.
func (r *reading) schemesKept(read *jsondoc.Value, generation spec.Versions, understood func(scheme *jsondoc.Value) bool) Prediction {
	meant := spec.Get(r.root, "securitySchemes")
	if meant.Len() > 0 && read != meant {
		return authLost("it doesn't read "+place(meant), runFix)
	}
	for _, scheme := range meant.Children() {
		if !understood(scheme) {
			return authLost("it misreads the scheme "+place(scheme), r.schemeRemedy(scheme, generation))
		}
	}
	return fine
}

func (r *reading) schemeRemedy(scheme *jsondoc.Value, generation spec.Versions) string {
	switch current, legacy := authdoc.Halves(scheme); {
	case current.Kind == nil && legacy.Kind == nil:
		return "make it one of apiKey, http, oauth2, openIdConnect and mutualTLS"
	case !isComplete(scheme):
		return "add the field that it lacks"
	case !authdoc.Agree(current, legacy):
		return "make its two spellings say the same"
	}
	return r.speak(generation)
}

// isComplete reports whether a scheme says where its credential goes. Typed SDKs fill what is missing with "".
func isComplete(scheme *jsondoc.Value) bool {
	half := authdoc.Meant(scheme)
	return half.Kind == nil || !slices.ContainsFunc(half.Kind.Body.Fields, func(field spec.Field) bool {
		return field.Required != 0 && field.Type.Kind == jsondoc.String && half.Get(field.Name) == nil
	})
}

// isFlat reports whether a 0.3 client gets the scheme that was meant from its "type" and the fields beside it.
func isFlat(scheme *jsondoc.Value) bool {
	current, legacy := authdoc.Halves(scheme)
	if legacy.Kind == nil || legacy.Get("in") != nil && scheme.Get("in") == nil {
		return false
	}
	if current.Kind == nil {
		return true
	}
	same := func(name string) bool { return current.Get(name).Text() == legacy.Get(name).Text() }
	return current.Kind == legacy.Kind && same("in") && same("name") && same("scheme") && same("openIdConnectUrl")
}
