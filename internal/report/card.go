package report

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/agentcard/agentcard/card"
	"github.com/agentcard/agentcard/internal/authdoc"
)

// AppendCard describes a card for a person.
func AppendCard(dst []byte, p Palette, c *card.Card) []byte {
	heading := func(title string) { dst = appendAll(dst, "\n", p.Bold, title, p.Reset, "\n") }
	row := func(indent, label string, values ...string) {
		for _, value := range values {
			if value != "" {
				dst = fmt.Appendf(dst, "%s%s%-10s%s %s\n", indent, p.Dim, label, p.Reset, Safe(value))
				label = ""
			}
		}
	}
	paragraph := func(indent, text string) {
		for line := range strings.Lines(text) {
			dst = appendAll(dst, indent, Safe(strings.TrimRight(line, "\r\n")), "\n")
		}
	}
	list := func(items []string) string { return strings.Join(items, ", ") }

	dst = appendAll(dst, p.Bold, Safe(cmp.Or(c.Name, "(no name)")), p.Reset, " ", Safe(c.Version), p.Dim, " (", string(c.Layout), " layout)", p.Reset, "\n")
	paragraph("  ", c.Description)
	row("  ", "Provider", strings.TrimSpace(c.Provider.Organization+" "+c.Provider.URL))
	row("  ", "Docs", c.DocumentationURL)
	row("  ", "Takes", list(c.DefaultInputModes))
	row("  ", "Gives", list(c.DefaultOutputModes))
	row("  ", "Supports", list(capabilities(c.Capabilities)))
	if len(c.Signatures) > 0 {
		row("  ", "Signed", Count(len(c.Signatures), "signature")+", not checked here: see `agentcard verify`")
	}

	heading("Endpoints")
	for _, i := range c.Interfaces {
		tenant := strings.TrimSuffix(", tenant "+i.Tenant, ", tenant ")
		paragraph("  ", Safe(fmt.Sprintf("%s (%s, A2A %s%s)", i.URL, cmp.Or(i.Binding, "no binding"), cmp.Or(i.ProtocolVersion, "version not stated"), tenant)))
	}
	if len(c.Interfaces) == 0 {
		paragraph("  ", "None is listed.")
	}

	heading("Auth")
	row("  ", "Needs", alternatives(c.Explain(c.Security))...)
	if len(c.Security) == 0 {
		paragraph("  ", "The card requires nothing that clients read, so they call without credentials.")
		for _, scheme := range c.Schemes {
			row("  ", "Defines", scheme.Explain())
		}
		if names := authdoc.ReadAuthentication(c.Doc().Root).Names; len(names) > 0 {
			row("  ", "Mentions", list(names)+`, but only in "authentication", a field of A2A 0.1`)
		}
	}

	heading(fmt.Sprintf("Skills (%d)", len(c.Skills)))
	for _, s := range c.Skills {
		dst = appendAll(dst, "  ", p.Bold, Safe(s.ID), p.Reset, "  ", Safe(s.Name), "\n")
		paragraph("    ", s.Description)
		row("    ", "Tags", list(s.Tags))
		row("    ", "Try", s.Examples...)
		row("    ", "Takes", list(s.InputModes))
		row("    ", "Gives", list(s.OutputModes))
		row("    ", "Needs", alternatives(c.Explain(s.Security))...)
	}

	heading("Clients")
	return AppendClients(dst, p, c.Clients())
}

func alternatives(lines []string) []string {
	for i := 1; i < len(lines); i++ {
		lines[i] = "or " + lines[i]
	}
	return lines
}

func capabilities(c card.Capabilities) []string {
	var names []string
	for i, flag := range [...]card.Flag{c.Streaming, c.PushNotifications, c.StateTransitionHistory, c.ExtendedCard} {
		if flag == card.On {
			names = append(names, [...]string{"streaming", "push notifications", "state history", "an extended card"}[i])
		}
	}
	for _, e := range c.Extensions {
		if e.Required {
			e.URI += " (required)"
		}
		names = append(names, e.URI)
	}
	return names
}
