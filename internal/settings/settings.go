// Package settings finds and reads .agentcard.yaml.
package settings

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"
	"go.yaml.in/yaml/v4"

	"github.com/agentcard/agentcard/lint"
)

// FileName is the name of the settings file.
const FileName = ".agentcard.yaml"

const maxBytes = 1 << 20

// Settings are one file's content. The zero value changes nothing.
type Settings struct {
	Rules     map[string]lint.Severity `yaml:"rules"`
	Overrides []Override               `yaml:"overrides"`
	// Exclude lists the paths that a walk of a directory leaves out.
	Exclude []string `yaml:"exclude"`
	// Catalog is the catalog's own section, which it decodes.
	Catalog yaml.Node `yaml:"catalog"`

	// Path is the file that was read. Patterns are relative to its folder.
	Path string `yaml:"-"`
}

// An Override changes severities for some paths. A later one wins.
type Override struct {
	Paths []string                 `yaml:"paths"`
	Rules map[string]lint.Severity `yaml:"rules"`
}

// An Error is a settings file that can't be used.
type Error struct {
	Path string
	Err  error
}

func (e *Error) Error() string { return fmt.Sprintf("the settings in %s: %v", e.Path, e.Err) }
func (e *Error) Unwrap() error { return e.Err }

// Load reads one file. Its error is an [*Error].
func Load(path string) (*Settings, error) {
	s := &Settings{}
	if err := s.load(path); err != nil {
		return nil, &Error{path, err}
	}
	return s, nil
}

// inUsersWords takes Go's types out of the YAML library's messages.
var inUsersWords = strings.NewReplacer(
	" not found in type settings.Settings", " is unknown; choose rules, overrides, exclude or catalog",
	" not found in type settings.Override", " is unknown; choose paths or rules",
	"into []string", "here; write a list, as in [a, b]", "into []settings.Override", "here; write a list of paths and rules",
	"into map[string]lint.Severity", "here; write rule ids with their severities", "cannot construct", "can't use", "!!", "",
)

func (s *Settings) load(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && info.Size() > maxBytes {
		return errors.New("the file is over 1 MiB, the limit for settings; check that it is the right one")
	}
	decoder := yaml.NewDecoder(file)
	decoder.KnownFields(true)
	if err := decoder.Decode(s); err != nil && !errors.Is(err, io.EOF) {
		return errors.New(inUsersWords.Replace(err.Error()))
	}
	if s.Path, err = filepath.Abs(path); err != nil {
		return err
	}
	for _, o := range append([]Override{{s.Exclude, s.Rules}}, s.Overrides...) {
		for _, pattern := range o.Paths {
			if !doublestar.ValidatePattern(pattern) {
				return fmt.Errorf("%q is no valid pattern", pattern)
			}
		}
		for _, id := range slices.Sorted(maps.Keys(o.Rules)) {
			if _, err := lint.FindRule(id); err != nil {
				return err
			}
		}
	}
	return nil
}

// matches reports whether a pattern names the file at an absolute path, or a folder above it.
func (s *Settings) matches(patterns []string, path string) bool {
	if len(patterns) == 0 {
		return false
	}
	relative, err := filepath.Rel(filepath.Dir(s.Path), path)
	relative = filepath.ToSlash(relative)
	return err == nil && slices.ContainsFunc(patterns, func(pattern string) bool {
		pattern = strings.TrimPrefix(pattern, "./")
		if pattern = strings.TrimSuffix(pattern, "/"); !strings.Contains(pattern, "/") {
			pattern = "**/" + pattern // as in .gitignore, a bare name holds at any depth
		}
		pattern = strings.TrimPrefix(pattern, "/")
		return doublestar.MatchUnvalidated(pattern, relative) || doublestar.MatchUnvalidated(pattern+"/**", relative)
	})
}

// A Finder gives each card the settings of the nearest file in its folder or above. It reads each
// folder once, and is safe for concurrent use. The zero value is ready.
type Finder struct {
	// Fixed, if set, holds for every card instead.
	Fixed *Settings

	mu      sync.Mutex
	workDir string
	byDir   map[string]*Settings
}

// For returns the settings for a file or folder, and its absolute path.
// For what has no path, such as standard input, pass a name in the working directory.
func (f *Finder) For(path string) (*Settings, string, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if !filepath.IsAbs(path) {
		if f.workDir == "" {
			var err error
			if f.workDir, err = os.Getwd(); err != nil {
				return nil, "", err
			}
		}
		path = filepath.Join(f.workDir, path)
	}
	if f.Fixed != nil {
		return f.Fixed, path, nil
	}
	s, err := f.nearest(filepath.Dir(path))
	return s, path, err
}

func (f *Finder) nearest(dir string) (*Settings, error) {
	if s := f.byDir[dir]; s != nil {
		return s, nil
	}
	s, err := &Settings{}, error(nil)
	if _, statErr := os.Lstat(filepath.Join(dir, FileName)); statErr == nil {
		s, err = Load(filepath.Join(dir, FileName))
	} else if parent := filepath.Dir(dir); parent != dir {
		s, err = f.nearest(parent)
	}
	if f.byDir == nil {
		f.byDir = map[string]*Settings{}
	}
	f.byDir[dir] = s
	return s, err
}

// Severities returns the rules' severities for the card at path.
func (f *Finder) Severities(path string) (map[string]lint.Severity, error) {
	s, path, err := f.For(path)
	if err != nil {
		return nil, err
	}
	severities := s.Rules
	for _, o := range s.Overrides {
		if s.matches(o.Paths, path) {
			merged := map[string]lint.Severity{}
			maps.Copy(merged, severities)
			maps.Copy(merged, o.Rules)
			severities = merged
		}
	}
	return severities, nil
}

// Excludes reports whether a walk leaves the path out.
func (f *Finder) Excludes(path string) (bool, error) {
	s, path, err := f.For(path)
	return err == nil && s.matches(s.Exclude, path), err
}
