package spec

import (
	"slices"

	"github.com/agentcard/agentcard/internal/jsondoc"
)

// JSONSchema returns a draft-07 schema for one version or for Dual. With no version, it returns
// one that tells 1.0, 0.3 and dual apart by structure. It accepts what [Check] accepts,
// except for null in 1.0, which an editor should mark.
func JSONSchema(versions Versions) *jsondoc.Value {
	title := "A2A Agent Card"
	var schema *jsondoc.Value
	if versions == 0 {
		has := func(name string) *jsondoc.Value { return jsondoc.NewObject(jsondoc.NewStrings(name).As("required")) }
		current := conditional(has("url"), schemaOf(Card, Dual), schemaOf(Card, V100))
		schema = conditional(has("supportedInterfaces"), current, schemaOf(Card, V030))
	} else {
		title += " " + versions.String()
		schema = schemaOf(Card, versions)
	}
	schema.Insert(0, jsondoc.NewString("http://json-schema.org/draft-07/schema#").As("$schema"))
	schema.Insert(1, jsondoc.NewString(title).As("title"))
	return schema
}

func conditional(test, then, otherwise *jsondoc.Value) *jsondoc.Value {
	return jsondoc.NewObject(test.As("if"), then.As("then"), otherwise.As("else"))
}

func schemaOf(t *Type, in Versions) *jsondoc.Value {
	names := map[jsondoc.Kind]string{jsondoc.Bool: "boolean", jsondoc.String: "string", jsondoc.Array: "array", jsondoc.Object: "object"}
	schema := jsondoc.NewObject(jsondoc.NewString(names[t.Kind]).As("type"))
	switch {
	case t.Kind == jsondoc.Array:
		schema.Set("items", schemaOf(t.Elem, in))
	case t.Elem != nil:
		schema.Set("additionalProperties", schemaOf(t.Elem, in))
	case t.Fields != nil:
		addFields(schema, t, in)
	}
	if t == Scheme && in.Has(Legacy) {
		kinds := schema.Set("allOf", jsondoc.NewArray())
		for _, kind := range SchemeKinds {
			isKind := jsondoc.NewObject(jsondoc.NewString(kind.Type).As("const")).As("type")
			test := jsondoc.NewObject(jsondoc.NewObject(isKind).As("properties"), jsondoc.NewStrings("type").As("required"))
			kinds.Append(conditional(test, schemaOf(kind.Body, in&Legacy), nil))
		}
	}
	return schema
}

func addFields(schema *jsondoc.Value, t *Type, in Versions) {
	properties := schema.Set("properties", jsondoc.NewObject())
	required, alternatives := jsondoc.NewArray(), jsondoc.NewArray()
	for _, field := range t.Fields {
		if !field.In.Has(in) {
			continue
		}
		properties.Set(field.Name, fieldSchema(&field, in&field.In))
		if field.Required.Has(in) {
			required.Append(jsondoc.NewString(field.Name))
		}
		if t.OneOf && field.In.Has(in&V100) {
			alternatives.Append(jsondoc.NewObject(jsondoc.NewStrings(field.Name).As("required")))
		}
	}
	if required.Len() > 0 {
		schema.Set("required", required)
	}
	if alternatives.Len() > 0 {
		schema.Set("oneOf", alternatives)
	}
}

func fieldSchema(field *Field, in Versions) *jsondoc.Value {
	schema := schemaOf(field.Type, in)
	schema.Insert(0, jsondoc.NewString(field.Help).As("description"))
	leaf := schema
	if field.Type.Kind == jsondoc.Array {
		leaf = schema.Get("items")
		if field.Required.Has(in & V100) {
			schema.Set("minItems", jsondoc.NewNumber("1"))
		}
	}
	if field.Closed.Has(in) {
		allowed := slices.DeleteFunc(slices.Clone(field.Values), func(value string) bool { return field.refusing(value).Has(in) })
		leaf.Set("enum", jsondoc.NewStrings(allowed...))
	} else if field.Values != nil {
		leaf.Set("examples", jsondoc.NewStrings(field.Values...))
	}
	return schema
}
