package builder_test

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/chromedp"
	"github.com/go-json-experiment/json"

	"github.com/agentcard/agentcard/internal/cli"
	"github.com/agentcard/agentcard/internal/testenv"
	"github.com/agentcard/agentcard/internal/testenv/browser"
)

// sameFindings checks that the page lists what `agentcard lint` finds in a card.
func (p *tab) sameFindings(text string, mustPass bool) {
	p.t.Helper()
	var out strings.Builder
	if code := cli.Run(p.t.Context(), []string{"lint", "--format", "json", "-"}, strings.NewReader(text), &out, io.Discard); code != 0 && mustPass {
		p.t.Errorf("lint exits %d: %s", code, &out)
	}
	var result struct {
		Cards []struct {
			Findings []struct{ Severity, Rule, Message string }
		}
	}
	if err := json.Unmarshal([]byte(out.String()), &result, json.MatchCaseInsensitiveNames(true)); err != nil {
		p.t.Fatal(err)
	}
	var want []string
	for _, f := range result.Cards[0].Findings {
		want = append(want, f.Severity+" "+f.Rule+" "+strings.ReplaceAll(f.Message, "`", ""))
	}
	got := browser.Eval[[]string](p.Page, `[...document.querySelectorAll("#findings .finding")].map(f =>
		[f.classList[1], f.querySelector(".rule").textContent, f.querySelector(".message").textContent.replaceAll("\x60", "")].join(" "))`)
	slices.Sort(got)
	if slices.Sort(want); !slices.Equal(got, want) && len(p.Texts("#findings-more")) == 0 {
		p.t.Errorf("the page finds\n%q\nand the command\n%q", got, want)
	}
}

func publishing(p *tab) {
	p.fill("url", "https://tides.dev//")
	p.lists("#addresses pre", "https://tides.dev/.well-known/agent-card.json")
	p.fill("url", "https://tides.dev:8443/agents/tides/")
	p.lists("#addresses pre", "https://tides.dev:8443/.well-known/agent-card.json", "https://tides.dev:8443/agents/tides/.well-known/agent-card.json")
	text := p.shown()
	if got := p.download(); got != text {
		p.t.Errorf("the download is %s", got)
	}
	for _, name := range []string{"clipboard-read", "clipboard-write"} {
		must(chromedp.CallBrowser(p.Context(), cdpbrowser.SetPermission, cdpbrowser.SetPermissionParams{
			Permission: &cdpbrowser.PermissionDescriptor{Name: name}, Setting: "granted", BrowserContextID: chromedp.FromContext(p.Context()).BrowserContextID,
		}))
	}
	p.press("copy")
	p.Wait(`document.querySelector(".toast")?.textContent === "Copied."`)
	if got := browser.Eval[string](p.Page, "navigator.clipboard.readText()"); got != text {
		p.t.Errorf("the clipboard holds %s", got)
	}
	p.press("tab-publish")
	p.lists("#checklist b", "Same origin.", "HTTPS.", "Content type.", "No auth.", "CORS.", "Bump the version.", "Fetch it from outside.")
	p.says("#snippet-serve", "agentcard serve agent-card.json")
	p.serveWithNginx(p.Text("#snippet-nginx"), text)
}

// serveWithNginx runs the page's snippet in a server block that otherwise wants a password.
func (p *tab) serveWithNginx(snippet, text string) {
	nginx, dir := testenv.Program(p.t, "nginx", "/usr/sbin/nginx"), must(os.MkdirTemp("", "nginx")) // a socket's path must be short
	defer os.RemoveAll(dir)
	writeFile(p.t, filepath.Join(dir, "agent-card.json"), text)
	config := writeFile(p.t, filepath.Join(dir, "nginx.conf"), fmt.Sprintf(`daemon off; master_process off; pid %[1]s/pid; error_log stderr; events {}
		http {
			access_log off; client_body_temp_path %[1]s; proxy_temp_path %[1]s; fastcgi_temp_path %[1]s; uwsgi_temp_path %[1]s; scgi_temp_path %[1]s;
			server { listen unix:%[1]s/socket; auth_basic agent; auth_basic_user_file %[1]s/users; %[2]s }
		}`, dir, strings.Replace(snippet, "/srv/agent", dir, 1)))
	cmd := exec.Command(nginx, "-e", "stderr", "-c", config)
	cmd.Stderr = os.Stderr
	p.background(cmd)
	client := http.Client{Transport: &http.Transport{DialContext: func(context.Context, string, string) (net.Conn, error) {
		return net.Dial("unix", filepath.Join(dir, "socket"))
	}}}
	for method, want := range map[string]string{"GET": "200 application/json * " + text, "OPTIONS": "204  * "} {
		request := must(http.NewRequest(method, "http://localhost/.well-known/agent-card.json", nil))
		response, err := client.Do(request)
		for deadline := time.Now().Add(20 * time.Second); err != nil && time.Now().Before(deadline); response, err = client.Do(request) {
			time.Sleep(20 * time.Millisecond)
		}
		h, body := must(response, err).Header, must(io.ReadAll(response.Body))
		response.Body.Close()
		if got := fmt.Sprintf("%d %s %s %s", response.StatusCode, h.Get("Content-Type"), h.Get("Access-Control-Allow-Origin"), body); got != want {
			p.t.Errorf("nginx answers %s with %s", method, got)
		}
	}
}

func (p *tab) background(cmd *exec.Cmd) {
	if err := cmd.Start(); err != nil {
		p.t.Fatal(err)
	}
	p.t.Cleanup(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	})
}

// installed runs the committed WebAssembly file, fresh or not, as a user gets it.
func installed(p *tab) {
	bin := p.t.TempDir()
	install := exec.Command("go", "install", "./cmd/agentcard")
	install.Dir, install.Env = testenv.Repo(), append(os.Environ(), "GOBIN="+bin)
	if out, err := install.CombinedOutput(); err != nil {
		p.t.Fatalf("%v: %s", err, out)
	}
	cmd := exec.Command(filepath.Join(bin, "agentcard"), "builder", "--addr", "127.0.0.1:0", "--no-open")
	cmd.Dir = bin
	stdout := must(cmd.StdoutPipe())
	p.background(cmd)
	p.load(strings.TrimSpace(must(bufio.NewReader(stdout).ReadString('\n'))))
	p.fill("name", "Installed")
	p.want(`/name="Installed"`)
}
