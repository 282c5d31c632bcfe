package input

import (
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentcard/agentcard/card"
	"github.com/agentcard/agentcard/internal/gitref"
)

// ReadCommit reads the cards that the arguments named at a git ref, by the rules of Expand and Read.
// It returns them by their cleaned paths, which start with the argument as those of Expand do.
func (r *Reader) ReadCommit(ctx context.Context, ref string, args []string) (map[string]Input, error) {
	commit, err := gitref.Open(ctx, args[0], ref)
	if err != nil {
		return nil, err
	}
	names, argsOf := make([]string, len(args)), map[string][]string{}
	for i, arg := range args {
		if names[i], err = commit.Name(arg); err != nil {
			return nil, err
		}
		argsOf[names[i]] = append(argsOf[names[i]], arg)
	}
	all, err := commit.Files(ctx, names)
	if err != nil {
		return nil, err
	}
	var files []gitref.File
	var sources []Source
	for _, file := range all {
		for _, source := range sourcesOf(file.Name, argsOf) {
			excluded, err := r.Settings.Excludes(source.Path)
			if err != nil {
				return nil, err
			}
			if !source.Walked || !excluded {
				files, sources = append(files, file), append(sources, source)
			}
		}
	}
	inputs := map[string]Input{}
	return inputs, commit.Read(ctx, files, card.MaxBytes+1, func(i int, data []byte) {
		in := Input{Source: sources[i]}
		if in.Card, in.Err = card.Parse(data); !in.Walked || !IsPlainlyNoCard(in.Path, data, in.Err) {
			inputs[in.Path] = in
		}
	})
}

// sourcesOf returns a file of a commit as each argument that names it, or a folder above it, would give it.
func sourcesOf(name string, argsOf map[string][]string) []Source {
	var sources []Source
	for _, arg := range argsOf[name] {
		sources = append(sources, Source{Path: filepath.Clean(arg)})
	}
	below := []string{path.Base(name)}
	for dir, walks := name, isWalked(below[0], false); walks && dir != "."; walks = isWalked(below[0], true) {
		dir = path.Dir(dir)
		for _, arg := range argsOf[dir] {
			sources = append(sources, Source{Path: filepath.Join(arg, filepath.Join(below...)), Walked: true})
		}
		below = slices.Insert(below, 0, path.Base(dir))
	}
	return sources
}

// isWalked reports whether a walk takes a folder's entry, settings aside.
func isWalked(name string, isDir bool) bool {
	if isDir {
		// Kubernetes mounts each file twice: as a link, and inside a folder whose name starts with two dots.
		return name != ".git" && name != "node_modules" && !strings.HasPrefix(name, "..")
	}
	return strings.EqualFold(filepath.Ext(name), ".json")
}
