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
func (r *reading) jsBindings(list *jsondoc.Value, name string) (spoken bool, fault Prediction) {
	get, asProto := r.jsFields()
	if list != nil && list.Kind() != jsondoc.Array && !asProto {
		return false, wrongType(list, jsondoc.Array)
	}
	for _, i := range list.Elements() {
		binding := get(i, name)
		if binding.Kind() != jsondoc.String && !asProto || !i.IsSet() {
			return false, unusable("it fails on "+place(i)+", which has no "+name, `add "`+name+`": "JSONRPC"`)
		}
		spoken = spoken || jsSpeaks(binding) && (name != "transport" || !isFalsy(get(i, "url")))
	}
	return spoken, fine
}

func isProtoScheme(scheme *jsondoc.Value) bool {
	current, _ := authdoc.Halves(scheme)
	return current.Kind != nil && (current.Kind.Type != string(OAuth2) || slices.ContainsFunc(spec.Flows.Fields, func(flow spec.Field) bool {
		return spec.Get(current.Get("flows"), flow.Name) != nil
	}))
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
	switch spoken, fault := r.jsBindings(interfaces, "protocolBinding"); {
	case fault != fine:
		return fault
	case !spoken:
		return noBinding("JSONRPC and HTTP+JSON")
	}
	understood := isProtoScheme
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
	switch spoken, fault := r.jsBindings(get(r.root, "additionalInterfaces"), "transport"); {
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
