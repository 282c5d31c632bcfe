package card

import (
	"cmp"
	"errors"

	"github.com/agentcard/agentcard/internal/jsondoc"
	"github.com/agentcard/agentcard/internal/spec"
)

// MaxBytes is the size of the largest card that Parse reads. Values may be nested 64 deep.
const MaxBytes = jsondoc.MaxBytes

// Parse reads a card of any layout. Its error is always a [*Refusal]. It keeps no reference to data.
func Parse(data []byte) (*Card, error) {
	doc, err := jsondoc.Parse(data)
	if syntax, ok := errors.AsType[*jsondoc.Error](err); ok {
		return nil, &Refusal{Code: Code(syntax.Code), Message: syntax.Message, Line: syntax.Line, Column: syntax.Column}
	}
	if message := mismatch(doc.Root); message != "" {
		start, _ := doc.Root.Span()
		at := jsondoc.NewLocator(doc.Source).At(start)
		return nil, &Refusal{Code: FormatMismatch, Message: message, Line: at.Line, Column: at.Column}
	}
	return FromDoc(doc), nil
}

// FromDoc is Parse for the other packages of this module, for a tree that is taken to be a card.
func FromDoc(doc *jsondoc.Doc) *Card {
	root, provider := doc.Root, doc.Root.Get("provider")
	c := &Card{
		doc: doc, version: spec.Detect(root),
		Name: text(root, "name"), Description: text(root, "description"), Version: scalar(root, "version"),
		Provider:         Provider{Organization: text(provider, "organization"), URL: text(provider, "url")},
		DocumentationURL: text(root, "documentationUrl"), IconURL: text(root, "iconUrl"),
		Interfaces: readInterfaces(root), Capabilities: readCapabilities(root), Security: readSecurity(root),
		DefaultInputModes: texts(root, "defaultInputModes"), DefaultOutputModes: texts(root, "defaultOutputModes"),
	}
	c.Layout = Layout(c.version.String())
	if schemes := spec.Get(root, "securitySchemes").Members(); len(schemes) > 0 {
		c.schemeIndex = make(map[string]int, len(schemes))
		for _, v := range schemes {
			if i, duplicate := c.schemeIndex[v.Key()]; duplicate {
				c.Schemes[i] = readScheme(v)
				continue
			}
			c.schemeIndex[v.Key()] = len(c.Schemes)
			c.Schemes = append(c.Schemes, readScheme(v))
		}
	}
	c.Skills = readObjects(root.Get("skills"), func(v *jsondoc.Value) Skill {
		return Skill{
			origin: origin{v}, ID: scalar(v, "id"), Name: text(v, "name"), Description: text(v, "description"),
			Tags: texts(v, "tags"), Examples: texts(v, "examples"),
			InputModes: texts(v, "inputModes"), OutputModes: texts(v, "outputModes"), Security: readSecurity(v),
		}
	})
	c.Signatures = readObjects(root.Get("signatures"), func(v *jsondoc.Value) Signature {
		return Signature{origin{v}, text(v, "protected"), text(v, "signature")}
	})
	return c
}

func text(v *jsondoc.Value, name string) string    { return spec.Get(v, name).Str() }
func texts(v *jsondoc.Value, name string) []string { return spec.Get(v, name).Strings() }

// scalar is text for the fields that people also write as a number.
func scalar(v *jsondoc.Value, name string) string {
	if member := spec.Get(v, name); member.Kind() != jsondoc.Bool {
		return member.Text()
	}
	return ""
}

func readObjects[T any](list *jsondoc.Value, read func(*jsondoc.Value) T) []T {
	if len(list.Elements()) == 0 {
		return nil
	}
	var items []T
	for _, v := range list.Elements() {
		if v.Kind() == jsondoc.Object {
			if items == nil {
				items = make([]T, 0, list.Len())
			}
			items = append(items, read(v))
		}
	}
	return items
}

func readCapabilities(root *jsondoc.Value) Capabilities {
	flag := func(v *jsondoc.Value, name string) Flag {
		switch member := spec.Get(v, name); {
		case member.IsTrue():
			return On
		case member.Kind() == jsondoc.Bool:
			return Off
		}
		return Unset
	}
	v := root.Get("capabilities")
	return Capabilities{
		Streaming: flag(v, "streaming"), PushNotifications: flag(v, "pushNotifications"), StateTransitionHistory: flag(v, "stateTransitionHistory"),
		ExtendedCard: cmp.Or(flag(v, "extendedAgentCard"), flag(root, "supportsAuthenticatedExtendedCard")),
		Extensions: readObjects(v.Get("extensions"), func(v *jsondoc.Value) Extension {
			e := Extension{origin: origin{v}, URI: text(v, "uri"), Description: text(v, "description"), Required: v.Get("required").IsTrue()}
			if params := v.Get("params"); params.Kind() == jsondoc.Object {
				e.Params = params.Compact()
			}
			return e
		}),
	}
}

// readInterfaces merges the two generations' lists. A 0.x endpoint that repeats another is left out.
func readInterfaces(root *jsondoc.Value) []Interface {
	list, legacy := currentInterfaces(root), legacyInterfaces(root)
	if len(list) == 0 && len(legacy) < 2 {
		return legacy
	}
	seen := map[interfaceKey]bool{}
	for _, i := range list {
		seen[i.key()] = true
		i.ProtocolVersion, i.current = "", false
		if scalar(root, "protocolVersion") == "" {
			seen[i.key()] = true // a url of no stated version repeats an interface of any
		}
	}
	for _, i := range legacy {
		if !seen[i.key()] {
			seen[i.key()] = true
			list = append(list, i)
		}
	}
	return list
}

type interfaceKey struct{ url, binding, speaks string }

func (i Interface) key() interfaceKey { return interfaceKey{i.URL, i.Binding, i.Speaks()} }

func currentInterfaces(root *jsondoc.Value) []Interface {
	claim := scalar(root, "protocolVersion") // where drafts of 1.0 had it
	return readObjects(spec.Get(root, "supportedInterfaces"), func(v *jsondoc.Value) Interface {
		return Interface{
			origin: origin{v}, current: true, URL: text(v, "url"), Tenant: text(v, "tenant"),
			Binding:         cmp.Or(text(v, "protocolBinding"), text(v, "transport")),
			ProtocolVersion: cmp.Or(scalar(v, "protocolVersion"), claim),
		}
	})
}

func legacyInterfaces(root *jsondoc.Value) []Interface {
	var list []Interface
	version := scalar(root, "protocolVersion")
	if url := root.Get("url"); url.Kind() == jsondoc.String {
		binding := cmp.Or(text(root, "preferredTransport"), spec.JSONRPC)
		list = append(list, Interface{origin: origin{root}, URL: url.Str(), Binding: binding, ProtocolVersion: version})
	}
	return append(list, readObjects(spec.Get(root, "additionalInterfaces"), func(v *jsondoc.Value) Interface {
		binding := cmp.Or(text(v, "transport"), text(v, "protocolBinding"))
		return Interface{origin: origin{v}, URL: text(v, "url"), Binding: binding, ProtocolVersion: version}
	})...)
}

// Listings returns the endpoints as each generation's clients find them: in supportedInterfaces,
// and in url and additionalInterfaces. Unlike Interfaces, it keeps repeats.
func (c *Card) Listings() (current, legacy []Interface) {
	return currentInterfaces(c.doc.Root), legacyInterfaces(c.doc.Root)
}
