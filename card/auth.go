package card

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/agentcard/agentcard/internal/authdoc"
	"github.com/agentcard/agentcard/internal/jsondoc"
	"github.com/agentcard/agentcard/internal/spec"
)

// A SchemeType is a kind of security scheme. It is empty for a scheme that is none of these.
type SchemeType string

// The kinds of security scheme.
const (
	APIKey        SchemeType = "apiKey"
	HTTP          SchemeType = "http"
	OAuth2        SchemeType = "oauth2"
	OpenIDConnect SchemeType = "openIdConnect"
	MutualTLS     SchemeType = "mutualTLS"
)

// A Scheme is a way to authenticate. Which fields are set depends on Type.
type Scheme struct {
	origin `json:"-"`
	// Name is what requirements call the scheme.
	Name        string     `json:"name,omitzero"`
	Type        SchemeType `json:"type,omitzero"`
	Description string     `json:"description,omitzero"`

	// In is "header", "cookie" or "query", and Parameter the name under which an API key travels there.
	In        string `json:"in,omitzero"`
	Parameter string `json:"parameter,omitzero"`
	// HTTPScheme is the first word of the Authorization header.
	HTTPScheme        string `json:"httpScheme,omitzero"`
	BearerFormat      string `json:"bearerFormat,omitzero"`
	Flows             []Flow `json:"flows,omitzero"`
	OAuth2MetadataURL string `json:"oauth2MetadataUrl,omitzero"`
	OpenIDConnectURL  string `json:"openIdConnectUrl,omitzero"`
}

// A Flow is a way to get an OAuth token.
type Flow struct {
	origin `json:"-"`
	// Kind is authorizationCode, clientCredentials, deviceCode, implicit or password.
	Kind                   string  `json:"kind,omitzero"`
	AuthorizationURL       string  `json:"authorizationUrl,omitzero"`
	DeviceAuthorizationURL string  `json:"deviceAuthorizationUrl,omitzero"`
	TokenURL               string  `json:"tokenUrl,omitzero"`
	RefreshURL             string  `json:"refreshUrl,omitzero"`
	PKCERequired           bool    `json:"pkceRequired,omitzero"`
	Scopes                 []Scope `json:"scopes,omitzero"`
}

// A Scope is a permission that a flow can grant.
type Scope struct {
	Name        string `json:"name,omitzero"`
	Description string `json:"description,omitzero"`
}

// A Requirement lists schemes that are needed together. An empty one allows anonymous calls.
type Requirement []Need

// A Need names a scheme and the scopes that its token must carry.
type Need struct {
	Scheme string   `json:"scheme,omitzero"`
	Scopes []string `json:"scopes,omitzero"`
}

func readScheme(v *jsondoc.Value) Scheme {
	half := authdoc.Meant(v)
	s := Scheme{origin: origin{v}, Name: v.Key()}
	if half.Kind == nil {
		s.Description = v.Get("description").Str()
		return s
	}
	s.Type, s.Description = SchemeType(half.Kind.Type), cmp.Or(half.Get("description").Str(), v.Get("description").Str())
	s.In, s.Parameter = half.Get("location").Str(), half.Get("name").Str()
	s.HTTPScheme, s.BearerFormat = half.Get("scheme").Str(), half.Get("bearerFormat").Str()
	s.OAuth2MetadataURL, s.OpenIDConnectURL = half.Get("oauth2MetadataUrl").Str(), half.Get("openIdConnectUrl").Str()
	for _, flow := range authdoc.Flows(half.Get("flows")) {
		s.Flows = append(s.Flows, readFlow(flow))
	}
	return s
}

func readFlow(v *jsondoc.Value) Flow {
	flow := Flow{
		origin: origin{v}, Kind: v.Key(),
		AuthorizationURL: text(v, "authorizationUrl"), DeviceAuthorizationURL: text(v, "deviceAuthorizationUrl"),
		TokenURL: text(v, "tokenUrl"), RefreshURL: text(v, "refreshUrl"), PKCERequired: spec.Get(v, "pkceRequired").IsTrue(),
	}
	if field := spec.Flows.FieldFor(v.Key()); field != nil {
		flow.Kind = field.Name
	}
	for _, scope := range v.Get("scopes").Members() {
		flow.Scopes = append(flow.Scopes, Scope{scope.Key(), scope.Str()})
	}
	return flow
}

func readSecurity(owner *jsondoc.Value) []Requirement {
	var list []Requirement
	for _, needs := range authdoc.Effective(authdoc.RequirementsOf(owner)).Alternatives {
		requirement := make(Requirement, len(needs))
		for i, need := range needs {
			requirement[i] = Need{need.Scheme, append([]string(nil), need.Scopes...)} // nil for none, however that is spelt
		}
		list = append(list, requirement)
	}
	return list
}

// Explain says in plain words what the scheme asks of a caller: "an API key in the X-Key header".
func (s Scheme) Explain() string {
	switch s.Type {
	case APIKey:
		place := cmp.Or(map[string]string{"query": "query parameter", "": "field"}[s.In], s.In)
		return "an API key in the " + strings.TrimSpace(s.Parameter+" "+place)
	case HTTP:
		switch strings.ToLower(s.HTTPScheme) {
		case "bearer":
			return strings.TrimSuffix("a bearer token ("+s.BearerFormat+")", " ()")
		case "basic":
			return "a user name and password (HTTP Basic)"
		}
		return "HTTP " + s.HTTPScheme + " authentication"
	case OAuth2:
		var sources []string
		for _, flow := range s.Flows {
			sources = append(sources, from(cmp.Or(flow.TokenURL, flow.AuthorizationURL))+" ("+flow.Kind+")")
		}
		return "an OAuth 2.0 token" + strings.Join(sources, " or")
	case OpenIDConnect:
		return "an OpenID Connect token" + from(s.OpenIDConnectURL)
	case MutualTLS:
		return "a client certificate"
	}
	return fmt.Sprintf("%q, which is of no known kind", s.Name)
}

func from(url string) string {
	if url == "" {
		return ""
	}
	return " from " + url
}

// Explain puts requirements into plain words, one line for each alternative. It returns nil for none.
func (c *Card) Explain(requirements []Requirement) []string {
	var lines []string
	for _, requirement := range requirements {
		var parts []string
		for _, need := range requirement {
			part := fmt.Sprintf("%q, which the card doesn't define", need.Scheme)
			if scheme, ok := c.Scheme(need.Scheme); ok {
				part = scheme.Explain()
			}
			switch len(need.Scopes) {
			case 0:
			case 1:
				part += " with the scope " + need.Scopes[0]
			default:
				part += " with the scopes " + strings.Join(need.Scopes, ", ")
			}
			parts = append(parts, part)
		}
		lines = append(lines, cmp.Or(strings.Join(parts, ", and also "), "nothing (anonymous calls are allowed)"))
	}
	return lines
}

// Scheme returns the scheme with that name.
func (c *Card) Scheme(name string) (Scheme, bool) {
	i, ok := c.schemeIndex[name]
	if !ok {
		return Scheme{}, false
	}
	return c.Schemes[i], true
}
