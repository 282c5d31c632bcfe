package web

import (
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"net/http"
	"strings"
	"sync"

	"github.com/agentcard/agentcard/internal/theme"
)

type asset struct{ contentType, text, version string }

var assets = sync.OnceValue(func() map[string]asset {
	joined := func(pattern string) string {
		var all strings.Builder
		names, _ := fs.Glob(files, pattern) // embedded files can't fail to be read
		for _, name := range names {
			data, _ := files.ReadFile(name)
			all.Write(data)
		}
		return all.String()
	}
	of := func(contentType, text string) asset {
		return asset{contentType, text, fmt.Sprintf("%08x", crc32.ChecksumIEEE([]byte(text)))}
	}
	const script = "text/javascript; charset=utf-8"
	return map[string]asset{
		"icon.svg":    of("image/svg+xml", theme.Icon),
		"catalog.css": of("text/css; charset=utf-8", theme.CSS+joined("static/*.css")),
		"live.js":     of(script, joined("static/live.js")),
		"controls.js": of(script, joined("static/controls.js")),
	}
})

// assetURL changes with the file, so that a browser may keep it for good.
func assetURL(name string) string { return "/assets/" + name + "?v=" + assets()[name].version }

func serveAsset(w http.ResponseWriter, r *http.Request) {
	a, ok := assets()[r.PathValue("name")]
	if !ok {
		http.NotFound(w, r)
		return
	}
	if r.URL.Query().Get("v") == a.version { // a replica of another release has another file
		w.Header().Set("Cache-Control", "max-age=31536000, immutable")
	}
	w.Header().Set("Content-Type", a.contentType)
	_, _ = io.WriteString(w, a.text) // it fails only if the browser has gone
}
