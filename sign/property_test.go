package sign

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/agentcard/agentcard/card"
	"github.com/agentcard/agentcard/diff"
	"github.com/agentcard/agentcard/internal/jsondoc"
	"github.com/agentcard/agentcard/internal/spec"
	"github.com/agentcard/agentcard/internal/testenv"
)

// contentOf lists every value of a card but the root and the signatures.
func contentOf(root *jsondoc.Value) (values []*jsondoc.Value) {
	for _, member := range root.Members() {
		if member.Key() != "signatures" {
			member.Walk(func(v *jsondoc.Value) { values = append(values, v) })
		}
	}
	return values
}

// Whatever an edit is, it must not leave a card valid. These two tests don't ask this package what has meaning.

func TestNoChangedValueIsValid(t *testing.T) {
	key := must(GenerateKey("EdDSA"))
	for _, file := range testenv.Cards(t) {
		t.Run(file.Name(), func(t *testing.T) {
			t.Parallel()
			signed := must(Sign(must(card.Parse(file.Data)), key, Options{})).Card
			if got := Verify(signed, key.Public()); got.Status != Valid {
				t.Fatalf("untouched, it is %s: %s", got.Status, got.Reason)
			}
			for _, original := range contentOf(signed.Doc().Root) {
				doc := must(jsondoc.Parse(signed.Bytes()))
				switch v := doc.Root.At(original.Pointer()); v.Kind() {
				case jsondoc.Object:
					v.Set("x-added", jsondoc.NewString(""))
				case jsondoc.Array:
					v.Append(jsondoc.NewObject())
				case jsondoc.Bool:
					v.Replace(jsondoc.NewBool(!v.IsTrue()))
				case jsondoc.Number:
					v.Replace(jsondoc.NewNumber("12345"))
				default:
					v.Replace(jsondoc.NewString(v.Text() + "x"))
				}
				if Verify(must(card.Parse(doc.Bytes())), key.Public()).Status == Valid {
					t.Errorf("still valid after a change at %s", original.Pointer())
				}
			}
		})
	}
}

func TestNoRandomEditThatChangesTheMeaningIsValid(t *testing.T) {
	key := must(GenerateKey("EdDSA"))
	files := testenv.Cards(t)
	var spares []*jsondoc.Value
	for _, file := range files {
		spares = append(spares, contentOf(must(jsondoc.Parse(file.Data)).Root)...)
	}
	empties := must(jsondoc.Parse([]byte(`[null, "", false, [], {}, [{}], [""]]`))).Root.Elements()
	for seed, file := range files {
		t.Run(file.Name(), func(t *testing.T) {
			t.Parallel()
			r := rand.New(rand.NewPCG(1, uint64(seed)))
			pick := func(values []*jsondoc.Value) *jsondoc.Value { return values[r.IntN(len(values))] }
			signed := must(Sign(must(card.Parse(file.Data)), key, Options{})).Card
			for range 60 {
				doc := must(jsondoc.Parse(signed.Bytes()))
				for range 1 + r.IntN(2) {
					v := pick(contentOf(doc.Root))
					switch owner, _ := spec.Describe(v.Parent()); r.IntN(4) {
					case 0:
						v.Remove()
					case 1:
						v.Replace(pick(empties).Clone())
					case 2: // a field from another card, in its own place
						spare := pick(spares)
						if parent := doc.Root.At(spare.Parent().Pointer()); parent.Kind() == jsondoc.Object && spare.Key() != "" {
							parent.Set(spare.Key(), spare)
						}
					case 3:
						if owner != nil && owner.Fields != nil && v.Key() != "" {
							v.Parent().Set(owner.Fields[r.IntN(len(owner.Fields))].Name, pick(empties))
						}
					}
				}
				after := card.FromDoc(must(jsondoc.Parse(doc.Bytes())))
				if Verify(after, key.Public()).Status != Valid {
					continue
				}
				losesAuth := func(p card.Prediction) bool {
					return p.Verdict == card.AuthLost && slices.Contains(signed.Clients(), card.Prediction{Client: p.Client, Verdict: card.OK})
				}
				if !diff.SameMeaning(signed, after) || slices.ContainsFunc(after.Clients(), losesAuth) {
					t.Fatalf("still valid after %+v:\n%s", diff.Compare(signed, after), after.Bytes())
				}
			}
		})
	}
}
