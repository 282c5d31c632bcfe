package builder_test

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/agentcard/agentcard/internal/builder"
	"github.com/agentcard/agentcard/internal/builder/buildertest"
	"github.com/agentcard/agentcard/internal/builder/wasmbuild"
	"github.com/agentcard/agentcard/internal/precompress"
	"github.com/agentcard/agentcard/internal/testenv"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func example(name string) string { return string(must(os.ReadFile(testenv.Repo("examples", name)))) }

func writeFile(t *testing.T, path, text string) string {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

// ask calls a handler directly. Headers are names and values in turn.
func ask(handler http.Handler, method, path, body string, headers ...string) *httptest.ResponseRecorder {
	r, w := httptest.NewRequest(method, path, strings.NewReader(body)), httptest.NewRecorder()
	for header := range slices.Chunk(headers, 2) {
		r.Header.Set(header[0], header[1])
	}
	handler.ServeHTTP(w, r)
	return w
}

// export returns a folder with the exported site, on the compiled files.
func export(t *testing.T, dir, compiled string) string {
	must(builder.Export(dir))
	for _, name := range []string{"builder.wasm", "wasm_exec.js"} {
		writeFile(t, filepath.Join(dir, name), string(must(os.ReadFile(filepath.Join(compiled, name)))))
	}
	return dir
}

func TestTheSiteStaysSmall(t *testing.T) {
	packages := strings.Fields(must(wasmbuild.Go("list", "-deps", wasmbuild.Main)))
	for _, heavy := range []string{"net/http", "database/sql", "encoding/json", "github.com/go-json-experiment/json"} {
		if slices.Contains(packages, heavy) {
			t.Errorf("%s is compiled into the page", heavy)
		}
	}
	size := 0
	for _, file := range testenv.Files(t, filepath.Join(export(t, t.TempDir(), buildertest.Compiled(t)), "*")) {
		size += len(precompress.Gzip(file.Data))
	}
	if t.Logf("%d bytes gzipped", size); size > 2_000_000 {
		t.Errorf("the site is %d bytes gzipped, which is over 2 MB", size)
	}
}

func TestHandler(t *testing.T) {
	h := builder.Handler()
	page := ask(h, "GET", "/", "")
	if !strings.Contains(page.Body.String(), "default-src 'none'") || page.Header().Get("Content-Security-Policy") != "frame-ancestors 'none'" {
		t.Errorf("the page has no policy: %v", page.Header())
	}
	packed := ask(h, "GET", "/", "", "Accept-Encoding", "gzip")
	if !bytes.Equal(packed.Body.Bytes(), precompress.Gzip(page.Body.Bytes())) || packed.Header().Get("Content-Encoding") != "gzip" {
		t.Error("the page isn't compressed for another machine")
	}
	for status, w := range map[int]*httptest.ResponseRecorder{
		http.StatusNotModified: ask(h, "GET", "/", "", "If-None-Match", page.Header().Get("ETag")),
		http.StatusNotFound:    ask(h, "GET", "/types.d.ts", ""), http.StatusMethodNotAllowed: ask(h, "POST", "/", "{}"),
	} {
		if w.Code != status {
			t.Errorf("got %d, want %d", w.Code, status)
		}
	}
}

func TestExportOverwritesOnlyItsOwn(t *testing.T) {
	dir := t.TempDir()
	must(builder.Export(dir))
	must(builder.Export(dir))
	path := writeFile(t, filepath.Join(dir, "index.html"), "mine")
	if _, err := builder.Export(dir); !errors.Is(err, builder.ErrForeignFile) || string(must(os.ReadFile(path))) != "mine" {
		t.Errorf("exporting over a user's page: %v", err)
	}
}

func TestOnlyTheOwnPageReachesTheFile(t *testing.T) {
	text := example("recipe.json")
	path := writeFile(t, filepath.Join(t.TempDir(), "card.json"), text)
	editor, edited := builder.EditFile(path, nil), strings.Replace(text, "Recipe", "Soup", 1)
	url := editor.Path() + "file"
	etag := ask(editor, "GET", url, "").Header().Get("ETag")
	for name, c := range map[string]struct {
		status  int
		url     string
		headers []string
	}{
		"no secret":        {http.StatusNotFound, "/file", nil},
		"another's secret": {http.StatusNotFound, builder.EditFile(path, nil).Path() + "file", nil},
		"another site":     {http.StatusForbidden, url, []string{"Sec-Fetch-Site", "cross-site"}},
		"another port":     {http.StatusForbidden, url, []string{"Sec-Fetch-Site", "same-site"}},
		"an older browser": {http.StatusForbidden, url, []string{"Origin", "http://localhost:1"}},
	} {
		for _, method := range []string{"GET", "PUT"} {
			w := ask(editor, method, c.url, edited, append(c.headers, "If-Match", etag)...)
			if body := string(must(io.ReadAll(w.Body))); w.Code != c.status || strings.Contains(body, "Recipe") || strings.Contains(body, editor.Path()) {
				t.Errorf("%s with %s: %d %s", method, name, w.Code, body)
			}
		}
	}
	if ask(editor, "PUT", url, edited).Code != http.StatusPreconditionFailed || ask(editor, "PUT", url, "{", "If-Match", etag).Code != http.StatusBadRequest {
		t.Error("a save with no revision, or of no card, isn't refused as that")
	}
	if string(must(os.ReadFile(path))) != text {
		t.Fatal("a refused request changed the file")
	}
	for _, damage := range []func(){func() { writeFile(t, path, "{") }, func() { os.Remove(path) }} {
		if damage(); ask(editor, "PUT", url, edited, "If-Match", etag).Code != http.StatusPreconditionFailed {
			t.Error("Save goes over a file that is broken or gone")
		}
	}
}
