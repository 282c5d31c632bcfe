package card

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agentcard/agentcard/internal/authdoc"
	"github.com/agentcard/agentcard/internal/jsondoc"
	"github.com/agentcard/agentcard/internal/spec"
)

// Both Go SDKs parse with encoding/json: keys match in any letter case, null is no value,
// nothing is required, and a byte-order mark is a syntax error.
func (r *reading) goDecoder(version spec.Versions, own func(*decoder, *jsondoc.Value, *spec.Type) (Prediction, bool)) *decoder {
	return &decoder{
		version: version, doubts: r.doubts, own: own,
		alias:     foldsTo,
		tolerates: func(v *jsondoc.Value, _ *spec.Type, _ *spec.Field) bool { return !v.IsSet() },
	}
}

func (r *reading) goParse(d *decoder) Prediction {
	if r.doc.HasBOM() {
		return unusable("it can't parse a byte-order mark", runFix)
	}
	return d.object(r.root, spec.Card)
}

func (r *reading) go10() Prediction {
	d := r.goDecoder(spec.V100, r.go10Object)
	interfaces := d.get(r.root, "supportedInterfaces")
	if interfaces.Len() == 0 {
		return r.noEndpoint(spec.V100)
	}
	if p := r.goParse(d); p != fine {
		return p
	}
	hasBinding, callable := false, false
	for _, i := range interfaces.Elements() {
		if !i.IsSet() {
			return wrongType(i, jsondoc.Object)
		}
		if binding := d.get(i, "protocolBinding").Str(); binding == spec.JSONRPC || binding == spec.HTTPJSON {
			hasBinding, callable = true, callable || isMajorOne(d.get(i, "protocolVersion").Str())
		}
	}
	switch {
	case !hasBinding:
		return noBinding("JSONRPC and HTTP+JSON")
	case !callable:
		return unusable(`no JSONRPC or HTTP+JSON endpoint has "protocolVersion": "1.0"`, "if the server speaks 1.0, say so in supportedInterfaces")
	}
	return cmp.Or(
		r.requirementsKept(d.get(r.root, "securityRequirements"), spec.V100, isWrapped(false)),
		r.schemesKept(d.get(r.root, "securitySchemes"), spec.V100, isComplete),
	)
}

// isMajorOne follows golang.org/x/mod/semver, which allows a suffix only after a patch number.
func isMajorOne(version string) bool {
	release, ok := spec.ParseRelease(version)
	return ok && release.Major == 1 && version == strings.TrimSpace(version) && (release.Patch >= 0 || !strings.Contains(version, "-"))
}

func (r *reading) go10Object(d *decoder, v *jsondoc.Value, t *spec.Type) (Prediction, bool) {
	switch {
	case t == spec.Scopes && v.Kind() == jsondoc.Array:
		return d.value(v, t.Field("list").Type, nil), true
	case t == spec.Scheme && d.alternatives(v, t) != 1:
		return unusable("it can't parse the scheme "+place(v)+" without exactly one 1.0 wrapper", r.schemeRemedy(v, spec.V100)), true
	case t.Field("flows") != nil && v.Kind() == jsondoc.Object:
		switch flows := d.get(v, "flows"); d.alternatives(flows, spec.Flows) {
		case 0:
			return unusable("it can't parse "+place(v)+" without an OAuth flow", `add "flows": `+t.Field("flows").Example), true
		case 1:
		default:
			return severalFlows(flows), true
		}
	}
	return fine, false
}

func (r *reading) go03() Prediction {
	d := r.goDecoder(spec.V030, r.go03Object)
	// This SDK has no HTTP+JSON client, and its gRPC one fails without TLS options. It doesn't mind an empty URL until it calls.
	isSpoken := func(v *jsondoc.Value) bool { return v.Str() == spec.JSONRPC }
	preferred := d.get(r.root, "preferredTransport")
	callable := isSpoken(preferred) || slices.ContainsFunc(d.get(r.root, "additionalInterfaces").Elements(), func(i *jsondoc.Value) bool {
		return isSpoken(d.get(i, "transport"))
	})
	if !callable && d.get(r.root, "url") == nil {
		return r.noEndpoint(spec.V030)
	}
	switch p := r.goParse(d); {
	case p != fine:
		return p
	case !callable && preferred.Str() == "":
		return unusable("it needs preferredTransport", `add "preferredTransport": "JSONRPC"`)
	case !callable:
		return noBinding("JSONRPC")
	}
	return cmp.Or(
		r.requirementsKept(d.get(r.root, "security"), spec.V030, func(authdoc.Requirements) bool { return true }),
		r.schemesKept(d.get(r.root, "securitySchemes"), spec.V030, func(scheme *jsondoc.Value) bool { return isFlat(scheme) && isComplete(scheme) }),
	)
}

func (r *reading) go03Object(d *decoder, v *jsondoc.Value, t *spec.Type) (Prediction, bool) {
	if t != spec.Scheme {
		return fine, false
	}
	if kind := spec.SchemeKindOf(d.get(v, "type").Str()); kind != nil {
		return d.object(v, kind.Flat), true
	}
	return r.untyped(v), true
}

func (r *reading) untyped(scheme *jsondoc.Value) Prediction {
	return unusable("it can't parse the scheme "+place(scheme)+` without a known "type"`, r.schemeRemedy(scheme, spec.V030))
}
