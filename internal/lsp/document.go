package lsp

import (
	"errors"
	"path"
	"slices"
	"strings"

	"go.lsp.dev/uri"

	"github.com/agentcard/agentcard/card"
	"github.com/agentcard/agentcard/internal/input"
	"github.com/agentcard/agentcard/internal/spec"
)

// A document is a file that the editor has open. Editors send every JSON file, not only cards.
type document struct {
	uri     string
	version int32
	text    *text
	// stale is set until the findings for this text are sent.
	stale, closed bool

	// Either card or refusal is set, once parse has run.
	card    *card.Card
	refusal *card.Refusal
	// wasCard says what the text was when it last was JSON.
	wasCard bool
}

func (d *document) set(content string, version int32) {
	d.text, d.version, d.stale, d.card, d.refusal = newText(content), version, true, nil, nil
}

func (d *document) parse() {
	if d.card != nil || d.refusal != nil {
		return
	}
	var err error
	d.card, err = card.Parse([]byte(d.text.content))
	if d.refusal, _ = errors.AsType[*card.Refusal](err); err == nil || d.refusal.Code == card.FormatMismatch {
		d.wasCard = err == nil && (d.wasCard || d.nameSuggestsCard() || isUnmistakable(d.card))
	}
}

// path returns the file's path, or a name in the working directory for a buffer that has none.
func (d *document) path() string {
	if u, err := uri.Parse(d.uri); err == nil && u.IsFile() {
		return u.FsPath()
	}
	return input.Stdin
}

func (d *document) hasCardName() bool {
	name := path.Base(d.uri)
	return name == "agent-card.json" || name == "agent.json"
}

func (d *document) nameSuggestsCard() bool {
	name := strings.ToLower(path.Base(d.uri))
	return strings.Contains(name, "card") || strings.Contains(name, "agent")
}

// isUnmistakable asks for more than [card.Parse] does, which takes whatever has skills, or a url and a version.
// So do résumés, plugin manifests and package lists, and nobody asked to have those linted.
func isUnmistakable(c *card.Card) bool {
	has := func(name string) bool { return spec.Get(c.Doc().Root, name) != nil }
	if slices.ContainsFunc([]string{"supportedInterfaces", "preferredTransport", "defaultInputModes", "defaultOutputModes"}, has) {
		return true
	}
	marks := 0
	for _, mark := range []bool{
		has("url"), has("capabilities"), has("protocolVersion"),
		slices.ContainsFunc(c.Skills, func(s card.Skill) bool { return s.ID != "" }),
		slices.ContainsFunc(c.Skills, func(s card.Skill) bool { return len(s.Tags)+len(s.Examples) > 0 }),
	} {
		if mark {
			marks++
		}
	}
	return marks >= 2
}

// isCard reports whether the text is a card, or one that is half typed.
func (d *document) isCard() bool {
	switch d.parse(); {
	case d.wasCard:
		return true
	case d.card != nil || d.refusal.Code == card.FormatMismatch:
		return false
	case d.hasCardName():
		return true
	case !card.MayBeCard([]byte(d.text.content)):
		return false
	case len(d.text.content) > card.MaxBytes:
		return d.nameSuggestsCard()
	}
	c, err := card.Parse(newSketch(d.text.content, -1).root.Compact())
	return err == nil && (d.nameSuggestsCard() || isUnmistakable(c))
}

// wantsHelp also holds for the start of a card, such as {}, in a file that is named like one.
func (d *document) wantsHelp() bool {
	if len(d.text.content) > card.MaxBytes {
		return false
	}
	return d.isCard() || d.hasCardName() || d.nameSuggestsCard() && card.MayBeCard([]byte(d.text.content))
}
