// Package serve publishes a card's file or a directory of cards: live, following every edit, or as static files.
package serve

import (
	"context"
	"io"
	"net/http"
	"os"
	"sync/atomic"
	"time"

	"github.com/agentcard/agentcard/card"
	"github.com/agentcard/agentcard/internal/input"
	"github.com/agentcard/agentcard/internal/settings"
	"github.com/agentcard/agentcard/lint"
	"github.com/agentcard/agentcard/publish"
)

// HealthPath answers 200 while the server runs.
const HealthPath = "/healthz"

// Options adjust a [Site].
type Options struct {
	publish.Options
	Settings *settings.Finder
	// FailOn is the least severity of a finding that keeps a card from being served.
	FailOn lint.Severity
}

// An Outcome says what became of a file that is new, has changed or has gone.
type Outcome struct {
	Path string
	// Name is the card's place in a directory, and empty for a single file.
	Name string
	// Notes are those of a card that is now served.
	Notes []string
	// Err says why the file's text is not served, and Kept whether an earlier one still is.
	Err  error
	Kept bool
	// Removed is set when a card is no longer served.
	Removed bool
}

// A LintError keeps a card from being served.
type LintError struct{ Report *lint.Report }

func (*LintError) Error() string { return "the card fails lint" }

// A CardError is any other fault of a card that could be read: it can't be moved or signed, or its name is taken.
type CardError struct{ error }

func (e *CardError) Unwrap() error { return e.error }

// A Site serves what a path holds. Only ServeHTTP is safe for concurrent use.
type Site struct {
	path    string
	isDir   bool
	options Options
	reader  input.Reader
	files   map[string]*file
	owners  map[string]string // the path of the file that each name serves
	handler atomic.Pointer[publish.Handler]
}

// Open reads a file or a directory. The site must not be used unless Len is above zero.
func Open(path string, options Options) (*Site, []Outcome, error) {
	info, err := os.Stat(path)
	s := &Site{
		path: path, isDir: err == nil && info.IsDir(), options: options, reader: input.Reader{Settings: options.Settings},
		files: map[string]*file{}, owners: map[string]string{},
	}
	outcomes, err := s.Refresh()
	return s, outcomes, err
}

// IsDir reports whether the site serves a directory.
func (s *Site) IsDir() bool { return s.isDir }

// Len returns the number of cards that are served.
func (s *Site) Len() int { return len(s.owners) }

func (s *Site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.URL.Path == HealthPath {
		w.Header().Set("Cache-Control", "no-store")
		_, _ = io.WriteString(w, "ok\n")
		return
	}
	s.handler.Load().ServeHTTP(w, r)
}

// Watch refreshes the site until ctx ends. It polls, because notifications miss what happens behind
// a link, on a network disk and in many container mounts. Polling takes about 2% of a core at most.
func (s *Site) Watch(ctx context.Context, report func([]Outcome)) {
	const shortestPause, longestPause = 200 * time.Millisecond, 5 * time.Second
	pause, lastError := shortestPause, ""
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(pause):
		}
		start := time.Now()
		outcomes, err := s.Refresh()
		switch {
		case err == nil:
			lastError = ""
		case err.Error() != lastError:
			outcomes, lastError = append(outcomes, Outcome{Path: s.path, Err: err, Kept: true}), err.Error()
		}
		if len(outcomes) > 0 {
			report(outcomes)
			pause = shortestPause // one edit often brings another
		} else {
			pause = min(max(shortestPause, 50*time.Since(start)), longestPause)
		}
	}
}

// publish replaces the handler in one step, so that no request sees half of a change.
func (s *Site) publish() error {
	agents := make(map[string]*publish.Handler, len(s.owners))
	for name, path := range s.owners {
		agents[name] = s.files[path].handler
	}
	if !s.isDir {
		s.handler.Store(agents[""])
		return nil
	}
	group, err := publish.Group(agents, s.options.Options)
	if err == nil {
		s.handler.Store(group)
	}
	return err
}

// prepare turns a file that has been read into its handler.
func (s *Site) prepare(in input.Input) (*publish.Handler, error) {
	if in.Err != nil {
		return nil, in.Err
	}
	if err := publish.CheckName(s.files[in.Path].name); s.isDir && err != nil {
		return nil, &CardError{err}
	}
	if s.options.FailOn != lint.Off {
		severities, err := s.options.Settings.Severities(in.Path)
		if err != nil {
			return nil, err
		}
		judged := in.Card
		if s.options.BaseURL != "" { // moving the endpoints may be what mends them
			if moved, err := card.Rebase(in.Card, s.options.BaseURL); err == nil {
				judged = moved
			}
		}
		if report := lint.Check(judged, lint.Options{Severities: severities}); report.Fails(s.options.FailOn) {
			return nil, &LintError{report}
		}
	}
	handler, err := publish.FromCard(in.Card, s.options.Options)
	if err != nil {
		return nil, &CardError{err}
	}
	return handler, nil
}
