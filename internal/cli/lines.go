package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/agentcard/agentcard/internal/input"
	"github.com/agentcard/agentcard/internal/route"
)

// readLines reads a list from a text file, or from standard input.
func (a *app) readLines(path string) ([]route.Line, error) {
	if path == input.Stdin {
		return route.ReadLines(a.stdin)
	}
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%w; check the path", errors.Unwrap(err))
	} else if err != nil {
		return nil, err
	}
	defer file.Close()
	return route.ReadLines(file)
}
