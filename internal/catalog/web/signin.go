package web

import (
	"net/http"
	"net/url"
	"strings"

	"github.com/agentcard/agentcard/internal/catalog"
	"github.com/agentcard/agentcard/internal/catalog/server"
)

type signInPage struct {
	frame
	Next    string
	Refused bool
}

func (s site) askForToken(w http.ResponseWriter, r *http.Request) error {
	page := signInPage{frame: frameOf(r, "signin", "Sign in"), Next: ownPage(r.URL.Query().Get("next"))}
	needed, err := s.NeedsToken(r.Context())
	if err != nil {
		return err
	}
	if !needed {
		return redirect(w, page.Next)
	}
	return render(w, http.StatusOK, "signin", page)
}

func (s site) signIn(w http.ResponseWriter, r *http.Request) error {
	next := ownPage(r.PostFormValue("next"))
	err := s.SignIn(w, r, strings.TrimSpace(r.PostFormValue("token")))
	switch {
	case err == nil:
		return redirect(w, next)
	case catalog.StatusOf(err) == http.StatusUnauthorized:
		w.Header().Set("WWW-Authenticate", "Bearer")
		return render(w, http.StatusUnauthorized, "signin", signInPage{frameOf(r, "signin", "Sign in"), next, true})
	}
	return err
}

func (s site) signOut(w http.ResponseWriter, r *http.Request) error {
	if err := s.SignOut(w, r); err != nil {
		return err
	}
	return redirect(w, server.SignInPath)
}

// ownPage returns an address if it is on this site, and otherwise the first page.
// Browsers read a backslash as a slash, and drop tabs and line breaks, which url.Parse refuses.
func ownPage(next string) string {
	if _, err := url.Parse(next); err != nil || !strings.HasPrefix(next, "/") || strings.HasPrefix(next, "//") || strings.Contains(next, `\`) {
		return "/"
	}
	return next
}
