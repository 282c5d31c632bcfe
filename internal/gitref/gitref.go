// Package gitref reads files as they were in a git commit. It runs git, and changes nothing.
package gitref

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// A UsageError says that a path or a ref names nothing that git knows.
type UsageError struct{ Message string }

func (e *UsageError) Error() string { return e.Message }

// A Commit is a repository at one revision.
type Commit struct{ root, id string }

// Open resolves a ref in the repository that holds path, which need not exist any more.
func Open(ctx context.Context, path, ref string) (*Commit, error) {
	dir, _, err := locate(path)
	if err != nil {
		return nil, err
	}
	root, err := run(ctx, dir, "rev-parse", "--show-toplevel")
	if _, ran := errors.AsType[*exec.ExitError](err); ran {
		return nil, &UsageError{fmt.Sprintf("%s is in no git work tree (%v); compare two files instead", path, err)}
	} else if err != nil {
		return nil, err
	}
	c := &Commit{}
	if c.root, err = filepath.EvalSymlinks(strings.TrimSuffix(root, "\n")); err != nil {
		return nil, err
	}
	id, err := run(ctx, c.root, "rev-parse", "--verify", "--quiet", "--end-of-options", ref+"^{commit}")
	if c.id = strings.TrimSpace(id); err != nil || strings.Trim(c.id, "0123456789abcdef") != "" {
		return nil, &UsageError{fmt.Sprintf("git knows no commit %q; check the name, and in a shallow clone fetch it first", ref)}
	}
	return c, nil
}

// locate splits a path into its nearest existing folder, without symbolic links, and the rest.
func locate(path string) (dir, rest string, err error) {
	if dir, err = filepath.Abs(path); err != nil {
		return "", "", err
	}
	for dir != filepath.Dir(dir) {
		if info, err := os.Stat(dir); err == nil && info.IsDir() {
			break
		}
		dir, rest = filepath.Dir(dir), filepath.Join(filepath.Base(dir), rest)
	}
	dir, err = filepath.EvalSymlinks(dir)
	return dir, rest, err
}

// Name returns what git calls a path: relative to the repository's root and with slashes, or "." for the root.
func (c *Commit) Name(path string) (string, error) {
	dir, rest, err := locate(path)
	if err != nil {
		return "", err
	}
	name, err := filepath.Rel(c.root, filepath.Join(dir, rest))
	if err != nil || !filepath.IsLocal(name) {
		return "", &UsageError{fmt.Sprintf("%s is outside the repository %s; compare one repository at a time", path, c.root)}
	}
	return filepath.ToSlash(name), nil
}

// A File is a file or a symbolic link in a commit.
type File struct {
	Name   string
	object string
}

// Files lists the files at and under the names.
func (c *Commit) Files(ctx context.Context, names []string) ([]File, error) {
	if len(names) > 100 { // too many for a command line on Windows
		names = nil
	}
	listing, err := run(ctx, c.root, append([]string{"ls-tree", "-r", "-z", c.id, "--"}, names...)...)
	if err != nil {
		return nil, err
	}
	var files []File
	for entry := range strings.SplitSeq(listing, "\x00") {
		about, name, _ := strings.Cut(entry, "\t")
		switch fields := strings.Fields(about); { // mode, type and id
		case len(fields) != 3 || fields[1] != "blob":
		case fields[0] == "120000" && !strings.ContainsAny(name, "\r\n"):
			files = append(files, File{name, c.id + ":" + name}) // git follows a link only by its path
		default:
			files = append(files, File{name, fields[2]})
		}
	}
	return files, nil
}

// Read calls use with the index and the first limit bytes of each file. The bytes are valid until use returns.
// A link that leads to no file of the commit is passed over.
func (c *Commit) Read(ctx context.Context, files []File, limit int64, use func(i int, data []byte)) error {
	var request, stderr strings.Builder
	for _, file := range files {
		request.WriteString(file.object + "\n")
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	cmd := command(ctx, c.root, "cat-file", "--batch=%(objecttype) %(objectsize)", "--follow-symlinks", "--buffer")
	cmd.Stdin, cmd.Stderr = strings.NewReader(request.String()), &stderr
	stdout, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return err
	}
	if err = readObjects(bufio.NewReader(stdout), files, limit, use); err != nil {
		stop()
	}
	if err = errors.Join(err, cmd.Wait()); err != nil {
		return fmt.Errorf("git cat-file: %s: %w", strings.TrimSpace(stderr.String()), err)
	}
	return nil
}

func readObjects(r *bufio.Reader, files []File, limit int64, use func(int, []byte)) error {
	var data bytes.Buffer
	for i, file := range files {
		var kind string
		var size int64
		if _, err := fmt.Fscanln(r, &kind, &size); err != nil {
			return fmt.Errorf("%s is missing from the repository: %w", file.Name, err)
		}
		data.Reset()
		kept, err := io.CopyN(&data, r, min(size, limit))
		if err == nil {
			_, err = io.CopyN(io.Discard, r, size-kept+1) // a line end follows
		}
		if err != nil {
			return err
		}
		if kind == "blob" {
			use(i, data.Bytes())
		}
	}
	return nil
}

func command(ctx context.Context, dir string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "git", append([]string{"--literal-pathspecs", "-C", dir}, args...)...)
	// A hook in a linked work tree gets GIT_DIR alone, with which git takes any folder for the root.
	for _, variable := range os.Environ() {
		if !strings.HasPrefix(variable, "GIT_DIR=") || os.Getenv("GIT_WORK_TREE") != "" {
			cmd.Env = append(cmd.Env, variable)
		}
	}
	return cmd
}

func run(ctx context.Context, dir string, args ...string) (string, error) {
	out, err := command(ctx, dir, args...).Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		err = fmt.Errorf("git %s: %s: %w", args[0], bytes.TrimSpace(exit.Stderr), err)
	}
	return string(out), err
}
