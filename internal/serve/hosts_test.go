package serve_test

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/agentcard/agentcard/internal/ard"
	"github.com/agentcard/agentcard/internal/testenv"
)

// A webServer's settings are a format for its socket and the export's folder.
type webServer struct {
	programs []string
	args     string
	settings string
}

func TestWebServersAnswerFromAnExportAsTheLiveServerDoes(t *testing.T) {
	servers := []webServer{
		{[]string{"nginx", "/usr/sbin/nginx"}, "-e stderr -p . -c settings", `daemon off; master_process off; pid pid; events {}
			http {
				access_log off; client_body_temp_path tmp; proxy_temp_path tmp; fastcgi_temp_path tmp; uwsgi_temp_path tmp; scgi_temp_path tmp;
				server { listen unix:%s; root %s; include %[2]s/nginx.conf; }
			}`},
		{[]string{"caddy"}, "run --adapter caddyfile --config settings", "{\nadmin off\nauto_https off\n}\nhttp:// {\nbind unix/%s\nroot * %s\nimport %[2]s/Caddyfile\n}\n"},
	}
	cards := write(t.TempDir(), map[string]string{
		"both.json": named("Both"), "team/café 1.json": named("Café"), "recipe.json": string(must(os.ReadFile(testenv.Repo("examples", "recipe.json")))),
	})
	sources := map[string][]string{
		"both.json": {wellKnown, "/.well-known/agent.json", wellKnown + "?A2A-Version=1.0"},
		"":          {"/both", "/both/", "/both" + wellKnown, "/both/.well-known/agent.json", "/recipe", "/team/caf%C3%A9%201/", ard.CatalogPath, ard.ARDPath},
	}
	for _, server := range servers {
		for source, paths := range sources {
			t.Run(server.programs[0]+"/"+source, func(t *testing.T) {
				site, _ := open(filepath.Join(cards, source))
				out := filepath.Join(t.TempDir(), "public")
				must(site.Export(out))
				live := httptest.NewServer(site)
				defer live.Close()
				static := server.start(t, out)
				for _, path := range paths {
					compare(t, static, live.Client(), live.URL+path)
				}
				if response, _ := ask(static, "GET", live.URL+"/nobody"+wellKnown); response.StatusCode != http.StatusNotFound || response.Header.Get("Cache-Control") != "" {
					t.Errorf("an unknown agent: %s %v", response.Status, response.Header)
				}
			})
		}
	}
}

// start returns a client whose every request goes to the server.
func (s webServer) start(t *testing.T, root string) *http.Client {
	program := testenv.Program(t, s.programs...)
	dir := must(os.MkdirTemp("", "web")) // a socket's path must be short
	t.Cleanup(func() { os.RemoveAll(dir) })
	socket := filepath.Join(dir, "socket")
	write(dir, map[string]string{"settings": fmt.Sprintf(s.settings, socket, root)})
	cmd := exec.CommandContext(t.Context(), program, strings.Fields(s.args)...)
	cmd.Dir, cmd.Env, cmd.Stderr = dir, []string{"HOME=" + dir}, t.Output()
	check(cmd.Start())
	ended := make(chan struct{})
	go func() {
		_ = cmd.Wait()
		close(ended)
	}()
	t.Cleanup(func() { <-ended })
	for {
		if conn, err := net.Dial("unix", socket); err == nil {
			conn.Close()
			break
		}
		select {
		case <-ended:
			t.Fatal("the server refused its settings")
		case <-time.After(10 * time.Millisecond):
		}
	}
	dial := func(context.Context, string, string) (net.Conn, error) { return net.Dial("unix", socket) }
	return &http.Client{Transport: &http.Transport{DialContext: dial}, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
}

func ask(client *http.Client, method, url string, headers ...string) (*http.Response, string) {
	request := must(http.NewRequest(method, url, nil))
	for _, header := range headers {
		if name, value, _ := strings.Cut(header, ": "); value != "" {
			request.Header.Set(name, value)
		}
	}
	response := must(client.Do(request))
	defer response.Body.Close()
	return response, string(must(io.ReadAll(response.Body)))
}

func compare(t *testing.T, static, live *http.Client, url string) {
	bodies := map[string]string{}
	for _, version := range []string{"", "0.3", "1.0", "1.01"} {
		for _, encoding := range []string{"identity", "gzip"} {
			headers := []string{"A2A-Version: " + version, "Accept-Encoding: " + encoding}
			want, wantBody := ask(live, "GET", url, headers...)
			got, body := ask(static, "GET", url, headers...)
			if got.StatusCode != http.StatusOK || body != wantBody {
				t.Fatalf("%s %q: %s %.200q, want %.200q", url, headers, got.Status, body, wantBody)
			}
			for _, name := range []string{"Content-Type", "Content-Encoding", "Cache-Control", "Vary", "Access-Control-Allow-Origin", "Access-Control-Expose-Headers"} {
				if got.Header.Get(name) != want.Header.Get(name) {
					t.Errorf("%s %q: %s is %q, want %q", url, headers, name, got.Header.Get(name), want.Header.Get(name))
				}
			}
			etag := got.Header.Get("ETag")
			if other, seen := bodies[etag+encoding]; !strings.HasPrefix(etag, `"`) || seen && other != body {
				t.Errorf("%s %q: the ETag %s is weak, or another layout's", url, headers, etag)
			}
			bodies[etag+encoding] = body
			if again, _ := ask(static, "GET", url, append(headers, "If-None-Match: "+etag)...); again.StatusCode != http.StatusNotModified {
				t.Errorf("%s %q, with its ETag: %s", url, headers, again.Status)
			}
		}
	}
	preflight, _ := ask(static, "OPTIONS", url)
	if preflight.StatusCode != http.StatusNoContent || preflight.Header.Get("Access-Control-Allow-Origin") != "*" || !strings.Contains(preflight.Header.Get("Access-Control-Allow-Headers"), "A2A-Version") {
		t.Errorf("OPTIONS %s: %s %v", url, preflight.Status, preflight.Header)
	}
}
