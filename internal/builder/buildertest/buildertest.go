// Package buildertest opens the builder in a browser, on the Go sources as they are now.
package buildertest

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"testing"

	"github.com/agentcard/agentcard/internal/builder/wasmbuild"
	"github.com/agentcard/agentcard/internal/testenv"
	"github.com/agentcard/agentcard/internal/testenv/browser"
)

// Compiled returns a folder with a builder.wasm and a wasm_exec.js of today's sources. It builds them if the committed ones are stale.
func Compiled(t testing.TB) string {
	t.Helper()
	dir := testenv.Repo("internal", "builder", "static")
	fresh, err := wasmbuild.IsFresh(dir)
	if err == nil && !fresh {
		dir = t.TempDir()
		err = wasmbuild.Build(dir)
	}
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

// Serve runs a handler that serves the builder until the test ends, with the files of [Compiled] in place of its own.
func Serve(t testing.TB, compiled string, handler http.Handler) (url string) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if name := path.Base(r.URL.Path); name == "builder.wasm" || name == "wasm_exec.js" {
			data, _ := os.ReadFile(filepath.Join(compiled, name)) // without it the page doesn't start, which fails the test
			w.Header().Set("Content-Type", map[bool]string{true: "application/wasm", false: "text/javascript"}[name == "builder.wasm"])
			_, _ = w.Write(data)
			return
		}
		handler.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	return server.URL
}

// Ready waits until the page can be used, or has said why not.
func Ready(t testing.TB, page *browser.Page) {
	t.Helper()
	page.Wait(`document.querySelector("#workspace:not([hidden]), #loading.error")`)
	if problems := page.Texts("#loading"); len(problems) > 0 {
		t.Fatal(problems[0])
	}
}

// Paste opens a card as a paste outside any field does.
func Paste(page *browser.Page, text string) {
	page.Run(`document.getElementById("toasts").replaceChildren();
		{
			const clipboardData = new DataTransfer();
			clipboardData.setData("text/plain", %s);
			document.body.dispatchEvent(new ClipboardEvent("paste", {clipboardData, bubbles: true}));
		}`, text)
	page.Wait(`document.querySelector(".toast")`)
}
