package lint

import (
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/agentcard/agentcard/internal/authdoc"
	"github.com/agentcard/agentcard/internal/jsondoc"
	"github.com/agentcard/agentcard/internal/spec"
)

var misspeltField = &Rule{
	ID: "a2a.misspelt-field", Severity: Warning,
	Summary: "A key is in snake_case, in the wrong case, mistyped, or another word for a field that is absent.",
	Why:     "Most clients skip keys that they don't know, so the value is lost without an error.",
	Bad:     `"documentation_url": "https://docs.tides.dev"`, Good: `"documentationUrl": "https://docs.tides.dev"`,
	check: func(p *pass) {
		type slot struct {
			object *jsondoc.Value
			field  *spec.Field
		}
		var explained map[slot]int
		var object *jsondoc.Value
		var absent []*spec.Field
		var meant *spec.Field
		var sure bool
		for d := range p.claim(func(d *spec.Deviation) bool {
			if d.Fault != spec.Unknown {
				return false
			}
			if d.Value.Parent() != object { // an object's unknown members come in one run
				object, absent = d.Value.Parent(), p.absentFields(d.Value.Parent(), d.Type, absent[:0])
			}
			meant, sure = fieldMeant(d, absent)
			return meant != nil
		}) {
			member, parent, field := d.Value, object, meant
			absent = slices.DeleteFunc(absent, func(other *spec.Field) bool { return other == field })
			f := p.reportKey(member, quote(member.Key())+" is no field here, so clients skip it; did you mean "+quote(field.Name)+"?")
			if parent == p.root {
				p.misspelt = append(p.misspelt, field.Name)
			}
			if d.Type == spec.Requirement || d.Type == spec.Scopes || strings.HasPrefix(field.Name, "security") && member.Len() > 0 {
				f.Rule, f.Severity = authIgnored.ID, authIgnored.Severity // here a slip loses the auth
			}
			if explained == nil {
				explained = map[slot]int{}
			}
			explained[slot{parent, field}] = p.last()
			if p.canRename(member, field) {
				f.Fix = &Fix{"Rename to " + quote(field.Name), sure, func() {
					if member.Parent() == parent && parent.Get(field.Name) == nil {
						member.Rename(field.Name)
					}
				}}
			}
		}
		if explained != nil {
			p.absorb(func(d *spec.Deviation) (int, bool) {
				finding, ok := explained[slot{d.Value, d.Field}]
				return finding, ok && d.Fault == spec.Missing
			})
		}
	},
}

func (p *pass) absentFields(object *jsondoc.Value, t *spec.Type, list []*spec.Field) []*spec.Field {
	for i := range t.Fields {
		if object.Get(t.Fields[i].Name) == nil && (t.Fields[i].In.Has(p.readers) || strings.HasPrefix(t.Fields[i].Name, "security")) {
			list = append(list, &t.Fields[i])
		}
	}
	return list
}

// canRename refuses the renames that would make clients fail, or would make a claim that the author didn't.
func (p *pass) canRename(member *jsondoc.Value, field *spec.Field) bool {
	if member.Parent() == p.root {
		claim, _ := spec.ParseRelease(member.Text())
		if field.Name == "protocolVersion" && claim.Major > 0 || field.Name == "url" && !strings.EqualFold(member.Key(), "url") {
			return false
		}
	}
	_, coercible := coerce(member, field.Type)
	return member.Kind() == field.Type.Kind || !member.IsSet() || coercible
}

// synonyms maps other words, by the object that they stand in, to the fields that real cards mean by them.
var synonyms = []struct {
	in, key, field string
	sure           bool
}{
	{"AgentProvider", "name", "organization", true},
	{"AgentProvider", "org", "organization", true},
	{"AgentProvider", "website", "url", false},
	{"AgentInterface", "transport", "protocolBinding", true},
	{"LegacyAgentInterface", "protocolBinding", "transport", true},
	{"APIKeySecurityScheme", "location", "in", true},
	{"APIKeySecurityScheme", "in", "location", true},
	{"AgentCard", "supportsExtendedAgentCard", "supportsAuthenticatedExtendedCard", true},
	{"StringList", "scopes", "list", true},
	{"AgentCard", "endpoint", "url", false},
	{"AgentCard", "inputModes", "defaultInputModes", false},
	{"AgentCard", "outputModes", "defaultOutputModes", false},
}

// fieldMeant returns the absent field that an unknown key stands for, and whether that is certain.
func fieldMeant(d *spec.Deviation, absent []*spec.Field) (*spec.Field, bool) {
	key := d.Value.Key()
	for _, synonym := range synonyms {
		if field := d.Type.Field(synonym.field); key == synonym.key && d.Type.Name == synonym.in && slices.Contains(absent, field) {
			return field, synonym.sure
		}
	}
	if d.Field != nil || key == "" || len(key) > 48 || isPrivateName(key) {
		return nil, false
	}
	folded := authdoc.FoldName(key)
	for _, field := range absent {
		if strings.EqualFold(folded, field.Name) {
			return field, true
		}
	}
	for _, field := range absent {
		if d.Value.Kind() == field.Type.Kind && isTypo(folded, field.Name, field.Required != 0) {
			return field, false
		}
	}
	return nil, false
}

// isTypo reports whether a lower-case key is a slip of the hand away from name.
func isTypo(key, name string, expected bool) bool {
	if len(key) < 3 || len(name) < 3 || len(key) > len(name)+2 || len(key) < len(name)-2 ||
		key[0] != name[0]|0x20 && !strings.EqualFold(key[len(key)-3:], name[len(name)-3:]) {
		return false
	}
	name = strings.ToLower(name)
	switch levenshtein.ComputeDistance(key, name) {
	case 0, 1:
		return len(name) > 4 || expected
	case 2: // in a short word, only two letters that are swapped
		return len(name) > 8 || slices.Equal(slices.Sorted(slices.Values([]byte(key))), slices.Sorted(slices.Values([]byte(name))))
	}
	return false
}

// isPrivateName reports whether a key is marked as no part of A2A, as "x-team" and "$schema" are.
func isPrivateName(key string) bool {
	return strings.HasPrefix(key, "x-") || strings.HasPrefix(key, "X-") || strings.HasPrefix(key, "$") || strings.HasPrefix(key, "@")
}

var otherVersionField = &Rule{
	ID: "a2a.other-version-field", Severity: Warning,
	Summary: "A field belongs to another version of A2A than the card's.",
	Why:     "The clients that read this layout skip it, so it promises something that they never see.",
	Bad:     `"supportsAuthenticatedExtendedCard": true`, Good: `"capabilities": {"extendedAgentCard": true}`,
	check: func(p *pass) {
		for d := range p.claim(func(d *spec.Deviation) bool { return d.Fault == spec.Unknown && d.Field != nil }) {
			member, capabilities := d.Value, p.root.Get("capabilities")
			if d.Type.OneOf && d.Type != spec.Flows && d.Field.In.Has(spec.Legacy) && member.Key() != "type" {
				continue // the finding on "type" stands for the whole of a scheme's other spelling
			}
			problem := quote(member.Key()) + " is a field of A2A " + d.Field.In.String() + ", which " + p.readers.String() + " clients skip; "
			move := func(to *jsondoc.Value, t *spec.Type, name, path string) {
				f := p.reportKey(member, problem+"write "+path)
				if to.Kind() == jsondoc.Object && to.Get(name) == nil {
					f.safeFix("Move to "+path, func() {
						t.Put(to, name, member)
						member.Remove()
					})
				}
			}
			switch {
			case member.Key() == "supportsAuthenticatedExtendedCard":
				move(capabilities, spec.Capabilities, "extendedAgentCard", "capabilities.extendedAgentCard")
			case member.Key() == "extendedAgentCard":
				move(p.root, spec.Card, "supportsAuthenticatedExtendedCard", "supportsAuthenticatedExtendedCard")
			case p.version != p.card.Spec():
				p.reportKey(member, problem+"`agentcard convert` writes the card for them")
			case d.Field.Counterpart != "":
				p.reportKey(member, problem+"they read "+d.Field.Counterpart+", so remove it, or serve both with `agentcard convert --to dual`")
			default:
				p.reportKey(member, problem+"remove it, or serve both with `agentcard convert --to dual`")
			}
		}
	},
}

var unknownField = &Rule{
	ID: "a2a.unknown-field", Severity: Info,
	Summary: "A key is no field of A2A.",
	Why:     `Clients skip it, and most SDKs leave it out of signatures. Keys that start with "x-", "$" or "@" are taken as deliberate.`,
	Bad:     `"pricing": "free"`, Good: `"x-pricing": "free"`,
	check: func(p *pass) {
		for d := range p.claim(func(d *spec.Deviation) bool { return d.Fault == spec.Unknown && !isPrivateName(d.Value.Key()) }) {
			p.reportKey(d.Value, quote(d.Value.Key())+` is no A2A field, so clients skip it; move it into an extension's params, or prefix it with "x-"`)
		}
	},
}
