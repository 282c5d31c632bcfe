package authdoc

import (
	"cmp"
	"strings"

	"github.com/agentcard/agentcard/internal/jsondoc"
	"github.com/agentcard/agentcard/internal/spec"
)

// Authentication is the "authentication" field of A2A 0.1, which people still write in many shapes.
type Authentication struct {
	Node *jsondoc.Value
	// Names are the schemes that it asks for. "none" and "public" are no schemes.
	Names []string
	// Schemes has them in the 0.3 spelling. It is nil unless the field defines every one fully.
	Schemes *jsondoc.Value
	// Optional is set when it also lets callers in without any of them.
	Optional bool
	// Superseded is set when the card has securitySchemes as well.
	Superseded bool
}

// ReadAuthentication reads the field of a card.
func ReadAuthentication(root *jsondoc.Value) Authentication {
	a := Authentication{Node: spec.Get(root, "authentication"), Superseded: spec.Get(root, "securitySchemes").Len() > 0}
	if a.Node == nil {
		return a
	}
	entries := []*jsondoc.Value{cmp.Or(a.Node.Get("schemes"), a.Node)}
	if entries[0].Kind() == jsondoc.Array {
		entries = entries[0].Elements()
	}
	required := a.Node.Get("required").Text()
	if a.Optional = required == "false"; len(entries) == 0 && required == "true" {
		entries = []*jsondoc.Value{a.Node}
	}
	schemes, complete := jsondoc.NewObject(), true
	for _, entry := range entries {
		name, details := entry.Str(), a.Node
		if entry.Kind() == jsondoc.Object {
			name, details = cmp.Or(entry.Get("type").Str(), entry.Get("scheme").Str()), entry
		}
		switch FoldName(name) {
		case "none", "public", "anonymous", "noauth", "open":
			a.Optional = true
			continue
		case "":
			if entry.Len() == 0 || entry.Get("required").Text() == "false" {
				continue
			}
			name = "unnamed"
		}
		a.Names = append(a.Names, name)
		if !complete {
			continue
		}
		key, scheme := guessScheme(name, details)
		if complete = scheme != nil && (schemes.Get(key) == nil || jsondoc.Equal(schemes.Get(key), scheme)); complete {
			schemes.Set(key, scheme)
		}
	}
	if complete && schemes.Len() > 0 {
		a.Schemes = schemes
	}
	return a
}

// FoldName lowers a name and drops its separators, so that "API-Key" and "api_key" compare equal.
func FoldName(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '-' || r == '_' || r == ' ' || r == '.' {
			return -1
		}
		return r
	}, strings.ToLower(name))
}

// guessScheme returns nil rather than make up a header name or a token URL.
func guessScheme(name string, details *jsondoc.Value) (key string, scheme *jsondoc.Value) {
	member := func(key, value string) *jsondoc.Value { return jsondoc.NewString(value).As(key) }
	if name = FoldName(name); name == "http" {
		name = FoldName(details.Get("scheme").Str())
	}
	switch name {
	case "bearer", "bearertoken", "jwt":
		return "bearer", jsondoc.NewObject(member("type", "http"), member("scheme", "Bearer"))
	case "basic":
		return "basic", jsondoc.NewObject(member("type", "http"), member("scheme", "Basic"))
	case "mtls", "mutualtls":
		return "mtls", jsondoc.NewObject(member("type", "mutualTLS"))
	case "apikey":
		if hint, err := jsondoc.Parse([]byte(details.Get("credentials").Str())); err == nil {
			details = hint.Root // 0.1 suggested a JSON text here
		}
		get := func(key string) string { return details.Get(key).Str() }
		if header := cmp.Or(get("name"), get("header"), get("headerName"), get("apiKeyHeader")); header != "" {
			return "apiKey", jsondoc.NewObject(member("type", "apiKey"), member("in", cmp.Or(get("in"), get("location"), "header")), member("name", header))
		}
	}
	return "", nil
}

// CanTranslate reports whether Translate would do anything.
func (a Authentication) CanTranslate() bool {
	if a.Schemes == nil || a.Superseded {
		return false
	}
	current, legacy := RequirementsOf(a.Node.Parent())
	return !current.Malformed && !legacy.Malformed && len(Effective(current, legacy).Alternatives) == 0
}

// Translate adds the schemes, and a requirement for each as an alternative, for the generations in to.
// It removes the old field only if that said nothing more.
func (a Authentication) Translate(to spec.Versions) {
	root := a.Node.Parent()
	if root == nil || !a.CanTranslate() {
		return
	}
	schemes := root.SetAfter(a.Node, "securitySchemes", a.Schemes)
	var alternatives [][]Need
	for _, scheme := range schemes.Members() {
		RespellScheme(scheme, to)
		alternatives = append(alternatives, []Need{{Scheme: scheme.Key()}})
	}
	if a.Optional {
		alternatives = append(alternatives, nil)
	}
	root.SetAfter(schemes, "security", WriteRequirements(alternatives, spec.V030))
	RespellRequirements(root, to)

	said := 0
	for _, member := range a.Node.Members() {
		if member.IsSet() {
			said++
		}
	}
	if names := a.Node.Get("schemes"); said == 1 && names.Len() == schemes.Len() && len(names.Strings()) == names.Len() {
		a.Node.Remove()
	}
}
