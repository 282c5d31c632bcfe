package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/agentcard/agentcard/card"
	"github.com/agentcard/agentcard/internal/atomicfile"
	"github.com/agentcard/agentcard/internal/report"
	"github.com/agentcard/agentcard/lint"
)

// answers are what init needs to know, from flags or from its questions.
type answers struct {
	name, description, url, version string
	speaks, binding, auth           string
	skills                          []card.Skill
	streaming                       bool
}

func (a *app) initCommand() *cobra.Command {
	var given answers
	cmd := &cobra.Command{
		Use:   "init [FILE]",
		Short: "Write a first card, from flags or by asking",
		Long:  `Writes a valid card to FILE (agent-card.json by default, "-" for stdout), and overwrites nothing.` + "\nOn a terminal it asks for what the flags leave out.",
		Example: `  agentcard init
  agentcard init --name Tides --description "Predicts tides for Atlantic ports." --url https://tides.example.com/a2a \
    --skill "next-tide:Next tide:Gives the next high tide at a port.:tides,sea" --auth bearer --speaks both`,
		Args: wantArgs(0, 1, "one file at most"),
	}
	flags := cmd.Flags()
	flags.StringVar(&given.name, "name", "", "the agent's name")
	flags.StringVar(&given.description, "description", "", "what the agent does, and for whom")
	flags.StringVar(&given.url, "url", "", "the endpoint at which the agent takes requests")
	flags.StringVar(&given.version, "version", "1.0.0", "the agent's own version")
	skills := flags.StringArray("skill", nil, "a skill, as `ID[:NAME[:DESCRIPTION[:TAG,TAG]]]`; repeat it for more")
	flags.BoolVar(&given.streaming, "streaming", false, "promise that the server streams")
	speaks := choiceFlag(cmd, "speaks", "1.0", "the version of A2A that the server speaks", "1.0", "0.3", "both")
	binding := choiceFlag(cmd, "binding", "JSONRPC", "how requests travel", "JSONRPC", "HTTP+JSON", "GRPC")
	auth := choiceFlag(cmd, "auth", "", "what callers must send; none says that anyone may call", "none", "bearer", "api-key")
	format := formatFlag(cmd)
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		path := cmp.Or(append(args, "agent-card.json")...)
		exists := usagef("%s exists, and init overwrites nothing; name another file", path)
		if _, err := os.Lstat(path); err == nil {
			return exists
		}
		given.speaks, given.binding, given.auth = *speaks, *binding, *auth
		for _, flag := range *skills {
			given.skills = append(given.skills, parseSkill(flag))
		}
		assumed := !flags.Changed("speaks")
		if missing := given.missing(); len(missing) > 0 {
			if !isTerminal(a.stdin) {
				return usagef("give %s, or run init on a terminal to be asked", strings.Join(missing, ", "))
			}
			if err := a.ask(&given, assumed); err != nil {
				return err
			}
			assumed = false
		}
		c, err := a.firstCard(given, path)
		if err != nil {
			return err
		}
		if assumed {
			a.notef("The card says that your server speaks A2A 1.0. If it speaks 0.3, or both, use --speaks.")
		}
		if path == "-" {
			return a.printCard(c.Bytes())
		}
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := atomicfile.Create(path, c.Bytes(), 0o644); errors.Is(err, fs.ErrExist) {
			return exists
		} else if err != nil {
			return err
		}
		return a.announce(path, c, *format)
	}
	return cmd
}

func (g answers) missing() (flags []string) {
	for i, value := range []string{g.name, g.description, g.url} {
		if strings.TrimSpace(value) == "" {
			flags = append(flags, []string{"--name", "--description", "--url"}[i])
		}
	}
	return flags
}

// firstCard builds the card, and refuses one that would fail lint.
func (a *app) firstCard(g answers, path string) (*card.Card, error) {
	model := card.Card{
		Layout: map[string]card.Layout{"1.0": card.Layout10, "0.3": card.Layout03, "both": card.LayoutDual}[g.speaks],
		Name:   strings.TrimSpace(g.name), Description: strings.TrimSpace(g.description), Version: g.version,
		Capabilities:      card.Capabilities{Streaming: card.Off, PushNotifications: card.Off},
		DefaultInputModes: []string{"text/plain"}, DefaultOutputModes: []string{"text/plain"},
	}
	if g.streaming {
		model.Capabilities.Streaming = card.On
	}
	for _, version := range []string{"1.0", "0.3"} {
		if g.speaks == version || g.speaks == "both" {
			model.Interfaces = append(model.Interfaces, card.Interface{URL: strings.TrimSpace(g.url), Binding: g.binding, ProtocolVersion: version})
		}
	}
	switch g.auth {
	case "none":
		model.Security = []card.Requirement{{}}
	case "bearer":
		model.Schemes = []card.Scheme{{Name: "bearer", Type: card.HTTP, HTTPScheme: "Bearer"}}
	case "api-key":
		model.Schemes = []card.Scheme{{Name: "apiKey", Type: card.APIKey, In: "header", Parameter: "X-API-Key"}}
	}
	for _, scheme := range model.Schemes {
		model.Security = []card.Requirement{{{Scheme: scheme.Name}}}
	}
	if g.skills == nil { // 1.0 wants one, and the agent as a whole is the one skill that is surely true
		g.skills = []card.Skill{{Name: model.Name}}
	}
	for _, skill := range g.skills {
		model.Skills = append(model.Skills, completeSkill(skill, model.Description))
	}
	c, err := card.Build(model)
	if err != nil {
		return nil, usageError{err}
	}
	if r := lint.Check(c, lint.Options{}); r.Fails(lint.Error) {
		_, _ = a.stderr.Write(report.AppendFindings(nil, a.palette(a.stderr), path, r, lint.Error))
		return nil, usagef("the card would not work, so nothing was written")
	}
	return c, nil
}

func parseSkill(flag string) card.Skill {
	parts := append(strings.SplitN(flag, ":", 3), "", "")
	skill := card.Skill{ID: strings.TrimSpace(parts[0]), Name: strings.TrimSpace(parts[1]), Description: parts[2]}
	// A description may hold colons of its own, as in "Input: a port" or a URL. Tags follow theirs directly.
	if i := strings.LastIndex(parts[2], ":"); i >= 0 && !strings.HasPrefix(parts[2][i:], ": ") && !strings.ContainsAny(parts[2][i:], "/.") {
		skill.Description, skill.Tags = parts[2][:i], card.SplitList(parts[2][i+1:], ",")
	}
	if strings.Contains(skill.ID, " ") {
		skill.ID, skill.Name = "", cmp.Or(skill.Name, skill.ID)
	}
	return skill
}

func completeSkill(skill card.Skill, description string) card.Skill {
	skill.ID = cmp.Or(skill.ID, card.Slug(skill.Name), "main")
	skill.Name, skill.Description = cmp.Or(skill.Name, skill.ID), cmp.Or(strings.TrimSpace(skill.Description), description)
	if len(skill.Tags) == 0 {
		skill.Tags = []string{skill.ID}
	}
	return skill
}

func (a *app) announce(path string, c *card.Card, format string) error {
	urls := card.PublishURLs(c.Interfaces[0].URL)
	if format == "json" {
		return a.printJSON(map[string]any{"path": path, "layout": c.Layout, "publishAt": urls})
	}
	where := cmp.Or(append(urls, "/.well-known/agent-card.json on the agent's host")...)
	if len(urls) > 1 {
		where += "\n(or at " + urls[1] + ", if the host has several agents)"
	}
	return a.print([]byte(safeLines(fmt.Sprintf("Wrote %s in the %s layout.\nPublish it at %s\nNext: agentcard lint %[1]s, then agentcard serve %[1]s\n", path, c.Layout, where))))
}
