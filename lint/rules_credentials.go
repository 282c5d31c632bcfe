package lint

import (
	"encoding/base64"
	"net/url"
	"slices"
	"strings"

	"github.com/agentcard/agentcard/card"
	"github.com/agentcard/agentcard/internal/authdoc"
	"github.com/agentcard/agentcard/internal/jsondoc"
	"github.com/agentcard/agentcard/internal/spec"
)

// eachHalf calls visit with a field of each scheme, once for each value that the two spellings give it.
func (p *pass) eachHalf(kind card.SchemeType, field string, visit func(scheme card.Scheme, v *jsondoc.Value)) {
	for _, scheme := range p.card.Schemes {
		if scheme.Type != kind {
			continue
		}
		current, legacy := authdoc.Halves(scheme.Node())
		a, b := current.Get(field), legacy.Get(field)
		if a != nil {
			visit(scheme, a)
		}
		if b != nil && !jsondoc.Equal(a, b) {
			visit(scheme, b)
		}
	}
}

var invalidKeyLocation = &Rule{
	ID: "a2a.invalid-key-location", Severity: Warning,
	Summary: "An API key's place is none of header, cookie and query.",
	Why:     "Clients don't know where to send the key, and the Python 0.3 SDK refuses the card.",
	Bad:     keyExample("Header"), Good: keyExample("header"),
	check: func(p *pass) {
		report := func(v *jsondoc.Value) {
			f := p.report(v, "an API key can't travel in "+p.show(v)+`; write "header", "cookie" or "query"`)
			if lower := strings.ToLower(strings.TrimSpace(v.Str())); slices.Contains(spec.KeyLocations, lower) {
				f.fixTo(v, jsondoc.NewString(lower), true)
			}
		}
		for d := range p.claim(func(d *spec.Deviation) bool { return d.Fault == spec.BadValue }) {
			report(d.Value)
		}
		p.eachHalf(card.APIKey, "location", func(_ card.Scheme, v *jsondoc.Value) {
			if v.Key() == "location" && v.Kind() == jsondoc.String && !slices.Contains(spec.KeyLocations, v.Str()) {
				report(v)
			}
		})
	},
}

var apiKeyInQuery = &Rule{
	ID: "a2a.apikey-in-query", Severity: Warning,
	Summary: "An API key travels in the query string.",
	Why:     "URLs end up in the logs of every proxy and server on the way.",
	Bad:     keyExample("query"), Good: keyExample("header"),
	check: func(p *pass) {
		p.eachHalf(card.APIKey, "location", func(scheme card.Scheme, v *jsondoc.Value) {
			if strings.EqualFold(v.Str(), "query") {
				p.report(v, "the key of "+quote(scheme.Name)+` travels in the "query", which ends up in logs; have the server take a header, and write "header"`)
			}
		})
	},
}

var deprecatedFlow = &Rule{
	ID: "a2a.deprecated-oauth-flow", Severity: Info,
	Summary: "An OAuth scheme uses the implicit or the password flow.",
	Why:     "A2A 1.0 deprecates both, since they expose the token or the password.",
	Bad:     oauthExample(`"password": {"tokenUrl": "https://auth.tides.dev/token", "scopes": {}}`), Good: oauthExample(codeFlow),
	check: func(p *pass) {
		for _, scheme := range p.card.Schemes {
			for _, flow := range scheme.Flows {
				if flow.Kind == "implicit" || flow.Kind == "password" {
					p.reportKey(flow.Node(), "the "+flow.Kind+" flow is deprecated; offer authorizationCode or clientCredentials")
				}
			}
		}
	},
}

// authURLs returns the addresses to which callers send credentials, or from which they learn where to.
func (p *pass) authURLs() []*jsondoc.Value {
	var list []*jsondoc.Value
	for _, scheme := range p.card.Schemes {
		half := authdoc.Meant(scheme.Node())
		list = append(list, half.Get("openIdConnectUrl"), half.Get("oauth2MetadataUrl"))
		for _, flow := range scheme.Flows {
			for _, name := range [...]string{"authorizationUrl", "deviceAuthorizationUrl", "tokenUrl", "refreshUrl"} {
				list = append(list, flow.Node().Get(name))
			}
		}
	}
	return slices.DeleteFunc(list, func(v *jsondoc.Value) bool { return v.Kind() != jsondoc.String })
}

var insecureAuthURL = &Rule{
	ID: "a2a.insecure-auth-url", Severity: Warning,
	Summary: "An OAuth or OpenID Connect address uses plain http. Localhost is allowed.",
	Why:     "Callers send their secrets there, and OAuth requires TLS.",
	Bad:     oauthExample(strings.Replace(credentialsFlow, "https", "http", 1)), Good: oauthExample(credentialsFlow),
	check: func(p *pass) {
		for _, v := range p.authURLs() {
			if u, err := url.Parse(v.Str()); err == nil && u.Scheme == "http" && !isLoopback(u.Hostname()) {
				p.report(v, "callers would send their secrets to "+p.show(v)+" in the clear; write https://")
			}
		}
	},
}

var malformedSignature = &Rule{
	ID: "a2a.malformed-signature", Severity: Warning,
	Summary: "A signature is no JWS that names a key and a public-key algorithm.",
	Why:     "No verifier can accept it. This checks the shape alone: `agentcard verify` checks the signature.",
	Bad:     `"signatures": [{"protected": "signed", "signature": "yes"}]`, Good: `"omit": ["signatures"]`,
	check: func(p *pass) {
		for _, signature := range p.card.Signatures {
			v := signature.Node().Get("protected")
			if v.Kind() != jsondoc.String {
				continue
			}
			var header *jsondoc.Value
			if data, err := base64.RawURLEncoding.DecodeString(v.Str()); err == nil {
				if doc, err := jsondoc.Parse(data); err == nil {
					header = doc.Root
				}
			}
			const remedy = "; sign the card with `agentcard sign`"
			switch alg := header.Get("alg").Str(); {
			case alg == "":
				p.report(v, `this is no base64url JWS header with an "alg"`+remedy)
			case strings.EqualFold(alg, "none") || strings.HasPrefix(alg, "HS"):
				p.report(v, "the algorithm "+quote(alg)+" proves nothing to callers"+remedy)
			case header.Get("kid").Str() == "":
				p.report(v, `the header has no "kid", so verifiers can't find the key`+remedy)
			}
		}
	},
}
