package serve

import "path/filepath"

// PlaceIn returns where path really lies within folder, whatever links lead to either.
// It returns false if path is elsewhere, or one of them doesn't exist.
func PlaceIn(folder, path string) (relative string, ok bool) {
	resolved := []string{folder, path}
	for i, name := range resolved {
		name, err := filepath.Abs(name)
		if err == nil {
			resolved[i], err = filepath.EvalSymlinks(name)
		}
		if err != nil {
			return "", false
		}
	}
	return relativeTo(resolved[0], resolved[1])
}

// relativeTo is PlaceIn by the names alone.
func relativeTo(folder, path string) (relative string, ok bool) {
	relative, err := filepath.Rel(folder, path)
	return relative, err == nil && filepath.IsLocal(relative)
}
