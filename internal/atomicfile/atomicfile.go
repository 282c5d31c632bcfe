// Package atomicfile writes users' files so that a reader sees the old content or the new, and nothing is lost.
package atomicfile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2/maybe"
)

// Write replaces or creates a file. An existing one keeps its mode, and a symbolic link stays a link.
func Write(path string, data []byte) error {
	info, err := os.Stat(path)
	switch {
	case err == nil && info.Mode().IsRegular():
		if path, err = filepath.EvalSymlinks(path); err != nil {
			return err
		}
		// A rename needs only the folder's permission, and would get round a read-only file.
		file, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		file.Close()
		return maybe.WriteFile(path, data, info.Mode().Perm())
	case err == nil || isLink(path): // a device, a pipe or a dangling link, which a rename would destroy
		return os.WriteFile(path, data, 0o644)
	}
	return maybe.WriteFile(path, data, 0o644)
}

func isLink(path string) bool {
	_, err := os.Readlink(path)
	return err == nil
}

// Create writes a new file, and fails with [fs.ErrExist] rather than overwrite anything.
func Create(path string, data []byte, mode fs.FileMode) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	if err = errors.Join(err, file.Sync(), file.Close()); err != nil {
		os.Remove(path)
	}
	return err
}
