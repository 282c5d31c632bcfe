// Package input turns a command's arguments into cards: files, standard input, directories and URLs.
package input

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"

	"github.com/agentcard/agentcard/card"
	"github.com/agentcard/agentcard/discover"
	"github.com/agentcard/agentcard/internal/settings"
)

// Stdin is the argument that stands for standard input.
const Stdin = "-"

// A Source is one place that may hold a card.
type Source struct {
	// Path is as the user would write it: a file's path, "-" or a URL.
	Path string
	// Walked is set for a file that was found in a directory, and not named outright.
	Walked bool

	err error
}

// IsURL reports whether an argument is an address, not a path.
func IsURL(arg string) bool {
	scheme, _, found := strings.Cut(arg, "://")
	return found && len(scheme) > 1 && !strings.ContainsAny(scheme, `/\. `)
}

// IsFile reports whether the source can be written back to.
func (s Source) IsFile() bool { return s.Path != Stdin && !IsURL(s.Path) }

// SettingsPath returns the path whose settings hold for the source.
func (s Source) SettingsPath() string {
	if s.IsFile() {
		return s.Path
	}
	return Stdin
}

// An Input is a source that has been read. Either Card or Err is set.
type Input struct {
	Source
	Card *card.Card
	// Err is a [*card.Refusal], or a failure of the disk or the network.
	Err error
	// URL is the address that answered, for a card that was fetched.
	URL string
}

// A Reader reads sources.
type Reader struct {
	Stdin    io.Reader
	Settings *settings.Finder
	// Fetch gets the card at an address, and says which URL answered. Without it, URLs are refused.
	Fetch func(address string) (c *card.Card, url string, err error)
}

// Expand lists the sources that the arguments name. A directory gives its *.json files
// at any depth, in lexical order. The error is about the settings; others come with Read.
func (r *Reader) Expand(args []string) ([]Source, error) {
	var sources []Source
	for _, arg := range args {
		source := Source{Path: arg}
		if source.IsFile() {
			if info, err := os.Stat(arg); err == nil && info.IsDir() {
				if sources, err = r.walk(sources, arg); err != nil {
					return nil, err
				}
				continue
			}
		}
		sources = append(sources, source)
	}
	return sources, nil
}

func (r *Reader) walk(sources []Source, dir string) ([]Source, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return append(sources, Source{Path: dir, err: err}), nil
	}
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		isDir := entry.IsDir() || entry.Type() == fs.ModeSymlink && isMountedFolder(path)
		if !isWalked(entry.Name(), isDir) {
			continue
		}
		excluded, err := r.Settings.Excludes(path)
		switch {
		case err != nil:
			return nil, err
		case excluded:
		case isDir:
			if sources, err = r.walk(sources, path); err != nil {
				return nil, err
			}
		case entry.Type().IsRegular() || entry.Type() == fs.ModeSymlink && !leadsToNonFile(path):
			sources = append(sources, Source{Path: path, Walked: true})
		}
	}
	return sources, nil
}

// isMountedFolder reports whether a link is how Kubernetes shows a ConfigMap's nested items, as in
// team -> ..data/team. Those are the only links to folders that are followed: they stay inside the mount.
func isMountedFolder(link string) bool {
	target, _ := os.Readlink(link)
	info, err := os.Stat(link)
	return target == filepath.Join("..data", filepath.Base(link)) && err == nil && info.IsDir()
}

func leadsToNonFile(link string) bool {
	info, err := os.Stat(link)
	return err == nil && !info.Mode().IsRegular()
}

var buffers = sync.Pool{New: func() any { return bytes.NewBuffer(make([]byte, 0, 32<<10)) }}

// Read reads one source. It returns false for a walked file that is plainly no card, which is to be passed over.
func (r *Reader) Read(source Source) (Input, bool) {
	in := Input{Source: source, Err: source.err}
	if in.Err != nil {
		return in, true
	}
	if IsURL(source.Path) {
		if in.Path = discover.Redact(source.Path); r.Fetch == nil {
			in.Err = &card.Refusal{Code: card.AddressNotAllowed, Message: "this command reads files only; save the card first with `agentcard fetch`"}
		} else {
			in.Card, in.URL, in.Err = r.Fetch(source.Path)
		}
		return in, true
	}
	buffer := buffers.Get().(*bytes.Buffer)
	defer buffers.Put(buffer)
	buffer.Reset()
	if in.Err = r.readInto(buffer, source); in.Err != nil {
		return in, true
	}
	in.Card, in.Err = card.Parse(buffer.Bytes())
	return in, !source.Walked || !IsPlainlyNoCard(source.Path, buffer.Bytes(), in.Err)
}

// readInto reads one byte past the limit at most, which is enough for Parse to refuse.
func (r *Reader) readInto(buffer *bytes.Buffer, source Source) error {
	from := r.Stdin
	if source.Path != Stdin {
		flags := os.O_RDONLY
		if source.Walked { // known to be regular, where this changes nothing but spares Go four system calls
			flags |= syscall.O_NONBLOCK
		}
		file, err := os.OpenFile(source.Path, flags, 0)
		if errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("%w; check the path", errors.Unwrap(err))
		}
		if err != nil {
			return err
		}
		defer file.Close()
		from = file
	}
	_, err := buffer.ReadFrom(io.LimitReader(from, card.MaxBytes+1))
	return err
}

// IsPlainlyNoCard reports whether a file in a directory is to be passed over, given the error of [card.Parse].
func IsPlainlyNoCard(path string, data []byte, err error) bool {
	refusal, refused := errors.AsType[*card.Refusal](err)
	if name := filepath.Base(path); !refused || name == "agent-card.json" || name == "agent.json" {
		return false
	}
	return refusal.Code == card.FormatMismatch || !card.MayBeCard(data)
}
