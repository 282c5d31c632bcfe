package server

import (
	"cmp"
	"errors"
	"log/slog"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/agentcard/agentcard/card"
	"github.com/agentcard/agentcard/internal/catalog"
	"github.com/agentcard/agentcard/internal/report"
)

// MaxBodyBytes is the size of the largest request but a restore. It fits the largest card in any encoding of a form.
const MaxBodyBytes = 4 * card.MaxBytes

// maxPublicBodyBytes is for the requests that anyone can send.
const maxPublicBodyBytes = 64 << 10

// ServeHTTP checks access, and hands the request to its handler.
func (s *Server) ServeHTTP(writer http.ResponseWriter, r *http.Request) {
	start, w := time.Now(), &recorder{ResponseWriter: writer}
	header := w.Header() // a page sets a policy of its own
	header.Set("Content-Security-Policy", "default-src 'none'; frame-ancestors 'none'")
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Referrer-Policy", "same-origin")
	header.Set("Cache-Control", "no-store")
	_, pattern := s.mux.Handler(r)
	switch {
	case s.public[pattern]:
		r.Body = http.MaxBytesReader(writer, r.Body, maxPublicBodyBytes)
	case pattern != restorePattern:
		r.Body = http.MaxBytesReader(writer, r.Body, MaxBodyBytes)
	}
	switch admitted, err := s.admit(r, pattern); {
	case err != nil:
		s.turnAway(w, r, err)
	case strings.HasPrefix(r.URL.Path, APIPrefix) && !strings.Contains(pattern, APIPrefix):
		s.WriteProblem(w, &catalog.Error{Status: http.StatusNotFound, Message: "the API has no such operation; " + APIPrefix + "/openapi.json lists them"})
	default:
		r = admitted
		s.mux.ServeHTTP(w, r)
	}
	status, took := cmp.Or(w.status, http.StatusOK), time.Since(start)
	s.counts.requests.WithLabelValues(pattern, strconv.Itoa(status)).Observe(took.Seconds())
	level := slog.LevelInfo
	if r.Method == http.MethodGet && status < http.StatusBadRequest {
		level = slog.LevelDebug
	}
	if log := s.Options.Log; log.Enabled(r.Context(), level) {
		log.Log(r.Context(), level, "request", "method", r.Method, "path", r.URL.EscapedPath(), "status", status,
			"ms", took.Milliseconds(), "by", report.Safe(catalog.PrincipalOf(r.Context()).Name), "from", r.RemoteAddr)
	}
}

// A recorder remembers a response's status.
type recorder struct {
	http.ResponseWriter
	status int
}

func (r *recorder) WriteHeader(status int) {
	r.status = status
	r.ResponseWriter.WriteHeader(status)
}

func (r *recorder) Unwrap() http.ResponseWriter { return r.ResponseWriter }
func (r *recorder) Flush()                      { _ = http.NewResponseController(r.ResponseWriter).Flush() }

// A Problem is an error as RFC 9457 writes it.
type Problem struct {
	Title  string `json:"title"`
	Status int    `json:"status"`
	Detail string `json:"detail"`
	// Refusal is set where an input was refused.
	Refusal *card.Refusal `json:"error,omitzero"`
	// Errors say where a request doesn't fit the OpenAPI document.
	Errors []huma.ErrorDetail `json:"errors,omitempty"`
}

const problemType = "application/problem+json"

func (p *Problem) Error() string { return p.Detail }

// GetStatus makes a Problem an error that an operation can return.
func (p *Problem) GetStatus() int { return p.Status }

// ContentType is the media type in which an operation sends it.
func (p *Problem) ContentType(string) string { return problemType }

// Problem returns what a caller may be told of an error. A failure of the database is logged, and not told.
func (s *Server) Problem(err error) *Problem {
	p := &Problem{Status: catalog.StatusOf(err), Detail: err.Error()}
	if refusal, ok := errors.AsType[*card.Refusal](err); ok {
		p.Status, p.Detail, p.Refusal = statusOfRefusal(refusal.Code), refusal.Message, refusal
	} else if _, ok := errors.AsType[*catalog.Error](err); !ok {
		s.Options.Log.Error("request failed", "error", report.Safe(err.Error()))
		p.Detail = "the catalog's database failed; try again, and see the server's log"
	}
	p.Title = http.StatusText(p.Status)
	return p
}

func statusOfRefusal(code card.Code) int {
	return cmp.Or(map[card.Code]int{
		card.SourceConflict: http.StatusConflict, card.InputTooLarge: http.StatusRequestEntityTooLarge, catalog.NamespaceNotAllowed: http.StatusForbidden,
	}[code], http.StatusUnprocessableEntity)
}

// WriteProblem answers with an error as problem+json.
func (s *Server) WriteProblem(w http.ResponseWriter, err error) {
	p := s.Problem(err)
	if w.Header().Set("Content-Type", problemType); p.Status == http.StatusUnauthorized {
		w.Header().Set("WWW-Authenticate", "Bearer")
	}
	w.WriteHeader(p.Status)
	_ = json.MarshalWrite(w, p, jsontext.AllowInvalidUTF8(true)) // it fails only if the caller has gone
}
