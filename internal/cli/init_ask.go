package cli

import (
	"errors"
	"strings"

	"charm.land/huh/v2"

	"github.com/agentcard/agentcard/card"
)

// ask fills in the answers that the flags left out.
func (a *app) ask(g *answers, askSpeaks bool) error {
	var agent, server []huh.Field
	text := func(fields *[]huh.Field, value *string, title, hint string, check func(string) error) {
		if strings.TrimSpace(*value) == "" {
			*fields = append(*fields, huh.NewInput().Title(title).Description(hint).Value(value).Validate(check))
		}
	}
	text(&agent, &g.name, "Name", "As people will see it in lists.", notBlank)
	text(&agent, &g.description, "Description", "What the agent does, and for whom.", notBlank)
	text(&agent, &g.url, "Endpoint", "Where it takes requests, such as https://agent.example.com/a2a", func(url string) error {
		if card.PublishURLs(url) == nil && g.binding != "GRPC" {
			return errors.New("write an absolute URL that starts with https://")
		}
		return nil
	})
	if askSpeaks {
		server = append(server, huh.NewSelect[string]().Title("Which version of A2A does the server speak?").Value(&g.speaks).Options(
			huh.NewOption("1.0 (SDKs from 1.0 on)", "1.0"), huh.NewOption("0.3", "0.3"), huh.NewOption("Both", "both")))
	}
	if g.auth == "" {
		server = append(server, huh.NewSelect[string]().Title("What must callers send?").Value(&g.auth).Options(
			huh.NewOption("A bearer token", "bearer"), huh.NewOption("An API key in X-API-Key", "api-key"), huh.NewOption("Nothing: anyone may call", "none")))
	}
	var skill []huh.Field
	var name, description, tags string
	if len(g.skills) == 0 {
		text(&skill, &name, "First skill", "One thing that the agent can be asked to do.", notBlank)
		text(&skill, &description, "What does it do?", "What goes in, what comes out, and what it won't do.", notBlank)
		text(&skill, &tags, "Tags", "Two to four, with commas between them.", notBlank)
	}
	var groups []*huh.Group
	for _, fields := range [][]huh.Field{agent, server, skill} {
		if len(fields) > 0 {
			groups = append(groups, huh.NewGroup(fields...))
		}
	}
	if err := huh.NewForm(groups...).WithInput(a.stdin).WithOutput(a.stderr).RunWithContext(a.ctx); errors.Is(err, huh.ErrUserAborted) {
		return denial{errors.New("stopped, and nothing was written")}
	} else if err != nil {
		return err
	}
	if len(skill) > 0 {
		g.skills = []card.Skill{{Name: strings.TrimSpace(name), Description: description, Tags: card.SplitList(tags, ",")}}
	}
	return nil
}

func notBlank(text string) error {
	if strings.TrimSpace(text) == "" {
		return errors.New("this can't be empty")
	}
	return nil
}
