package form

import (
	"strings"

	"github.com/agentcard/agentcard/internal/jsondoc"
	"github.com/agentcard/agentcard/internal/spec"
)

func (p *page) agentSection(root *object) *Node {
	section := p.group(kindSection, "agent", "Agent")
	section.Hint = "Who it is, for people and for other agents."
	name, version := p.text(root, "", "name", "Name"), p.text(root, "", "version", "Version")
	version.Hint = "Raise it whenever the card changes."
	return section.add(p.columns("identity", name, version), p.prose(root, "", "description", "Description"))
}

func (p *page) providerSection(root *object) *Node {
	section := p.group(kindSection, "about", "Provider and links")
	section.Hint = "What you leave empty is left out of the card."
	documentation, icon := p.text(root, "", "documentationUrl", "Documentation URL"), p.text(root, "", "iconUrl", "Icon URL")
	documentation.Placeholder, icon.Placeholder = "https://example.com/docs", "https://example.com/icon.png"
	return section.add(p.stands(p.providerFields(root.child("provider")), root.value, "provider"), p.columns("links", documentation, icon))
}

// providerFields are optional as a pair: with both empty, the card has no provider.
func (p *page) providerFields(provider *object) *Node {
	pair := p.columns("provider")
	for _, field := range [][2]string{{"organization", "Provider"}, {"url", "Provider URL"}} {
		n := p.text(provider, "provider-", field[0], field[1])
		write := n.edit
		n.Optional, n.edit = true, func(value string) error {
			err := write(value)
			if provider.value.Members() != nil && provider.value.Len() == 0 {
				provider.value.Remove()
			}
			return err
		}
		pair.add(n)
	}
	return pair
}

func (p *page) capabilitiesSection(root *object) *Node {
	section := p.group(kindSection, "capabilities", "Capabilities")
	section.Hint = "Tick only what the server implements: callers rely on it."
	capabilities := root.child("capabilities")
	section.add(p.check(capabilities, "", "streaming", "Streaming"), p.check(capabilities, "", "pushNotifications", "Push notifications"))
	if p.speaks().Has(spec.Legacy) {
		section.add(p.check(capabilities, "", "stateTransitionHistory", "State transition history"))
	}
	extended := p.check(capabilities, "", "extendedAgentCard", "Extended card")
	const legacyName = "supportsAuthenticatedExtendedCard"
	extended.On = extended.On || root.get(legacyName).IsTrue()
	extended.edit = func(value string) error {
		if p.speaks().Has(spec.V100) || value != "true" {
			p.put(capabilities, "extendedAgentCard", trueOrAbsent(value))
		}
		if p.speaks().Has(spec.Legacy) || value != "true" {
			p.put(root, legacyName, trueOrAbsent(value))
		}
		return nil
	}
	return p.stands(section.add(p.stands(extended, root.value, legacyName)), root.value, "capabilities")
}

func (p *page) modesSection(root *object) *Node {
	section := p.group(kindSection, "modes", "Default modes")
	section.Hint = "A promise that every skill takes and gives these, unless it lists its own."
	return section.add(p.modes(root, "", "defaultInputModes", "Input modes"), p.modes(root, "", "defaultOutputModes", "Output modes"))
}

func (p *page) modes(o *object, prefix, name, label string) *Node {
	picker := p.chips(Look{ID: prefix + name, Label: label, Code: true}, spec.MediaTypes, displayEach(o.get(name)), func(modes []string) {
		p.putList(o, name, jsondoc.NewStrings(modes...))
	})
	return p.stands(p.withEntry(picker, "Another media type", strings.EqualFold), o.value, name)
}

func (p *page) signatureNote() *Node {
	if len(p.card.Signatures) == 0 {
		return nil
	}
	if p.isAsOpened() {
		return p.note("signed", "info", "This card is signed. If you edit it, its signature will no longer hold.")
	}
	note := p.note("signed", "warning", "You have edited a signed card, so its signature will no longer hold. Remove it, and sign the result again with `agentcard sign`.")
	return note.add(p.button("signed-remove", "", "Remove the signature", func() {
		p.root().Delete("signatures")
		p.removed("the signature", "name")
	}))
}

// formatNote is for a minified card, whose formatting is kept like any other.
func (p *page) formatNote() *Node {
	if len(p.lines) > 1 {
		return nil
	}
	return p.note("minified", "info", "This card is written on one line, and stays so.").add(p.button("minified-indent", "", "Indent it", func() {
		_ = p.read(string(p.root().Pretty())) // past the size limit, it stays as it is
		p.focus = "name"
	}))
}
