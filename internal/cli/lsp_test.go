package cli_test

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/agentcard/agentcard/internal/testenv"
)

// TestNeovim lets testdata/neovim.lua mend a card through the editor's own client, and checks what it saved.
func TestNeovim(t *testing.T) {
	nvim := testenv.Program(t, "nvim")
	want := strings.NewReplacer("\n", "\r\n", "example.com", "leek-kitchens.dev", `"defaultInputModes"`, `"iconUrl": "https://leek-kitchens.dev/🌊.png", "defaultInputModes"`).
		Replace(string(testenv.Files(t, testenv.Repo("examples", "recipe.json"))[0].Data))
	faulty := strings.NewReplacer(`["text/plain"]`, `["text"]`, "JSONRPC", "jsonrpc", `"application/json"`, `"json"`).Replace(want)
	dir := t.TempDir()
	path := filepath.Join(dir, "my card.json")
	if err := os.WriteFile(path, []byte(faulty), 0o600); err != nil {
		t.Fatal(err)
	}
	ctx, stop := context.WithTimeout(t.Context(), 2*time.Minute)
	defer stop()
	cmd := exec.CommandContext(ctx, nvim, "--headless", "--clean", "-n", path, "-S", testenv.Repo("internal", "cli", "testdata", "neovim.lua"))
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "HOME="+dir, "XDG_CACHE_HOME="+dir, "XDG_STATE_HOME="+dir, "GORACE=atexit_sleep_ms=0")
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	if got := string(testenv.Files(t, path)[0].Data); got != want {
		t.Errorf("the editor saved\n%q", got)
	}
}
