package search_test

import (
	"fmt"
	"log/slog"
	"math/rand/v2"
	"reflect"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/agentcard/agentcard/internal/catalog"
	"github.com/agentcard/agentcard/internal/catalog/catalogtest"
	"github.com/agentcard/agentcard/internal/catalog/database"
	"github.com/agentcard/agentcard/internal/catalog/search"
)

// await allows the two seconds in which an index must catch up.
func await(t *testing.T, s catalog.Searcher, query catalog.SearchQuery, want string) {
	t.Helper()
	for start := time.Now(); ; time.Sleep(10 * time.Millisecond) {
		got := found(catalogtest.Context(t), s, query)
		if got == want {
			return
		} else if time.Since(start) > 2*time.Second {
			t.Fatalf("%q found %q, want %q", query.Text, got, want)
		}
	}
}

func TestFollowsAnotherProcess(t *testing.T) {
	catalogtest.Each(t, func(t *testing.T, address string) {
		f, other, ctx := serve(t, address, harbour()...), catalogtest.Open(t, address, catalog.Options{}), catalogtest.Context(t)
		await(t, f.index, catalog.SearchQuery{Text: "moon"}, "globex/almanac.moon")
		catalogtest.Import(t, other, agent("Globex", "Almanac", "3.0.0", skill{ID: "sun", Name: "Sunrise"}))
		await(t, f.index, catalog.SearchQuery{Text: "moon sunrise"}, "globex/almanac.sun")
		for _, step := range []struct {
			do   func() error
			want string
		}{
			{func() error { return other.Remove(ctx, "globex/almanac") }, ""},
			{func() error { return other.Undelete(ctx, "globex/almanac") }, "globex/almanac.sun"},
			{func() error { return other.Remove(ctx, "globex/almanac") }, ""},
			{func() error { return other.Purge(ctx, "globex/almanac") }, ""},
		} {
			if err := step.do(); err != nil {
				t.Fatal(err)
			}
			await(t, f.index, catalog.SearchQuery{Text: "sunrise"}, step.want)
		}
	})
}

func TestStartsAfreshOnADatabaseThatWasPutBack(t *testing.T) {
	address := catalogtest.SQLite(t)
	f := serve(t, address, harbour()...)
	catalogtest.Import(t, f.catalog, agent("Acme", "Tide tide", "1.0.0", skill{ID: "t", Name: "Tide", Description: "Tide", Tags: []string{"tide"}, Examples: []string{"Tide"}}))
	await(t, f.index, catalog.SearchQuery{Text: "tide", Limit: 1}, "acme/tide-tide.t")
	db := must(database.Open(t.Context(), address))
	defer db.Close()
	must(db.Exec("BEGIN; DELETE FROM agents WHERE id = 'acme/tide-tide'; UPDATE catalog SET seq = (SELECT max(seq) FROM agents); COMMIT"))
	await(t, f.index, catalog.SearchQuery{Text: "tide", Limit: 1}, "acme/coast.high")
}

func TestIsNotReadyUntilLoaded(t *testing.T) {
	index := search.New(catalogtest.Open(t, catalogtest.SQLite(t), catalog.Options{}), slog.New(slog.DiscardHandler))
	if index.Ready() == nil {
		t.Error("ready before it ran")
	}
	var running sync.WaitGroup
	running.Go(func() { index.Run(t.Context()) })
	t.Cleanup(running.Wait)
	if await(t, index, catalog.SearchQuery{Text: "tide"}, ""); index.Ready() != nil {
		t.Error("not ready after a search")
	}
}

// After the same random writes, with searches going on, an index that followed them and one built
// afresh give the same answers, on both databases.
func TestRanksAlikeStepByStepAndOnBothDatabases(t *testing.T) {
	words := strings.Fields("tide wave moon invoice refund recipe bread harbour weather storm ledger tax")
	var first []*catalog.SearchResults
	catalogtest.Each(t, func(t *testing.T, address string) {
		f, ctx, r := serve(t, address), catalogtest.Context(t), rand.New(rand.NewPCG(7, 7))
		phrase := func() string { return words[r.IntN(len(words))] + " " + words[r.IntN(len(words))] }
		var searching sync.WaitGroup
		written := make(chan struct{})
		searching.Go(func() {
			for {
				select {
				case <-written:
					return
				case <-time.After(time.Millisecond):
					if _, err := f.index.Search(ctx, catalog.SearchQuery{Text: "tide refund"}); err != nil {
						t.Error(err)
					}
				}
			}
		})
		for range 60 {
			skills := make([]skill, r.IntN(4))
			for i := range skills {
				skills[i] = skill{ID: fmt.Sprint(i), Name: phrase(), Description: phrase(), Tags: strings.Fields(phrase())}
			}
			// The databases would put these namespaces in different orders.
			id := catalogtest.Import(t, f.catalog, agent([]string{"a-z", "ab", "éa", "zz"}[r.IntN(4)], fmt.Sprint("Agent ", r.IntN(5)), "1.0.0", skills...))[0].ID
			if r.IntN(4) == 0 && (f.catalog.Remove(ctx, id) != nil || r.IntN(2) == 0 && f.catalog.Purge(ctx, id) != nil) {
				t.Errorf("can't remove %s", id)
			}
		}
		close(written)
		searching.Wait()
		catalogtest.Import(t, f.catalog, agent("Acme", "Last", "1.0.0"))
		await(t, f.index, catalog.SearchQuery{Text: "last"}, "acme/last.")
		var answers []*catalog.SearchResults
		for _, text := range append(words, "agent", "wether in the harbor") {
			query := catalog.SearchQuery{Text: text}
			followed, fresh := must(f.index.Search(ctx, query)), must(search.Once{Catalog: f.catalog}.Search(ctx, query))
			if answers = append(answers, fresh); len(fresh.Results) == 0 || !reflect.DeepEqual(followed, fresh) {
				t.Errorf("step by step: %+v\nafresh: %+v", followed, fresh)
			}
		}
		if first == nil {
			first = answers
		} else if !reflect.DeepEqual(first, answers) {
			t.Error("the two databases rank differently")
		}
	})
}
