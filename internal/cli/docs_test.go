package cli_test

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/agentcard/agentcard/internal/testenv"
)

func pages(t *testing.T) []testenv.File {
	t.Helper()
	return testenv.Files(t, testenv.Repo("*.md"), testenv.Repo("docs", "*.md"))
}

// TestTheDocsCommandsRun runs each page's sh blocks in order, in a folder that has the examples.
// A command that is meant to fail ends with "# exits N". Blocks that can't run here are marked console.
func TestTheDocsCommandsRun(t *testing.T) {
	bash := testenv.Program(t, "bash")
	blocks, exits := regexp.MustCompile("(?ms)^ *```sh\n(.*?)^ *```"), regexp.MustCompile(`(?m) +# exits (\d).*$`)
	for _, page := range pages(t) {
		script := ""
		for _, block := range blocks.FindAllSubmatch(page.Data, -1) {
			script += exits.ReplaceAllString(string(block[1]), ` && exit 99 || test $$? = $1`)
		}
		if script == "" {
			continue
		}
		t.Run(page.Name(), func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			if err := os.CopyFS(filepath.Join(dir, "examples"), os.DirFS(testenv.Repo("examples"))); err != nil {
				t.Fatal(err)
			}
			cmd := exec.CommandContext(t.Context(), bash, "-exo", "pipefail", "-c", script)
			cmd.Dir, cmd.Env = dir, append(os.Environ(), "HOME="+dir, "XDG_DATA_HOME="+dir, "GORACE=atexit_sleep_ms=0")
			if output, err := cmd.CombinedOutput(); err != nil {
				t.Errorf("%v after\n%s", err, output[max(len(output)-1500, 0):])
			}
		})
	}
}

func TestTheDocsLinksLeadSomewhere(t *testing.T) {
	links := regexp.MustCompile(`\]\(([^):# ]+)(?:#[^)]*)?\)`)
	for _, page := range pages(t) {
		for _, link := range links.FindAllSubmatch(page.Data, -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(page.Path), string(link[1]))); errors.Is(err, os.ErrNotExist) {
				t.Errorf("%s links to %s", page.Name(), link[1])
			}
		}
	}
}
