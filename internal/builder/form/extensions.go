package form

import (
	"errors"
	"strings"

	"github.com/agentcard/agentcard/internal/jsondoc"
	"github.com/agentcard/agentcard/internal/spec"
)

func (p *page) extensionsSection(root *object) *Node {
	capabilities, extensions := root.child("capabilities"), p.card.Capabilities.Extensions
	section := p.node(Look{Kind: kindFold, ID: "extensions", Label: "Extensions", Value: "None", Hint: spec.Capabilities.Field("extensions").Help}, nil)
	if len(extensions) > 0 {
		section.Value = count(len(extensions), "extension")
	}
	for i, extension := range extensions {
		o, id := &object{value: extension.Node(), typ: spec.Extension}, numbered("extension", i)
		item, prefix := p.group(kindItem, id, numbered("Extension ", i+1)), id+"-"
		item.addTools(p.button(prefix+"remove", "remove", "Remove "+item.Label, func() {
			removeAndPrune(o.value)
			p.removed("the extension", "extensions-add")
		}))
		item.add(p.text(o, prefix, "uri", "URI"), p.text(o, prefix, "description", "Description"), p.rareCheck(o, prefix, "required", "Required"), p.params(o, prefix))
		section.add(p.stands(item, o.value))
	}
	return p.stands(section.add(p.button("extensions-add", "add", "Add an extension", func() {
		p.container(capabilities, "extensions").Append(jsondoc.NewObject(jsondoc.NewString("").As("uri")))
		p.focus = numbered("extension", len(extensions)) + "-uri"
	})), capabilities.value, "extensions")
}

func (p *page) params(extension *object, prefix string) *Node {
	n := p.prose(extension, prefix, "params", "Parameters")
	n.Code, n.Hint, n.Placeholder = true, "Settings that the extension defines, as a JSON object.", `{"units": "metric"}`
	if params := extension.get("params"); params != nil {
		n.Value = strings.TrimSpace(string(params.Pretty()))
	}
	n.edit = func(value string) error {
		if strings.TrimSpace(value) == "" {
			p.put(extension, "params", nil)
			return nil
		}
		doc, err := jsondoc.Parse([]byte(value))
		if err != nil {
			return err
		} else if doc.Root.Kind() != jsondoc.Object {
			return errors.New("this is " + doc.Root.Kind().String() + "; write an object, in braces")
		}
		p.put(extension, "params", doc.Root)
		return nil
	}
	return n
}
