package catalog_test

import (
	"bytes"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/agentcard/agentcard/internal/catalog"
	"github.com/agentcard/agentcard/internal/catalog/catalogtest"
	"github.com/agentcard/agentcard/internal/catalog/client"
	"github.com/agentcard/agentcard/internal/catalog/server"
)

func TestEachOperationNeedsItsRole(t *testing.T) {
	catalogtest.Each(t, func(t *testing.T, address string) {
		const id = "acme/none"
		ctx, c := catalogtest.Context(t), catalogtest.Open(t, address, catalog.Options{})
		base := catalogtest.Serve(t, server.New(c, server.Options{}))
		secrets := map[catalog.Role]string{"": ""}
		for _, role := range []catalog.Role{catalog.Read, catalog.Write, catalog.Admin} {
			secrets[role] = must(c.CreateToken(ctx, catalog.TokenRequest{Name: string(role), Role: role})).Secret
		}
		for role, secret := range secrets {
			p, _ := c.Authenticate(ctx, secret)
			ctx := catalog.WithPrincipal(t.Context(), p)
			for _, s := range []catalog.Service{c, must(client.New(base, secret))} {
				for needed, errs := range map[catalog.Role][]error{
					catalog.Read: {failure(s.List(ctx, catalog.ListQuery{})), failure(s.Detail(ctx, id, 0)), failure(s.Export(ctx, id, 0)),
						failure(s.History(ctx, id)), failure(s.Compare(ctx, id, 0, 0)), failure(s.Changes(ctx, catalog.FeedQuery{}))},
					catalog.Write: {failure(s.Import(ctx, catalog.ImportRequest{Items: []item{{}}, DryRun: true})), failure(s.Refresh(ctx, nil)), s.Remove(ctx, id), s.Undelete(ctx, id)},
					catalog.Admin: {s.Purge(ctx, id), failure(s.Tokens(ctx)), failure(s.CreateToken(ctx, catalog.TokenRequest{Name: "x", Role: catalog.Read})),
						s.RevokeToken(ctx, "none"), s.Backup(ctx, io.Discard), failure(s.Restore(ctx, strings.NewReader("")))},
				} {
					for i, err := range errs {
						status := catalog.StatusOf(err)
						if denied := status == http.StatusUnauthorized || status == http.StatusForbidden; denied == p.Can(needed) {
							t.Errorf("%T with the role %q, operation %d of those that need %s: %v", s, role, i, needed, err)
						}
					}
				}
			}
			equal(t, "what the role can", []bool{p.Can(catalog.Read), p.Can(catalog.Write), p.Can(catalog.Admin)}, []bool{role != "", role == "write" || role == "admin", role == "admin"})
		}
	})
}

func TestANamespaceLimit(t *testing.T) {
	catalogtest.Each(t, func(t *testing.T, address string) {
		ctx, c, web := catalogtest.Context(t), catalogtest.Open(t, address, catalog.Options{}), newSite(t)
		other := web.put("/other.json", agentCard("Secret", "hidden", provider("Other")))
		imports(t, c, "created other/secret 1; created acme/squatted 1", item{URL: other}, item{Card: agentCard("S", "hidden", provider("Other")), ID: "acme/squatted"})
		token := must(c.CreateToken(ctx, catalog.TokenRequest{Name: "team", Role: catalog.Admin, Namespace: "ACME"}))
		s := must(client.New(catalogtest.Serve(t, server.New(c, server.Options{})), token.Secret))

		equal(t, "imports", outcomes(s.Import(ctx, catalog.ImportRequest{Replace: true, Items: []item{
			{Card: agentCard("Tides", "a")}, {Card: agentCard("New", "a", provider("Other"))}, {URL: other},
			{Card: agentCard("Tides", "a"), ID: "other/new"}, {Card: agentCard("Tides", "a"), ID: "other/secret"},
			{Card: agentCard("Squatted", "a")}, {Card: agentCard("Tides", "a", provider("Other")), ID: "acme/tides"},
		}})), "created acme/tides 1"+strings.Repeat("; refused NAMESPACE_NOT_ALLOWED", 6))
		equal(t, "who wrote", must(s.History(ctx, "acme/tides"))[0].CreatedBy, "team (token "+token.ID+")")
		page := must(s.List(ctx, catalog.ListQuery{FacetValues: 9}))
		equal(t, "the list", []any{ids(page, nil), page.Total, page.Facets["tag"]}, []any{"acme/tides", 1, []catalog.FacetCount{{Value: "a", Count: 1}}})
		equal(t, "asking for another", ids(s.List(ctx, catalog.ListQuery{Filter: catalog.Filter{"namespace": {"other"}}})), "")
		equal(t, "the feed", kinds(s.Changes(ctx, catalog.FeedQuery{}))+kinds(s.Changes(ctx, catalog.FeedQuery{Namespace: "other"})), "created")
		equal(t, "a refresh of all", outcomes(s.Refresh(ctx, nil)), "")
		for _, id := range []string{"other/secret", "acme/squatted"} {
			for _, err := range []error{failure(s.Detail(ctx, id, 0)), failure(s.Export(ctx, id, 0)), failure(s.History(ctx, id)), failure(s.Compare(ctx, id, 0, 0)),
				failure(s.Refresh(ctx, []string{id})), s.Remove(ctx, id), s.Undelete(ctx, id), s.Purge(ctx, id)} {
				hasStatus(t, id, err, http.StatusNotFound)
			}
		}
		for _, err := range []error{failure(s.Tokens(ctx)), failure(s.CreateToken(ctx, catalog.TokenRequest{Name: "x", Role: catalog.Admin})),
			s.RevokeToken(ctx, token.ID), s.Backup(ctx, io.Discard), failure(s.Restore(ctx, strings.NewReader("")))} {
			hasStatus(t, "what concerns the whole catalog", err, http.StatusForbidden)
		}
		limited, all := catalog.WithPrincipal(ctx, must(c.Authenticate(ctx, token.Secret))), []string{"acme/tides", "other/secret"}
		equal(t, "summaries and documents", []int{len(must(c.Agents(limited, all))), len(must(c.Documents(limited, all)))}, []int{1, 1})
	})
}

func TestRevokingATokenEndsItsSessionsOnEveryReplica(t *testing.T) {
	catalogtest.Each(t, func(t *testing.T, address string) {
		ctx, c, replica := catalogtest.Context(t), catalogtest.Open(t, address, catalog.Options{}), catalogtest.Open(t, address, catalog.Options{})
		token := must(c.CreateToken(ctx, catalog.TokenRequest{Name: "ci", Role: catalog.Write}))
		session, ended := must(c.StartSession(ctx, token.Secret)), must(c.StartSession(ctx, token.Secret))
		ok(t, c.EndSession(ctx, ended))
		hasStatus(t, "an ended session", failure(replica.AuthenticateSession(ctx, ended)), http.StatusUnauthorized)
		equal(t, "the session's principal", must(replica.AuthenticateSession(ctx, session)), catalog.Principal{Name: "ci", Role: catalog.Write, Token: token.ID})
		var backup bytes.Buffer
		if ok(t, c.Backup(ctx, &backup)); strings.Contains(backup.String(), token.Secret) {
			t.Error("the secret is stored")
		}
		ok(t, c.RevokeToken(ctx, "ci"))
		must(c.Restore(ctx, &backup))
		hasStatus(t, "the token", failure(replica.Authenticate(ctx, token.Secret)), http.StatusUnauthorized)
		hasStatus(t, "its session", failure(replica.AuthenticateSession(ctx, session)), http.StatusUnauthorized)
		equal(t, "still locked, and by whom", []any{must(replica.IsLocked(ctx)), must(c.Tokens(ctx))[0].RevokedBy}, []any{true, "tester"})
	})
}
