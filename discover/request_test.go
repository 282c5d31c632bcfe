package discover_test

import (
	"compress/gzip"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/agentcard/agentcard/card"
	"github.com/agentcard/agentcard/discover"
)

func TestCredentialsStayAtTheirOrigin(t *testing.T) {
	paths := routes{"/moved": nil, "/back": cardNamed("Home")}
	home := unstarted(t, paths)
	away := serve(t, routes{"/away": redirect("http://" + home.host() + "/back")})
	paths[current], paths["/moved"] = redirect("/moved"), redirect(away.URL+"/away")
	home.Start()
	header := http.Header{"X-Key": {"hunter2"}}
	withPassword := "http://me:hunter2@" + home.host()
	for _, client := range []*discover.Client{
		onLoopback(t).Trusting(withPassword, header),
		newClient(t, discover.Options{AllowNets: loopback, Headers: map[string]http.Header{home.URL: header, away.URL: header}}),
		newClient(t, discover.Options{AllowNets: loopback, Headers: map[string]http.Header{home.host(): header}}),
	} {
		if _, err := client.Discover(t.Context(), withPassword, none); err != nil {
			t.Fatal(err)
		}
	}
	for _, r := range append(home.seen(), away.seen()...) {
		_, password, _ := r.BasicAuth()
		want := ""
		if r.URL.Path == current || r.URL.Path == "/moved" {
			want = "hunter2"
		}
		if password != want || r.Header.Get("X-Key") != want || r.Referer() != "" {
			t.Errorf("%s got %v", r.URL, r.Header)
		}
	}
}

func TestHeadersForABareHostNeedHTTPS(t *testing.T) {
	client := newClient(t, discover.Options{Headers: map[string]http.Header{"Agents.example.com": {"X-Key": {"k"}}}})
	for url, want := range map[string]bool{
		"https://agents.example.com:443/a": true, "http://agents.example.com": false, "https://agents.example.com:8443": false, "https://a.agents.example.com": false,
	} {
		if client.HasCredentials(url) != want {
			t.Errorf("%s: want %v", url, want)
		}
	}
}

func TestRedact(t *testing.T) {
	for address, want := range map[string]string{
		"https://me:hunter2@a.dev/x@y?b=c@d":         "https://a.dev/x@y?b=c@d",
		"me:hunter2@a.dev":                           "a.dev",
		"https://hunter2@a.dev#access_token=hunter2": "https://a.dev",
		"https://me:hun/ter?2@a.dev/x":               "https://a.dev/x",
		"https://me:p@ss%zz@a.dev":                   "https://a.dev",
		"https://a.dev/?agent=tides&API_KEY=hunter2": "https://a.dev/?agent=tides&API_KEY=***",
		"https://a.dev/@tides":                       "https://a.dev/@tides",
	} {
		if got := discover.Redact(address); got != want {
			t.Errorf("%s: got %s, want %s", address, got, want)
		}
	}
}

func TestNoResultRepeatsACredential(t *testing.T) {
	site := serve(t, routes{current: status(401), "/loop.json": redirect("/loop.json?token=hunter2")})
	for _, rest := range []string{site.host() + "?token=hunter2", site.host() + "/loop.json", site.host() + "/%zz", "/"} {
		result, err := onLoopback(t).Discover(t.Context(), "http://me:hunter2@"+rest, none)
		if shown := fmt.Sprint(err, result.URL, discover.Summarize(result.Attempts)); err == nil || strings.Contains(shown, "hunter2") {
			t.Errorf("got %s", shown)
		}
	}
}

func TestLimits(t *testing.T) {
	spaces := strings.Repeat(" ", 64<<10)
	site := serve(t, routes{
		"/loop":   redirect("/loop"),
		"/chain":  func(w http.ResponseWriter, r *http.Request) { redirect("/chain?"+r.URL.RawQuery+"x")(w, r) },
		"/silent": func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() },
		"/cut":    func(w http.ResponseWriter, _ *http.Request) { w.Header().Set("Content-Length", "99") },
		"/full":   text(strings.Repeat(" ", card.MaxBytes)),
		"/gzip": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Encoding", "gzip")
			packed, _ := gzip.NewWriterLevel(w, gzip.BestSpeed)
			defer packed.Close()
			for range 65 {
				fmt.Fprint(packed, spaces)
			}
		},
	})
	for path, words := range map[string]string{"/loop": "redirect loop", "/chain": "more than 5 redirects", "/cut": "closed the connection", "/gzip": "INPUT_TOO_LARGE"} {
		_, err := onLoopback(t).Get(t.Context(), site.URL+path)
		wantError(t, err, words)
	}
	if body, err := onLoopback(t).Get(t.Context(), site.URL+"/full"); len(body) != card.MaxBytes {
		t.Errorf("at the limit: %v", err)
	}
	_, err := newClient(t, discover.Options{AllowNets: loopback, Timeout: 50 * time.Millisecond}).Get(t.Context(), site.URL+"/silent")
	wantError(t, err, "timed out")
}

func TestPostFollowsNoRedirect(t *testing.T) {
	site := serve(t, routes{"/old": redirect("/hook"), "/hook": func(w http.ResponseWriter, r *http.Request) {
		if body, _ := io.ReadAll(r.Body); string(body) != "event" || r.Header.Get("X-Signature") != "s" {
			w.WriteHeader(http.StatusBadRequest)
		}
	}})
	if err := onLoopback(t).Post(t.Context(), site.URL+"/hook", http.Header{"X-Signature": {"s"}}, []byte("event")); err != nil {
		t.Error(err)
	}
	wantError(t, onLoopback(t).Post(t.Context(), site.URL+"/old", nil, nil), "HTTP 302")
}

func TestTLS(t *testing.T) {
	serveTLS := func(r routes) *site {
		s := unstarted(t, r)
		s.TLS = &tls.Config{ClientAuth: tls.RequestClientCert}
		s.StartTLS()
		return s
	}
	plain, away := serve(t, routes{current: cardNamed("Plain")}), serveTLS(routes{current: cardNamed("Away")})
	home := serveTLS(routes{current: redirect(away.URL + current), "/down.json": redirect(plain.URL + current)})
	key, err := x509.MarshalPKCS8PrivateKey(home.TLS.Certificates[0].PrivateKey)
	file := filepath.Join(t.TempDir(), "both.pem")
	both := append(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: home.Certificate().Raw}), pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})...)
	if err != nil || os.WriteFile(file, both, 0o600) != nil {
		t.Fatal("can't write the certificate")
	}

	_, err = onLoopback(t).Discover(t.Context(), home.URL, none)
	wantError(t, err, "--ca-file")
	client := newClient(t, discover.Options{CAFile: file, CertFile: file}).Trusting(home.host(), nil)
	if _, err := client.Discover(t.Context(), home.host(), none); err != nil {
		t.Fatal(err)
	}
	if atHome, atAway := home.seen()[0].TLS.PeerCertificates, away.seen()[0].TLS.PeerCertificates; len(atHome) != 1 || len(atAway) != 0 {
		t.Errorf("the origin saw %d certificates, and the other one %d", len(atHome), len(atAway))
	}
	_, err = client.Discover(t.Context(), home.URL+"/down.json", none)
	wantError(t, err, "from https to plain http")
	if plain.connections.Load() != 0 {
		t.Error("the redirect to http was followed")
	}
	_, err = discover.New(discover.Options{CAFile: "request_test.go"})
	wantError(t, err, "holds no certificate")
}

func TestACredentialThatTheServerRepeatsIsStarredOut(t *testing.T) {
	s := serve(t, routes{
		current: func(w http.ResponseWriter, r *http.Request) {
			redirect("/echo?back="+r.Header.Get("Authorization")[7:])(w, r)
		},
		"/echo": func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("X-Seen", r.URL.Query().Get("back")+" as "+r.Header.Get("Accept"))
			cardNamed(r.URL.Query().Get("back")[:3])(w, r)
		},
	})
	header := http.Header{"Authorization": {"Bearer hunter2"}, "Accept": {"application/json"}}
	found, err := onLoopback(t).Trusting(s.URL, header).Discover(t.Context(), s.URL, none)
	if err != nil {
		t.Fatal(err)
	}
	if got, want := fmt.Sprint(found.Card.Name, " ", found.Response.URL, " ", found.Response.Header["X-Seen"]), "hun "+s.URL+"/echo?back=*** [*** as application/json]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestCompression(t *testing.T) {
	packed := func(encoding string) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Encoding", encoding)
			body := gzip.NewWriter(w)
			defer body.Close()
			fmt.Fprint(body, `{"name": "Tides", "skills": []}`)
		}
	}
	s := serve(t, routes{"/gzip": packed("gzip"), "/unlabelled": packed(""), "/br": func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Encoding", "br")
		fmt.Fprint(w, "\x8b\x0f\x80")
	}})
	client := onLoopback(t).Trusting(s.URL, http.Header{"Accept-Encoding": {"gzip, br"}})
	if _, err := client.Fetch(t.Context(), s.URL+"/gzip", none); err != nil {
		t.Error(err)
	}
	for _, path := range []string{"/unlabelled", "/br"} {
		_, err := client.Fetch(t.Context(), s.URL+path, none)
		wantError(t, err, "the answer is compressed")
	}
}

func TestWhatIsNoAddressSaysSo(t *testing.T) {
	for text, words := range map[string]string{
		`"https://a.example"`: "is no address", `"a.example"`: "is no address", "a.example,b.example": "is no address",
		"Tides https://a.example": "is no address", "ftp://a.example": "not ftp://; write one like", "a.example/caf\xe9": "not UTF-8",
	} {
		_, err := discover.ParseAddress(text)
		wantError(t, err, words)
	}
}
