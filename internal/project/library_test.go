package project_test

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/agentcard/agentcard/discover"
	"github.com/agentcard/agentcard/internal/testenv"
	"github.com/agentcard/agentcard/sign"
)

// TestTheLibraryPageWorksInAnotherModule builds the program of docs/library.md as its readers would, and fetches its card.
func TestTheLibraryPageWorksInAnotherModule(t *testing.T) {
	read := func(path ...string) string { return string(testenv.Files(t, testenv.Repo(path...))[0].Data) }
	_, program, _ := strings.Cut(read("docs", "library.md"), "```go\n")
	program, _, _ = strings.Cut(program, "```")
	key, err := sign.GenerateKey("ES256")
	if err != nil {
		t.Fatal(err)
	}
	private, err := key.PrivateJWK()
	if err != nil {
		t.Fatal(err)
	}
	// It starts from this module's requirements, so that the build needs no network.
	ours := strings.TrimSuffix(module, "/")
	goMod := strings.Replace(read("go.mod"), ours, "example.com/agent", 1) + fmt.Sprintf("require %s v0.0.0\nreplace %[1]s => %q\n", ours, testenv.Repo())
	dir := t.TempDir()
	for name, text := range map[string]string{
		"main.go": program, "go.mod": goMod, "go.sum": read("go.sum"), "agent-card.json": read("examples", "recipe.json"), "private.jwk": string(private),
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	build := exec.Command("go", "build", "-o", "agent.exe")
	build.Dir = dir
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}

	agent := exec.CommandContext(t.Context(), filepath.Join(dir, "agent.exe"))
	agent.Dir, agent.Stderr = dir, t.Output()
	stdout, err := agent.StdoutPipe()
	if err != nil || agent.Start() != nil {
		t.Fatal("the program didn't start", err)
	}
	t.Cleanup(func() { _ = agent.Wait() })
	address, _ := bufio.NewReader(stdout).ReadString('\n')
	address = strings.TrimSpace(address)
	client, err := discover.New(discover.Options{})
	if err != nil {
		t.Fatal(err)
	}
	found, err := client.Trusting(address, nil).Discover(t.Context(), address, discover.Validators{})
	if err != nil {
		t.Fatal(err)
	}
	trusted, err := sign.ParseKeySet(key.JWKS())
	if err != nil {
		t.Fatal(err)
	}
	if status := sign.Verify(found.Card, trusted).Status; status != "valid" {
		t.Errorf("the served card is %s", status)
	}
}
