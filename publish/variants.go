package publish

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/agentcard/agentcard/card"
	"github.com/agentcard/agentcard/internal/jsondoc"
	"github.com/agentcard/agentcard/sign"
)

// ErrSigned says that [Options.BaseURL] was given for a signed card.
var ErrSigned = errors.New("the card is signed, and moving its endpoints would break the signature")

// variants are the cards that one source becomes. current is nil where 1.0 clients get the general one too.
type variants struct {
	source, general, current *card.Card
	notes                    []string
}

func prepare(c *card.Card, options Options, jku string) (v *variants, err error) {
	if c.Doc().HasBOM() { // Go's clients can't parse one, and no signature covers it
		if c, err = card.Parse(c.Bytes()[len(jsondoc.BOM):]); err != nil {
			return nil, err
		}
	}
	v = &variants{source: c, general: c}
	isSigned := len(c.Signatures) > 0
	switch {
	case isSigned && options.BaseURL != "":
		return nil, ErrSigned
	case options.BaseURL != "":
		if v.general, err = card.Rebase(c, options.BaseURL); err != nil {
			return nil, err
		}
	}
	if !isSigned {
		v.chooseLayouts(slices.Contains(options.For, card.JS10))
	}
	v.noteReaders()
	switch {
	case options.Key != nil && isSigned:
		v.note("the card is already signed, so it is served as it is, and the key adds no signature")
	case options.Key != nil:
		err = v.sign(options.Key, sign.Options{For: options.For, JKU: jku})
	}
	return v, err
}

// chooseLayouts leaves a card for one generation as it is. A layout that would lose auth or an endpoint is not served.
func (v *variants) chooseLayouts(dualOnly bool) {
	source := v.general
	hasLegacy := slices.ContainsFunc(source.Interfaces, card.Interface.IsLegacy)
	hasCurrent := slices.ContainsFunc(source.Interfaces, func(i card.Interface) bool { return !i.IsLegacy() })
	if needsDual := hasLegacy || dualOnly && len(source.Schemes) > 0; !hasCurrent || !needsDual {
		return
	}
	if dual, err := card.Convert(source, card.LayoutDual, card.ConvertOptions{}); err == nil {
		v.general = dual.Card
	} else {
		v.note("the card is served as written in place of the dual layout: %v", err)
	}
	if dualOnly {
		return
	}
	if pure, err := card.Convert(source, card.Layout10, card.ConvertOptions{}); err == nil {
		v.current = pure.Card
	} else {
		v.note("1.0 clients get no layout of their own: %v", err)
	}
}

// servedTo returns the card that a client gets. Python 1.x sends A2A-Version only through
// its ClientFactory, so it is held to the variant that it gets without.
func (v *variants) servedTo(client card.Client) *card.Card {
	if client == card.JS10 && v.current != nil {
		return v.current
	}
	return v.general
}

func (v *variants) noteReaders() {
	var faults []string
	clients := map[string][]string{}
	for i, p := range v.general.Clients() {
		if served := v.servedTo(p.Client); served != v.general {
			p = served.Clients()[i]
		}
		if p.Verdict != card.OK {
			fault := fmt.Sprintf("%s: %s; %s", p.Verdict, p.Reason, p.Remedy)
			if clients[fault] == nil {
				faults = append(faults, fault)
			}
			clients[fault] = append(clients[fault], string(p.Client))
		}
	}
	for _, fault := range faults {
		v.note("for %s the card is %s", strings.Join(clients[fault], ", "), fault)
	}
}

// sign signs each variant, and notes the objections of the clients that get it.
func (v *variants) sign(key *sign.Key, options sign.Options) error {
	general, err := sign.Sign(v.general, key, options)
	if err != nil {
		return err
	}
	v.general = general.Card
	if v.current == nil {
		v.noteSigning("", general, card.Go10, card.JS10, card.Python10, card.Python03)
		return nil
	}
	options.For = slices.DeleteFunc(slices.Clone(options.For), func(c card.Client) bool { return c == card.Python03 })
	current, err := sign.Sign(v.current, key, options)
	if err != nil {
		return err
	}
	v.current = current.Card
	v.noteSigning("in the dual layout, ", general, card.Go10, card.Python10, card.Python03)
	v.noteSigning("in the 1.0 layout, ", current, card.JS10, card.Python10)
	return nil
}

func (v *variants) noteSigning(where string, signed *sign.Signed, clients ...card.Client) {
	for _, rejection := range signed.Rejections {
		if rejection.Client == card.JS10 && signed.Card.Layout == card.Layout10 && len(signed.Card.Schemes) > 0 {
			rejection.Remedy = "--for js-1.0 serves the dual layout to every client, and signs it in that client's form too"
		}
		if slices.Contains(clients, rejection.Client) {
			v.note("%s%s", where, rejection)
		}
	}
	for _, opening := range signed.Open {
		v.note("%s%s", where, opening)
	}
}

func (v *variants) note(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); !slices.Contains(v.notes, note) {
		v.notes = append(v.notes, note)
	}
}

func (v *variants) document() *document { return newDocument(v.text(v.general), v.text(v.current)) }

// text leaves the white space out of whatever the author didn't write: the dual layout
// would often outgrow net/http's 4 KiB buffer, and then take a second system call.
func (v *variants) text(c *card.Card) []byte {
	switch {
	case c == nil:
		return nil
	case c.Doc().Source == v.source.Doc().Source:
		return c.Bytes()
	}
	return c.Doc().Root.Compact()
}
