package server

import (
	"context"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/agentcard/agentcard/discover"
	"github.com/agentcard/agentcard/internal/catalog"
)

// SignInPath is where a browser without a principal is sent, with the page that it wanted in the parameter "next".
const SignInPath = "/signin"

const sessionCookie = "agentcard_session"

// identify returns who makes a request. Beside an error, that is nobody.
func (s *Server) identify(r *http.Request) (catalog.Principal, error) {
	ctx := r.Context()
	// Other schemes are meant for a proxy in front.
	if scheme, secret, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		return s.Catalog.Authenticate(ctx, secret)
	}
	if cookie, err := r.Cookie(sessionCookie); err == nil {
		if p, err := s.Catalog.AuthenticateSession(ctx, cookie.Value); err == nil || catalog.StatusOf(err) != http.StatusUnauthorized {
			return p, err
		}
	}
	locked, err := s.NeedsToken(ctx)
	if err != nil {
		return catalog.Principal{}, err
	}
	if !locked {
		if err = notLocal(r); err == nil {
			return catalog.Principal{Name: "local", Role: catalog.Admin}, nil
		}
	}
	if s.Options.OpenReading {
		return catalog.Principal{Name: "anonymous", Role: catalog.Read}, nil
	}
	return catalog.Principal{}, err
}

// NeedsToken reports whether the server has left the local mode, in which this machine's user needs no token.
func (s *Server) NeedsToken(ctx context.Context) (bool, error) {
	if s.locked.Load() {
		return true, nil
	}
	locked, err := s.Catalog.IsLocked(ctx)
	if locked {
		s.locked.Store(true)
	}
	return locked, err
}

// notLocal says why a request to loopback may not be from this machine's user.
func notLocal(r *http.Request) error {
	refuse := func(what string) error {
		return &catalog.Error{Status: http.StatusForbidden, Message: "a catalog without tokens answers only its own machine, and this request " + what +
			"; to share the catalog, make a token with `agentcard catalog token create`"}
	}
	proxied := !r.ProtoAtLeast(1, 1) // by default nginx adds no header, and speaks HTTP/1.0
	for name := range r.Header {
		proxied = proxied || strings.HasPrefix(name, "X-Forwarded-") || slices.Contains([]string{"Forwarded", "Via", "X-Real-Ip", "Cf-Connecting-Ip"}, name)
	}
	site, origin := r.Header.Get("Sec-Fetch-Site"), r.Header.Get("Origin")
	isLink := r.Method == http.MethodGet && r.Header.Get("Sec-Fetch-Dest") == "document"
	switch {
	case proxied:
		return refuse("came through a proxy")
	case !discover.IsLoopback((&url.URL{Host: r.Host}).Hostname()):
		return refuse("is for another host name")
	case (site == "cross-site" || site == "same-site") && !isLink, site == "" && origin != "" && origin != "http://"+r.Host:
		return refuse("came from another site's page")
	}
	return nil
}

// admit returns the request with its principal, or the reason for turning it away.
func (s *Server) admit(r *http.Request, pattern string) (*http.Request, error) {
	if err := new(http.CrossOriginProtection).Check(r); err != nil {
		return r, &catalog.Error{Status: http.StatusForbidden, Message: "another site's page can't send this request"}
	}
	if pattern == healthPattern || pattern == readyPattern {
		return r, nil
	}
	p, err := s.identify(r)
	r = r.WithContext(catalog.WithPrincipal(r.Context(), p))
	if s.public[pattern] && (err == nil || catalog.StatusOf(err) != http.StatusForbidden) {
		return r, nil
	}
	if err == nil {
		_, err = catalog.Require(r.Context(), catalog.Read)
	}
	return r, err
}

// turnAway sends a browser to the sign-in page, and tells a program why.
func (s *Server) turnAway(w http.ResponseWriter, r *http.Request, err error) {
	isPage := strings.Contains(r.Header.Get("Accept"), "text/html") && !strings.HasPrefix(r.URL.Path, APIPrefix)
	if isPage && catalog.StatusOf(err) == http.StatusUnauthorized && r.URL.Path != SignInPath {
		http.Redirect(w, r, SignInPath+"?"+url.Values{"next": {r.URL.RequestURI()}}.Encode(), http.StatusSeeOther)
		return
	}
	s.WriteProblem(w, err)
}

// SignIn starts a session for a token, and sets its cookie. A wrong token gives a [*catalog.Error].
func (s *Server) SignIn(w http.ResponseWriter, r *http.Request, token string) error {
	session, err := s.Catalog.StartSession(r.Context(), token)
	if err == nil {
		setSession(w, r, session, int(catalog.SessionLife.Seconds()))
	}
	return err
}

// SignOut ends the request's session, if it has one.
func (s *Server) SignOut(w http.ResponseWriter, r *http.Request) error {
	setSession(w, r, "", -1)
	if cookie, err := r.Cookie(sessionCookie); err == nil {
		return s.Catalog.EndSession(r.Context(), cookie.Value)
	}
	return nil
}

func setSession(w http.ResponseWriter, r *http.Request, session string, seconds int) {
	secure := r.TLS != nil || r.Header.Get("X-Forwarded-Proto") == "https" || strings.HasPrefix(r.Header.Get("Origin"), "https:")
	http.SetCookie(w, &http.Cookie{Name: sessionCookie, Value: session, Path: "/", MaxAge: seconds, HttpOnly: true, Secure: secure, SameSite: http.SameSiteLaxMode})
}
