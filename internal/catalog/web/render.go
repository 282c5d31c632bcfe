package web

import (
	"bytes"
	"embed"
	"html/template"
	"net/http"
	"strings"
	"sync"

	"github.com/agentcard/agentcard/internal/catalog"
	"github.com/agentcard/agentcard/internal/catalog/server"
)

// policy allows the site's own files and nothing else: no inline script or style, and no remote image.
const policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"form-action 'self'; base-uri 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"

//go:embed templates static
var files embed.FS

var templates = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(functions()).ParseFS(files, "templates/*.html"))
})

// A handler answers a request, or returns the error that the page is to show.
type handler func(http.ResponseWriter, *http.Request) error

// A frame is what every page has around its own content.
type frame struct {
	Title string
	// Section is the entry of the navigation that the page belongs to.
	Section string
	Who     catalog.Principal
	Here    address
}

func frameOf(r *http.Request, section, title string) frame {
	return frame{Title: title, Section: section, Who: catalog.PrincipalOf(r.Context()), Here: address{r.URL.EscapedPath(), r.URL.Query()}.With("done", "")}
}

// doneWith words the action that led here.
func doneWith(r *http.Request) string {
	return map[string]string{
		"created":   "Imported. The agent is in the catalog.",
		"updated":   "The card has changed, and is kept as a new revision.",
		"unchanged": "The card means the same as before, so there is no new revision.",
		"undeleted": "The agent is back, with its history.",
		"purged":    "The agent and its cards are deleted for good.",
	}[r.URL.Query().Get("done")]
}

func (s site) serve(handle handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		err := handle(w, r)
		if err == nil || r.Context().Err() != nil { // a search that the next key made needless is no failure
			return
		}
		if !strings.Contains(r.Header.Get("Accept"), "text/html") {
			s.WriteProblem(w, err)
			return
		}
		problem := s.Problem(err)
		if problem.Status == http.StatusUnauthorized { // where reading is open, writing still needs a token
			_ = redirect(w, address{Path: server.SignInPath}.With("next", r.URL.RequestURI()).String())
			return
		}
		page := struct {
			frame
			Status int
			Detail string
		}{frameOf(r, "", problem.Title), problem.Status, problem.Detail}
		if err := render(w, problem.Status, "problem", page); err != nil {
			s.WriteProblem(w, err)
		}
	})
}

// render writes a whole page or nothing.
func render(w http.ResponseWriter, status int, name string, page any) error {
	var body bytes.Buffer
	if err := templates().ExecuteTemplate(&body, name+".html", page); err != nil {
		return err
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Content-Security-Policy", policy)
	w.WriteHeader(status)
	_, _ = body.WriteTo(w) // it fails only if the browser has gone
	return nil
}

func redirect(w http.ResponseWriter, to string) error {
	w.Header().Set("Location", to)
	w.WriteHeader(http.StatusSeeOther)
	return nil
}
