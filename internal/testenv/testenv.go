// Package testenv finds what tests need beyond Go. Where something is missing a test
// skips with the reason, unless AGENTCARD_NO_SKIP is set, as CI sets it: then it fails.
package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
)

// Missing ends a test that can't run on this machine.
func Missing(t testing.TB, reason string) {
	t.Helper()
	if os.Getenv("AGENTCARD_NO_SKIP") != "" {
		t.Fatalf("%s, and AGENTCARD_NO_SKIP is set", reason)
	}
	t.Skip(reason)
}

// Program returns the path of the first of the programs that is installed.
// A name may be an absolute pattern, for programs that stay off PATH.
func Program(t testing.TB, names ...string) string {
	t.Helper()
	for _, name := range names {
		candidates := []string{name}
		if filepath.IsAbs(name) {
			candidates, _ = filepath.Glob(name)
		}
		for _, candidate := range candidates {
			if path, err := exec.LookPath(candidate); err == nil {
				return path
			}
		}
	}
	Missing(t, names[0]+" is not installed")
	return ""
}

// Shared returns a path inside AGENTCARD_SHARED, the folder of other people's data: real cards,
// the official schemas and ToolE. That data is not the project's to ship, so CI may lack it too.
func Shared(t testing.TB, elem ...string) string {
	t.Helper()
	dir := os.Getenv("AGENTCARD_SHARED")
	if dir == "" {
		t.Skip("AGENTCARD_SHARED names no folder of real cards and official schemas")
	}
	return filepath.Join(append([]string{dir}, elem...)...)
}

// Repo returns a path inside the checkout.
func Repo(elem ...string) string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(append([]string{filepath.Dir(file), "..", ".."}, elem...)...)
}

// NodeModules returns the checkout's node_modules, which `npm ci` fills, and needs Node too.
func NodeModules(t testing.TB) string {
	t.Helper()
	Program(t, "node")
	dir := Repo("node_modules")
	if _, err := os.Stat(dir); err != nil {
		Missing(t, "node_modules is missing: run `npm ci`")
	}
	return dir
}

// A File is a fixture that has been read.
type File struct {
	Path string
	Data []byte
}

// Name returns the file's name without its folder.
func (f File) Name() string { return filepath.Base(f.Path) }

// Files reads the files that match the patterns, and fails if a pattern matches none.
func Files(t testing.TB, patterns ...string) []File {
	t.Helper()
	var files []File
	for _, pattern := range patterns {
		paths, err := filepath.Glob(pattern)
		if err != nil || len(paths) == 0 {
			t.Fatalf("no file matches %s (%v)", pattern, err)
		}
		for _, path := range paths {
			data, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			files = append(files, File{path, data})
		}
	}
	return files
}

// Cards reads the project's own cards: the examples, and the vectors in every layout.
func Cards(t testing.TB) []File {
	t.Helper()
	return Files(t, Repo("examples", "*.json"), Repo("testdata", "cards", "*.json"))
}

// Corpus reads the real cards of the shared folder. A few of them are broken JSON.
func Corpus(t testing.TB) []File {
	t.Helper()
	return Files(t, Shared(t, "corpus", "cards", "*.json"))
}
