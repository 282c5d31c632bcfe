// Package builder serves and exports the card builder: a static page that runs package form as WebAssembly.
package builder

//go:generate go run ./generate

import (
	"bytes"
	"embed"
	"encoding/base64"
	"fmt"
	"hash/crc32"
	"io/fs"
	"net"
	"net/http"
	"path"
	"strings"
	"sync"
	"time"

	"github.com/agentcard/agentcard/internal/precompress"
	"github.com/agentcard/agentcard/internal/theme"
)

// HandoffKey lets another page of the same origin hand the builder a card, with no request. That page puts
// the card's text into sessionStorage under this key, and goes to the builder in the same tab:
//
//	sessionStorage.setItem("agentcard.open", text);
//	location.assign("/builder/");
//
// The builder opens the card as if it had been pasted, and removes the entry.
const HandoffKey = "agentcard.open"

//go:embed static
var static embed.FS

const index = "index.html"

type asset struct {
	data              []byte
	contentType, etag string
	gzipped           func() []byte
}

func newAsset(name string, data []byte) *asset {
	// Not package mime, which takes the types from the machine, and browsers refuse a script of the wrong one.
	types := map[string]string{".html": "text/html; charset=utf-8", ".css": "text/css; charset=utf-8", ".js": "text/javascript; charset=utf-8", ".wasm": "application/wasm"}
	contentType, ok := types[path.Ext(name)]
	if !ok {
		return nil
	}
	return &asset{
		data: data, contentType: contentType, etag: fmt.Sprintf(`W/"%x-%x"`, len(data), crc32.ChecksumIEEE(data)),
		gzipped: sync.OnceValue(func() []byte { return precompress.Gzip(data) }),
	}
}

// assets is the whole site, by file name.
var assets = sync.OnceValue(func() map[string]*asset {
	all := map[string]*asset{"theme.css": newAsset("theme.css", []byte(theme.CSS))}
	entries, _ := fs.ReadDir(static, "static") // embedded files can't fail to be read
	for _, entry := range entries {
		data, _ := static.ReadFile("static/" + entry.Name())
		if entry.Name() == index { // inline, so that the browser asks for no favicon once the page has loaded
			data = bytes.ReplaceAll(data, []byte("ICON"), []byte("data:image/svg+xml;base64,"+base64.StdEncoding.EncodeToString([]byte(theme.Icon))))
		}
		if a := newAsset(entry.Name(), data); a != nil {
			all[entry.Name()] = a
		}
	}
	return all
})

// Handler serves the page at "/", and its files beside it. All its links are relative, so it works under any
// path that ends in a slash:
//
//	mux.Handle("GET /builder/", http.StripPrefix("/builder", builder.Handler()))
//
// It replaces a Content-Security-Policy header that is already set, since the page carries its own.
func Handler() http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		name := strings.TrimPrefix(r.URL.Path, "/")
		if name == "" {
			name = index
		}
		assets()[name].ServeHTTP(w, r)
	})
}

func (a *asset) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	h := w.Header()
	switch {
	case a == nil:
		http.NotFound(w, r)
		return
	case r.Method != http.MethodGet && r.Method != http.MethodHead:
		h.Set("Allow", "GET, HEAD")
		http.Error(w, "the builder takes no uploads", http.StatusMethodNotAllowed)
		return
	}
	h.Set("Content-Type", a.contentType)
	h.Set("Content-Security-Policy", "frame-ancestors 'none'") // the one directive that a meta element can't hold
	h.Set("Cross-Origin-Opener-Policy", "same-origin")
	h.Set("X-Content-Type-Options", "nosniff")
	h.Set("Cache-Control", "no-cache")
	h.Set("ETag", a.etag)
	h.Add("Vary", "Accept-Encoding")
	data := a.data
	// On this machine, compressing megabytes takes longer than sending them.
	if strings.Contains(r.Header.Get("Accept-Encoding"), "gzip") && !isLoopback(r.Host) {
		h.Set("Content-Encoding", "gzip")
		data = a.gzipped()
	}
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(data))
}

func isLoopback(hostport string) bool {
	host, _, _ := net.SplitHostPort(hostport)
	return host == "localhost" || net.ParseIP(host).IsLoopback()
}
