package card

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agentcard/agentcard/internal/authdoc"
	"github.com/agentcard/agentcard/internal/jsondoc"
	"github.com/agentcard/agentcard/internal/spec"
)

// Python 1.x first moves the 0.x fields into their 1.0 places, then parses with protobuf's ParseDict.
func (r *reading) python10() Prediction {
	d := &decoder{version: spec.V100, doubts: r.doubts, alias: spec.IsSnakeCase, tolerates: protobufTolerates, own: python10Object}
	if p := cmp.Or(r.python10Upgrade(d), d.object(r.root, spec.Card)); p != fine {
		return p
	}
	hasBinding, callable := false, false
	offer := func(binding, version string) {
		if binding == spec.JSONRPC {
			release, ok := spec.ParseRelease(version)
			hasBinding, callable = true, callable || version == "" || ok && release.Version() >= spec.V030
		}
	}
	switch version := r.root.Get("protocolVersion").Str(); {
	case r.root.Get("supportedInterfaces") == nil && r.root.Get("url").Text() != "":
		offer(cmp.Or(r.root.Get("preferredTransport"), jsondoc.NewString(spec.JSONRPC)).Str(), version)
		for _, i := range r.root.Get("additionalInterfaces").Elements() {
			offer(i.Get("transport").Str(), version)
		}
	case d.get(r.root, "supportedInterfaces").Len() == 0:
		return r.noEndpoint(spec.V100)
	}
	for _, i := range d.get(r.root, "supportedInterfaces").Elements() {
		offer(d.get(i, "protocolBinding").Str(), d.get(i, "protocolVersion").Str())
	}
	switch {
	case !hasBinding:
		return noBinding("JSONRPC")
	case !callable:
		return unusable("it calls no endpoint whose protocolVersion is below 0.3, or no version at all", `if the server speaks 0.3 or 1.0, state that version`)
	}
	requirements, understood := d.get(r.root, "securityRequirements"), isWrapped(true)
	if requirements == nil {
		requirements, understood = spec.Get(r.root, "security"), isBare
	}
	return cmp.Or(
		r.requirementsKept(requirements, spec.V100, understood),
		r.schemesKept(d.get(r.root, "securitySchemes"), spec.V100, func(scheme *jsondoc.Value) bool {
			current, legacy := authdoc.Halves(scheme)
			return legacy.Kind == nil && current.Kind != nil || legacy.Kind != nil && (current.Kind == nil || isFlat(scheme))
		}),
	)
}

// python10Upgrade finds what makes the move of the 0.x fields fail, or gives them a wrong type.
func (r *reading) python10Upgrade(d *decoder) Prediction {
	skills := r.root.Get("skills")
	if skills.Kind() == jsondoc.Null {
		return wrongType(skills, jsondoc.Array)
	}
	for _, v := range slices.Concat(skills.Children(), r.root.Get("securitySchemes").Children()) {
		if v.Kind() != jsondoc.Object {
			return wrongType(v, jsondoc.Object)
		}
	}
	legacy := *d
	legacy.version, legacy.own = spec.V030, nil
	check := func(owner *jsondoc.Value, name string) Prediction {
		if v, field := owner.Get(name), spec.Card.Field(name); v.Text() != "" || v.Len() > 0 {
			return legacy.value(v, field.Type, field)
		}
		return fine
	}
	for _, owner := range authdoc.Owners(r.root) {
		if p := check(owner, "security"); p != fine && owner.Get("securityRequirements") == nil {
			return p
		}
	}
	if r.root.Get("supportedInterfaces") != nil || !r.root.Get("url").IsSet() {
		return fine
	}
	return cmp.Or(check(r.root, "url"), check(r.root, "preferredTransport"), check(r.root, "protocolVersion"), check(r.root, "additionalInterfaces"))
}

// protobufTolerates follows ParseDict, which iterates over whatever stands for a message
// and skips the names that it doesn't know: a string, or a list of them, is an empty message.
func protobufTolerates(v *jsondoc.Value, t *spec.Type, field *spec.Field) bool {
	if !v.IsSet() {
		return field != nil || t.Kind == jsondoc.Array
	}
	return t.Fields != nil && (v.Kind() == jsondoc.String || v.Kind() == jsondoc.Array && len(v.Strings()) == v.Len())
}

func python10Object(d *decoder, v *jsondoc.Value, t *spec.Type) (Prediction, bool) {
	typeName := v.Get("type")
	switch kind := spec.SchemeKindOf(typeName.Str()); {
	case t == spec.Scheme && typeName.Kind() >= jsondoc.Array:
		return wrongType(typeName, jsondoc.String), true
	case t == spec.Scheme && typeName.Str() == string(APIKey) && v.Get("in").IsSet() && v.Get("in").Kind() != jsondoc.String:
		return wrongType(v.Get("in"), jsondoc.String), true
	case t == spec.Scheme && kind != nil:
		return d.object(v, kind.Body), true
	case !t.OneOf || d.alternatives(v, t) < 2:
		return fine, false
	case t == spec.Flows:
		return severalFlows(v), true
	}
	return unusable("it can't parse "+place(v)+", which is of several kinds", "give each kind a scheme of its own"), true
}

// Python 0.3 validates with pydantic, in its lax mode and with snake_case names allowed.
func (r *reading) python03() Prediction {
	needs := func(field *spec.Field) bool { return field.Required.Has(spec.V030) && field.Default == "" }
	d := &decoder{version: spec.V030, doubts: r.doubts, alias: spec.IsSnakeCase, needs: needs, own: r.python03Object}
	d.tolerates = func(v *jsondoc.Value, t *spec.Type, field *spec.Field) bool {
		if !v.IsSet() {
			return field != nil && !needs(field)
		}
		return t.Kind == jsondoc.Bool && slices.Contains(pydanticBooleans, strings.ToLower(v.Text()))
	}
	if !r.root.Get("url").IsSet() {
		return r.noEndpoint(spec.V030)
	}
	if p := d.object(r.root, spec.Card); p != fine {
		return p
	}
	url, hasBinding := r.root.Get("url").Str(), cmp.Or(d.get(r.root, "preferredTransport").Str(), spec.JSONRPC) == spec.JSONRPC
	for _, i := range d.get(r.root, "additionalInterfaces").Elements() {
		if i.Get("transport").Str() == spec.JSONRPC {
			url, hasBinding = i.Get("url").Str(), true
		}
	}
	switch {
	case !hasBinding:
		return noBinding("JSONRPC")
	case url == "":
		return r.noEndpoint(spec.V030)
	}
	return cmp.Or(
		r.requirementsKept(d.get(r.root, "security"), spec.V030, hasShape(spec.V030)),
		r.schemesKept(d.get(r.root, "securitySchemes"), spec.V030, isFlat),
	)
}

var pydanticBooleans = []string{"true", "false", "t", "f", "yes", "no", "y", "n", "on", "off", "1", "0", "1.0", "0.0"}

func (r *reading) python03Object(d *decoder, v *jsondoc.Value, t *spec.Type) (Prediction, bool) {
	if t != spec.Scheme || v.Kind() != jsondoc.Object {
		return fine, false
	}
	kind := spec.SchemeKindOf(v.Get("type").Str())
	switch in := v.Get("in"); {
	case v.Get("type") == nil: // every "type" has a default, so any object passes as mutualTLS
		return fine, true
	case kind == nil:
		return r.untyped(v), true
	case kind.Type == string(APIKey) && in != nil && !slices.Contains(spec.KeyLocations, in.Str()):
		return unusable("it can't parse "+place(in), `write "header", "cookie" or "query"`), true
	}
	return d.object(v, kind.Flat), true
}
