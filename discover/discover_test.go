package discover_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/agentcard/agentcard/discover"
)

func TestWhereDiscoveryLooks(t *testing.T) {
	found, other, page := cardNamed("Found"), cardNamed("Other"), text("<!doctype html><p>Hello")
	underPath := []string{"/a/b" + current, "/a/b" + legacy, "/a/b"}
	for name, c := range map[string]struct {
		path   string
		routes routes
		asks   []string
		fault  string
	}{
		"the current file":            {"", routes{current: found, legacy: other}, []string{current}, ""},
		"a 404 moves on":              {"/", routes{legacy: found}, []string{current, legacy}, ""},
		"a 500 stops":                 {"", routes{current: status(500), legacy: other}, []string{current}, "HTTP 500"},
		"a 401 stops":                 {"", routes{current: status(401), legacy: other}, []string{current}, "--header"},
		"a page stops":                {"", routes{current: page, legacy: other}, []string{current}, "HTML"},
		"nothing":                     {"", nil, []string{current, legacy}, "agent-card.json: HTTP 404"},
		"under the path":              {"/a/b/", routes{"/a/b" + current: found, current: other}, underPath[:1], ""},
		"legacy under the path":       {"/a/b", routes{"/a/b" + legacy: found, current: other}, underPath[:2], ""},
		"the address is the card":     {"/a/b", routes{"/a/b": found, current: other}, underPath, ""},
		"any answer there moves on":   {"/a/b", routes{"/a/b" + current: status(401), "/a/b" + legacy: page, "/a/b": text("{}"), current: found}, append(underPath, current), ""},
		"the nearest fault is told":   {"/a/b", routes{"/a/b" + current: text(`{"skills": [`), current: status(401)}, append(underPath, current), "INPUT_TRUNCATED"},
		"a card's URL":                {"/cards/x.json", routes{"/cards/x.json": found}, []string{"/cards/x.json"}, ""},
		"a card's URL has no seconds": {current, routes{legacy: other}, []string{current}, "HTTP 404"},
		"the folder itself":           {"/.well-known/", routes{current: found}, []string{current}, ""},
	} {
		t.Run(name, func(t *testing.T) {
			site := serve(t, c.routes)
			result, err := onLoopback(t).Discover(t.Context(), site.URL+c.path, none)
			var reported []string
			for _, attempt := range result.Attempts {
				reported = append(reported, strings.TrimPrefix(attempt.URL, site.URL))
			}
			if !slices.Equal(site.paths(), c.asks) || !slices.Equal(reported, c.asks) {
				t.Errorf("asked for %v and reported %v, want %v", site.paths(), reported, c.asks)
			}
			if c.fault != "" {
				wantError(t, err, c.fault)
			} else if err != nil || result.Card.Name != "Found" || result.URL != site.URL+c.asks[len(c.asks)-1] {
				t.Errorf("got %+v, %v", result.Attempt, err)
			}
		})
	}
}

func TestABareHostMeansHTTPS(t *testing.T) {
	if u, err := discover.ParseAddress(" agent.example.com:8443/a?next=http://b "); err != nil || u.String() != "https://agent.example.com:8443/a?next=http://b" {
		t.Errorf("got %v, %v", u, err)
	}
	site := serve(t, routes{current: cardNamed("Local")})
	result, err := onLoopback(t).Discover(t.Context(), site.host(), none)
	if err != nil || len(result.Attempts) != 2 || result.Attempts[0].URL != "https://"+site.host()+current {
		t.Errorf("on loopback, http comes second: got %v, %v", discover.Summarize(result.Attempts), err)
	}
	_, err = onLoopback(t).Discover(t.Context(), "https://"+site.host(), none)
	wantError(t, err, "doesn't speak TLS")
}

func TestTheBytesAreThoseServed(t *testing.T) {
	const served = "\ufeff{ \"skills\":[],\r\n\t\"name\": \"\\u00e9\", \"n\": 1.0 }"
	result, err := onLoopback(t).Fetch(t.Context(), serve(t, routes{"/x": text(served)}).URL+"/x", none)
	if err != nil || string(result.Card.Bytes()) != served {
		t.Errorf("got %+v, %v", result.Attempt, err)
	}
}

func TestConditionalRequests(t *testing.T) {
	for _, etag := range []string{`"1"`, ""} {
		site := serve(t, routes{legacy: redirect("/card"), "/card": func(w http.ResponseWriter, r *http.Request) {
			if etag != "" {
				w.Header().Set("ETag", etag)
			}
			http.ServeContent(w, r, "", time.Unix(1e9, 0), strings.NewReader(`{"skills": []}`))
		}, "/broken.json": status(http.StatusNotModified)})
		client := onLoopback(t)
		first, _ := client.Discover(t.Context(), site.URL, none)
		second, err := client.Discover(t.Context(), site.URL, first.Validators)
		if err != nil || first.NotModified || !second.NotModified || second.Validators != first.Validators {
			t.Errorf("etag %q: got %+v, %v", etag, second.Attempt, err)
		}
		_, err = client.Fetch(t.Context(), site.URL+"/broken.json", first.Validators)
		wantError(t, err, "HTTP 304")
		for _, r := range site.seen() {
			if r.URL.Path != "/card" && r.Header.Get("If-None-Match")+r.Header.Get("If-Modified-Since") != "" {
				t.Errorf("another document's validators went to %s", r.URL)
			}
		}
	}
}
