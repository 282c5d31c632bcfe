package lsp

import (
	"errors"
	"path"
	"strings"

	"go.lsp.dev/uri"

	"github.com/agentcard/agentcard/card"
	"github.com/agentcard/agentcard/internal/input"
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
	// wasCard and wasOther say what the text was when it last was JSON.
	wasCard, wasOther bool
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
		d.wasCard, d.wasOther = err == nil, err != nil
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

// isCard reports whether the text is a card, or one that is half typed.
func (d *document) isCard() bool {
	switch d.parse(); {
	case d.wasCard:
		return true
	case d.refusal.Code == card.FormatMismatch:
		return false
	case d.hasCardName():
		return true
	case !strings.Contains(d.text.content, `":`) || !card.MayBeCard([]byte(d.text.content)):
		return false
	case !d.wasOther:
		return true
	}
	_, err := card.Parse(newSketch(d.text.content, -1).root.Compact())
	return err == nil
}

// wantsHelp also holds for the start of a card, such as {}, in a file that is named like one.
func (d *document) wantsHelp() bool {
	if len(d.text.content) > card.MaxBytes {
		return false
	}
	name := strings.ToLower(path.Base(d.uri))
	suggestsCard := strings.Contains(name, "card") || strings.Contains(name, "agent")
	return d.isCard() || d.hasCardName() || suggestsCard && card.MayBeCard([]byte(d.text.content))
}
