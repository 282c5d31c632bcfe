package scan

import (
	"compress/gzip"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/agentcard/agentcard/discover"
	"github.com/agentcard/agentcard/internal/ard"
	"github.com/agentcard/agentcard/internal/report"
	"github.com/agentcard/agentcard/publish"
)

func TestTheScanNamesTheCause(t *testing.T) {
	good, locked := published(tides), plain(401, "")
	at := func(endpoint string) routes { return atBoth(published(edited("ORIGIN", endpoint))) }
	body := func(text string) routes { return atBoth(plain(200, text)) }
	listing := plain(200, `{"entries": [{"type": "`+ard.CardType+`", "url": "/tides/card.json"}]}`)
	spaces := strings.Repeat(" ", 64<<10)
	for name, c := range map[string]struct {
		path   string
		routes routes
		basic  Status
		checks []string
	}{
		"nothing there":                  {"", nil, Fail, []string{"reachable fail 404", "json skip", "cors skip"}},
		"only the legacy path is served": {"", routes{legacy: good}, Pass, []string{"paths warn current clients won't find it"}},
		"the legacy path is asked for":   {"", routes{current: good}, Pass, []string{"paths warn ask only for the legacy path"}},
		"the current path is broken":     {"", routes{current: plain(500, ""), legacy: good}, Fail, []string{"reachable fail HTTP 500", "paths warn only at the legacy path"}},
		"under a path, root locked":      {"/tides", routes{"/tides" + current: good, "/tides" + legacy: good, "*": locked}, Pass, []string{"paths warn the root answers HTTP 401"}},
		"the same site from its root":    {"", routes{"/tides" + current: good, "*": locked}, Fail, []string{"reachable fail lives under a path", "public fail needs auth"}},
		"at the origin, not the path":    {"/a2a", atBoth(good), Pass, []string{"paths warn not under the path /a2a"}},
		"at no well-known path":          {"/c.json", routes{"/c.json": good}, Pass, []string{"paths warn no well-known path"}},
		"also at another path":           {"/c.json", routes{"*": good}, Pass, []string{"paths pass"}},
		"different cards":                {"", routes{current: good, legacy: published(edited("1.0.0", "0.9.0"))}, Pass, []string{"paths fail 0.9.0"}},
		"different interfaces":           {"", routes{current: good, legacy: published(edited("/a2a", "/old"))}, Pass, []string{"paths warn only in their interfaces"}},
		"different cards by version":     {"", atBoth(when(versionHeader, published(edited("Next tide", "Low tide")), good)), Pass, []string{"paths fail A2A-Version"}},
		"the version header is refused":  {"", atBoth(when(versionHeader, plain(400, ""), good)), Pass, []string{"clients warn js-1.0"}},

		"0.0.0.0":            {"", at("http://0.0.0.0:8080"), Pass, []string{"endpoint fail where the server listens"}},
		"[::]":               {"", at("http://[::]:8080"), Pass, []string{"endpoint fail where the server listens"}},
		"a container's host": {"", at("http://tides-agent:8080"), Pass, []string{"endpoint warn a container's host"}},
		"a container's port": {"", at("http://127.0.0.1:1"), Pass, []string{"endpoint warn a container's inner port"}},
		"another origin":     {"", at("https://tides.dev"), Pass, []string{"endpoint warn another origin"}},
		"a relative URL":     {"", at(""), Pass, []string{"endpoint fail no absolute URL"}},

		"no headers":         {"", body(tides), Pass, []string{"cors warn Access-Control-Allow-Origin", "caching warn no ETag", "caching warn no Cache-Control", "content-type warn text/plain"}},
		"CORS twice":         {"", atBoth(plain(200, tides, "Access-Control-Allow-Origin", "*", "Access-Control-Allow-Origin", "*")), Pass, []string{"cors warn once"}},
		"no preflight":       {"", atBoth(plain(200, tides, "Access-Control-Allow-Origin", "*")), Pass, []string{"cors warn preflight"}},
		"an ETag for show":   {"", atBoth(plain(200, tides, "ETag", `"1"`, "Cache-Control", "max-age=60")), Pass, []string{"caching warn not 304"}},
		"no Vary":            {"", atBoth(when(versionHeader, good, plain(200, edited(`"capabilities"`, `"url": "ORIGIN/a2a", "capabilities"`)))), Pass, []string{"caching warn Vary"}},
		"agents, no listing": {"/tides", routes{"/tides" + current: good}, Pass, []string{"listing warn no listing"}},
		"agents, listed":     {"/tides", routes{"/tides" + current: good, ard.ARDPath: listing}, Pass, []string{"listing pass 1 agent"}},
		"only a listing":     {"", routes{ard.CatalogPath: listing}, Fail, []string{"reachable fail /tides/card.json"}},

		"an HTML page":       {"", routes{"*": plain(200, "<!doctype html><p>Hello")}, Fail, []string{"reachable pass", "json fail HTML"}},
		"an empty object":    {"", body("{}"), Fail, []string{"json pass", "required-fields fail no name and no version", "skills fail no skills", "lint fail not an Agent Card"}},
		"a list":             {"", body("[]"), Fail, []string{"json pass", "required-fields fail"}},
		"null":               {"", body("null"), Fail, []string{"json pass", "required-fields fail"}},
		"a blank version":    {"", body(edited("1.0.0", " ")), Fail, []string{"required-fields fail no version", "skills pass"}},
		"skills as a map":    {"", body(`{"name": "A", "version": "1", "skills": {}}`), Fail, []string{"required-fields pass", "skills fail not a list"}},
		"a skill has no id":  {"", body(edited(`"id": "next-tide",`, "")), Fail, []string{"skills fail id"}},
		"the least card":     {"", body(`{"name": "A", "version": "1", "skills": [{"id": "a", "name": "A"}]}`), Pass, []string{"lint fail", "clients fail", "endpoint fail no endpoint"}},
		"a fault with a fix": {"", body(edited(`"1.0.0"`, "1")), Pass, []string{"lint fail --fix", "clients warn for go-1.0, it can't parse /version"}},
		"a fault without":    {"", body(edited("/a2a", current)), Pass, []string{"lint fail mend the card's source"}},
		"a redirect loop":    {"", atBoth(http.RedirectHandler(current, http.StatusFound)), Fail, []string{"reachable fail redirect loop"}},
		"an endless body": {"", routes{current: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			for r.Context().Err() == nil {
				fmt.Fprint(w, spaces)
			}
		})}, Fail, []string{"json fail larger than 4 MiB"}},
		"a gzip body past the limit": {"", routes{current: http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Encoding", "gzip")
			packed, _ := gzip.NewWriterLevel(w, gzip.BestSpeed)
			defer packed.Close()
			fmt.Fprint(packed, strings.Repeat(spaces, 65))
		})}, Fail, []string{"json fail once it is decompressed"}},
	} {
		t.Run(name, func(t *testing.T) {
			target := newScanner(t).Scan(t.Context(), serve(t, c.routes)+c.path)
			if want(t, target, c.checks...); target.Basic != c.basic {
				t.Errorf("the basic verdict is %s", target.Basic)
			}
			for _, file := range []string{current, legacy} {
				if !slices.ContainsFunc(target.Attempts, func(a discover.Summary) bool { return strings.HasSuffix(a.URL, file) }) {
					t.Errorf("%s was not asked for", file)
				}
			}
		})
	}
}

func TestAStalledResponse(t *testing.T) {
	for _, start := range []string{"", `{"name":`} {
		url := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if start != "" {
				_, _ = io.WriteString(w, start)
				_ = http.NewResponseController(w).Flush()
			}
			<-r.Context().Done()
		}))
		want(t, scannerWith(t, discover.Options{Timeout: 100 * time.Millisecond}).Scan(t.Context(), url), "reachable fail timed out")
	}
}

func TestAClosedPort(t *testing.T) {
	want(t, newScanner(t).Scan(t.Context(), closedPort(t)), "reachable fail refused")
}

func TestBehindTLS(t *testing.T) {
	url, scanner := serveTLS(t, atBoth(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		published(edited("ORIGIN", "http://"+r.Host)).ServeHTTP(w, r)
	})))
	want(t, scanner.Scan(t.Context(), url), "https pass", "endpoint fail behind a TLS proxy")
	want(t, newScanner(t).Scan(t.Context(), url), "reachable fail unknown authority")
}

func TestAPrivateCard(t *testing.T) {
	url, scanner := serve(t, atBoth(when("X-Key", published(tides), plain(401, "")))), newScanner(t)
	scanner.Header = http.Header{"X-Key": {"hunter2"}}
	target := scanner.Scan(t.Context(), strings.Replace(url, "://", "://me:hunter2@", 1)+"?token=hunter2")
	want(t, target, "reachable pass", "paths pass", "public warn HTTP 401")
	if shown := string(report.AppendJSON(nil, target, "")); strings.Contains(shown, "hunter2") {
		t.Errorf("a credential is in the report: %s", shown)
	}
}

func TestATokenInTheQueryIsAuth(t *testing.T) {
	url := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		r.Header.Set("X-Refuse", strings.TrimPrefix(r.URL.RawQuery, "token=hunter2"))
		when("X-Refuse", plain(401, ""), published(tides)).ServeHTTP(w, r)
	}))
	want(t, newScanner(t).Scan(t.Context(), url+"?token=hunter2"), "reachable pass", "public warn HTTP 401")
}

func TestAGroupOfAgentsPasses(t *testing.T) {
	site := routes{}
	url := serve(t, site)
	agent, err := publish.New([]byte(edited("ORIGIN", url)), publish.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if site["*"], err = publish.Group(map[string]*publish.Handler{"tides": agent}, publish.Options{}); err != nil {
		t.Fatal(err)
	}
	if problems := newScanner(t).Scan(t.Context(), url+"/tides").Problems(); problems != nil {
		t.Errorf("got %v", problems)
	}
	want(t, newScanner(t).Scan(t.Context(), url), "reachable fail lists 1 agent")
}

func TestASecretInTheCardStaysOutOfTheReport(t *testing.T) {
	const tail = "Q7rT2mXv9LpK4sWz8NbC3dFg6HjY"
	url, scanner := serve(t, atBoth(plain(200, edited("ORIGIN/a2a", "http://0.0.0.0/ghp_"+tail, "Tides", "ghp_"+tail)))), newScanner(t)
	scanner.Probe = true
	target := scanner.Scan(t.Context(), url)
	want(t, target, "endpoint fail ghp_***", "probe-protocol skip")
	if shown := string(report.AppendJSON(nil, target, "")); strings.Contains(shown, tail[:6]) {
		t.Errorf("the secret is in the report: %s", shown)
	}
}
