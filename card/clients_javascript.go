package card

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agentcard/agentcard/internal/authdoc"
	"github.com/agentcard/agentcard/internal/jsondoc"
	"github.com/agentcard/agentcard/internal/spec"
)

// jsFields returns how both JavaScript SDKs look fields up. They use the JSON unchecked, unless its
// first scheme or requirement looks like ProtoJSON: then they parse it, and read snake_case too.
func (r *reading) jsFields() (get func(*jsondoc.Value, string) *jsondoc.Value, asProto bool) {
	hasProtoSecurity := func(owner *jsondoc.Value) bool {
		list := owner.Get("security").Elements()
		return len(list) > 0 && list[0].Get("schemes") != nil
	}
	schemes := r.root.Get("securitySchemes").Children()
	if hasProtoSecurity(r.root) || slices.ContainsFunc(r.root.Get("skills").Elements(), hasProtoSecurity) ||
		len(schemes) > 0 && schemes[0].Kind() >= jsondoc.Array && schemes[0].Get("type") == nil {
		return spec.Get, true
	}
	return func(v *jsondoc.Value, name string) *jsondoc.Value {
		if member := v.Get(name); member.IsSet() {
			return member
		}
		return nil
	}, false
}

func jsSpeaks(binding *jsondoc.Value) bool {
	return strings.EqualFold(binding.Str(), spec.JSONRPC) || strings.EqualFold(binding.Str(), spec.HTTPJSON)
}

// jsBindings reports whether the SDK speaks one of the listed endpoints. It ignores their protocol versions.
func (r *reading) jsBindings(list *jsondoc.Value, name string, version spec.Versions) (spoken bool, fault Prediction) {
	get, asProto := r.jsFields()
	if asProto {
		fault = r.jsProtoFault(version)
	}
	if list != nil && list.Kind() != jsondoc.Array && !asProto {
		return false, wrongType(list, jsondoc.Array)
	}
	for _, i := range list.Elements() {
		binding := get(i, name)
		if binding.Kind() != jsondoc.String && !asProto {
			return false, unusable("it fails on "+place(i)+", which has no "+name, `add "`+name+`": "JSONRPC"`)
		}
		if !spoken && !asProto && version == spec.V100 && strings.EqualFold(binding.Str(), spec.HTTPJSON) && get(i, "url").Kind() != jsondoc.String {
			return false, unusable("it fails on "+place(i)+", which has no url", "add the endpoint's address")
		}
		spoken = spoken || jsSpeaks(binding) && (version == spec.V100 || !isFalsy(get(i, "url")))
	}
	return spoken, fault
}

// isProtoScheme reports whether parsing as ProtoJSON gives a scheme its kind. Any value passes for a message.
func isProtoScheme(scheme *jsondoc.Value) bool {
	return slices.ContainsFunc(spec.SchemeKinds, func(kind spec.SchemeKind) bool {
		body := spec.Get(scheme, kind.Wrapper)
		return body != nil && (kind.Type != string(OAuth2) || slices.ContainsFunc(spec.Flows.Fields, func(flow spec.Field) bool {
			return spec.Get(body.Get("flows"), flow.Name) != nil
		}))
	})
}

// jsProtoFault finds a null in a list or a map of messages, on which parsing as ProtoJSON fails.
func (r *reading) jsProtoFault(version spec.Versions) Prediction {
	d := &decoder{version: version, doubts: r.doubts, alias: spec.IsSnakeCase, tolerates: func(v *jsondoc.Value, t *spec.Type, field *spec.Field) bool {
		return v.IsSet() || field != nil || t.Kind != jsondoc.Object || t == spec.Scopes
	}}
	return d.object(r.root, spec.Card)
}

func isFalsy(v *jsondoc.Value) bool {
	return v.Kind() < jsondoc.Array && (v.Text() == "" || v.Kind() != jsondoc.String && (v.Text() == "0" || v.Text() == "false"))
}

func (r *reading) js10() Prediction {
	get, asProto := r.jsFields()
	interfaces := get(r.root, "supportedInterfaces")
	if interfaces.Len() == 0 {
		return r.noEndpoint(spec.V100)
	}
	switch spoken, fault := r.jsBindings(interfaces, "protocolBinding", spec.V100); {
	case fault != fine:
		return fault
	case !spoken:
		return noBinding("JSONRPC and HTTP+JSON")
	}
	understood := func(scheme *jsondoc.Value) bool { return isProtoScheme(scheme) && isComplete(scheme) }
	if !asProto { // the schemes reach the application untyped, but whole
		understood = func(scheme *jsondoc.Value) bool { return scheme.Get("type").Str() != "" }
	}
	return cmp.Or(
		r.requirementsKept(get(r.root, "securityRequirements"), spec.V100, isWrapped(true)),
		r.schemesKept(get(r.root, "securitySchemes"), spec.V100, understood),
	)
}

func (r *reading) js03() Prediction {
	get, asProto := r.jsFields()
	if url := get(r.root, "url"); isFalsy(url) {
		return r.noEndpoint(spec.V030)
	}
	schemes, preferred := get(r.root, "securitySchemes"), get(r.root, "preferredTransport")
	for _, scheme := range schemes.Children() {
		if asProto && !isProtoScheme(scheme) {
			return unusable("it can't parse the scheme "+place(scheme), r.schemeRemedy(scheme, spec.V030))
		}
	}
	switch spoken, fault := r.jsBindings(get(r.root, "additionalInterfaces"), "transport", spec.V030); {
	case fault != fine:
		return fault
	case preferred != nil && preferred.Kind() != jsondoc.String:
		return wrongType(preferred, jsondoc.String)
	case !spoken && !jsSpeaks(preferred) && (preferred != nil || asProto):
		return noBinding("JSONRPC and HTTP+JSON")
	case asProto:
		return r.requirementsKept(r.root.Get("security"), spec.V030, isWrapped(true))
	}
	return cmp.Or(
		r.requirementsKept(get(r.root, "security"), spec.V030, isBare),
		r.schemesKept(schemes, spec.V030, func(scheme *jsondoc.Value) bool {
			return isFlat(scheme) && (scheme.Get("type").Str() != string(OAuth2) || scheme.Get("flows").IsSet())
		}),
	)
}

// isBare reports whether each scheme maps straight to its scopes, or to null.
func isBare(r authdoc.Requirements) bool {
	return !slices.ContainsFunc(slices.Concat(r.Alternatives...), func(need authdoc.Need) bool { return need.Node.Kind() == jsondoc.Object })
}
