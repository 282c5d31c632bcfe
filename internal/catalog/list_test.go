package catalog_test

import (
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/url"
	"slices"
	"sync"
	"testing"

	"github.com/agentcard/agentcard/internal/catalog"
	"github.com/agentcard/agentcard/internal/catalog/catalogtest"
)

func TestFilters(t *testing.T) {
	everywhere(t, catalog.Options{}, func(t *testing.T, s catalog.Service) {
		ctx := catalogtest.Context(t)
		catalogtest.Import(t, s,
			agentCard("A", "Sea moon", object{"capabilities": object{"streaming": true}}),
			agentCard("B", "sea", object{"defaultOutputModes": []string{"image/png"}, "capabilities": object{"streaming": false},
				"securitySchemes": object{"k": object{"httpAuthSecurityScheme": object{"scheme": "bearer"}}}, "securityRequirements": []object{{"schemes": object{"k": object{}}}}}),
			agentCard("C", "moon", provider("Other Inc."), object{"supportedInterfaces": nil, "url": "https://c.example", "preferredTransport": "HTTP+JSON", "protocolVersion": "0.3.0"}))
		for query, want := range map[string]string{
			"": "acme/a acme/b other-inc/c", "tag=": "acme/a acme/b other-inc/c",
			"tag=SEA": "acme/a acme/b", "tag=sea&tag=moon": "acme/a", "tag=sea&tag=none": "",
			"namespace=Other+Inc.": "other-inc/c", "namespace=other-inc&namespace=acme&tag=moon": "acme/a other-inc/c",
			"mode=image/png": "acme/b", "capability=streaming": "acme/a", "transport=http%2Bjson": "other-inc/c",
			"auth=http": "acme/b", "auth=none": "acme/a other-inc/c", "protocol=0.3": "other-inc/c", "protocol=0.3.0": "other-inc/c", "health=ok": "",
			"health=Unwatched&signature=UNSIGNED&auth=HTTP": "acme/b",
		} {
			equal(t, query, ids(s.List(ctx, catalog.ListQuery{Filter: catalog.FilterOf(must(url.ParseQuery(query)))})), want)
		}
		facets := must(s.List(ctx, catalog.ListQuery{Filter: catalog.Filter{"namespace": {"acme"}}, FacetValues: 1})).Facets
		equal(t, "the commonest tag", facets["tag"], []catalog.FacetCount{{Value: "Sea", Count: 2}})
		equal(t, "facets with values", len(facets), len(catalog.Facets()))
		for _, name := range []string{"auth", "grade", "health", "signature"} {
			hasStatus(t, "a value that "+name+" can't have", failure(s.List(ctx, catalog.ListQuery{Filter: catalog.Filter{name: {"bad"}}})), http.StatusBadRequest)
		}
		hasStatus(t, "an unknown filter", failure(s.List(ctx, catalog.ListQuery{Filter: catalog.Filter{"colour": {"red"}}})), http.StatusBadRequest)
	})
}

func TestPaging(t *testing.T) {
	everywhere(t, catalog.Options{}, func(t *testing.T, s catalog.Service) {
		ctx := catalogtest.Context(t)
		for _, name := range []string{"é", "b", "a b", "ab", "z"} {
			catalogtest.Import(t, s, agentCard(name, "a"))
		}
		first := must(s.List(ctx, catalog.ListQuery{Limit: 2}))
		equal(t, "the first page", fmt.Sprint(ids(first, nil), first.Total, first.Previous), "acme/a-b acme/ab5")
		second := must(s.List(ctx, catalog.ListQuery{Limit: 2, After: first.Next}))
		equal(t, "the second page", fmt.Sprint(ids(second, nil), second.Offset), "acme/b acme/z2")
		equal(t, "back again", ids(s.List(ctx, catalog.ListQuery{Limit: 2, Before: second.Previous})), "acme/a-b acme/ab")
		ok(t, s.Remove(ctx, "acme/z"))
		last := must(s.List(ctx, catalog.ListQuery{Limit: 2, After: second.Next}))
		equal(t, "the page after an agent that has gone", ids(last, nil)+last.Next, "acme/é")
	})
}

func TestRemovalCanBeUndoneUntilThePurge(t *testing.T) {
	everywhere(t, catalog.Options{}, func(t *testing.T, s catalog.Service) {
		const id = "acme/tides"
		ctx := catalogtest.Context(t)
		lists := func() string {
			return ids(s.List(ctx, catalog.ListQuery{})) + "|" + ids(s.List(ctx, catalog.ListQuery{Removed: true}))
		}
		catalogtest.Import(t, s, agentCard("Tides", "a"), agentCard("Tides", "a b"))
		hasStatus(t, "a purge before removal", s.Purge(ctx, id), http.StatusConflict)
		ok(t, s.Remove(ctx, id))
		ok(t, s.Remove(ctx, id))
		equal(t, "removed", lists(), "|"+id)
		imports(t, s, "refused SOURCE_CONFLICT", item{Card: agentCard("Tides", "a", endpoint("https://other.example"))})
		ok(t, s.Undelete(ctx, id))
		equal(t, "undeleted", fmt.Sprint(lists(), len(must(s.History(ctx, id)))), id+"|2")
		ok(t, s.Remove(ctx, id))
		equal(t, "an import undeletes", catalogtest.Import(t, s, agentCard("Tides", "a b"))[0].Undeleted, true)
		equal(t, "imported again", lists(), id+"|")
		ok(t, s.Remove(ctx, id))
		equal(t, "the feed", kinds(s.Changes(ctx, catalog.FeedQuery{})), "created updated removed! undeleted removed! undeleted removed!")
		ok(t, s.Purge(ctx, id))
		equal(t, "purged", lists()+kinds(s.Changes(ctx, catalog.FeedQuery{})), "|purged")
		hasStatus(t, "undelete after the purge", s.Undelete(ctx, id), http.StatusNotFound)
		imports(t, s, "created acme/tides 1", item{Card: agentCard("Tides", "c", endpoint("https://other.example"))})
		equal(t, "the new history", len(must(s.History(ctx, id))), 1)
	})
}

// A follower holds the first skill of every agent, as an index would.
type follower struct {
	cursor catalog.Cursor
	skills map[string]string
}

func (f *follower) catchUp(ctx context.Context, c *catalog.Catalog) {
	f.cursor = must(c.Follow(ctx, f.cursor, func(documents []catalog.Document) error {
		for _, d := range documents {
			if delete(f.skills, d.ID); !d.Gone {
				f.skills[d.ID] = d.Skills[0].ID
			}
		}
		return nil
	}))
}

func TestAFollowerMissesNoWriteOfOtherProcesses(t *testing.T) {
	catalogtest.Each(t, func(t *testing.T, address string) {
		ctx, reader := catalogtest.Context(t), catalogtest.Open(t, address, catalog.Options{})
		var writers sync.WaitGroup
		for seed := range uint64(3) {
			c, random := catalogtest.Open(t, address, catalog.Options{}), rand.New(rand.NewPCG(seed, 0))
			writers.Go(func() {
				for step := range 60 {
					name := fmt.Sprint("a", random.IntN(6))
					var err error
					if change := []func(context.Context, string) error{nil, nil, c.Remove, c.Undelete, c.Purge}[random.IntN(5)]; change != nil {
						err = change(ctx, "acme/"+name)
					} else {
						_, err = c.Import(ctx, items(item{Card: agentCard(name, fmt.Sprint("s", seed, "-", step))}))
					}
					if err != nil && catalog.StatusOf(err) >= http.StatusInternalServerError {
						t.Error(err)
					}
				}
			})
		}
		done, stepwise := make(chan struct{}), &follower{skills: map[string]string{}}
		go func() { writers.Wait(); close(done) }()
		for running := true; running; {
			select {
			case <-done:
				running = false
			default:
			}
			stepwise.catchUp(ctx, reader)
			must(reader.List(ctx, catalog.ListQuery{}))
		}
		afresh, want := catalogtest.Open(t, address, catalog.Options{}), map[string]string{}
		for _, agent := range must(afresh.List(ctx, catalog.ListQuery{})).Agents {
			want[agent.ID] = must(afresh.Detail(ctx, agent.ID, 0)).Skills[0].ID
		}
		equal(t, "the follower", stepwise.skills, want)
		equal(t, "the listing's total", must(reader.List(ctx, catalog.ListQuery{})).Total, len(want))
		documents := must(reader.Documents(ctx, []string{"acme/a0", "acme/a1", "acme/a2", "acme/a3", "acme/a4", "acme/a5"}))
		equal(t, "the documents", slices.Sorted(maps.Keys(documents)), slices.Sorted(maps.Keys(want)))
	})
}

func TestManyAgentsCrossEveryBatchSize(t *testing.T) {
	catalogtest.Each(t, func(t *testing.T, address string) {
		ctx, c := catalogtest.Context(t), catalogtest.Open(t, address, catalog.Options{})
		cards := make([][]byte, catalog.MaxLimit+1)
		for i := range cards {
			cards[i] = fmt.Appendf(nil, `{"name":"%04d","skills":[{"id":"a","name":"a"}]}`, i)
		}
		equal(t, "the last result", catalogtest.Import(t, served(t, c), cards...)[1000].ID, "default/1000")
		all := &follower{skills: map[string]string{}}
		all.catchUp(ctx, c)
		page := must(c.List(ctx, catalog.ListQuery{Limit: catalog.MaxLimit}))
		equal(t, "followed, listed and next", fmt.Sprint(len(all.skills), len(page.Agents), page.Next), "1001 1000default/0999")
	})
}
