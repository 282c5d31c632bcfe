package cli

import (
	"flag"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"github.com/agentcard/agentcard/internal/testenv"
)

var update = flag.Bool("update", false, "write docs/commands.md again")

func allCommands(cmd *cobra.Command) []*cobra.Command {
	list := []*cobra.Command{cmd}
	for _, sub := range cmd.Commands() {
		list = append(list, allCommands(sub)...)
	}
	return list
}

func TestEveryCommandHasAnExample(t *testing.T) {
	for _, cmd := range allCommands((&app{}).rootCommand()) {
		if cmd.Short == "" || !strings.Contains(cmd.Example, cmd.Name()) {
			t.Errorf("%s lacks a summary or an example", cmd.CommandPath())
		}
	}
}

// The examples in the help, and the docs' commands that no test can run, must at least use flags that exist.
func TestExamplesUseRealFlags(t *testing.T) {
	texts := ""
	for _, cmd := range allCommands((&app{}).rootCommand()) {
		texts += cmd.Example + "\n"
	}
	for _, page := range testenv.Files(t, testenv.Repo("*.md"), testenv.Repo("docs", "*.md")) {
		texts += string(page.Data)
	}
	commandLine := regexp.MustCompile(`(?m)^[ $]*agentcard ([a-z][^|#>\n]*)`)
	for _, match := range commandLine.FindAllStringSubmatch(strings.ReplaceAll(texts, "\\\n", " "), -1) {
		words := strings.Fields(match[1])
		cmd, _, err := (&app{}).rootCommand().Find(words)
		if err != nil {
			t.Errorf("agentcard %s: %v", match[1], err)
		}
		for _, word := range words {
			if name, ok := strings.CutPrefix(strings.Split(word, "=")[0], "--"); ok && err == nil && name != "help" && cmd.Flag(name) == nil {
				t.Errorf("agentcard %s: there is no --%s", match[1], name)
			}
		}
	}
}

func TestTheCommandReferenceIsCurrent(t *testing.T) {
	text := "# Commands\n\nThis is each command's `--help`. [reference.md](reference.md) has what holds for all of them.\n"
	for _, cmd := range allCommands((&app{}).rootCommand())[1:] {
		if strings.Contains(cmd.CommandPath(), " completion") || cmd.Name() == "help" {
			continue // cobra wrote their help
		}
		text += fmt.Sprintf("\n## %s\n\n%s.\n\n```text\n%s\n", cmd.CommandPath(), cmd.Short, cmd.UseLine())
		for _, part := range []string{cmd.Long, cmd.LocalFlags().FlagUsages(), cmd.Example} {
			if part != "" {
				text += "\n" + strings.TrimRight(part, "\n") + "\n"
			}
		}
		text += "```\n"
	}
	path := testenv.Repo("docs", "commands.md")
	if *update {
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if string(testenv.Files(t, path)[0].Data) != text {
		t.Error("docs/commands.md is stale: run go test ./internal/cli -run CommandReference -update")
	}
}
