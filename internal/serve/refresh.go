package serve

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/agentcard/agentcard/card"
	"github.com/agentcard/agentcard/internal/input"
	"github.com/agentcard/agentcard/publish"
)

const (
	// settleTime is the coarsest step of a file system's clock. Within it, a second edit can keep a file's time.
	settleTime = 2 * time.Second
	// removalDelay outlasts the moment for which an editor or a link swap takes a file away.
	removalDelay = time.Second
)

// A file is what the site remembers of one path.
type file struct {
	name     string
	info     fs.FileInfo // from just before the last read; nil if that must be repeated
	content  string      // what that read gave: a card's text, or an error's
	handler  *publish.Handler
	waiting  bool // for its name, which another file has
	listed   bool
	goneFrom time.Time
}

// Refresh reads what has changed since the last time, and serves it. A card whose edit is broken stays as it was.
func (s *Site) Refresh() ([]Outcome, error) {
	sources, err := s.list()
	if err != nil {
		return nil, err
	}
	outcomes := s.read(s.stale(sources))
	outcomes = append(outcomes, s.dropRemoved()...)
	outcomes = s.assignNames(sources, outcomes)
	if slices.ContainsFunc(outcomes, func(o Outcome) bool { return o.Err == nil }) {
		err = s.publish()
	}
	return outcomes, err
}

func (s *Site) list() ([]input.Source, error) {
	if !s.isDir {
		return []input.Source{{Path: s.path}}, nil
	}
	if _, err := os.Stat(s.path + string(filepath.Separator) + "."); err != nil {
		return nil, err // a volume that has gone for a while takes no card down
	}
	sources, err := s.reader.Expand([]string{s.path})
	return slices.DeleteFunc(sources, s.isPrivate()), err
}

// isPrivate returns a test for what a directory holds and must not publish: hidden files, and earlier exports.
func (s *Site) isPrivate() func(input.Source) bool {
	exports := map[string]bool{}
	return func(source input.Source) bool {
		if s.files[source.Path] != nil {
			return false
		}
		if strings.HasSuffix(filepath.ToSlash(source.Path), ".well-known/"+currentName) {
			return true // no agent of its own, where the directory itself is an export
		}
		relative, _ := filepath.Rel(s.path, source.Path)
		for ; relative != "."; relative = filepath.Dir(relative) {
			if base := filepath.Base(relative); base[0] == '.' && base != ".well-known" {
				return true
			}
			if _, known := exports[relative]; !known {
				_, err := os.Stat(filepath.Join(s.path, relative, manifestName))
				exports[relative] = err == nil
			}
			if exports[relative] {
				return true
			}
		}
		return false
	}
}

// nameOf gives tides.json, tides/agent-card.json and tides/.well-known/agent-card.json the name tides.
func (s *Site) nameOf(source string) string {
	if !s.isDir {
		return ""
	}
	relative, _ := filepath.Rel(s.path, source)
	dir, base := path.Split(strings.ReplaceAll("/"+filepath.ToSlash(relative), "/.well-known/", "/"))
	if dir != "/" && (base == "agent-card.json" || base == "agent.json") {
		return strings.Trim(dir, "/")
	}
	return dir[1:] + strings.TrimSuffix(base, path.Ext(base))
}

// stale returns the sources that may have changed, and marks all as listed.
func (s *Site) stale(sources []input.Source) (stale []input.Source) {
	for _, source := range sources {
		f := s.files[source.Path]
		if f == nil {
			f = &file{name: s.nameOf(source.Path)}
			s.files[source.Path] = f
		}
		f.listed = true
		if s.isDir && !source.Walked {
			s.keepBelow(source.Path)
		}
		info, err := os.Stat(source.Path)
		if err == nil && f.info != nil && (isUnchanged(f.info, info) || isPipe(info)) {
			continue
		}
		if f.info = info; err == nil && !isPipe(info) && time.Since(info.ModTime()).Abs() < settleTime {
			f.info = nil
		}
		source.Walked = source.Walked && f.handler == nil // a card that turns into other JSON is a broken edit
		stale = append(stale, source)
	}
	return stale
}

// keepBelow keeps the cards of a folder that can't be listed just now, as when the process has no descriptor left.
func (s *Site) keepBelow(folder string) {
	for path, f := range s.files {
		if _, ok := relativeTo(folder, path); ok {
			f.listed = true
		}
	}
}

// isPipe reports whether the file can be read only once, as with `serve <(command)`.
func isPipe(info fs.FileInfo) bool { return !info.Mode().IsRegular() && !info.IsDir() }

func isUnchanged(old, now fs.FileInfo) bool {
	return os.SameFile(old, now) && old.ModTime().Equal(now.ModTime()) && old.Size() == now.Size() && old.Mode() == now.Mode()
}

func (s *Site) read(sources []input.Source) (outcomes []Outcome) {
	work := func(in input.Input) *Outcome {
		f := s.files[in.Path]
		var content string
		if in.Err != nil {
			content = in.Err.Error()
		} else {
			content = in.Card.Doc().Source
		}
		if _, refused := errors.AsType[*card.Refusal](in.Err); in.Err != nil && !refused {
			f.info = nil // the disk may answer next time
		}
		if content == f.content {
			return nil
		}
		f.content = content
		handler, err := s.prepare(in)
		if err != nil {
			return &Outcome{Path: in.Path, Name: f.name, Err: err, Kept: s.owners[f.name] == in.Path}
		}
		f.handler, f.waiting = handler, false
		return &Outcome{Path: in.Path, Name: f.name, Notes: handler.Notes()}
	}
	input.Each(&s.reader, sources, work, func(o *Outcome) {
		if o != nil {
			outcomes = append(outcomes, *o)
		}
	})
	return outcomes
}

func (s *Site) dropRemoved() (outcomes []Outcome) {
	for path, f := range s.files {
		switch {
		case f.listed:
			f.listed, f.goneFrom = false, time.Time{}
		case f.goneFrom.IsZero():
			f.goneFrom = time.Now()
		case time.Since(f.goneFrom) >= removalDelay:
			delete(s.files, path)
			if s.owners[f.name] == path {
				delete(s.owners, f.name)
				outcomes = append(outcomes, Outcome{Path: path, Name: f.name, Removed: true})
			}
		}
	}
	slices.SortFunc(outcomes, func(a, b Outcome) int { return cmp.Compare(a.Path, b.Path) })
	return outcomes
}

// assignNames gives each free name to the first good card that wants it. A card that is served keeps its name.
func (s *Site) assignNames(sources []input.Source, outcomes []Outcome) []Outcome {
	for _, source := range sources {
		f := s.files[source.Path]
		if f.handler == nil || s.owners[f.name] != "" || "/"+f.name == HealthPath {
			continue
		}
		if s.owners[f.name] = source.Path; f.waiting {
			f.waiting, outcomes = false, append(outcomes, Outcome{Path: source.Path, Name: f.name, Notes: f.handler.Notes()})
		}
	}
	var reported []Outcome
	for _, o := range outcomes {
		if owner := s.owners[o.Name]; o.Err == nil && !o.Removed && owner != o.Path {
			f := s.files[o.Path]
			f.waiting = true
			if owner != "" && s.files[owner].content == f.content {
				continue // a copy, as agent.json often is of agent-card.json
			}
			o.Notes, o.Err = nil, &CardError{fmt.Errorf("/%s belongs to %s; rename the file", o.Name, cmp.Or(owner, "the health check"))}
		}
		reported = append(reported, o)
	}
	return reported
}
