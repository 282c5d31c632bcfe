package builder

import (
	"bytes"
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"path/filepath"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/agentcard/agentcard/card"
	"github.com/agentcard/agentcard/internal/atomicfile"
	"github.com/agentcard/agentcard/internal/input"
	"github.com/agentcard/agentcard/lint"
)

// A FileEditor serves the page for one file, which the page reads and saves back.
//
// Everything is under a secret path. Neither another page, nor a name that is rebound to this
// machine, nor another user of it can reach the file without that.
type FileEditor struct {
	path       string
	severities map[string]lint.Severity
	secret     string
	page       *asset
	saving     sync.Mutex
}

// EditFile returns the handler for a file. severities are the lint settings that hold for it.
func EditFile(path string, severities map[string]lint.Severity) *FileEditor {
	page := bytes.Replace(assets()[index].data, []byte("<body>"), []byte("<body data-file>"), 1)
	return &FileEditor{path: path, severities: severities, secret: strings.ToLower(rand.Text()), page: newAsset(index, page)}
}

// Path returns the path of the page's URL.
func (e *FileEditor) Path() string { return "/" + e.secret + "/" }

func (e *FileEditor) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	secret, name, hasSlash := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
	switch {
	case subtle.ConstantTimeCompare([]byte(secret), []byte(e.secret)) != 1:
		http.Error(w, "Open the whole address that `agentcard builder` printed. It is new each time.", http.StatusNotFound)
	case !hasSlash:
		http.Redirect(w, r, e.Path(), http.StatusFound)
	case name == "" || name == index:
		e.page.ServeHTTP(w, r)
	case name != "file":
		assets()[name].ServeHTTP(w, r)
	case isFromElsewhere(r):
		http.Error(w, "Only the builder's own page may use the file.", http.StatusForbidden)
	case r.Method == http.MethodGet:
		e.read(w)
	case r.Method == http.MethodPut:
		e.save(w, r)
	default:
		w.Header().Set("Allow", "GET, PUT")
		http.Error(w, "Use GET or PUT.", http.StatusMethodNotAllowed)
	}
}

// isFromElsewhere reports whether a browser sent the request for a page of another origin.
func isFromElsewhere(r *http.Request) bool {
	if site := r.Header.Get("Sec-Fetch-Site"); site != "" {
		return site != "same-origin"
	}
	origin := r.Header.Get("Origin")
	return origin != "" && origin != "http://"+r.Host
}

func revision(data []byte) string { return fmt.Sprintf(`"%x"`, sha256.Sum256(data)) }

func (e *FileEditor) load() (*card.Card, error) {
	in, _ := new(input.Reader).Read(input.Source{Path: e.path})
	return in.Card, in.Err
}

func (e *FileEditor) read(w http.ResponseWriter) {
	c, err := e.load()
	if err != nil {
		http.Error(w, fmt.Sprintf("%s can't be opened: %v", filepath.Base(e.path), err), http.StatusConflict)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("ETag", revision(c.Bytes()))
	file := map[string]any{"name": filepath.Base(e.path), "text": string(c.Bytes()), "severities": e.severities}
	_ = json.MarshalWrite(w, file, jsontext.AllowInvalidUTF8(true)) // fails only if the page has gone
}

func (e *FileEditor) save(w http.ResponseWriter, r *http.Request) {
	data, err := io.ReadAll(io.LimitReader(r.Body, card.MaxBytes+1))
	if err == nil {
		_, err = card.Parse(data)
	}
	if err != nil {
		http.Error(w, "Not saved: "+err.Error(), http.StatusBadRequest)
		return
	}
	e.saving.Lock()
	defer e.saving.Unlock()
	c, err := e.load()
	_, isNoCard := errors.AsType[*card.Refusal](err)
	if isNoCard || errors.Is(err, fs.ErrNotExist) || err == nil && revision(c.Bytes()) != r.Header.Get("If-Match") {
		http.Error(w, "Not saved: "+filepath.Base(e.path)+" has changed since it was opened. Download keeps your version, and Reset opens the file as it is now.",
			http.StatusPreconditionFailed)
		return
	}
	if err == nil {
		err = atomicfile.Write(e.path, data)
	}
	if err != nil {
		http.Error(w, "Not saved: "+err.Error(), http.StatusInternalServerError)
		return
	}
	w.Header().Set("ETag", revision(data))
	w.WriteHeader(http.StatusNoContent)
}
