// Package wasmbuild compiles the builder's WebAssembly file, and tells whether the committed one is stale.
// The file is committed because `go install` runs no generators.
package wasmbuild

import (
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

const module = "github.com/agentcard/agentcard"

// Main is the package that is compiled.
const Main = module + "/internal/builder/wasm"

// hashFile holds the hash of the sources from which its neighbours were built.
const hashFile = "builder.wasm.sources"

// Go runs the go command for the browser's platform.
func Go(args ...string) (string, error) {
	cmd := exec.Command("go", args...)
	cmd.Env = append(os.Environ(), "GOOS=js", "GOARCH=wasm", "GOWASM=satconv,signext", "CGO_ENABLED=0", "GOFLAGS=")
	var stderr strings.Builder
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("go %s: %w: %s", args[0], err, &stderr)
	}
	return string(out), nil
}

// Build writes builder.wasm, the toolchain's wasm_exec.js and the hash of the sources to dir.
// The same sources and toolchain give the same bytes.
func Build(dir string) error {
	hash, err := sourceHash()
	if err != nil {
		return err
	}
	wasm := filepath.Join(dir, "builder.wasm")
	// Inlining in these two packages would add a twentieth to the download, and gains them little.
	if _, err := Go("build", "-trimpath", "-buildvcs=false", "-ldflags=-s -w -buildid=",
		"-gcflags="+module+"/internal/builder/form=-l", "-gcflags="+module+"/diff=-l", "-o", wasm, Main); err != nil {
		return err
	}
	if err := os.Chmod(wasm, 0o644); err != nil {
		return err
	}
	goroot, err := Go("env", "GOROOT")
	if err != nil {
		return err
	}
	glue, err := os.ReadFile(filepath.Join(strings.TrimSpace(goroot), "lib", "wasm", "wasm_exec.js"))
	if err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(dir, "wasm_exec.js"), glue, 0o644); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, hashFile), []byte(hash), 0o644)
}

// IsFresh reports whether dir was built from the sources as they are now.
func IsFresh(dir string) (bool, error) {
	hash, err := sourceHash()
	built, _ := os.ReadFile(filepath.Join(dir, hashFile)) // without one, it is stale
	return err == nil && string(built) == hash, err
}

// sourceHash covers this module's files that go into the build, and the versions of other modules.
func sourceHash() (string, error) {
	const format = `{{with .Module}}{{if .Main}}` +
		`{{range $.GoFiles}}{{printf "%s/%s\t%s/%s\n" $.ImportPath . $.Dir .}}{{end}}` +
		`{{range $.EmbedFiles}}{{printf "%s/%s\t%s/%s\n" $.ImportPath . $.Dir .}}{{end}}` +
		`{{else}}{{printf "%s@%s\n" $.ImportPath .Version}}{{end}}{{end}}`
	list, err := Go("list", "-deps", "-f", format, Main)
	if err != nil {
		return "", err
	}
	hash := sha256.New()
	for line := range strings.Lines(list) {
		name, path, isFile := strings.Cut(strings.TrimSuffix(line, "\n"), "\t")
		var source []byte
		if isFile {
			if source, err = os.ReadFile(path); err != nil {
				return "", err
			}
		}
		fmt.Fprintf(hash, "%s %d\n%s", name, len(source), source)
	}
	return fmt.Sprintf("%x\n", hash.Sum(nil)), nil
}
