package form_test

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/agentcard/agentcard/card"
	"github.com/agentcard/agentcard/internal/builder/form"
	"github.com/agentcard/agentcard/internal/testenv"
	"github.com/agentcard/agentcard/lint"
)

func TestOwnCardsUnderRandomEdits(t *testing.T)  { editAtRandom(t, testenv.Cards(t), 40) }
func TestRealCardsUnderRandomEdits(t *testing.T) { editAtRandom(t, testenv.Corpus(t), 10) }

// editAtRandom checks what must hold after any edit of any card.
func editAtRandom(t *testing.T, files []testenv.File, edits int) {
	for i, file := range files {
		if _, err := card.Parse(file.Data); err != nil {
			continue
		}
		t.Run(file.Name(), func(t *testing.T) {
			d := start(t, string(file.Data))
			if d.Text() != string(file.Data) {
				t.Fatal("opening changed the card")
			}
			d.do("name=A").says("name", "A")
			d.Edit("nothing", "")
			random := rand.New(rand.NewPCG(1, uint64(i)))
			for range edits {
				edit, before := d.randomEdit(random), d.Text()
				if d.do(edit).message.Undo && random.IntN(2) == 0 {
					d.Undo()
					if d.draw(); d.Text() != before {
						t.Fatalf("%s isn't undone", edit)
					}
				}
				d.checkConsistent(edit)
			}
		})
	}
}

func (d *driver) randomEdit(random *rand.Rand) string {
	ids := slices.Sorted(maps.Keys(d.nodes))
	for {
		switch n := d.nodes[ids[random.IntN(len(ids))]]; {
		case n.Kind == "button", n.Kind == "fold":
			return n.ID
		case n.Kind == "check":
			return n.ID + "=" + []string{"true", "false"}[random.IntN(2)]
		case n.Kind == "text", n.Kind == "area", n.Kind == "entry":
			return n.ID + "=" + []string{"", "0.3", "https://a.dev/x", "a, b", "潮 \"<", "{}"}[random.IntN(6)]
		case slices.Contains([]form.Kind{"switch", "select", "chips"}, n.Kind) && len(n.Options) > 0:
			return n.ID + "=" + n.Options[random.IntN(len(n.Options))].Value
		case len(n.Findings) > 0 && n.Findings[0].Key != "":
			return form.FixID + "=" + n.Findings[0].Key
		}
	}
}

func (d *driver) checkConsistent(edit string) {
	d.t.Helper()
	c := d.card()
	if got, want := strings.Fields(strings.Join(d.lines, "\n")), strings.Fields(d.Text()); !slices.Equal(got, want) {
		d.t.Fatalf("after %s the preview isn't the card", edit)
	}
	if want := len(lint.Check(c, lint.Options{}).Findings); d.nodes["findings-count"].Count != want {
		d.t.Fatalf("after %s the page has %d findings, and lint %d", edit, d.nodes["findings-count"].Count, want)
	}
	for _, n := range d.nodes {
		for _, id := range slices.Concat(n.Children, n.Tools) {
			if _, ok := d.nodes[id]; !ok {
				d.t.Fatalf("after %s, %s lacks its child %s", edit, n.ID, id)
			}
		}
		if url := n.Value; strings.HasSuffix("-"+n.ID, "-url") && !strings.HasPrefix(n.ID, "provider") && url != "" &&
			!slices.ContainsFunc(c.Interfaces, func(i card.Interface) bool { return i.URL == url }) {
			d.t.Fatalf("after %s, %s shows %q, but the card has %+v", edit, n.ID, url, c.Interfaces)
		}
	}
}

func TestADraftOfThisReleaseOpens(t *testing.T) {
	d := start(t, "")
	for _, damaged := range []string{"", "[]", `{"card": "{"}`, `{"card": "1"}`} {
		if d.Restore(damaged) == nil {
			t.Errorf("%q was restored", damaged)
		}
	}
	const stored = `{"card": "{\"name\":\"B\",\"url\":\"https://a.dev\",\"protocolVersion\":\"0.3.0\",\"skills\":[{\"id\":\"new\"}]}",
		"opened": "{\"name\":\"A\",\"skills\":[{\"id\":\"old\"}]}",
		"endpoints": [{"url": "https://a.dev", "binding": "JSONRPC", "tenant": "t", "current": {"version": "1.0", "place": 0}, "legacy": {"version": "0.3.0", "place": 0}}],
		"skills": [{"key": 4, "openedId": "old"}], "removed": [{"memo": {"key": 2, "added": true}, "name": "Gone", "json": "{\"id\":\"gone\"}", "index": 1}],
		"flows": {}, "refused": {"iconUrl": {"text": "half", "reason": "why"}}}`
	if err := d.Restore(stored); err != nil {
		t.Fatal(err)
	}
	d.draw()
	d.says("skill4-id", `The id was "old"`).says("iconUrl", "half").do("skill2-undo", "speaks=1.0").want(`/skills/1/id="gone"`, `/supportedInterfaces/0/tenant="t"`)
	d.do("minified-indent").lacks("minified")
}
