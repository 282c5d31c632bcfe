package serve

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/go-json-experiment/json"
	"golang.org/x/sync/errgroup"

	"github.com/agentcard/agentcard/internal/atomicfile"
	"github.com/agentcard/agentcard/internal/precompress"
	"github.com/agentcard/agentcard/internal/report"
)

const (
	// manifestName lists what an export wrote, so that the next may replace and remove those files, and no others.
	manifestName = ".agentcard-export"
	// currentName holds the pure 1.0 layout, beside the well-known files.
	currentName = "agent-card.v1.json"
)

type manifest struct {
	Files []string `json:"files"`
}

// These stop an export before it writes anything.
var (
	ErrForeignFile = errors.New("no export wrote it, so it is not overwritten")
	ErrAmongCards  = errors.New("the export would lie among the cards that it is made from; export to a folder of its own")
)

// Export writes what the site serves as static files, with settings for web servers,
// and removes what an earlier export wrote and this one doesn't. It returns the files' paths.
func (s *Site) Export(dir string) ([]string, error) {
	served := s.handler.Load().Files()
	files, err := s.hostSettings(served)
	if err != nil {
		return nil, err
	}
	for _, f := range served {
		files[f.Path[1:]] = f.Body
		files[f.Path[1:]+".gz"] = precompress.Gzip(f.Body)
		if name := path.Join(path.Dir(f.Path[1:]), currentName); f.Current != nil && files[name] == nil {
			files[name], files[name+".gz"] = f.Current, precompress.Gzip(f.Current)
		}
	}
	earlier, err := readManifest(dir)
	if err != nil {
		return nil, err
	}
	names := slices.Sorted(maps.Keys(files))
	if s.overlaps(dir, names) {
		return nil, fmt.Errorf("%s: %w", dir, ErrAmongCards)
	}
	changed, err := changedFiles(dir, names, files, earlier)
	if err != nil {
		return nil, err
	}
	// The manifest covers both exports first, so that one which is cut short can be run again.
	if err := writeManifest(dir, slices.Concat(earlier, names)); err != nil {
		return nil, err
	}
	var writers errgroup.Group
	writers.SetLimit(16) // each waits for the disk
	for _, name := range changed {
		writers.Go(func() error { return writeFile(filepath.Join(dir, name), files[name]) })
	}
	if err := writers.Wait(); err != nil {
		return nil, err
	}
	if err := removeFiles(dir, slices.DeleteFunc(earlier, func(name string) bool { return files[name] != nil })); err != nil {
		return nil, err
	}
	return names, writeManifest(dir, names)
}

// overlaps reports whether an export would overwrite its source, be read as the source next time,
// or hide a card from the next reading, which passes over the folder of an export.
func (s *Site) overlaps(dir string, names []string) bool {
	anyBelow := func(folder string, paths []string) bool {
		return slices.ContainsFunc(paths, func(path string) bool {
			_, ok := relativeTo(folder, path)
			return ok
		})
	}
	if source, ok := PlaceIn(dir, s.path); ok {
		return anyBelow(source, names)
	}
	folder, ok := PlaceIn(s.path, dir)
	return ok && anyBelow(filepath.Join(s.path, folder), slices.Collect(maps.Values(s.owners)))
}

// changedFiles leaves out the files that are as they should be, because their ETags follow their times.
func changedFiles(dir string, names []string, files map[string][]byte, earlier []string) (changed []string, err error) {
	for _, name := range names {
		old, err := os.ReadFile(filepath.Join(dir, name))
		_, isOurs := slices.BinarySearch(earlier, name)
		switch {
		case err != nil && !errors.Is(err, fs.ErrNotExist):
			return nil, err
		case err == nil && bytes.Equal(old, files[name]):
		case err == nil && !isOurs:
			return nil, fmt.Errorf("%s exists, and %w; move it away, or export to another folder", filepath.Join(dir, name), ErrForeignFile)
		default:
			changed = append(changed, name)
		}
	}
	return changed, nil
}

func readManifest(dir string) ([]string, error) {
	var m manifest
	data, err := os.ReadFile(filepath.Join(dir, manifestName))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err == nil {
		err = json.Unmarshal(data, &m)
	}
	if err != nil {
		return nil, fmt.Errorf("can't read the list of the last export's files in %s: %w", filepath.Join(dir, manifestName), err)
	}
	slices.Sort(m.Files)
	return m.Files, nil
}

func writeManifest(dir string, names []string) error {
	names = slices.Compact(slices.Sorted(slices.Values(names)))
	return writeFile(filepath.Join(dir, manifestName), append(report.AppendJSON(nil, manifest{names}, ""), '\n'))
}

func writeFile(name string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		return err
	}
	return atomicfile.Write(name, data)
}

// removeFiles also removes the folders that it empties. Whatever a manifest says, it stays inside dir.
func removeFiles(dir string, names []string) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	for _, name := range names {
		if err := root.Remove(name); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		for parent := path.Dir(name); parent != "." && isFolder(root, parent) && root.Remove(parent) == nil; {
			parent = path.Dir(parent)
		}
	}
	return nil
}

func isFolder(root *os.Root, name string) bool {
	info, err := root.Lstat(name)
	return err == nil && info.IsDir()
}
