package server_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/agentcard/agentcard/card"
	"github.com/agentcard/agentcard/internal/catalog"
	"github.com/agentcard/agentcard/internal/catalog/catalogtest"
	"github.com/agentcard/agentcard/internal/catalog/server"
	"github.com/agentcard/agentcard/internal/testenv"
)

func TestMain(m *testing.M) { catalogtest.Main(m) }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

const tides = `{"name":"Tides","provider":{"organization":"Acme"},"url":"https://acme.example","skills":[{"id":"a","name":"A"}]}`

// send makes a request such as "GET /healthz" to the server at 127.0.0.1:8090. headers are like "Host: a.example".
func send(s *server.Server, line, body string, headers ...string) *httptest.ResponseRecorder {
	method, path, _ := strings.Cut(line, " ")
	r := httptest.NewRequest(method, "http://127.0.0.1:8090"+path, strings.NewReader(body))
	r.Header.Set("Content-Type", "application/json")
	for _, header := range headers {
		name, value, _ := strings.Cut(header, ": ")
		r.Header.Set(name, value)
		switch name {
		case "Host":
			r.Host = value
		case "Protocol":
			r.ProtoMajor, r.ProtoMinor, _ = http.ParseHTTPVersion(value)
		}
	}
	w := httptest.NewRecorder()
	s.ServeHTTP(w, r)
	return w
}

func expect(t *testing.T, s *server.Server, status int, line, body string, headers ...string) *httptest.ResponseRecorder {
	t.Helper()
	w := send(s, line, body, headers...)
	if w.Code != status {
		t.Errorf("%s %v: got %d, want %d: %.300s", line, headers, w.Code, status, w.Body)
	}
	if kind := w.Header().Get("Content-Type"); status >= http.StatusBadRequest && kind != "application/problem+json" {
		t.Errorf("%s: the error is %s", line, kind)
	}
	return w
}

func local(t *testing.T) *server.Server {
	return server.New(catalogtest.Open(t, catalogtest.SQLite(t), catalog.Options{}), server.Options{Loopback: true})
}

func token(t *testing.T, s *server.Server, role catalog.Role, namespace string) *catalog.NewToken {
	return must(s.Catalog.CreateToken(catalogtest.Context(t), catalog.TokenRequest{Name: "t", Role: role, Namespace: namespace}))
}

func TestTheLocalModeAnswersOnlyThisMachinesUser(t *testing.T) {
	s := local(t)
	for _, header := range []string{
		"Host: rebound.example:8090", "Host: localhost.example", "Host: 127.0.0.1.example:8090", "Protocol: HTTP/1.0",
		"X-Forwarded-For: 192.0.2.1", "X-Forwarded-Host: a.example", "Forwarded: for=192.0.2.1", "Via: 1.1 proxy", "X-Real-IP: 192.0.2.1",
		"Sec-Fetch-Site: cross-site", "Sec-Fetch-Site: same-site", "Origin: https://other.example", "Origin: http://127.0.0.1:9", "Origin: null",
	} {
		expect(t, s, http.StatusForbidden, "GET /api/v1/agents", "", header)
		expect(t, s, http.StatusForbidden, "POST /api/v1/agents", tides, header)
	}
	link := []string{"Sec-Fetch-Site: cross-site", "Sec-Fetch-Dest: document"}
	expect(t, s, http.StatusForbidden, "POST /api/v1/agents", tides, link...)
	expect(t, s, http.StatusOK, "GET /api/v1/agents", "", link...)
	expect(t, s, http.StatusCreated, "POST /api/v1/agents", tides, "Sec-Fetch-Site: same-origin", "Origin: http://127.0.0.1:8090")
	for _, host := range []string{"localhost:8090", "[::1]:8090", "localhost"} {
		expect(t, s, http.StatusOK, "GET /api/v1/agents/acme/tides", "", "Host: "+host)
	}
	expect(t, s, http.StatusOK, "GET /healthz", "", "Via: 1.1 proxy")
	expect(t, s, http.StatusUnauthorized, "GET /api/v1/agents", "", "Authorization: Bearer wrong")
}

func TestWhenATokenIsNeeded(t *testing.T) {
	closed := func(t *testing.T, s *server.Server) {
		t.Helper()
		for _, line := range []string{"GET /api/v1/agents", "POST /api/v1/tokens", "GET /api/v1/openapi.json", "GET /metrics", "GET /", "GET /healthz/../metrics"} {
			if w := expect(t, s, http.StatusUnauthorized, line, ""); w.Header().Get("WWW-Authenticate") != "Bearer" {
				t.Errorf("%s names no scheme", line)
			}
		}
		expect(t, s, http.StatusOK, "GET /healthz", "")
		expect(t, s, http.StatusOK, "GET /readyz", "")
	}
	t.Run("after the first token, also once it is revoked", func(t *testing.T) {
		s := local(t)
		expect(t, s, http.StatusOK, "GET /api/v1/agents", "")
		only := token(t, s, catalog.Admin, "")
		closed(t, s)
		expect(t, s, http.StatusNoContent, "DELETE /api/v1/tokens/"+only.ID, "", "Authorization: bearer "+only.Secret, "Host: catalog.example", "Via: 1.1 proxy")
		expect(t, s, http.StatusUnauthorized, "GET /api/v1/agents", "", "Authorization: Bearer "+only.Secret)
		closed(t, server.New(s.Catalog, s.Options))
	})
	t.Run("off loopback", func(t *testing.T) { closed(t, server.New(local(t).Catalog, server.Options{})) })
	t.Run("on PostgreSQL", func(t *testing.T) {
		closed(t, server.New(catalogtest.Open(t, catalogtest.Postgres(t), catalog.Options{}), server.Options{Loopback: true}))
	})
	t.Run("open reading", func(t *testing.T) {
		s := server.New(local(t).Catalog, server.Options{OpenReading: true})
		expect(t, s, http.StatusOK, "GET /api/v1/agents", "")
		expect(t, s, http.StatusUnauthorized, "POST /api/v1/agents", tides)
		expect(t, s, http.StatusUnauthorized, "GET /api/v1/backup", "")
	})
	t.Run("metrics count every namespace", func(t *testing.T) {
		s := local(t)
		expect(t, s, http.StatusForbidden, "GET /metrics", "", "Authorization: Bearer "+token(t, s, catalog.Read, "acme").Secret)
	})
}

func TestSignIn(t *testing.T) {
	s := local(t)
	secret := token(t, s, catalog.Write, "").Secret
	s.HandlePublic("POST "+server.SignInPath, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if err := s.SignIn(w, r, string(must(io.ReadAll(r.Body)))); err != nil {
			s.WriteProblem(w, err)
		}
	}))
	s.Handle("POST /signout", http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { must(0, s.SignOut(w, r)) }))
	if to := expect(t, s, http.StatusSeeOther, "GET /page?a=b", "", "Accept: text/html").Header().Get("Location"); to != "/signin?next=%2Fpage%3Fa%3Db" {
		t.Errorf("a browser is sent to %s", to)
	}
	expect(t, s, http.StatusUnauthorized, "POST /signin", "wrong")
	expect(t, s, http.StatusForbidden, "POST /signin", secret, "Sec-Fetch-Site: cross-site")
	cookie := expect(t, s, http.StatusOK, "POST /signin", secret, "X-Forwarded-Proto: https").Result().Cookies()[0]
	if !cookie.HttpOnly || !cookie.Secure || strings.Contains(cookie.Value, secret) {
		t.Errorf("the cookie is %s", cookie)
	}
	session := "Cookie: " + cookie.Name + "=" + cookie.Value
	expect(t, s, http.StatusForbidden, "POST /api/v1/agents", tides, session, "Sec-Fetch-Site: same-site")
	expect(t, s, http.StatusCreated, "POST /api/v1/agents", tides, session)
	expect(t, s, http.StatusOK, "POST /signout", "", session)
	expect(t, s, http.StatusUnauthorized, "GET /api/v1/me", "", session)
}

func TestErrorsAndLimits(t *testing.T) {
	s := local(t)
	expect(t, s, http.StatusOK, "POST /api/v1/agents?dryRun=true", tides)
	expect(t, s, http.StatusUnprocessableEntity, "POST /api/v1/agents?failOn=error", tides)
	expect(t, s, http.StatusCreated, "POST /api/v1/agents", tides, "Content-Type: application/x-www-form-urlencoded")
	conflict := expect(t, s, http.StatusConflict, "POST /api/v1/agents", strings.Replace(tides, "acme.example", "other.example", 1))
	if !strings.Contains(conflict.Body.String(), `"code":"SOURCE_CONFLICT"`) {
		t.Errorf("the conflict has no code: %s", conflict.Body)
	}
	if got := expect(t, s, http.StatusOK, "GET /api/v1/cards/acme%2Ftides", "").Body.String(); got != tides {
		t.Errorf("the card is %s", got)
	}
	expect(t, s, http.StatusRequestEntityTooLarge, "POST /api/v1/agents", strings.Repeat(" ", card.MaxBytes+1))
	expect(t, s, http.StatusRequestEntityTooLarge, "POST /api/v1/imports", strings.Repeat(" ", server.MaxBodyBytes+1))
	expect(t, s, http.StatusRequestEntityTooLarge, "POST /api/v1/imports", `{"items":[{}`+strings.Repeat(",{}", catalog.MaxLimit)+`]}`)
	expect(t, s, http.StatusUnprocessableEntity, "POST /api/v1/imports", `{"items":[],"allowNet":"127.0.0.0/8"}`)
	expect(t, s, http.StatusBadRequest, "POST /api/v1/imports", `{"items":`)
	expect(t, s, http.StatusUnprocessableEntity, "GET /api/v1/agents?limit=1001", "")
	expect(t, s, http.StatusBadRequest, "GET /api/v1/agents?tags=a", "")
	expect(t, s, http.StatusBadRequest, "GET /api/v1/agents?tag=a;b", "")
	expect(t, s, http.StatusBadRequest, "GET /api/v1/changes?after=x", "")
	expect(t, s, http.StatusNotFound, "GET /api/v1/nothing", "")
}

func TestAnswersMatchTheOpenAPIDocument(t *testing.T) {
	s := local(t)
	compiler := jsonschema.NewCompiler()
	must(0, compiler.AddResource("openapi.json", must(jsonschema.UnmarshalJSON(expect(t, s, http.StatusOK, "GET /api/v1/openapi.json", "").Body))))
	example := must(os.ReadFile(testenv.Repo("examples", "invoices-dual.json")))
	changed := string(must(json.Marshal(bytes.Replace(example, []byte(`"id": "`), []byte(`"id": "x`), 1))))
	for _, c := range []struct {
		status     int
		line, body string
	}{
		{200, "POST /agents?id=a/b&dryRun=true", string(example)}, {201, "POST /agents?id=a/b", string(example)},
		{200, "POST /imports", `{"items":[{"id":"a/b","card":` + changed + `},{}]}`}, {200, "POST /refreshes", `{}`},
		{200, "GET /agents?facets=3", ""}, {200, "GET /agents/a/b", ""}, {200, "GET /history/a/b", ""}, {200, "GET /diff/a/b", ""}, {200, "GET /cards/a/b", ""},
		{200, "GET /changes", ""}, {200, "GET /me", ""}, {200, "GET /tokens", ""},
		{422, "POST /agents", "{"}, {404, "GET /diff/a/b?to=9", ""}, {422, "GET /changes?limit=x", ""},
		{201, "POST /tokens", `{"name":"a","role":"read"}`},
	} {
		method, path, _ := strings.Cut(c.line, " ")
		body := expect(t, s, c.status, method+" "+server.APIPrefix+path, c.body).Body
		path, _, _ = strings.Cut(path, "?")
		path = strings.ReplaceAll(server.APIPrefix+strings.Replace(path, "a/b", "%7Bid%7D", 1), "/", "~1")
		response := fmt.Sprint(c.status, "/content/application~1json")
		if c.status >= http.StatusBadRequest {
			response = "default/content/application~1problem+json"
		}
		schema, err := compiler.Compile(fmt.Sprintf("openapi.json#/paths/%s/%s/responses/%s/schema", path, strings.ToLower(method), response))
		if err == nil {
			err = schema.Validate(must(jsonschema.UnmarshalJSON(body)))
		}
		if err != nil {
			t.Errorf("%s: %v", c.line, err)
		}
	}
}

func TestMetricsAndLogs(t *testing.T) {
	var log bytes.Buffer
	s := server.New(local(t).Catalog, server.Options{Loopback: true, Log: slog.New(slog.NewJSONHandler(&log, nil))})
	expect(t, s, http.StatusCreated, "POST /api/v1/agents", tides)
	expect(t, s, http.StatusNotFound, "GET /api/v1/agents/%1B[2J%0A", "")
	metrics := expect(t, s, http.StatusOK, "GET /metrics", "").Body.String()
	for _, want := range []string{`agentcard_agents{health="unwatched"} 1`, `agentcard_http_request_duration_seconds_count{route="POST /api/v1/agents",status="201"} 1`} {
		if !strings.Contains(metrics, want) {
			t.Errorf("the metrics lack %s", want)
		}
	}
	if text := log.String(); !strings.Contains(text, `"status":201`) || !strings.Contains(text, `"by":"local"`) || strings.Count(text, "\n") != 2 || strings.Contains(text, "001b") {
		t.Errorf("the log is %s", text)
	}
}

func TestTheServerRecoversFromAPostgreSQLRestart(t *testing.T) {
	cluster := catalogtest.NewCluster(t)
	s := server.New(catalogtest.Open(t, cluster.Database(t), catalog.Options{}), server.Options{})
	catalogtest.Serve(t, s)
	bearer := "Authorization: Bearer " + token(t, s, catalog.Write, "").Secret
	awaitReady := func() {
		for start := time.Now(); send(s, "GET /readyz", "").Code != http.StatusOK; time.Sleep(20 * time.Millisecond) {
			if time.Since(start) > time.Minute {
				t.Fatal("the server didn't get ready")
			}
		}
	}
	awaitReady()
	expect(t, s, http.StatusCreated, "POST /api/v1/agents", tides, bearer)
	must(0, cluster.Crash())
	expect(t, s, http.StatusServiceUnavailable, "GET /readyz", "")
	expect(t, s, http.StatusOK, "GET /healthz", "")
	if body := expect(t, s, http.StatusServiceUnavailable, "GET /api/v1/agents", "", bearer).Body.String(); strings.Contains(body, "127.0.0.1") {
		t.Errorf("a caller is told of the database: %s", body)
	}
	must(0, cluster.Start())
	awaitReady()
	expect(t, s, http.StatusOK, "GET /api/v1/agents/acme/tides", "", bearer)
	expect(t, s, http.StatusCreated, "POST /api/v1/agents?id=after", tides, bearer)
}
