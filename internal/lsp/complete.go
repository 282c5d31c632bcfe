package lsp

import (
	"fmt"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"github.com/agentcard/agentcard/card"
	"github.com/agentcard/agentcard/internal/jsondoc"
	"github.com/agentcard/agentcard/internal/spec"
)

// A suggestion is a key or a value that could stand at the cursor.
type suggestion struct {
	label, detail, help string
	// json is the key or the value. For a key, value is what follows it. Both may hold stop.
	json, value string
}

// stop marks where the cursor should halt in an inserted text. JSON escapes this character in a string.
const stop = "\x00"

func (s *server) complete(d *document, p *params) any {
	list := &protocol.CompletionList{Items: []protocol.CompletionItem{}}
	if !d.wantsHelp() {
		return list
	}
	offset := d.text.offset(p.Position)
	if strings.Trim(d.text.content, jsondoc.BOM+" \t\r\n") == "" {
		list.Items = append(list.Items, s.completionItem(d.text, cursor{token: token{span: span{offset, offset}}}, suggestCard()))
		return list
	}
	sk := newSketch(d.text.content, offset)
	if at := sk.cursor; at.in == nil || at.before.endsValue() && at.before.end == at.token.start {
		return list
	}
	for i, suggestion := range suggest(sk) {
		item := s.completionItem(d.text, sk.cursor, suggestion)
		item.SortText = protocol.NewOptional(fmt.Sprintf("%04d", i))
		list.Items = append(list.Items, item)
	}
	return list
}

func (s *server) completionItem(t *text, at cursor, suggestion suggestion) protocol.CompletionItem {
	item := protocol.CompletionItem{Label: suggestion.label, Kind: protocol.CompletionItemKindValue}
	if suggestion.detail != "" {
		item.Detail = protocol.NewOptional(suggestion.detail)
	}
	if suggestion.help != "" {
		item.Documentation = protocol.String(suggestion.help)
	}
	if at.token.kind == '"' { // editors match what was typed against this
		item.FilterText = protocol.NewOptional(quoted(suggestion.label))
	}
	insert := suggestion.json
	if at.onKey {
		item.Kind = protocol.CompletionItemKindProperty
		if at.after.kind != ':' {
			insert += ": " + suggestion.value
		}
	}
	if at.after.startsItem() {
		insert += ","
	}
	if at.before.endsValue() {
		item.AdditionalTextEdits = []protocol.TextEdit{{Range: t.rangeOf(span{at.before.end, at.before.end}), NewText: ","}}
	}
	if s.client.snippets && strings.Contains(insert, stop) {
		item.InsertTextFormat = protocol.InsertTextFormatSnippet
		insert = strings.NewReplacer(`\`, `\\`, `$`, `\$`).Replace(insert)
		for n := 1; strings.Contains(insert, stop); n++ {
			insert = strings.Replace(insert, stop, fmt.Sprint("$", n), 1)
		}
	}
	item.TextEdit = &protocol.TextEdit{Range: t.rangeOf(at.token.span), NewText: strings.ReplaceAll(insert, stop, "")}
	return item
}

func quoted(s string) string { return string(jsondoc.NewString(s).Compact()) }

func suggest(sk *sketch) []suggestion {
	at, c := sk.cursor, card.FromDoc(&jsondoc.Doc{Root: sk.root})
	t, field := spec.Describe(at.in)
	switch {
	case t == nil || t.Kind != at.in.Kind():
		return nil
	case at.onKey && namesSchemes(t):
		return suggestSchemes(c, t, at)
	case at.onKey:
		return suggestFields(t, at, versionsOf(c))
	case t.Kind == jsondoc.Array && t.Elem.Kind == jsondoc.Object:
		return suggestObject(t.Elem, at, versionsOf(c))
	case t.Kind == jsondoc.Array:
		return suggestStrings(slices.DeleteFunc(listValues(c, at.in, field), at.isTaken))
	}
	switch field = t.Field(at.key); {
	case field == nil:
		return nil
	case field.Type.Kind == jsondoc.Bool:
		return []suggestion{{label: "true", json: "true"}, {label: "false", json: "false"}}
	case field.Type.Kind == jsondoc.String:
		return suggestStrings(field.Values)
	}
	return suggestObject(field.Type, at, versionsOf(c))
}

// versionsOf returns the versions whose fields suit the card. Before it has an endpoint, either generation's do.
func versionsOf(c *card.Card) spec.Versions {
	if root := c.Doc().Root; spec.Get(root, "url") == nil && spec.Get(root, "supportedInterfaces") == nil {
		return spec.Dual
	}
	return c.Spec().Readers()
}

// suggestFields lists the fields that an object lacks, the required ones first.
func suggestFields(t *spec.Type, at cursor, versions spec.Versions) []suggestion {
	var required, optional []suggestion
	for _, field := range t.Fields {
		if !field.In.Has(versions) || at.isTaken(field.Name) {
			continue
		}
		s := suggestion{label: field.Name, detail: field.Type.Kind.String(), help: field.Help, json: quoted(field.Name), value: blank(field.Type)}
		if field.Required.Has(versions) {
			s.detail += ", required"
			required = append(required, s)
		} else {
			optional = append(optional, s)
		}
	}
	return append(required, optional...)
}

func blank(t *spec.Type) string {
	switch t.Kind {
	case jsondoc.Object:
		return "{" + stop + "}"
	case jsondoc.Array:
		return "[" + stop + "]"
	case jsondoc.Bool:
		return "true"
	}
	return `"` + stop + `"`
}

// suggestObject offers a whole skill, interface or the like, with its required fields.
func suggestObject(t *spec.Type, at cursor, versions spec.Versions) []suggestion {
	var members []string
	for _, field := range t.Fields {
		if field.Required.Has(versions) {
			members = append(members, quoted(field.Name)+": "+blank(field.Type))
		}
	}
	if len(members) == 0 || at.token.kind == '"' {
		return nil
	}
	return []suggestion{{label: t.Name, detail: "an object with its required fields", json: "{" + strings.Join(members, ", ") + "}"}}
}

// suggestCard offers a whole card with its required fields, for an empty file.
func suggestCard() suggestion {
	whole := suggestObject(spec.Card, cursor{}, spec.V100)[0]
	whole.json = strings.NewReplacer(`{"`, "{\n  \"", `, "`, ",\n  \"").Replace(strings.TrimSuffix(whole.json, "}")) + "\n}"
	return whole
}

// namesSchemes reports whether the keys of an object of that type are the names of the card's schemes.
func namesSchemes(t *spec.Type) bool { return t == spec.LegacyRequirement || t.Elem == spec.Scopes }

func suggestSchemes(c *card.Card, t *spec.Type, at cursor) []suggestion {
	scopes := blank(t.Elem)
	if t.Elem == spec.Scopes {
		scopes = `{"list": [` + stop + `]}`
	}
	var list []suggestion
	for _, scheme := range c.Schemes {
		if !at.isTaken(scheme.Name) {
			list = append(list, suggestion{label: scheme.Name, detail: scheme.Explain(), help: scheme.Description, json: quoted(scheme.Name), value: scopes})
		}
	}
	return list
}

// listValues returns what suits a list of strings: a scheme's scopes, the card's other tags, or the field's usual values.
func listValues(c *card.Card, list *jsondoc.Value, field *spec.Field) []string {
	var values []string
	switch {
	case field == nil || field.Name == "list":
		name := list.Key()
		if field != nil {
			name = list.Parent().Key()
		}
		scheme, _ := c.Scheme(name)
		for _, flow := range scheme.Flows {
			for _, scope := range flow.Scopes {
				values = append(values, scope.Name)
			}
		}
	case field.Name == "tags":
		for _, skill := range c.Skills {
			if skill.Node() != list.Parent() {
				values = append(values, skill.Tags...)
			}
		}
	default:
		return slices.Clone(field.Values)
	}
	slices.Sort(values)
	return slices.Compact(values)
}

func suggestStrings(values []string) []suggestion {
	list := make([]suggestion, len(values))
	for i, value := range values {
		list[i] = suggestion{label: value, json: quoted(value)}
	}
	return list
}
