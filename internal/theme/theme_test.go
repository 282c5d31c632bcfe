package theme_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/agentcard/agentcard/internal/testenv/browser"
	"github.com/agentcard/agentcard/internal/theme"
)

func TestEveryToneIsLegible(t *testing.T) {
	var body strings.Builder
	for _, tone := range []string{"ok", "info", "warning", "error", "accent"} {
		fmt.Fprintf(&body, `<div class="card stack"><p class="notice %[1]s">A notice <span class="badge %[1]s">%[1]s</span></p>
			<ul class="findings"><li class="finding %[1]s"><span class="message">A finding</span><span class="rule">a2a.rule</span></li></ul></div>`, tone)
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `<!doctype html><html lang="en"><meta charset="utf-8"><title>Theme</title><style>%s</style><main class="page grid">%s
			<p class="row"><button class="button primary">Primary</button><button class="button quiet">Quiet</button>
			<button class="chip" aria-pressed="true">chip</button><span class="grade" data-grade="C">C</span><span class="hint">A hint</span></p></main>`, theme.CSS, &body)
	}))
	defer server.Close()
	page := browser.Start(t).Open(t, server.URL)
	page.CheckLooks("theme")

	page.Run(`document.querySelector(".hint").style.color = "#eee"`)
	if len(page.Violations()) == 0 {
		t.Error("axe-core passes text that can't be read")
	}
}
