package catalog_test

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/agentcard/agentcard/discover"
	"github.com/agentcard/agentcard/internal/catalog"
	"github.com/agentcard/agentcard/internal/catalog/catalogtest"
	"github.com/agentcard/agentcard/internal/catalog/server"
)

const wellKnown = "/.well-known/agent-card.json"

func TestOnlyPublicAddressesAreFetchedByDefault(t *testing.T) {
	everywhere(t, catalog.Options{Fetcher: must(discover.New(discover.Options{}))}, func(t *testing.T, s catalog.Service) {
		web := newSite(t)
		address := web.put(wellKnown, agentCard("Tides", "a"))
		imports(t, s, "refused ADDRESS_NOT_ALLOWED; refused ADDRESS_NOT_ALLOWED; refused ADDRESS_NOT_ALLOWED",
			item{URL: address}, item{Discover: web.URL}, item{URL: strings.Replace(address, "http", "ftp", 1)})
		equal(t, "requests", web.count(wellKnown, http.StatusOK), 0)
	})
}

func TestDiscoveryFollowsAListing(t *testing.T) {
	everywhere(t, catalog.Options{}, func(t *testing.T, s catalog.Service) {
		ctx, web := catalogtest.Context(t), newSite(t)
		imports(t, s, "refused IO_FAILED", item{Discover: web.URL})
		web.put(wellKnown, agentCard("Own", "a"))
		web.put("/own.json", agentCard("Own", "a"))
		web.put("/listed.json", agentCard("Listed", "a"))
		list := func(inline []byte) {
			entry := func(name, key string, value any) object {
				return object{"identifier": "urn:air:acme.example:" + name, "displayName": name, "type": "application/a2a-agent-card+json", key: value}
			}
			web.put("/.well-known/ai-catalog.json", must(json.Marshal(object{"specVersion": "1.0", "entries": []object{
				entry("own", "url", "/own.json"), entry("listed", "url", "/listed.json"), entry("gone", "url", "/gone.json"), entry("inline", "data", json.RawMessage(inline)),
			}})))
		}
		list(agentCard("Inline", "a"))
		imports(t, s, "created acme/own 1; created acme/listed 1; refused IO_FAILED; created acme/inline 1", item{Discover: web.URL})
		list(agentCard("Inline", "a b"))
		equal(t, "a refresh of all", outcomes(s.Refresh(ctx, nil)), "unchanged acme/own 1; unchanged acme/listed 1; updated acme/inline 2")
	})
}

func TestASiteThatGainsAListingKeepsItsAgent(t *testing.T) {
	everywhere(t, catalog.Options{}, func(t *testing.T, s catalog.Service) {
		web := newSite(t)
		web.put(wellKnown, agentCard("Own", "a"))
		imports(t, s, "created acme/own 1", item{Discover: web.URL})
		web.put("/own.json", agentCard("Own", "a"))
		web.put("/.well-known/ard.json", []byte(`{"specVersion":"1.0","entries":[{"identifier":"urn:air:a.example:own","type":"application/a2a-agent-card+json","url":"/own.json"}]}`))
		imports(t, s, "unchanged acme/own 1", item{Discover: web.URL})
	})
}

func TestARefreshKeepsTheLastGoodCard(t *testing.T) {
	everywhere(t, catalog.Options{}, func(t *testing.T, s catalog.Service) {
		ctx, web := catalogtest.Context(t), newSite(t)
		good := agentCard("Tides", "a")
		imports(t, s, "created acme/tides 1; created acme/file 1", item{URL: web.put(wellKnown, good) + "?api_key=hunter2hunter2"}, item{Card: agentCard("File", "a")})
		step := func(document []byte, outcome string, health catalog.HealthStatus, failures int) {
			t.Helper()
			web.put(wellKnown, document)
			results := must(s.Refresh(ctx, []string{"acme/tides"}))
			equal(t, "the refresh", outcomes(results, nil), outcome)
			d := must(s.Detail(ctx, "acme/tides", 0))
			equal(t, "the agent", []any{d.Health.Status, d.Health.Failures, d.Namespace, d.Card.Bytes()}, []any{health, failures, "Acme", good})
			equal(t, "the filter", ids(s.List(ctx, catalog.ListQuery{Filter: catalog.Filter{"health": {string(health)}}})), "acme/tides")
			if shown := string(must(json.Marshal([]any{results, d, must(s.History(ctx, d.ID))}))); strings.Contains(shown, "hunter2") {
				t.Errorf("the URL's credential is shown: %s", shown)
			}
		}
		step(good, "unchanged acme/tides 1", catalog.Healthy, 0)
		step(nil, "refused IO_FAILED", catalog.Unreachable, 1)
		step(nil, "refused IO_FAILED", catalog.Unreachable, 2)
		step([]byte("<html>"), "refused INPUT_MALFORMED", catalog.CardRefused, 3)
		step(agentCard("", "a"), "refused INPUT_SEMANTIC_INVALID", catalog.CardRefused, 4)
		step(good, "unchanged acme/tides 1", catalog.Healthy, 0)
		equal(t, "conditional requests", web.count(wellKnown, http.StatusNotModified), 2)
		good = agentCard("Renamed", "a", provider("Other"))
		step(good, "updated acme/tides 2", catalog.Healthy, 0)
		hasStatus(t, "a refresh of a file", failure(s.Refresh(ctx, []string{"acme/file"})), http.StatusConflict)
		ok(t, s.Remove(ctx, "acme/tides"))
		equal(t, "a refresh after removal", outcomes(s.Refresh(ctx, nil)), "")
	})
}

func TestASlowRefreshUndoesNoLaterWrite(t *testing.T) {
	catalogtest.Each(t, func(t *testing.T, address string) {
		ctx, c := catalogtest.Context(t), catalogtest.Open(t, address, catalog.Options{})
		var requests atomic.Int64
		web := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			n := requests.Add(1)
			if n == 2 {
				equal(t, "the later refresh", outcomes(c.Refresh(ctx, nil)), "updated acme/tides 2")
			}
			_, _ = w.Write(agentCard("Tides", fmt.Sprint("s", n)))
		}))
		defer web.Close()
		imports(t, c, "created acme/tides 1", item{URL: web.URL})
		equal(t, "the slow refresh", outcomes(c.Refresh(ctx, nil)), "unchanged acme/tides 2")
		equal(t, "the skill", must(c.Detail(ctx, "acme/tides", 0)).Skills[0].ID, "s3")
	})
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for start := time.Now(); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Since(start) > time.Minute {
			t.Fatal("gave up waiting for " + what)
		}
	}
}

func TestReplicasShareTheRefreshesAndDoNoneTwice(t *testing.T) {
	catalogtest.Each(t, func(t *testing.T, address string) {
		const agents = 100
		ctx, web := catalogtest.Context(t), newSite(t)
		command := catalogtest.Open(t, address, catalog.Options{})
		var request catalog.ImportRequest
		for i := range agents {
			path := fmt.Sprint("/", i)
			request.Items = append(request.Items, item{URL: web.put(path, agentCard(path, "a"))})
		}
		must(command.Import(ctx, request))
		for i := range agents {
			web.put(fmt.Sprint("/", i), agentCard(fmt.Sprint("/", i), "a b"))
		}
		equal(t, "due at once", outcomes(command.RefreshDue(ctx)), "")
		execute(t, address, "UPDATE agents SET checked_at = checked_at - 15 * 60000")
		equal(t, "due after a quarter of the interval", outcomes(command.RefreshDue(ctx)), "")
		for range 3 { // the servers' interval counts, not the importer's
			catalogtest.Serve(t, server.New(catalogtest.Open(t, address, catalog.Options{RefreshEvery: 10 * time.Minute}), server.Options{}))
		}
		eventually(t, "the refreshes", func() bool {
			return must(command.List(ctx, catalog.ListQuery{Filter: catalog.Filter{"tag": {"b"}}})).Total == agents
		})
		equal(t, "still due", outcomes(command.RefreshDue(ctx)), "")
		for i := range agents {
			path := fmt.Sprint("/", i)
			equal(t, "requests for "+path, web.count(path, http.StatusOK)+web.count(path, http.StatusNotModified), 2)
		}
		equal(t, "who refreshed", must(command.History(ctx, "acme/0"))[0].CreatedBy, "refresh")
	})
}

func TestTheWebhookGetsEveryChangeAcrossFailuresAndRestarts(t *testing.T) {
	catalogtest.Each(t, func(t *testing.T, address string) {
		key := []byte("twenty-four bytes at least")
		var mu sync.Mutex
		var got []string
		failing := "agent.updated"
		receiver := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			body, mac := must(io.ReadAll(r.Body)), hmac.New(sha256.New, key)
			fmt.Fprintf(mac, "%s.%s.%s", r.Header.Get("webhook-id"), r.Header.Get("webhook-timestamp"), body)
			equal(t, "the signature", r.Header.Get("webhook-signature"), "v1,"+base64.StdEncoding.EncodeToString(mac.Sum(nil)))
			var message struct {
				Type string
				Data catalog.Change
			}
			must(0, json.Unmarshal(body, &message))
			mu.Lock()
			defer mu.Unlock()
			if message.Type == failing {
				failing = ""
				w.WriteHeader(http.StatusBadGateway)
				return
			}
			got = append(got, fmt.Sprint(message.Type, " ", message.Data.Agent, " ", message.Data.Breaking))
		}))
		defer receiver.Close()
		ctx, command := catalogtest.Context(t), catalogtest.Open(t, address, catalog.Options{})
		replica := func() *catalog.Catalog {
			c := catalogtest.Open(t, address, catalog.Options{Webhook: catalog.Webhook{URL: receiver.URL, Key: key}})
			must(c.StartWebhook(ctx))
			return c
		}
		catalogtest.Import(t, command, agentCard("Before", "a"))
		first := replica()
		catalogtest.Import(t, command, agentCard("Tides", "a b"), agentCard("Tides", "a"))
		if delivered, err := first.Deliver(ctx); delivered != 1 || err == nil {
			t.Errorf("delivered %d with the error %v, want one and then the failure", delivered, err)
		}
		ok(t, first.Close())
		ok(t, command.Remove(ctx, "acme/tides"))
		ok(t, command.Purge(ctx, "acme/tides"))
		t.Run("restarted", func(t *testing.T) {
			for range 2 {
				catalogtest.Serve(t, server.New(replica(), server.Options{}))
			}
			eventually(t, "the deliveries", func() bool {
				mu.Lock()
				defer mu.Unlock()
				return len(got) >= 4
			})
		})
		equal(t, "the messages", got[:4], []string{"agent.created acme/tides false", "agent.updated acme/tides true", "agent.removed acme/tides true", "agent.purged acme/tides false"})
	})
}

func TestAStoppedReplicaHandsBackItsClaims(t *testing.T) {
	catalogtest.Each(t, func(t *testing.T, address string) {
		c := catalogtest.Open(t, address, catalog.Options{RefreshEvery: time.Nanosecond})
		stopping, stop := context.WithCancel(catalogtest.Context(t))
		defer stop()
		var requests atomic.Int64
		web := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			if requests.Add(1) == 2 {
				stop()
			}
			_, _ = w.Write(agentCard("Tides", "a"))
		}))
		defer web.Close()
		imports(t, c, "created acme/tides 1", item{URL: web.URL})
		if _, err := c.RefreshDue(stopping); err == nil {
			t.Error("the refresh wasn't cut short")
		}
		ctx := catalogtest.Context(t)
		equal(t, "its health", must(c.Detail(ctx, "acme/tides", 0)).Health.Status, catalog.Healthy)
		equal(t, "the next replica's refresh", outcomes(c.RefreshDue(ctx)), "unchanged acme/tides 1")
	})
}
