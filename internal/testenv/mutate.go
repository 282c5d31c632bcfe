package testenv

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode"

	"github.com/agentcard/agentcard/internal/jsondoc"
)

var oddValues = []string{
	`null`, `true`, `0`, `1.0`, `""`, `"True"`, `"text"`, `"REST"`, `"jsonrpc"`, `"GRPC"`, `"HTTP+JSON"`, `"0.2.9"`, `"0.2.5"`, `"0.3"`, `"1.0.0"`,
	`"query"`, `"bearer"`, `"mutualTLS"`, `"/a2a"`, `" x "`, `"a, b"`, `[]`, `{}`, `[{}]`, `[null]`, `["x"]`, `{"x": 1}`,
}

// Mutants returns n damaged copies of the project's cards, the same ones for the same seed.
// Each has up to three faults of the kinds that people make, in any place.
func Mutants(t testing.TB, seed uint64, n int) []File {
	t.Helper()
	cards, random := Cards(t), rand.New(rand.NewPCG(seed, 0))
	parse := func(data []byte) *jsondoc.Doc {
		doc, err := jsondoc.Parse(data)
		if err != nil {
			t.Fatal(err)
		}
		return doc
	}
	anyValue := func(doc *jsondoc.Doc) *jsondoc.Value {
		var values []*jsondoc.Value
		doc.Root.Walk(func(v *jsondoc.Value) { values = append(values, v) })
		return values[1+random.IntN(len(values)-1)]
	}
	mutants := make([]File, n)
	for i := range mutants {
		source := cards[random.IntN(len(cards))]
		doc := parse(source.Data)
		for range 1 + random.IntN(3) {
			switch v := anyValue(doc); random.IntN(10) {
			case 0, 1:
				v.Remove()
			case 2:
				respell(v, random.IntN(3))
			case 3:
				v.Parent().Append(v)
			case 4, 5: // what another card has in some place, put in the same place here
				other := anyValue(parse(cards[random.IntN(len(cards))].Data))
				if parent := doc.Root.At(other.Parent().Pointer()); parent.Kind() == jsondoc.Object && other.Key() != "" {
					parent.Set(other.Key(), other)
				}
			default:
				v.Replace(parse([]byte(oddValues[random.IntN(len(oddValues))])).Root)
			}
		}
		mutants[i] = File{fmt.Sprintf("mutant-%d-of-%s", i, source.Name()), doc.Bytes()}
	}
	return mutants
}

func respell(member *jsondoc.Value, how int) {
	key := member.Key()
	switch {
	case key == "":
	case how == 0:
		member.Rename(strings.ToUpper(key[:1]) + key[1:])
	case how == 1:
		member.Rename(key[:len(key)-1])
	default:
		var snake []rune
		for _, r := range key {
			if unicode.IsUpper(r) {
				snake = append(snake, '_')
			}
			snake = append(snake, unicode.ToLower(r))
		}
		member.Rename(string(snake))
	}
}
