package scan

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
)

// cardFor declares one interface, and all capabilities or none.
func cardFor(endpoint, version string, capable bool) string {
	binding := "JSONRPC"
	if strings.HasSuffix(endpoint, "/rest") {
		binding = "HTTP+JSON"
	}
	return edited("ORIGIN/a2a", endpoint, "JSONRPC", binding, `"1.0"`, `"`+version+`"`,
		`"capabilities": {}`, fmt.Sprintf(`"capabilities": {"streaming": %[1]v, "pushNotifications": %[1]v, "extendedAgentCard": %[1]v}`, capable))
}

func probed(t *testing.T, card string, agent http.Handler, header http.Header) Target {
	scanner := newScanner(t)
	scanner.Probe, scanner.Header = true, header
	return scanner.Scan(t.Context(), serve(t, routes{current: plain(200, card), "*": agent}))
}

func TestProbingRealAgents(t *testing.T) {
	for sdk, start := range map[string]func(*testing.T) string{"go": goAgents, "js": javaScriptAgents} {
		t.Run(sdk, func(t *testing.T) {
			url := start(t)
			for version, other := range map[string]string{"1.0": "0.3", "0.3": "1.0"} {
				for _, binding := range []string{"rpc", "rest"} {
					alwaysStreams := sdk == "go" && version == "0.3"
					if alwaysStreams && binding == "rest" {
						continue // that SDK has no such binding
					}
					t.Run(version+"-"+binding, func(t *testing.T) {
						probe := func(capable bool, claimedVersion string, claimsCapable bool) Target {
							return probed(t, cardFor(fmt.Sprintf("%s/%s/%v/%s", url, version, capable, binding), claimedVersion, claimsCapable), nil, nil)
						}
						declared, undeclared := "probe-streaming pass", "probe-streaming warn"
						if version == "0.3" && binding == "rest" { // that SDK answers a subscription to an unknown task with HTTP 500
							declared, undeclared = "probe-streaming skip", "probe-streaming skip"
						}
						want(t, probe(true, version, true), "probe-protocol pass "+version, "probe-auth pass", declared, "probe-push pass", "probe-extended pass")
						want(t, probe(true, version, false), undeclared, "probe-push warn")
						want(t, probe(true, other, true), "probe-protocol fail it speaks A2A "+version)
						modest, boastful := probe(false, version, false), probe(false, version, true)
						want(t, modest, "probe-protocol pass", "probe-push pass")
						want(t, boastful, "probe-push fail", "probe-extended fail")
						if !alwaysStreams {
							want(t, modest, "probe-streaming pass")
							want(t, boastful, "probe-streaming fail")
						}
					})
				}
			}
		})
	}
}

func rpcError(code int) http.Handler {
	return plain(200, fmt.Sprintf(`{"jsonrpc": "2.0", "id": 1, "error": {"code": %d, "message": "hunter2"}}`, code))
}

func TestProbingAuth(t *testing.T) {
	const scheme = `"securitySchemes": {"key": {"apiKeySecurityScheme": {"location": "header", "name": "X-Key"}}}, `
	required := edited(`"securityRequirements": [{}]`, scheme+`"securityRequirements": [{"schemes": {"key": {}}}]`)
	optional := edited(`"securityRequirements": [{}]`, scheme+`"securityRequirements": [{"schemes": {"key": {}}}, {}]`)
	open, key := rpcError(-32001), http.Header{"X-Key": {"hunter2"}}
	locked := when("X-Key", open, plain(401, ""))
	want(t, probed(t, required, locked, nil), "probe-auth pass", "probe-protocol skip --header")
	want(t, probed(t, required, locked, key), "probe-auth pass", "probe-protocol pass")
	want(t, probed(t, required, rpcError(-31401), key), "probe-auth pass", "probe-protocol skip refuses the credentials")
	want(t, probed(t, required, open, key), "probe-auth fail answers without any")
	want(t, probed(t, optional, open, nil), "probe-auth pass")
	want(t, probed(t, optional, locked, nil), "probe-auth fail requires none")
	want(t, probed(t, tides, locked, key), "probe-auth fail requires none")
	want(t, probed(t, tides, plain(403, ""), nil), "probe-auth warn")
	want(t, probed(t, strings.Replace(required, "ORIGIN", serve(t, locked), 1), nil, key), "probe-protocol skip wants credentials")
}

func TestProbingWhatIsNoSDK(t *testing.T) {
	rest := cardFor("ORIGIN/rest", "1.0", false)
	for _, c := range []struct {
		card  string
		agent http.Handler
		want  string
	}{
		{tides, nil, "fail HTTP 404"},
		{tides, plain(405, ""), "fail HTTP 405"},
		{tides, plain(200, "<html>"), "fail other than JSON"},
		{tides, plain(200, "{}"), "fail no JSON-RPC"},
		{tides, rpcError(-32009), "fail refuses A2A 1.0"},
		{tides, rpcError(-32601), "warn how to get a task"},
		{tides, rpcError(-32603), "skip -32603"},
		{tides, plain(503, "<html>"), "skip HTTP 503"},
		{tides, plain(429, ""), "skip HTTP 429"},
		{tides, http.RedirectHandler("/a2a/", http.StatusTemporaryRedirect), "warn /a2a/"},
		{rest, nil, "fail HTTP 404"},
		{rest, plain(404, `{"message": "Task not found"}`), "pass"},
		{rest, plain(404, `{"detail": "Not Found"}`), "skip"},
		{edited("ORIGIN", closedPort(t)), nil, "fail refused"},
		{edited("JSONRPC", "GRPC"), nil, "skip only JSONRPC"},
		{edited(`"1.0"`, `"2.0"`), nil, "skip unknown"},
	} {
		target := probed(t, c.card, c.agent, nil)
		if want(t, target, "probe-protocol "+c.want); strings.Contains(fmt.Sprint(target), "hunter2") {
			t.Errorf("the server's words are in the report: %v", target)
		}
	}
}

func TestAProbeGoesThroughTheGuard(t *testing.T) {
	other := serve(t, http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("another host was called") }))
	want(t, probed(t, edited("ORIGIN", strings.Replace(other, "127.0.0.1", "localhost", 1)), nil, nil), "probe-protocol skip --allow-net")
}

func TestAProbeCallsAsTheCardSays(t *testing.T) {
	var calls atomic.Int64
	card := edited(`"protocolVersion": "1.0"}`, `"protocolVersion": "1.0", "tenant": "north"}, {"url": "ORIGIN/rest", "protocolBinding": "HTTP+JSON", "protocolVersion": "1.0", "tenant": "north"}`,
		`"capabilities": {}`, `"capabilities": {"streaming": true, "extensions": [{"uri": "urn:x", "required": true}]}`)
	target := probed(t, card, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == legacy {
			return
		}
		calls.Add(1)
		body, _ := io.ReadAll(r.Body)
		if request := r.URL.Path + string(body); !strings.Contains(request, "north") || r.Header.Get("A2A-Extensions") != "urn:x" || r.Header.Get(versionHeader) != "1.0" {
			t.Errorf("got %s with %v", request, r.Header)
		}
		w.Header().Set("Content-Type", "text/event-stream")
		fmt.Fprint(w, ": hello\r\n\r\ndata: {\"jsonrpc\": \"2.0\",\r\ndata: \"error\": {\"code\": -32001}}\r\n\r\n")
		_ = http.NewResponseController(w).Flush()
		<-r.Context().Done() // a stream that stays open
	}), nil)
	if want(t, target, "probe-protocol pass", "probe-streaming pass"); calls.Load() != 6 {
		t.Errorf("%d calls", calls.Load())
	}
}
