package scan

import (
	"cmp"
	"fmt"
	"net/http"
	"strings"

	"github.com/agentcard/agentcard/card"
	"github.com/agentcard/agentcard/internal/jsondoc"
	"github.com/agentcard/agentcard/internal/report"
)

// basicChecks are the four that make the basic verdict.
func (v *visit) basicChecks() []Check {
	reachable := v.reachable()
	json, fields, skills := skipped("nothing was fetched"), skipped("there is no JSON to check"), skipped("there is no JSON to check")
	switch {
	case v.card != nil:
		json, fields, skills = passed("well-formed JSON"), requiredFields(v.card), hasSkills(v.card)
	case reachable.Status == Pass:
		json = failed(explain(v.found.Err))
		if strings.Contains(v.found.Response.Header.Get("Content-Type"), "html") {
			json.Remedy = "serve the card ahead of any route that answers every path with a page"
		}
	}
	return []Check{reachable.named("reachable"), json.named("json"), fields.named("required-fields"), skills.named("skills")}
}

func (v *visit) reachable() Check {
	if v.found.Status() == http.StatusOK && (v.found.Err == nil || refusalIn(v.found.Err) != nil) {
		return passed("HTTP 200 from " + v.found.Response.URL)
	}
	cause, remedy := explain(v.found.Err)
	switch {
	case v.host != nil && v.host.listed > 0:
		cause += "; the host lists " + report.Count(v.host.listed, "agent") + " elsewhere"
		remedy = "scan an agent's own address, such as " + cmp.Or(v.host.example, "the host followed by its path")
	case wantsAuth(v.found.Status()) && v.found.URL == v.current.URL && v.prefix == "":
		remedy += "; if the agent lives under a path, give that path in the address"
	}
	return failed(v.found.URL+": "+cause, remedy)
}

func requiredFields(c *card.Card) Check {
	var missing, examples []string
	if strings.TrimSpace(c.Name) == "" {
		missing, examples = append(missing, "name"), append(examples, `"name": "Tides"`)
	}
	if strings.TrimSpace(c.Version) == "" {
		missing, examples = append(missing, "version"), append(examples, `"version": "1.0.0"`)
	}
	if missing == nil {
		return passed("it has a name and a version")
	}
	return failed("it has no "+strings.Join(missing, " and no "), "write text that isn't empty, as in "+strings.Join(examples, ", "))
}

func hasSkills(c *card.Card) Check {
	const remedy = `list what the agent does, as in "skills": [{"id": "next-tide", "name": "Next tide", "description": "…", "tags": ["tides"]}]`
	for _, skill := range c.Skills {
		if strings.TrimSpace(skill.ID) != "" && strings.TrimSpace(skill.Name) != "" {
			return passed(report.Count(len(c.Skills), "skill"))
		}
	}
	switch list := c.Doc().Root.Get("skills"); {
	case list != nil && list.Kind() != jsondoc.Array:
		return failed(fmt.Sprintf("skills is %s, not a list", list.Kind()), remedy)
	case list.Len() > 0:
		return failed("no skill has both an id and a name", remedy)
	}
	return failed("it has no skills", remedy)
}
