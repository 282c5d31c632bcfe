package lint

import (
	"strconv"
	"strings"
	"unicode"

	"github.com/agentcard/agentcard/card"
	"github.com/agentcard/agentcard/internal/jsondoc"
	"github.com/agentcard/agentcard/internal/spec"
)

const (
	skillText    = `"name": "Next tide", "description": "Gives the next high tide at a port.", "tags": ["tides"]`
	skillRest    = skillText + `, "examples": ["When is high tide in Brest?"]`
	skillExample = `{"id": "next-tide", ` + skillRest + `}`
)

// otherSkill is a second skill for the rules' examples.
func otherSkill(id, description string) string {
	return `{"id": "` + id + `", "name": "Currents", "description": "` + description + `", "tags": ["sea"], "examples": ["How fast is the ebb?"]}`
}

var duplicateSkillID = &Rule{
	ID: "a2a.duplicate-skill-id", Severity: Error,
	Summary: "Two skills share an id.",
	Why:     "Callers and catalogs key skills by id, so one of them disappears.",
	Bad:     `"skills": [` + skillExample + `, ` + otherSkill("next-tide", "Forecasts currents in a strait.") + `]`,
	Good:    `"skills": [` + skillExample + `, ` + otherSkill("currents", "Forecasts currents in a strait.") + `]`,
	check: func(p *pass) {
		first := make(map[string]int, len(p.card.Skills))
		for _, skill := range p.card.Skills {
			if earlier, taken := first[skill.ID]; !taken {
				first[skill.ID] = skill.Node().Index()
			} else if id := skill.Node().Get("id"); skill.ID != "" {
				p.report(id, "the id "+p.show(id)+" is already that of /skills/"+strconv.Itoa(earlier)+"; give this skill one of its own")
			}
		}
	},
}

var unsafeSkillID = &Rule{
	ID: "a2a.unsafe-skill-id", Severity: Warning,
	Summary: `A skill's id holds more than letters, digits and "-", "_", "." or ":", or is over 128 bytes long.`,
	Why:     "Ids end up in URLs, tool names, metrics and logs. There is no fix, because a new id breaks the callers that stored the old one.",
	Bad:     `"skills": [{"id": "Next tide?", ` + skillRest + `}]`, Good: `"skills": [` + skillExample + `]`,
	check: func(p *pass) {
		for _, skill := range p.card.Skills {
			if len(skill.ID) > 128 || strings.ContainsFunc(strings.TrimSpace(skill.ID), func(r rune) bool {
				return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-_.:", r) && !unicode.IsMark(r)
			}) {
				id := skill.Node().Get("id")
				p.report(id, "the id "+p.show(id)+" is not safe in URLs and tool names; write one like "+quote(card.Slug(p.show(id))))
			}
		}
	},
}

var skillWithoutModes = &Rule{
	ID: "a2a.skill-without-modes", Severity: Info,
	Summary: "A skill has no input or output modes, and the card has no default.",
	Why:     "Callers can't tell what to send, or what will come back.",
	Bad:     `"omit": ["defaultInputModes", "defaultOutputModes"]`, Good: `"defaultInputModes": ["text/plain"], "defaultOutputModes": ["text/plain"]`,
	check: func(p *pass) {
		hasModes := func(v *jsondoc.Value, input, output string) bool {
			return !isBlank(spec.Get(v, input)) || !isBlank(spec.Get(v, output))
		}
		if hasModes(p.root, "defaultInputModes", "defaultOutputModes") {
			return
		}
		for _, skill := range p.card.Skills {
			if !hasModes(skill.Node(), "inputModes", "outputModes") {
				p.report(skill.Node(), name(skill.Node())+` has no modes, and the card no default; write "inputModes": ["text/plain"] and "outputModes"`)
			}
		}
	},
}

var missingExamples = &Rule{
	ID: "a2a.skill-missing-examples", Severity: Info,
	Summary: "A skill has no examples.",
	Why:     "Real requests are the text that a caller's own request most resembles.",
	Bad:     `"skills": [{"id": "next-tide", ` + skillText + `}]`, Good: `"skills": [` + skillExample + `]`,
	check: func(p *pass) {
		for _, skill := range p.card.Skills {
			if examples := skill.Node().Get("examples"); isBlank(examples) && examples.Kind() != jsondoc.Null {
				p.report(skill.Node(), name(skill.Node())+` has no examples; write two or three real requests in "examples"`)
			}
		}
	},
}

var tooManyTags = &Rule{
	ID: "a2a.too-many-tags", Severity: Info,
	Summary: "A skill has more than eight tags.",
	Why:     "A skill that matches every filter is no help to a caller who is narrowing a list.",
	Bad:     `"skills": [{"id": "next-tide", "name": "Next tide", "description": "Gives the next high tide at a port.", "tags": ["tides", "sea", "port", "boat", "sail", "fish", "surf", "moon", "ai"], "examples": ["When is high tide in Brest?"]}]`,
	Good:    `"skills": [` + skillExample + `]`,
	check: func(p *pass) {
		for _, skill := range p.card.Skills {
			if len(skill.Tags) > 8 {
				p.report(skill.Node().Get("tags"), name(skill.Node())+" has "+strconv.Itoa(len(skill.Tags))+" tags; keep the two to four that set it apart")
			}
		}
	},
}

var invalidMode = &Rule{
	ID: "a2a.invalid-mode", Severity: Warning,
	Summary: "An input or output mode is no media type.",
	Why:     `Callers compare modes with the media types that they hold, and "text" equals none of them.`,
	Bad:     `"defaultInputModes": ["text"]`, Good: `"defaultInputModes": ["text/plain"]`,
	check: func(p *pass) {
		p.checkModes(p.root.Get("defaultInputModes"))
		p.checkModes(p.root.Get("defaultOutputModes"))
		for _, skill := range p.card.Skills {
			p.checkModes(skill.Node().Get("inputModes"))
			p.checkModes(skill.Node().Get("outputModes"))
		}
	},
}

func (p *pass) checkModes(list *jsondoc.Value) {
	var reported map[string]bool
	for _, mode := range list.Elements() {
		word := strings.TrimSpace(mode.Str())
		if mode.Kind() != jsondoc.String || isMediaType(word) || reported[word] {
			continue
		}
		if reported == nil {
			reported = map[string]bool{}
		}
		reported[word] = true
		mediaType, sure := spec.MediaTypeFor(word)
		if mediaType == "" {
			p.report(mode, p.show(mode)+` is no media type; write one such as "text/plain" or "application/json"`)
			continue
		}
		p.report(mode, p.show(mode)+" is no media type; write "+quote(mediaType)).Fix = &Fix{"Write " + quote(mediaType), sure, func() {
			listed := false
			for _, other := range list.Elements() {
				listed = listed || other.Str() == mediaType
			}
			list.DeleteFunc(func(other *jsondoc.Value) bool {
				return strings.TrimSpace(other.Str()) == word && (listed || other != mode)
			})
			if !listed {
				mode.Replace(jsondoc.NewString(mediaType))
			}
		}}
	}
}

// isMediaType checks for RFC 6838's type/subtype, with wildcards and parameters allowed.
func isMediaType(mode string) bool {
	mode, _, _ = strings.Cut(mode, ";")
	kind, subtype, _ := strings.Cut(strings.TrimSpace(mode), "/")
	isToken := func(s string) bool {
		return s != "" && !strings.ContainsFunc(s, func(r rune) bool {
			return (r|0x20 < 'a' || r|0x20 > 'z') && (r < '0' || r > '9') && !strings.ContainsRune("!#$&-^_.+*", r)
		})
	}
	return isToken(kind) && isToken(subtype)
}
