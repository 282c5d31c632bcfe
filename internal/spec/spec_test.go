package spec_test

import (
	"bytes"
	"slices"
	"testing"

	a2apb "github.com/a2aproject/a2a-go/v2/a2apb/v1"
	"github.com/santhosh-tekuri/jsonschema/v6"
	"google.golang.org/genproto/googleapis/api/annotations"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/agentcard/agentcard/internal/jsondoc"
	"github.com/agentcard/agentcard/internal/spec"
	"github.com/agentcard/agentcard/internal/testenv"
)

func compile(t *testing.T, text []byte, fragment string) *jsonschema.Schema {
	t.Helper()
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	compiler := jsonschema.NewCompiler()
	if err := compiler.AddResource("mem://schema", document); err != nil {
		t.Fatal(err)
	}
	return compiler.MustCompile("mem://schema" + fragment)
}

// checkAgreement wants Check and a JSON Schema validator to agree on every file, and both verdicts to occur.
func checkAgreement(t *testing.T, schema *jsonschema.Schema, files []testenv.File, versionOf func(*jsondoc.Value) spec.Versions) {
	t.Helper()
	verdicts := map[bool]int{}
	for _, file := range files {
		doc, err := jsondoc.Parse(file.Data)
		if err != nil {
			continue
		}
		version := versionOf(doc.Root)
		if version == 0 || version.Has(spec.V100) && bytes.Contains(file.Data, []byte("null")) {
			continue
		}
		instance, err := jsonschema.UnmarshalJSON(bytes.NewReader(doc.Root.Compact()))
		if err != nil {
			t.Fatal(err)
		}
		valid := !slices.ContainsFunc(spec.Check(doc.Root, spec.All), func(d spec.Deviation) bool { return d.Breaks.Has(version) })
		if err := schema.Validate(instance); valid != (err == nil) {
			t.Errorf("%s under %s: we say valid=%t, the schema says %v\n%s", file.Path, version, valid, err, file.Data)
		}
		verdicts[valid]++
	}
	if verdicts[true] < 10 || verdicts[false] < 10 {
		t.Errorf("the sample is one-sided: %v", verdicts)
	}
}

func TestCheckAgreesWithTheOfficialSchemas(t *testing.T) {
	files := append(testenv.Corpus(t), testenv.Mutants(t, 2, 1000)...)
	for name, fragment := range map[string]string{"0.1.0": "$defs", "0.2.0": "definitions", "0.2.6": "definitions", "0.3.0": "definitions"} {
		official := testenv.Files(t, testenv.Shared(t, "schemas", "a2a-"+name+".json"))[0]
		version, _ := spec.Parse(name)
		checkAgreement(t, compile(t, official.Data, "#/"+fragment+"/AgentCard"), files, func(*jsondoc.Value) spec.Versions { return version })
	}
}

func TestOurSchemasAgreeWithCheck(t *testing.T) {
	files := testenv.Mutants(t, 3, 500)
	for _, version := range []spec.Versions{spec.V010, spec.V025, spec.V030, spec.V100, spec.Dual} {
		checkAgreement(t, compile(t, spec.JSONSchema(version).Pretty(), ""), files, func(*jsondoc.Value) spec.Versions { return version })
	}
	checkAgreement(t, compile(t, spec.JSONSchema(0).Pretty(), ""), files, func(root *jsondoc.Value) spec.Versions {
		if root.Get("supportedInterfaces") == nil {
			return spec.V030
		}
		return spec.Detect(root) & spec.Dual
	})
}

func TestTheTableAgreesWithTheProtoDescriptors(t *testing.T) {
	var compare func(message protoreflect.MessageDescriptor, ours *spec.Type)
	compare = func(message protoreflect.MessageDescriptor, ours *spec.Type) {
		fields := slices.DeleteFunc(slices.Clone(ours.Fields), func(f spec.Field) bool { return !f.In.Has(spec.V100) })
		if len(fields) != message.Fields().Len() || ours.Name != string(message.Name()) {
			t.Errorf("%s has %d fields, and our %s has %d", message.Name(), message.Fields().Len(), ours.Name, len(fields))
		}
		for _, field := range fields {
			theirs := message.Fields().ByJSONName(field.Name)
			if theirs == nil {
				t.Errorf("%s has no %s", message.Name(), field.Name)
				continue
			}
			behaviours := proto.GetExtension(theirs.Options(), annotations.E_FieldBehavior).([]annotations.FieldBehavior)
			oneOf := theirs.ContainingOneof() != nil && !theirs.ContainingOneof().IsSynthetic()
			if slices.Contains(behaviours, annotations.FieldBehavior_REQUIRED) != field.Required.Has(spec.V100) ||
				theirs.HasOptionalKeyword() != field.Optional || oneOf != ours.OneOf || theirs.IsList() != (field.Type.Kind == jsondoc.Array) {
				t.Errorf("%s differs in presence or in being a list", theirs.FullName())
			}
			leaf := field.Type
			if theirs.IsList() || theirs.IsMap() {
				leaf = leaf.Elem
			}
			if theirs.IsMap() {
				theirs = theirs.MapValue()
			}
			kinds := map[protoreflect.Kind]jsondoc.Kind{protoreflect.StringKind: jsondoc.String, protoreflect.BoolKind: jsondoc.Bool, protoreflect.MessageKind: jsondoc.Object}
			if leaf.Kind != kinds[theirs.Kind()] {
				t.Errorf("%s is %s, not %s", theirs.FullName(), theirs.Kind(), leaf.Kind)
			} else if leaf.Kind == jsondoc.Object && theirs.Message().Name() != "Struct" {
				compare(theirs.Message(), leaf)
			}
		}
	}
	compare((&a2apb.AgentCard{}).ProtoReflect().Descriptor(), spec.Card)
}

func TestDetectGoesByStructure(t *testing.T) {
	const full = `"name": "a", "description": "b", "version": "1", "capabilities": {}, "defaultInputModes": [], "defaultOutputModes": [], "skills": [], `
	for members, want := range map[string]spec.Versions{
		`"name": "a", "url": "u", "version": "1", "capabilities": {}, "skills": []`: spec.V010,
		`"name": "a", "url": "u", "security": []`:                                   spec.V024,
		full + `"url": "u", "authentication": {"schemes": []}`:                      spec.V010,
		full + `"url": "u", "authentication": {"credentials": null}`:                spec.V024,
		full + `"url": "u", "iconUrl": null`:                                        spec.V020,
		`"url": "u", "protocolVersion": "0.2.1"`:                                    spec.V021,
		`"url": "u", "protocolVersion": "0.2.9"`:                                    spec.V025,
		`"url": "u", "protocolVersion": "1.0"`:                                      spec.V030,
		`"supportedInterfaces": [], "protocolVersion": "0.3.0"`:                     spec.V100,
		`"supported_interfaces": []`:                                                spec.V100,
		`"securityRequirements": []`:                                                spec.V100,
		`"supportedInterfaces": [], "url": "u"`:                                     spec.Dual,
	} {
		doc, err := jsondoc.Parse([]byte("{" + members + "}"))
		if err != nil {
			t.Fatal(err)
		}
		if got := spec.Detect(doc.Root); got != want {
			t.Errorf("%s: got %08b, want %08b", members, got, want)
		}
	}
}
