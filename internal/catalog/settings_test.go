package catalog_test

import (
	"encoding/pem"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/agentcard/agentcard/internal/catalog"
	"github.com/agentcard/agentcard/internal/catalog/catalogtest"
	"github.com/agentcard/agentcard/internal/settings"
)

func settingsIn(t *testing.T, dir, text string) (*catalog.Settings, error) {
	path := filepath.Join(dir, settings.FileName)
	ok(t, os.WriteFile(path, []byte(text), 0o600))
	return catalog.ReadSettings(must(settings.Load(path)))
}

func TestSettingsReachAPrivateHostForImportsAndRefreshes(t *testing.T) {
	host := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer sesame" {
			w.WriteHeader(http.StatusUnauthorized)
		}
		_, _ = w.Write(agentCard("Tides", "a"))
	}))
	defer host.Close()
	dir := t.TempDir()
	ok(t, os.WriteFile(filepath.Join(dir, "ca.pem"), pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: host.Certificate().Raw}), 0o600))
	t.Setenv("HOST_TOKEN", "sesame")
	options := must(must(settingsIn(t, dir, `
rules: {a2a.no-security: off}
catalog:
  allow-net: [127.0.0.1]
  ca-file: ca.pem
  headers:
    `+host.URL+`:
      Authorization: Bearer ${HOST_TOKEN}
`)).Options())
	ctx, c := catalogtest.Context(t), catalogtest.Open(t, catalogtest.SQLite(t), options)
	imports(t, c, "created acme/tides 1", item{URL: host.URL})
	equal(t, "the refresh", outcomes(c.Refresh(ctx, nil)), "unchanged acme/tides 1")
	for _, finding := range must(c.Detail(ctx, "acme/tides", 0)).Findings {
		if finding.Rule == "a2a.no-security" {
			t.Error("a rule that is off has a finding")
		}
	}
	if strings.Contains(backupOf(t, c), "sesame") {
		t.Error("the header is stored")
	}
}

func TestSettingsThatCannotWorkNameTheirFault(t *testing.T) {
	for text, want := range map[string]string{
		"alow-net: []": "alow-net", "allow-net: [lan]": "allow-net", "refresh-every: 5": "5", "refresh-every: 0s": "refresh-every", "fail-on: sometimes": "sometimes",
		"trusted-keys: none.json": "none.json", "ca-file: none.pem": "none.pem", `headers: {a.example: {X-Key: "${UNSET_NAME}"}}`: "UNSET_NAME",
		"webhook: {url: https://a.example}": "secret", "webhook: {url: https://a.example, secret: whsec_!}": "base64", "webhook: {secret: twenty-four-bytes-at-least}": "url",
	} {
		s, err := settingsIn(t, t.TempDir(), "catalog: {"+text+"}")
		if err == nil {
			_, err = s.Options()
		}
		if err == nil {
			_, err = s.ReadWebhook()
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want a word on %s", text, err, want)
		}
	}
	hook := must(must(settingsIn(t, t.TempDir(), "catalog: {webhook: {url: https://a.example/in, secret: whsec_dHdlbnR5LWZvdXIgYnl0ZXMsIG9yIG1vcmUu}}")).ReadWebhook())
	equal(t, "the webhook", hook, catalog.Webhook{URL: "https://a.example/in", Key: []byte("twenty-four bytes, or more.")})
	must(must(settingsIn(t, t.TempDir(), "catalog:\n")).Options())
}
