package builder

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/agentcard/agentcard/internal/atomicfile"
)

// ErrForeignFile stops an export that would overwrite someone's own file.
var ErrForeignFile = errors.New("exists, and is not from an earlier export; choose another directory")

// Export writes the page to dir as a static site, and returns the files' names.
func Export(dir string) ([]string, error) {
	names := slices.Sorted(maps.Keys(assets()))
	if page, _ := os.ReadFile(filepath.Join(dir, index)); !bytes.Contains(page, []byte(`<meta name="generator" content="agentcard builder">`)) {
		for _, name := range names {
			if _, err := os.Lstat(filepath.Join(dir, name)); err == nil {
				return nil, fmt.Errorf("%s %w", filepath.Join(dir, name), ErrForeignFile)
			}
		}
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return nil, err
	}
	for _, name := range names {
		if err := atomicfile.Write(filepath.Join(dir, name), assets()[name].data); err != nil {
			return nil, err
		}
	}
	return names, nil
}
