package catalog_test

import (
	"bytes"
	"errors"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/agentcard/agentcard/card"
	"github.com/agentcard/agentcard/internal/catalog"
	"github.com/agentcard/agentcard/internal/catalog/catalogtest"
)

// fill gives a catalog some of everything, and returns a token's secret.
func fill(t *testing.T, c *catalog.Catalog) string {
	ctx := catalogtest.Context(t)
	catalogtest.Import(t, c, agentCard("Tides", "a b"), agentCard("Tides", "a"), agentCard("Nul\x00 潮汐", "a"), agentCard("Removed", "a"), agentCard("Purged", "a"))
	imports(t, c, "created acme/fetched 1", item{URL: newSite(t).put(wellKnown, append([]byte("\uFEFF"), agentCard("Fetched", "a")...))})
	ok(t, errors.Join(c.Remove(ctx, "acme/removed"), c.Remove(ctx, "acme/purged"), c.Purge(ctx, "acme/purged")))
	ok(t, c.RevokeToken(ctx, must(c.CreateToken(ctx, catalog.TokenRequest{Name: "old", Role: catalog.Admin})).ID))
	return must(c.CreateToken(ctx, catalog.TokenRequest{Name: "team", Role: catalog.Write, Namespace: "acme"})).Secret
}

func backupOf(t *testing.T, s catalog.Service) string {
	var backup strings.Builder
	ok(t, s.Backup(catalogtest.Context(t), &backup))
	return backup.String()
}

func TestABackupGoesFromEitherDatabaseToEither(t *testing.T) {
	catalogtest.Each(t, func(t *testing.T, address string) {
		from := catalogtest.Open(t, address, catalog.Options{})
		secret := fill(t, from)
		backup := backupOf(t, from)
		hasStatus(t, "a restore over agents", failure(from.Restore(catalogtest.Context(t), strings.NewReader(backup))), http.StatusConflict)
		catalogtest.Each(t, func(t *testing.T, address string) {
			ctx, to := catalogtest.Context(t), catalogtest.Open(t, address, catalog.Options{})
			must(to.List(ctx, catalog.ListQuery{}))
			equal(t, "the totals", *must(to.Restore(ctx, strings.NewReader(backup))), catalog.Totals{Agents: 4, Revisions: 5, Changes: 7, Tokens: 2})
			equal(t, "a backup of the restored catalog", backupOf(t, to), backup)
			equal(t, "the list", must(to.List(ctx, catalog.ListQuery{FacetValues: 9})), must(from.List(ctx, catalog.ListQuery{FacetValues: 9})))
			equal(t, "the token", []any{must(to.Authenticate(ctx, secret)).Name, must(to.IsLocked(ctx))}, []any{"team", true})
			imports(t, to, "updated acme/tides 3", item{Card: agentCard("Tides", "c")})
			equal(t, "a refresh", outcomes(to.Refresh(ctx, nil)), "unchanged acme/fetched 1")
		})
	})
}

func TestADamagedBackupRestoresNothing(t *testing.T) {
	from := catalogtest.Open(t, catalogtest.SQLite(t), catalog.Options{})
	fill(t, from)
	backup := backupOf(t, served(t, from))
	lines := slices.Collect(strings.Lines(backup))
	damaged := map[string]card.Code{
		"": card.InputTruncated, backup[:len(backup)-20]: card.InputTruncated, strings.Join(lines[:len(lines)-1], ""): card.InputTruncated,
		string(agentCard("A", "")): card.FormatMismatch, strings.Replace(backup, `"version":1}`, `"version":2}`, 1): card.FormatMismatch,
		strings.Replace(backup, `"card":"eyJ`, `"card":"eyK`, 1): card.InputMalformed, backup + backup: card.InputMalformed,
	}
	for i := 1; i < len(lines)-1; i++ {
		damaged[strings.Join(slices.Delete(slices.Clone(lines), i, i+1), "")] = card.InputMalformed
	}
	everywhere(t, catalog.Options{}, func(t *testing.T, s catalog.Service) {
		ctx, before := catalogtest.Context(t), backupOf(t, s)
		for text, code := range damaged {
			_, err := s.Restore(ctx, strings.NewReader(text))
			if refusal, refused := errors.AsType[*card.Refusal](err); !refused || refusal.Code != code {
				t.Errorf("got %v, want %s", err, code)
			}
		}
		equal(t, "the catalog after the failures", backupOf(t, s), before)
		equal(t, "with CRLF and a blank line", must(s.Restore(ctx, bytes.NewBufferString(strings.ReplaceAll(backup+"\n", "\n", "\r\n")))).Agents, 4)
	})
}
