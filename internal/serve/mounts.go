package serve

import (
	"io/fs"
	"os"
	"path/filepath"
)

// mountedFolders returns the links below dir by which Kubernetes shows a ConfigMap's nested items, as
// in team -> ..data/team. They are the only links to folders that are followed: they stay inside the mount.
func (s *Site) mountedFolders(dir string) (links []string) {
	entries, _ := os.ReadDir(dir) // Expand reports what can't be read, and wrong settings too
	for _, entry := range entries {
		name := entry.Name()
		if entry.Type().IsRegular() || name[0] == '.' || name == "node_modules" {
			continue
		}
		path := filepath.Join(dir, name)
		switch excluded, _ := s.options.Settings.Excludes(path); {
		case excluded:
		case entry.IsDir():
			links = append(links, s.mountedFolders(path)...)
		case entry.Type() == fs.ModeSymlink && isMountedFolder(path):
			links = append(links, path)
		}
	}
	return links
}

func isMountedFolder(link string) bool {
	if target, _ := os.Readlink(link); target != filepath.Join("..data", filepath.Base(link)) {
		return false
	}
	info, err := os.Stat(link)
	return err == nil && info.IsDir()
}
