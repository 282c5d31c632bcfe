package catalog_test

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/agentcard/agentcard/internal/catalog"
	"github.com/agentcard/agentcard/internal/catalog/catalogtest"
	"github.com/agentcard/agentcard/internal/catalog/database"
	"github.com/agentcard/agentcard/internal/testenv"
)

// TestWhatEachSchemaStoredStillOpens reads what testdata/make-schema.sh wrote at a release. Those files never change.
func TestWhatEachSchemaStoredStillOpens(t *testing.T) {
	for _, file := range testenv.Files(t, "testdata/schema-*/catalog.db.gz") {
		dir := filepath.Dir(file.Path)
		read := func(name string) []byte { return must(os.ReadFile(filepath.Join(dir, name))) }
		check := func(t *testing.T, c *catalog.Catalog) {
			ctx := catalogtest.Context(t)
			equal(t, "the agents", ids(c.List(ctx, catalog.ListQuery{})), "acme/tides 海洋/潮汐")
			equal(t, "the removed", ids(c.List(ctx, catalog.ListQuery{Removed: true})), "acme/removed")
			equal(t, "a filter", ids(c.List(ctx, catalog.ListQuery{Filter: catalog.Filter{"tag": {"sea"}, "health": {"ok"}}})), "海洋/潮汐")
			equal(t, "the feed", kinds(c.Changes(ctx, catalog.FeedQuery{})), "created updated! created created removed! purged")
			equal(t, "the first card", must(c.Export(ctx, "acme/tides", 1)), read("tides-1.json"))
			equal(t, "the history", len(must(c.History(ctx, "acme/tides"))), 2)
			equal(t, "the text", must(c.Documents(ctx, []string{"海洋/潮汐"}))["海洋/潮汐"].Description, "nul\x00")
			p := must(c.Authenticate(ctx, string(read("token.txt"))))
			equal(t, "the token", []any{p.Name, p.Role, p.Namespace, must(c.IsLocked(ctx))}, []any{"team", catalog.Write, "acme", true})
			imports(t, c, "unchanged acme/tides 2; updated acme/tides 3", item{Card: read("tides-2.json")}, item{Card: read("tides-1.json")})
		}
		t.Run(filepath.Base(dir)+"/database", func(t *testing.T) {
			address := catalogtest.SQLite(t)
			ok(t, os.WriteFile(address, must(io.ReadAll(must(gzip.NewReader(bytes.NewReader(file.Data))))), 0o600))
			check(t, catalogtest.Open(t, address, catalog.Options{}))
		})
		t.Run(filepath.Base(dir)+"/backup", func(t *testing.T) {
			catalogtest.Each(t, func(t *testing.T, address string) {
				c := catalogtest.Open(t, address, catalog.Options{})
				must(c.Restore(catalogtest.Context(t), bytes.NewReader(read("backup.jsonl"))))
				check(t, c)
			})
		})
	}
}

func execute(t *testing.T, address, statement string) {
	db := must(database.Open(t.Context(), address))
	defer db.Close()
	must(db.ExecContext(t.Context(), statement))
}

func TestANewerDatabaseIsRefused(t *testing.T) {
	catalogtest.Each(t, func(t *testing.T, address string) {
		execute(t, address, "INSERT INTO agentcard_migrations VALUES (999)")
		_, err := catalog.Open(t.Context(), address, catalog.Options{})
		if tooNew, is := errors.AsType[*database.TooNewError](err); !is || tooNew.Found != 999 {
			t.Errorf("got %v", err)
		}
	})
}

func TestAgentsOfAnEarlierReleaseGetNewFacets(t *testing.T) {
	catalogtest.Each(t, func(t *testing.T, address string) {
		catalogtest.Import(t, catalogtest.Open(t, address, catalog.Options{}), agentCard("Tides", "sea"))
		execute(t, address, "UPDATE agents SET derived = derived - 1, facets = ''")
		c := catalogtest.Open(t, address, catalog.Options{})
		equal(t, "the filter", ids(c.List(catalogtest.Context(t), catalog.ListQuery{Filter: catalog.Filter{"tag": {"sea"}}})), "acme/tides")
	})
}

func TestReplicasCanStartTogetherOnANewDatabase(t *testing.T) {
	catalogtest.Each(t, func(t *testing.T, address string) {
		var replicas sync.WaitGroup
		for range 6 {
			replicas.Go(func() {
				c, err := catalog.Open(t.Context(), address, catalog.Options{})
				if err == nil {
					err = c.Close()
				}
				if err != nil {
					t.Error(err)
				}
			})
		}
		replicas.Wait()
	})
}

func TestACallerWhoHangsUpLeavesNoLockBehind(t *testing.T) {
	catalogtest.Each(t, func(t *testing.T, address string) {
		c, other := catalogtest.Open(t, address, catalog.Options{}), catalogtest.Open(t, address, catalog.Options{})
		start := time.Now()
		catalogtest.Import(t, c, agentCard("Tides", "a"))
		whole := time.Since(start)
		for i := range 100 {
			ctx, cancel := context.WithTimeout(catalogtest.Context(t), whole*time.Duration(i)/100)
			_, _ = c.Import(ctx, items(item{Card: agentCard("Tides", fmt.Sprint("s", i))}))
			_, _ = c.List(ctx, catalog.ListQuery{})
			cancel()
			catalogtest.Import(t, []*catalog.Catalog{c, other}[i%2], agentCard("Tides", "a"))
		}
		ctx := catalogtest.Context(t)
		equal(t, "revisions", len(must(c.History(ctx, "acme/tides"))), must(c.List(ctx, catalog.ListQuery{})).Agents[0].Revision)
	})
}

func TestOddFiles(t *testing.T) {
	odd := filepath.Join(t.TempDir(), "a b%41#é", "catalog.db")
	catalogtest.Import(t, catalogtest.Open(t, odd, catalog.Options{}), agentCard("Tides", "a"))
	if must(os.Stat(odd)).Size() == 0 {
		t.Error("the database is somewhere else")
	}
	other, text := catalogtest.SQLite(t), []byte(strings.Repeat("not a database\n", 100))
	ok(t, os.WriteFile(other, text, 0o600))
	if _, err := catalog.Open(t.Context(), other, catalog.Options{}); err == nil || !bytes.Equal(must(os.ReadFile(other)), text) {
		t.Errorf("another file was opened or changed (%v)", err)
	}
}
