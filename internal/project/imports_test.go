package project_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/agentcard/agentcard/internal/testenv"
)

const module = "github.com/agentcard/agentcard/"

// layers is the table of docs/architecture.md. A package imports from its own layer and those before it.
// A name covers the packages under it too.
var layers = [][]string{
	{"internal/jsondoc", "internal/ascii"},
	{"internal/spec", "internal/authdoc", "internal/secret", "internal/normal"},
	{"card"},
	{"lint", "diff", "sign", "internal/rank", "internal/ard"},
	{"publish", "discover", "internal/precompress"},
	{
		"internal/atomicfile", "internal/gitref", "internal/httpserve", "internal/input", "internal/settings", "internal/theme", "internal/report",
		"internal/builder", "internal/catalog", "internal/lsp", "internal/route", "internal/scan", "internal/serve",
	},
	{"internal/cli"},
	{"cmd"},
}

// lastPureLayer is the last one whose packages do no I/O.
const lastPureLayer = 3

func layerOf(path string) int {
	return slices.IndexFunc(layers, func(names []string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return strings.HasPrefix(path+"/", module+name+"/") })
	})
}

func TestImportOrder(t *testing.T) {
	output, err := exec.Command("go", "list", "-deps", "-f", "{{.ImportPath}} {{join .Imports \" \"}}", module+"cmd/...").Output()
	if err != nil {
		t.Fatal(err)
	}
	architecture := string(testenv.Files(t, testenv.Repo("docs", "architecture.md"))[0].Data)
	for _, name := range slices.Concat(layers...) {
		if !strings.Contains(architecture, "`"+name) {
			t.Errorf("docs/architecture.md doesn't mention %s", name)
		}
	}
	for line := range strings.Lines(string(output)) {
		fields := strings.Fields(line)
		if !strings.HasPrefix(fields[0], module) {
			continue
		}
		own := layerOf(fields[0])
		if own < 0 {
			t.Errorf("%s is in the binary, but in no layer", fields[0])
		}
		for _, imported := range fields[1:] {
			if layerOf(imported) > own {
				t.Errorf("%s imports %s, from a later layer", fields[0], imported)
			}
			if own <= lastPureLayer && slices.Contains([]string{"os", "os/exec", "net/http", "database/sql"}, imported) {
				t.Errorf("%s must do no I/O, but imports %s", fields[0], imported)
			}
		}
	}
}
