package diff_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/agentcard/agentcard/card"
	"github.com/agentcard/agentcard/diff"
	"github.com/agentcard/agentcard/internal/jsondoc"
	"github.com/agentcard/agentcard/internal/spec"
)

// everything holds every field of every version, but for the "authentication" of 0.1, which schemes supersede.
const everything = `{
	"name": "Tides", "description": "Tide tables.", "version": "1.0.0",
	"provider": {"organization": "Harbour", "url": "https://example.com"},
	"documentationUrl": "https://example.com/docs", "iconUrl": "https://example.com/icon.png",
	"supportedInterfaces": [{"url": "https://example.com/v1", "protocolBinding": "JSONRPC", "protocolVersion": "1.0", "tenant": "t"}],
	"url": "https://example.com/a2a", "preferredTransport": "JSONRPC", "protocolVersion": "0.3.0",
	"additionalInterfaces": [{"url": "https://example.com/rest", "transport": "HTTP+JSON"}],
	"supportsAuthenticatedExtendedCard": true,
	"capabilities": {"streaming": true, "pushNotifications": true, "stateTransitionHistory": true, "extendedAgentCard": true,
		"extensions": [{"uri": "urn:units", "description": "Units.", "required": false, "params": {"metric": true}}]},
	"securitySchemes": {
		"key": {"apiKeySecurityScheme": {"description": "d", "location": "header", "name": "X-Key"}},
		"oldKey": {"type": "apiKey", "in": "header", "name": "X-Old"},
		"http": {"httpAuthSecurityScheme": {"description": "d", "scheme": "Bearer", "bearerFormat": "JWT"}},
		"oidc": {"openIdConnectSecurityScheme": {"description": "d", "openIdConnectUrl": "https://example.com/oidc"}},
		"mtls": {"mtlsSecurityScheme": {"description": "d"}},
		"oauth": {"oauth2SecurityScheme": {"description": "d", "oauth2MetadataUrl": "https://example.com/meta", "flows": {
			"authorizationCode": {"authorizationUrl": "https://example.com/a", "tokenUrl": "https://example.com/t", "refreshUrl": "https://example.com/r", "scopes": {"read": "d"}, "pkceRequired": false},
			"clientCredentials": {"tokenUrl": "https://example.com/t", "refreshUrl": "https://example.com/r", "scopes": {"read": "d"}},
			"deviceCode": {"deviceAuthorizationUrl": "https://example.com/d", "tokenUrl": "https://example.com/t", "refreshUrl": "https://example.com/r", "scopes": {"read": "d"}},
			"implicit": {"authorizationUrl": "https://example.com/a", "refreshUrl": "https://example.com/r", "scopes": {"read": "d"}},
			"password": {"tokenUrl": "https://example.com/t", "refreshUrl": "https://example.com/r", "scopes": {"read": "d"}}}}}},
	"securityRequirements": [{"schemes": {"oauth": {"list": ["read"]}}}, {"schemes": {"key": {}}}, {"schemes": {"oldKey": {}}}, {"schemes": {"http": {}}}, {"schemes": {"oidc": {}}}, {"schemes": {"mtls": {}}}],
	"security": [{"oauth": ["read"]}, {"key": []}, {"oldKey": []}, {"http": []}, {"oidc": []}, {"mtls": []}],
	"defaultInputModes": ["text/plain"], "defaultOutputModes": ["text/plain"],
	"skills": [
		{"id": "chart", "name": "Chart", "description": "Draws.", "tags": ["sea"], "examples": ["Draw Brest"], "inputModes": ["application/json"], "outputModes": ["image/png"],
		 "securityRequirements": [{"schemes": {"oauth": {"list": ["draw"]}}}], "security": [{"oauth": ["draw"]}]},
		{"id": "next", "name": "Next"}],
	"signatures": [{"protected": "eyJhbGciOiJFUzI1NiIsImtpZCI6ImsxIn0", "signature": "c2ln", "header": {"note": "n"}}]
}`

const oldest = `{"name": "Tides", "url": "https://example.com/a2a", "skills": [], "authentication": {"schemes": ["Bearer"], "credentials": "Ask us."}}`

const (
	none     diff.Level = ""
	info                = diff.Info
	warning             = diff.Warning
	breaking            = diff.Breaking
)

// policies gives, for each field that holds no fields of its own, the level of giving it another value.
var policies = map[string]diff.Level{
	"AgentCard.name": info, "AgentCard.description": info, "AgentCard.version": info, "AgentCard.documentationUrl": info, "AgentCard.iconUrl": info,
	"AgentCard.url": breaking, "AgentCard.preferredTransport": breaking, "AgentCard.protocolVersion": breaking,
	"AgentCard.supportsAuthenticatedExtendedCard": breaking, "AgentCard.security": breaking,
	"AgentCard.defaultInputModes": breaking, "AgentCard.defaultOutputModes": breaking,
	"AgentProvider.organization": info, "AgentProvider.url": info,
	"AgentInterface.url": breaking, "AgentInterface.protocolBinding": breaking, "AgentInterface.protocolVersion": breaking, "AgentInterface.tenant": breaking,
	"LegacyAgentInterface.url": breaking, "LegacyAgentInterface.transport": breaking,
	"AgentCapabilities.streaming": breaking, "AgentCapabilities.pushNotifications": breaking,
	"AgentCapabilities.stateTransitionHistory": breaking, "AgentCapabilities.extendedAgentCard": breaking,
	"AgentExtension.uri": breaking, "AgentExtension.description": info, "AgentExtension.required": breaking, "AgentExtension.params": warning,
	"AgentSkill.id": breaking, "AgentSkill.name": info, "AgentSkill.description": info, "AgentSkill.tags": info, "AgentSkill.examples": info,
	"AgentSkill.inputModes": breaking, "AgentSkill.outputModes": breaking, "AgentSkill.security": breaking, "StringList.list": breaking,
	"AgentCardSignature.protected": warning, "AgentCardSignature.signature": none, "AgentCardSignature.header": warning,
	"AgentAuthentication.schemes": breaking, "AgentAuthentication.credentials": warning,
	"SecurityScheme.type":              breaking,
	"APIKeySecurityScheme.description": info, "APIKeySecurityScheme.in": breaking, "APIKeySecurityScheme.location": breaking, "APIKeySecurityScheme.name": breaking,
	"HTTPAuthSecurityScheme.description": info, "HTTPAuthSecurityScheme.scheme": breaking, "HTTPAuthSecurityScheme.bearerFormat": warning,
	"OpenIdConnectSecurityScheme.description": info, "OpenIdConnectSecurityScheme.openIdConnectUrl": breaking, "MutualTlsSecurityScheme.description": info,
	"OAuth2SecurityScheme.description": info, "OAuth2SecurityScheme.oauth2MetadataUrl": breaking,
	"OAuthFlow.authorizationUrl": breaking, "OAuthFlow.deviceAuthorizationUrl": breaking, "OAuthFlow.tokenUrl": breaking, "OAuthFlow.refreshUrl": breaking,
	"OAuthFlow.scopes": info, "OAuthFlow.pkceRequired": breaking,
}

func leafFields(t *spec.Type, names map[string]bool) {
	for _, field := range t.Fields {
		inner := field.Type
		for inner.Elem != nil {
			inner = inner.Elem
		}
		if leafFields(inner, names); inner.Fields == nil {
			names[t.Name+"."+field.Name] = true
		}
	}
}

func TestEveryFieldHasAPolicy(t *testing.T) {
	untried := map[string]bool{}
	leafFields(spec.Card, untried)
	for _, text := range []string{everything, oldest} {
		before := mustParse(text)
		before.Doc().Root.Walk(func(v *jsondoc.Value) {
			if _, field := spec.Describe(v); field == nil {
				return
			}
			owner, _ := spec.Describe(v.Parent())
			name := owner.Name + "." + v.Key()
			if v.Key() == "type" {
				name = "SecurityScheme.type"
			}
			if !untried[name] {
				return
			}
			delete(untried, name)
			if strings.HasSuffix(owner.Name, "OAuthFlow") {
				name = "OAuthFlow." + v.Key()
			}
			want, ok := policies[name]
			result := diff.Meaning(before, altered(before, v.Pointer()))
			if owner == spec.Signature {
				result = diff.Compare(before, altered(before, v.Pointer()))
			}
			if got := highest(result); !ok || got != want {
				t.Errorf("%s: another value is %q, want %q (has a policy: %v)\n%s", name, got, want, ok, show(result))
			}
		})
	}
	for name := range untried {
		t.Errorf("%s has no diff policy: compare it, and add it to the card and the policies of this test", name)
	}
}

// altered returns the card with another value in the first scalar at or inside the pointer.
func altered(c *card.Card, pointer string) *card.Card {
	return edited(c, func(root *jsondoc.Value) {
		v := root.At(pointer)
		for v.Len() > 0 {
			v = v.Children()[0]
		}
		if v.Kind() == jsondoc.Bool {
			v.Replace(jsondoc.NewBool(!v.IsTrue()))
		} else {
			v.Replace(jsondoc.NewString("other" + v.Text()))
		}
	})
}

func edited(c *card.Card, edit func(root *jsondoc.Value)) *card.Card {
	draft := parseJSON(c.Doc().Source)
	edit(draft.Root)
	return card.FromDoc(parseJSON(string(draft.Root.Compact())))
}

func parseJSON(text string) *jsondoc.Doc {
	doc, err := jsondoc.Parse([]byte(text))
	if err != nil {
		panic(text + ": " + err.Error())
	}
	return doc
}

func highest(r diff.Result) diff.Level {
	for _, level := range []diff.Level{breaking, warning, info} {
		if slices.ContainsFunc(r.Changes, func(c diff.Change) bool { return c.Level == level }) {
			return level
		}
	}
	return none
}

func show(r diff.Result) string {
	var b strings.Builder
	for _, change := range r.Changes {
		for _, d := range change.Details {
			b.WriteString("\t" + string(change.Kind) + " " + change.Skill + " " + string(d.Level) + " " + d.Field + ": " + d.Message + "\n")
		}
	}
	return b.String()
}
