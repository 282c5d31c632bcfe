package diff

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/agentcard/agentcard/card"
	"github.com/agentcard/agentcard/internal/authdoc"
	"github.com/agentcard/agentcard/internal/jsondoc"
	"github.com/agentcard/agentcard/internal/normal"
	"github.com/agentcard/agentcard/internal/spec"
)

// A credential is one way to satisfy a scheme: the scheme itself, or one of its OAuth flows.
// 1.0 takes one flow a scheme, so this is the unit that stays the same across layouts.
type credential struct {
	scheme, flow string
	// shared is set where the scheme has other flows.
	shared   bool
	facts    map[string]string
	oddities oddities
	// untyped is the scheme, if it is of no type that clients know.
	untyped *jsondoc.Value
	// id is equal for a credential before and after.
	id string
}

// A schemePolicy gives the levels for a field of a scheme that is added, changed and removed.
type schemePolicy struct{ added, changed, removed Level }

// defining is the policy of the fields that make a credential what it is.
var defining = schemePolicy{Breaking, Breaking, Breaking}

func policyOf(fact string) schemePolicy {
	switch name, _, _ := strings.Cut(fact, "."); name {
	case "description", "legacyDescription":
		return schemePolicy{Info, Info, Info}
	case "bearerFormat":
		return schemePolicy{Info, Warning, Info}
	case "scopes":
		return schemePolicy{Info, Info, Warning}
	case "refreshUrl", "oauth2MetadataUrl":
		return schemePolicy{Info, Breaking, Breaking}
	case "pkceRequired":
		return schemePolicy{Breaking, Breaking, Warning}
	}
	return defining
}

// credentialsOf reads the schemes as one generation's clients do.
func credentialsOf(c *card.Card, legacy bool) []credential {
	var list []credential
	for _, s := range c.Schemes {
		list = append(list, readScheme(s.Node(), legacy)...)
	}
	switch a := authdoc.ReadAuthentication(c.Doc().Root); {
	case a.Superseded:
	case a.Schemes != nil:
		for _, scheme := range a.Schemes.Members() {
			list = append(list, readScheme(scheme, legacy)...)
		}
	default:
		for _, name := range setOf(a.Names) {
			list = append(list, credential{scheme: name, facts: map[string]string{"type": authdoc.FoldName(name)}})
		}
	}
	slices.SortFunc(list, func(a, b credential) int {
		return cmp.Or(strings.Compare(a.scheme, b.scheme), strings.Compare(a.flow, b.flow))
	})
	return list
}

func readScheme(v *jsondoc.Value, legacy bool) []credential {
	current, old := authdoc.Halves(v)
	half := cmp.Or(current, old)
	if legacy && !authdoc.Agree(current, old) {
		half = old
	}
	whole := credential{scheme: v.Key(), facts: map[string]string{}}
	if half.Kind == nil {
		whole.facts["description"] = v.Get("description").Str()
		rest := v.Clone()
		if rest.Get("description").Kind() == jsondoc.String {
			rest.Delete("description")
		}
		whole.facts["definition"], whole.untyped = normal.Value(rest), rest
		return []credential{whole}
	}
	whole.facts["type"] = half.Kind.Type
	for _, field := range half.Kind.Body.Fields {
		if field.In.Has(spec.V100) {
			whole.facts[field.Name] = half.Get(field.Name).Str()
		}
	}
	if outer := old.Get("description").Str(); half.Body != v && whole.facts["description"] == "" {
		whole.facts["description"] = outer
	} else if outer != whole.facts["description"] {
		whole.facts["legacyDescription"] = outer
	}
	whole.oddities = schemeOddities(v, current, old)
	flows := authdoc.Flows(half.Get("flows"))
	if len(flows) == 0 {
		return []credential{whole}
	}
	var list []credential
	for _, flow := range flows {
		list = append(list, flowCredential(whole, flow, len(flows) > 1))
	}
	return list
}

func schemeOddities(v *jsondoc.Value, current, legacy authdoc.Half) oddities {
	var list oddities
	list.collectFields(v, spec.Scheme.For(v), "")
	if stated := v.Get("type"); legacy.Kind == nil && stated.Str() != "" {
		list.note("type", unread, stated)
	}
	for _, kind := range spec.SchemeKinds {
		if body := spec.Get(v, kind.Wrapper); body.Kind() == jsondoc.Object && body != current.Body {
			list.note(kind.Wrapper, overridden, body)
		}
	}
	if in := current.Body.Get("in"); in.IsSet() && in != current.Get("location") {
		list.note("in", overridden, in)
	}
	// Either name is read as the other, so beside its counterpart it is only a repeat.
	if location := v.Get("location"); location.Str() != "" && location == legacy.Get("location") {
		list = slices.DeleteFunc(list, func(o oddity) bool { return o == oddity{"location", unknown, normal.Value(location)} })
		if in := v.Get("in"); in.IsSet() && !jsondoc.Equal(in, location) {
			list.note("in", overridden, in)
		}
	}
	return list
}

func flowCredential(whole credential, flow *jsondoc.Value, shared bool) credential {
	field := spec.Flows.FieldFor(flow.Key())
	k := credential{scheme: whole.scheme, flow: field.Name, shared: shared, facts: maps.Clone(whole.facts), oddities: slices.Clone(whole.oddities)}
	for _, f := range field.Type.Fields {
		if v := spec.Get(flow, f.Name); v.Kind() == f.Type.Kind && (v.Kind() != jsondoc.Bool || v.IsTrue()) {
			k.facts[f.Name] = v.Text()
		}
	}
	for _, scope := range flow.Get("scopes").Members() {
		k.facts["scopes."+scope.Key()] = cmp.Or(scope.Str(), "no description")
	}
	return k
}

// meant returns a fact without the spelling that makes no difference on the wire.
func (k *credential) meant(fact string) string {
	switch value := k.facts[fact]; {
	case fact == "scheme", fact == "location", fact == "name" && strings.EqualFold(k.facts["location"], "header"):
		return strings.ToLower(value)
	case strings.HasSuffix(fact, "Url") && !strings.HasPrefix(fact, "scopes."):
		return sameURL(value)
	default:
		return value
	}
}

// definition is equal for credentials that a caller presents alike, whatever the card calls them.
func (k *credential) definition() string {
	parts := []string{k.flow}
	for _, fact := range slices.Sorted(maps.Keys(k.facts)) {
		if policyOf(fact) == defining && k.facts[fact] != "" {
			parts = append(parts, fact, k.meant(fact))
		}
	}
	return join(parts...)
}

// mends reports whether k says all that a scheme of no known type said, so that callers present the same.
func (k *credential) mends(old *credential) bool {
	if k.untyped != nil || old.untyped.Len() == 0 {
		return false
	}
	return !slices.ContainsFunc(old.untyped.Members(), func(member *jsondoc.Value) bool {
		switch said := authdoc.FoldName(member.Str()); member.Key() {
		case "type": // such as "httpAuth", "api_key" or "bearer"
			return !strings.HasPrefix(said, strings.ToLower(k.facts["type"])) && (said == "" || said != k.meant("scheme"))
		case "in":
			return said != k.meant("location")
		}
		return member.Str() == "" || member.Str() != k.facts[member.Key()]
	})
}

func (k *credential) schemePath() string { return "securitySchemes." + step(k.scheme) }

func (k *credential) path() string {
	return strings.TrimSuffix(k.schemePath()+".flows."+k.flow, ".flows.")
}

func (c *comparison) compareCredential(old, next *credential, inUse bool) {
	level := func(l Level) Level {
		if inUse || l == Info {
			return l
		}
		return Warning
	}
	if old.scheme != next.scheme && !old.shared && !next.shared {
		c.add(old.path(), Info, "the scheme is now called %s", c.quote(next.scheme))
	}
	schemePath, flowPath := next.schemePath(), next.path()
	if next.mends(old) {
		c.add(schemePath+".type", Info, "now has a type that clients know: %s", next.facts["type"])
		c.compareText(schemePath+".description", Info, old.facts["description"], next.facts["description"])
		return
	}
	for _, fact := range setOf(slices.AppendSeq(slices.Collect(maps.Keys(old.facts)), maps.Keys(next.facts))) {
		if old.meant(fact) == next.meant(fact) {
			continue
		}
		policy := policyOf(fact)
		l := policy.changed
		if old.facts[fact] == "" {
			l = policy.added
		} else if next.facts[fact] == "" {
			l = policy.removed
		}
		path := schemePath
		if flow := spec.Flows.Field(next.flow); flow != nil && flow.Type.Field(strings.Split(fact, ".")[0]) != nil {
			path = flowPath
		}
		c.compareText(path+"."+fact, level(l), old.facts[fact], next.facts[fact])
	}
	under := func(list oddities) oddities {
		list = slices.Clone(list)
		for i := range list {
			list[i].path = schemePath + "." + list[i].path
		}
		return list
	}
	c.compareOddities(under(old.oddities), under(next.oddities))
}
