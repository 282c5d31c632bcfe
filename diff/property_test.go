package diff_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/agentcard/agentcard/card"
	"github.com/agentcard/agentcard/diff"
	"github.com/agentcard/agentcard/internal/jsondoc"
	"github.com/agentcard/agentcard/internal/spec"
	"github.com/agentcard/agentcard/internal/testenv"
)

// eachCard runs a check on the project's cards and, where they are at hand, on real ones.
func eachCard(t *testing.T, check func(t *testing.T, name string, c *card.Card, random *rand.Rand)) {
	t.Parallel()
	run := func(t *testing.T, files []testenv.File) {
		random := rand.New(rand.NewPCG(1, 2))
		for _, file := range files {
			if c, err := card.Parse(file.Data); err == nil {
				check(t, file.Name(), c, random)
			}
		}
	}
	t.Run("own", func(t *testing.T) {
		run(t, append(testenv.Cards(t), testenv.File{Path: "everything", Data: []byte(everything)}, testenv.File{Path: "oldest", Data: []byte(oldest)}))
	})
	t.Run("real", func(t *testing.T) { run(t, testenv.Corpus(t)) })
}

func shuffle(v *jsondoc.Value, random *rand.Rand) *jsondoc.Value {
	if v.Len() == 0 {
		return v.Clone()
	}
	var children []*jsondoc.Value
	keys := map[string]bool{}
	for _, child := range v.Children() {
		children, keys[child.Key()] = append(children, shuffle(child, random).As(child.Key())), true
	}
	if _, field := spec.Describe(v); len(keys) == len(children) || field != nil && (field.Name == "skills" || field.Name == "tags") {
		random.Shuffle(len(children), func(i, j int) { children[i], children[j] = children[j], children[i] })
	}
	if v.Kind() == jsondoc.Array {
		return jsondoc.NewArray(children...)
	}
	return jsondoc.NewObject(children...)
}

func shuffled(c *card.Card, random *rand.Rand) *card.Card {
	return card.FromDoc(parseJSON(string(shuffle(c.Doc().Root, random).Pretty())))
}

func values(c *card.Card) (list []*jsondoc.Value) {
	c.Doc().Root.Walk(func(v *jsondoc.Value) { list = append(list, v) })
	return list[1:]
}

func mutated(c *card.Card, random *rand.Rand) *card.Card {
	all := values(c)
	pointer, other := all[random.IntN(len(all))].Pointer(), all[random.IntN(len(all))]
	return edited(c, func(root *jsondoc.Value) {
		switch v := root.At(pointer); {
		case v == nil:
		case random.IntN(3) == 0:
			v.Remove()
		case random.IntN(3) == 0:
			v.Parent().Append(other.As(v.Key()))
		case random.IntN(2) == 0:
			v.Replace(other)
		default:
			odd := parseJSON(`[null, true, false, 0, "", "x", [], {}, [1], {"x": 1}]`).Root.Elements()
			v.Replace(odd[random.IntN(len(odd))])
		}
	})
}

func TestDiffIsEmptyExactlyWhenFingerprintsAreEqual(t *testing.T) {
	eachCard(t, func(t *testing.T, name string, c *card.Card, random *rand.Rand) {
		if same := shuffled(c, random); same.Fingerprint() != c.Fingerprint() || !diff.Compare(c, same).Empty() {
			t.Errorf("%s: the order of keys, skills and tags changed the fingerprint", name)
		}
		for range 6 {
			next := mutated(c, random)
			result := diff.Compare(c, next)
			if result.Empty() != (c.Fingerprint() == next.Fingerprint()) || result.Empty() != diff.Compare(next, c).Empty() {
				t.Errorf("%s: the fingerprint and the diff disagree on %s\n%s", name, next.Bytes(), show(result))
			}
			if again := diff.Compare(shuffled(c, random), shuffled(next, random)); meaning(again) != meaning(result) {
				t.Errorf("%s: the order changed the diff from\n%sto\n%s", name, show(result), show(again))
			}
		}
	})
}

// meaning leaves out the clients, whose reasons name the first fault in the text.
func meaning(r diff.Result) string {
	return strings.Join(slices.DeleteFunc(strings.Split(brief(r), ", "), func(detail string) bool { return strings.HasPrefix(detail, "clients") }), ", ")
}

// Another value, of any type and in any place, must show as itself, and not just as another spelling.
func TestNothingIsInvisible(t *testing.T) {
	eachCard(t, func(t *testing.T, name string, c *card.Card, random *rand.Rand) {
		all := values(c)
		if !strings.HasPrefix(name, "everything") && !strings.HasPrefix(name, "hybrid-both.") {
			random.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
			all = all[:min(len(all), 3)]
		}
		for _, v := range all {
			if strings.HasPrefix(v.Pointer(), "/signatures") || c.Doc().Root.At(v.Pointer()) != v {
				continue
			}
			with := func(text string) *card.Card {
				return edited(c, func(root *jsondoc.Value) { root.At(v.Pointer()).Replace(parseJSON(text).Root) })
			}
			for _, form := range []string{`"v#"`, `7#`, `[7#]`, `{"odd": 7#}`} {
				one, other := strings.Replace(form, "#", "1", 1), strings.Replace(form, "#", "2", 1)
				if diff.SameMeaning(with(one), with(other)) {
					t.Errorf("%s: %s can change from %s to %s unseen", name, v.Pointer(), one, other)
				}
			}
		}
	})
}

func TestAnotherLayoutIsOneChangeToTheAgent(t *testing.T) {
	eachCard(t, func(t *testing.T, name string, c *card.Card, _ *rand.Rand) {
		for _, layout := range []card.Layout{card.Layout03, card.Layout10, card.LayoutDual} {
			conversion, err := card.Convert(c, layout, card.ConvertOptions{})
			if err != nil || slices.ContainsFunc(conversion.Losses, func(l card.Loss) bool { return !isMerelyLayout(c, l) }) {
				continue
			}
			if result := diff.Meaning(c, conversion.Card); !result.Empty() {
				t.Errorf("%s means something else as %s:\n%s", name, layout, show(result))
			}
			changes := diff.Compare(c, conversion.Card).Changes
			if c.Fingerprint() != conversion.Card.Fingerprint() && (len(changes) != 1 || changes[0].Kind != diff.AgentChanged) {
				t.Errorf("%s as %s gives %v", name, layout, changes)
			}
		}
	})
}

func isMerelyLayout(c *card.Card, l card.Loss) bool {
	return strings.Contains(l.Message, "one OAuth flow") || strings.Contains(l.Message, "patch number") ||
		strings.Contains(l.Message, "stateTransitionHistory") && c.Capabilities.StateTransitionHistory != card.Unset
}
