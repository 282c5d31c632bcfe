// Command generate rebuilds the builder's WebAssembly file. With -check it only fails if that is stale.
package main

import (
	"errors"
	"flag"
	"log"
	"path/filepath"
	"strings"

	"github.com/agentcard/agentcard/internal/builder/wasmbuild"
)

func main() {
	check := flag.Bool("check", false, "build nothing, and fail if the committed file is of other sources")
	flag.Parse()
	log.SetFlags(0)
	if err := run(*check); err != nil {
		log.Fatal(err)
	}
}

func run(check bool) error {
	source, err := wasmbuild.Go("list", "-f", "{{.Dir}}", wasmbuild.Main)
	if err != nil {
		return err
	}
	dir := filepath.Join(strings.TrimSpace(source), "..", "static")
	if !check {
		return wasmbuild.Build(dir)
	}
	fresh, err := wasmbuild.IsFresh(dir)
	if err == nil && !fresh {
		return errors.New("the builder's WebAssembly file is older than its Go sources: run `go generate ./internal/builder/...`, and commit the result")
	}
	return err
}
