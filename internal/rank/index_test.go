package rank

import (
	"flag"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"pgregory.net/rapid"
)

// sampleWords has forms, roots and near misses of each other, so that every
// kind of variant comes and goes as agents do.
var sampleWords = strings.Fields(`the find latest tide tides tidal tdie weather wether weatherproof weathervane
	analysis analyze crypto cryptocurrency YouTube tube web site website getWeather 天气 天气预报 café cafe wea cr 42`)

func drawText(t *rapid.T, most int) string {
	return strings.Join(rapid.SliceOfN(rapid.SampledFrom(sampleWords), 0, most).Draw(t, "words"), " ")
}

func drawAgent(t *rapid.T) agent {
	a := agent{ID: drawID(t), Name: drawText(t, 1), Description: drawText(t, 2), Data: rapid.IntRange(0, 2).Draw(t, "data")}
	for range rapid.IntRange(0, 3).Draw(t, "skills") {
		a.Skills = append(a.Skills, Skill{drawText(t, 2), drawText(t, 4), []string{drawText(t, 1)}, []string{drawText(t, 3)}})
	}
	return a
}

func drawID(t *rapid.T) string { return fmt.Sprint(rapid.IntRange(0, 11).Draw(t, "id")) }

// check runs a property with a fixed seed, unless -rapid.seed gives another.
func check(t *testing.T, property func(*rapid.T)) {
	t.Helper()
	if seed := flag.Lookup("rapid.seed").Value; seed.String() == "0" {
		if err := seed.Set("1"); err != nil {
			t.Fatal(err)
		}
	}
	rapid.Check(t, property)
}

func TestUpdatedRanksLikeFresh(t *testing.T) {
	check(t, func(t *rapid.T) {
		var updated Index[int]
		current := map[string]agent{}
		t.Repeat(map[string]func(*rapid.T){
			"put": func(t *rapid.T) {
				agents := rapid.SliceOfN(rapid.Custom(drawAgent), 1, 3).Draw(t, "agents")
				for _, a := range agents {
					current[a.ID] = a
				}
				if err := updated.Put(agents...); err != nil {
					t.Fatal(err)
				}
			},
			"remove": func(t *rapid.T) {
				id := drawID(t)
				delete(current, id)
				updated.Remove(id)
			},
			"": func(t *rapid.T) {
				fresh := indexOf(t, slices.Collect(maps.Values(current))...)
				q := Query[int]{
					Text: drawText(t, 4), Limit: rapid.IntRange(1, 20).Draw(t, "limit"),
					Prefix: rapid.Bool().Draw(t, "prefix"), OnePerAgent: rapid.Bool().Draw(t, "one"),
				}
				if got, want := search(t, &updated, q), search(t, fresh, q); !reflect.DeepEqual(got, want) || updated.Len() != fresh.Len() {
					t.Fatalf("%q\nupdated: %v\n  fresh: %v", q.Text, got, want)
				}
			},
		})
	})
}

func TestIndexForOneQueryRanksLikeFull(t *testing.T) {
	check(t, func(t *rapid.T) {
		agents := rapid.SliceOfN(rapid.Custom(drawAgent), 1, 20).Draw(t, "agents")
		q := Query[int]{Text: drawText(t, 3), Prefix: rapid.Bool().Draw(t, "prefix")}
		if got, want := searchOnce(t, q, agents...), search(t, indexOf(t, agents...), q).Hits; !slices.Equal(got, want) {
			t.Fatalf("%q\n got %v\nwant %v", q.Text, got, want)
		}
	})
}

func TestRepeatingBuysNothing(t *testing.T) {
	check(t, func(t *rapid.T) {
		once := func() string { return drawText(t, 3) + " tide" }
		more := func(s string) string { return s + strings.Repeat(" tide", rapid.IntRange(0, 30).Draw(t, "repeats")) }
		name, description, tag := once(), once(), once()
		x := indexOf(t,
			agent{ID: "once", Skills: []Skill{{Name: name}, {Description: description}, {Tags: []string{tag}}}},
			agent{ID: "stuffed", Skills: []Skill{{Name: more(name), Description: more(description), Tags: []string{tag, more("")}}}})
		if got := order(search(t, x, Query[int]{Text: "tide", OnePerAgent: true})); got != "once stuffed" {
			t.Fatalf("got %q", got)
		}
	})
}

// The skipping that makes a search fast must not change its answer. With no
// limit the floor never rises, so every skill is scored in full.
func TestLimitAndFilterOnlyCutTheFullRanking(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	text := func(n int) (s string) {
		for range 1 + r.IntN(n) {
			s += " " + sampleWords[int(math.Pow(float64(len(sampleWords)), r.Float64()))]
		}
		return s
	}
	var agents []agent
	for range 3 * window / 2 {
		id := r.IntN(2 * window) // some replace others
		agents = append(agents, agent{ID: fmt.Sprint(id), Data: id, Skills: []Skill{
			{Name: text(2), Description: text(9)}, {Description: text(9)}, {Tags: []string{text(3)}},
		}})
	}
	x := indexOf(t, agents...)
	for range 100 {
		every := []int{1, 2, 300}[r.IntN(3)]
		q := Query[int]{Text: text(6), Prefix: r.IntN(2) == 0, Limit: math.MaxInt}
		all := search(t, x, q).Hits
		q.Limit, q.OnePerAgent, q.Filter = 1+r.IntN(20), r.IntN(2) == 0, func(id int) bool { return id%every == 0 }
		var want []Hit[int]
		for _, h := range all {
			again := slices.ContainsFunc(want, func(w Hit[int]) bool { return w.Agent == h.Agent })
			if len(want) < q.Limit && q.Filter(h.Data) && (!again || !q.OnePerAgent) {
				want = append(want, h)
			}
		}
		if got := search(t, x, q).Hits; !slices.Equal(got, want) {
			t.Fatalf("%q\n got %v\nwant %v", q.Text, got, want)
		}
	}
}

func TestSearchesSeeWholeWrites(t *testing.T) {
	version := func(n int) agent {
		return agent{ID: "a", Data: n, Skills: []Skill{{Name: fmt.Sprint("tide ", n)}, {Name: "tide"}}}
	}
	x := indexOf(t, version(0))
	var writers sync.WaitGroup
	for range 2 {
		writers.Go(func() {
			for n := range 500 {
				if err := x.Put(version(n), described("b", fmt.Sprint("wave ", -n))); err != nil {
					t.Error(err)
				}
				x.Remove("b")
			}
		})
	}
	for range 1000 {
		if hits := search(t, x, Query[int]{Text: "tide"}).Hits; len(hits) != 2 || hits[0].Data != hits[1].Data {
			t.Errorf("got %v, want both skills of one version", hits)
		}
	}
	writers.Wait()
}

func TestRewritingDoesNotGrowTheIndex(t *testing.T) {
	x := indexOf(t, described("steady", "tide tables"))
	for n := range 1000 {
		if err := x.Put(described("changing", fmt.Sprint("tide ", n))); err != nil {
			t.Fatal(err)
		}
	}
	if len(x.owners) > 4 || len(x.terms) > 10 || x.analyzer.spellings.used > 10 {
		t.Errorf("two skills left %d skills, %d terms and %d spellings", len(x.owners), len(x.terms), x.analyzer.spellings.used)
	}
}
