package cli_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/agentcard/agentcard/internal/catalog"
	"github.com/agentcard/agentcard/internal/catalog/catalogtest"
	"github.com/agentcard/agentcard/internal/testenv"
)

func TestCatalogMCPServesTheOfficialClient(t *testing.T) {
	db := catalogtest.SQLite(t)
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1"}, nil).
		Connect(t.Context(), &mcp.CommandTransport{Command: exec.Command("agentcard", "catalog", "--db", db, "mcp")}, nil)
	if err != nil {
		t.Fatal(err)
	}
	recipe, err := os.ReadFile(filepath.Join(testenv.Repo(), "examples", "recipe.json"))
	if err != nil {
		t.Fatal(err)
	}
	id := catalogtest.Import(t, catalogtest.Open(t, db, catalog.Options{}), recipe)[0].ID
	arguments := map[string]map[string]any{"search_skills": {"query": "recipe"}, "get_agent_card": {"agent": id}, "list_changes": {}}
	for tool, err := range session.Tools(t.Context(), nil) {
		if err != nil {
			t.Fatal(err)
		}
		result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: tool.Name, Arguments: arguments[tool.Name]})
		if err != nil {
			t.Fatal(err)
		}
		if text := result.Content[0].(*mcp.TextContent).Text; result.IsError || !strings.Contains(text, id) {
			t.Errorf("%s gave %s", tool.Name, text)
		}
		delete(arguments, tool.Name)
	}
	if err := session.Close(); err != nil || len(arguments) > 0 {
		t.Errorf("it ended with %v, and didn't list %v", err, arguments)
	}
}
