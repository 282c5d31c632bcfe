package lint

import (
	"strings"

	"github.com/agentcard/agentcard/internal/authdoc"
	"github.com/agentcard/agentcard/internal/jsondoc"
	"github.com/agentcard/agentcard/internal/spec"
)

// schemeExample defines the scheme "auth" of a clean card, which requires it.
func schemeExample(body string) string { return `"securitySchemes": {"auth": {` + body + `}}` }

func oauthExample(flows string) string {
	return schemeExample(`"oauth2SecurityScheme": {"flows": {` + flows + `}}`)
}

const (
	bearerScheme    = `"httpAuthSecurityScheme": {"scheme": "Bearer"}`
	credentialsFlow = `"clientCredentials": {"tokenUrl": "https://auth.tides.dev/token", "scopes": {"read": "Read tides"}}`
	codeFlow        = `"authorizationCode": {"authorizationUrl": "https://auth.tides.dev/authorize", "tokenUrl": "https://auth.tides.dev/token", "scopes": {}}`
)

func keyExample(location string) string {
	return schemeExample(`"apiKeySecurityScheme": {"location": "` + location + `", "name": "X-API-Key"}`)
}

var unknownSchemeType = &Rule{
	ID: "a2a.unknown-scheme-type", Severity: Warning, ExampleLayout: "0.3",
	Summary: "A scheme is none of apiKey, http, oauth2, openIdConnect and mutualTLS.",
	Why:     "The Go SDKs fail to parse the whole card, and no client knows what to send.",
	Bad:     schemeExample(`"type": "bearer"`), Good: schemeExample(`"type": "http", "scheme": "Bearer"`),
	check: func(p *pass) {
		reported := map[*jsondoc.Value]int{}
		for _, scheme := range p.card.Schemes {
			v := scheme.Node()
			if scheme.Type != "" {
				continue
			}
			const choices = "apiKey, http, oauth2, openIdConnect and mutualTLS"
			if typeName := v.Get("type"); typeName == nil {
				p.reportKey(v, "the scheme "+quote(scheme.Name)+" doesn't say its kind; make it one of "+choices)
			} else {
				fixSchemeType(p.report(typeName, "the type "+p.show(typeName)+" is none of "+choices+"; write one of them"), v)
			}
			reported[v] = p.last()
		}
		p.absorbWithin(reported)
	},
}

func fixSchemeType(f *Finding, scheme *jsondoc.Value) {
	typeName := scheme.Get("type")
	folded := authdoc.FoldName(typeName.Str())
	for _, kind := range spec.SchemeKinds {
		if strings.EqualFold(folded, kind.Type) || strings.EqualFold(folded, kind.Wrapper) || strings.EqualFold(folded+"SecurityScheme", kind.Wrapper) {
			f.fixTo(typeName, jsondoc.NewString(kind.Type), true)
			return
		}
	}
	if word := map[string]string{"bearer": "Bearer", "jwt": "Bearer", "basic": "Basic"}[folded]; word != "" {
		f.unsafeFix(`Write "type": "http" with "scheme": `+quote(word), func() {
			typeName.Replace(jsondoc.NewString("http"))
			if scheme.Get("scheme") == nil {
				scheme.SetAfter(typeName, "scheme", jsondoc.NewString(word))
			}
		})
	}
}

var schemeSpelling = &Rule{
	ID: "a2a.scheme-spelling", Severity: Warning,
	Summary: "A scheme lacks the spelling that the card's layout needs, or is of several kinds at once.",
	Why:     `0.x writes "type" beside the scheme's fields, 1.0 wraps them, and a dual card does both. The Go SDKs fail on the other generation's.`,
	Bad:     schemeExample(`"type": "http", "scheme": "Bearer"`), Good: schemeExample(bearerScheme),
	check: func(p *pass) {
		reported := map[*jsondoc.Value]int{}
		for _, scheme := range p.card.Schemes {
			v := scheme.Node()
			var f *Finding
			switch current, legacy := authdoc.Halves(v); {
			case scheme.Type == "":
				continue
			case current.Kind == nil && p.readers.Has(spec.V100):
				f = p.reportKey(v, "the scheme "+quote(scheme.Name)+" is spelt for 0.x only; for 1.0 clients, write its fields inside "+quote(legacy.Kind.Wrapper))
			case legacy.Kind == nil && p.readers.Has(spec.V030):
				f = p.reportKey(v, "the scheme "+quote(scheme.Name)+` is spelt for 1.0 only; for 0.3 clients, write "type": `+quote(current.Kind.Type)+" with its fields beside it")
			default:
				continue
			}
			if reported[v] = p.last(); len(authdoc.SchemeLosses(v, p.readers)) == 0 {
				f.safeFix("Spell the scheme for this layout", func() { authdoc.RespellScheme(v, p.readers) })
			}
		}
		p.absorbWithin(reported)
		for d := range p.claim(func(d *spec.Deviation) bool {
			return d.Fault == spec.NotOneOf && d.Type != spec.Flows || d.Fault == spec.BadValue && d.Field.Name == "type"
		}) {
			if d.Fault == spec.BadValue {
				p.report(d.Value, "A2A "+p.version.String()+" has no scheme of type "+p.show(d.Value)+`; if the server speaks 0.3, write "protocolVersion": "0.3.0"`)
			} else {
				p.reportKey(d.Value, "the scheme "+name(d.Value)+" must hold exactly one wrapper such as httpAuthSecurityScheme; give each kind a scheme of its own")
			}
		}
	},
}

var severalFlows = &Rule{
	ID: "a2a.oauth-flow-count", Severity: Warning,
	Summary: "An OAuth scheme has no flow, or has several in a card that 1.0 clients read.",
	Why:     "Go 1.x and Python 1.x fail to parse the whole card.",
	Bad:     oauthExample(credentialsFlow + ", " + codeFlow), Good: oauthExample(credentialsFlow),
	check: func(p *pass) {
		var losses []authdoc.Loss
		split := false
		for d := range p.claim(func(d *spec.Deviation) bool { return d.Fault == spec.NotOneOf && d.Type == spec.Flows }) {
			if len(authdoc.Flows(d.Value)) < 2 {
				p.report(d.Value, "this scheme doesn't say how to get a token; write a flow, such as "+spec.SchemeKindOf("oauth2").Body.Field("flows").Example)
				continue
			}
			f := p.report(d.Value, "1.0 takes one OAuth flow a scheme; give each flow a scheme of its own, and require either")
			if losses == nil {
				losses = authdoc.SplitLosses(p.root)
			}
			if len(losses) > 0 && losses[0].Harmless {
				f.safeFix("Give each flow its own scheme", func() {
					if !split {
						authdoc.SplitFlows(p.root)
					}
					split = true
				})
			}
		}
	},
}
