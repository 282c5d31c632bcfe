package lint

import (
	"slices"

	"github.com/agentcard/agentcard/card"
	"github.com/agentcard/agentcard/internal/jsondoc"
	"github.com/agentcard/agentcard/internal/spec"
)

// lacks returns the object to which a deviation says that Field is missing, null or an empty list.
func lacks(d *spec.Deviation) *jsondoc.Value {
	switch {
	case d.Fault == spec.Missing:
		return d.Value
	case d.Fault == spec.EmptyList, d.Fault == spec.WrongType && !d.Value.IsSet() && d.Field != nil && d.Field.Required != 0:
		return d.Value.Parent()
	}
	return nil
}

// eachLack calls report for each of the objects that has nothing in the field. That includes the
// blank strings and empty lists which a schema lets pass. at is the value to mark.
func (p *pass) eachLack(field *spec.Field, objects []*jsondoc.Value, report func(object, at *jsondoc.Value)) {
	for d := range p.claim(func(d *spec.Deviation) bool { return d.Field == field && lacks(d) != nil }) {
		report(lacks(d), d.Value)
	}
	for _, object := range objects {
		v := object.Get(field.Name)
		isDeviation := v.Kind() == jsondoc.Array && field.Required.Has(p.readers&spec.V100)
		if v.Kind() == field.Type.Kind && isBlank(v) && !isDeviation {
			report(object, v)
		}
	}
}

func (p *pass) eachCardLack(name string, report func(field *spec.Field, at *jsondoc.Value)) {
	if field := spec.Card.Field(name); field.In.Has(p.readers) {
		p.eachLack(field, []*jsondoc.Value{p.root}, func(_, at *jsondoc.Value) { report(field, at) })
	}
}

func (p *pass) eachSkillLack(name string, report func(field *spec.Field, skill, at *jsondoc.Value)) {
	field := spec.Skill.Field(name)
	p.eachLack(field, p.root.Get("skills").Elements(), func(skill, at *jsondoc.Value) { report(field, skill, at) })
}

var missingRequiredField = &Rule{
	ID: "a2a.missing-required-field", Severity: Warning,
	Summary: "The description, the endpoint, the version, the capabilities or a default mode list is missing or empty.",
	Why:     "Every version since 0.2 requires them, and the Python 0.3 SDK refuses a card without one.",
	Bad:     `"omit": ["defaultInputModes"]`, Good: `"defaultInputModes": ["text/plain"]`,
	check: func(p *pass) {
		for _, name := range [...]string{"description", "supportedInterfaces", "url", "version", "capabilities", "defaultInputModes", "defaultOutputModes"} {
			p.eachCardLack(name, func(field *spec.Field, at *jsondoc.Value) {
				f := p.report(at, "the card has no "+name+"; write "+snippet(field))
				switch name {
				case "capabilities":
					f.fixByAdding(p.root, spec.Card, name, jsondoc.NewObject(), true)
				case "defaultInputModes", "defaultOutputModes":
					f.fixByAdding(p.root, spec.Card, name, jsondoc.NewStrings("text/plain"), false)
				case "version":
					f.fixByAdding(p.root, spec.Card, name, jsondoc.NewString("1.0.0"), false)
				}
			})
		}
	},
}

var noSkills = &Rule{
	ID: "a2a.no-skills", Severity: Warning,
	Summary: "The card lists no skill.",
	Why:     "Callers choose an agent by its skills, so they never choose this one. 1.0 requires at least one.",
	Bad:     `"skills": []`, Good: `"skills": [` + skillExample + `]`,
	check: func(p *pass) {
		p.eachCardLack("skills", func(field *spec.Field, at *jsondoc.Value) {
			p.report(at, "the card lists no skill, so no caller will choose it; write "+snippet(field))
		})
	},
}

var skillMissingDescription = &Rule{
	ID: "a2a.skill-missing-description", Severity: Warning,
	Summary: "A skill has no description.",
	Why:     "A calling model has only the name to go by.",
	Bad:     `"skills": [{"id": "next-tide", "name": "Next tide", "tags": ["tides"], "examples": ["When is high tide in Brest?"]}]`,
	Good:    `"skills": [` + skillExample + `]`,
	check: func(p *pass) {
		p.eachSkillLack("description", func(_ *spec.Field, skill, at *jsondoc.Value) {
			p.report(at, name(skill)+` has no description; write in "description" what goes in, what comes out and what it won't do`)
		})
	},
}

var skillMissingTags = &Rule{
	ID: "a2a.skill-missing-tags", Severity: Info,
	Summary: "A skill has no tags.",
	Why:     "Catalogs filter by tag. The field is required since 0.2, and 1.0 wants at least one.",
	Bad:     `"skills": [{"id": "next-tide", "name": "Next tide", "description": "Gives the next high tide at a port.", "examples": ["When is high tide in Brest?"]}]`,
	Good:    `"skills": [` + skillExample + `]`,
	check: func(p *pass) {
		p.eachSkillLack("tags", func(field *spec.Field, skill, at *jsondoc.Value) {
			f := p.report(at, name(skill)+" has no tags; write two to four, such as "+snippet(field))
			if tag := card.Slug(skill.Get("id").Str()); tag != "" {
				f.fixByAdding(skill, spec.Skill, "tags", jsondoc.NewStrings(tag), false)
			}
		})
	},
}

var missingField = &Rule{
	ID: "a2a.missing-field", Severity: Warning,
	Summary: "A field that A2A requires is missing or blank, and no rule of its own covers it.",
	Why:     "The card is invalid, and the Python 0.3 SDK refuses it.",
	Bad:     `"provider": {"organization": "Tide Works"}`, Good: `"provider": {"organization": "Tide Works", "url": "https://tides.dev"}`,
	check: func(p *pass) {
		ids := map[string]bool{}
		report := func(field *spec.Field, object, at *jsondoc.Value) {
			remedy := "; add it"
			if field.Example != "" {
				remedy = "; write " + snippet(field)
			}
			f := p.report(at, name(object)+" has no "+field.Name+remedy)
			t, _ := spec.Describe(object)
			switch {
			case t == spec.Skill && field.Name == "name" && object.Get("id").Str() != "":
				f.fixByAdding(object, t, "name", object.Get("id"), false)
			case t == spec.Skill && field.Name == "id":
				if len(ids) == 0 {
					for _, skill := range p.card.Skills {
						ids[skill.ID] = true
					}
				}
				if id := card.Slug(object.Get("name").Str()); id != "" && !ids[id] {
					ids[id] = true
					f.fixByAdding(object, t, "id", jsondoc.NewString(id), false)
				}
			case field.Name == "scopes":
				f.fixByAdding(object, t, "scopes", jsondoc.NewObject(), true)
			case slices.Equal(field.Values, spec.Bindings) && object.Get("url").Str() != "" && object.Get("protocol") == nil && object.Get("type") == nil:
				f.fixByAdding(object, t, field.Name, jsondoc.NewString(spec.JSONRPC), false)
			}
		}
		p.eachCardLack("name", func(field *spec.Field, at *jsondoc.Value) { report(field, p.root, at) })
		p.eachSkillLack("id", report)
		p.eachSkillLack("name", report)
		for d := range p.claim(func(d *spec.Deviation) bool { return lacks(d) != nil }) {
			report(d.Field, lacks(d), d.Value)
		}
		reportBlank := func(v *jsondoc.Value) {
			if v.Kind() != jsondoc.String || !isBlank(v) {
				return
			}
			if _, field := spec.Describe(v); field != nil {
				report(field, v.Parent(), v)
			}
		}
		reportBlank(p.root.Get("provider").Get("organization"))
		for _, extension := range p.card.Capabilities.Extensions {
			reportBlank(extension.Node().Get("uri"))
		}
		p.eachHalf(card.APIKey, "name", func(_ card.Scheme, v *jsondoc.Value) { reportBlank(v) })
		p.eachHalf(card.HTTP, "scheme", func(_ card.Scheme, v *jsondoc.Value) { reportBlank(v) })
	},
}
