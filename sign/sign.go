// Package sign makes and checks the signatures of A2A Agent Cards.
//
// The official SDKs sign different bytes for one card, and some leave endpoints or auth out
// (see [Form]). [Sign] signs the whole card, adds the other forms where they are just as strong,
// and names the SDKs that will reject the result. [Verify] accepts every form, and says what a
// signature leaves uncovered. The package does no I/O: callers read keys, and fetch a "jku"
// that [KeySetURLs] gives them.
package sign

import (
	"errors"
	"fmt"
	"net/url"
	"slices"

	"github.com/agentcard/agentcard/card"
	"github.com/agentcard/agentcard/internal/jsondoc"
	"github.com/agentcard/agentcard/internal/spec"
)

// Options adjust [Sign]. The zero value leaves nothing of meaning unsigned.
type Options struct {
	// For names clients whose form is signed even if it leaves something open.
	// A card is only as safe as its weakest signature: see [Signed.Open].
	For []card.Client
	// JKU is the URL at which the public key set is published.
	JKU string
}

// Check reports what is wrong with the options, whatever the card.
func (o Options) Check() error {
	for _, client := range o.For {
		if !slices.ContainsFunc(verifyingClients[:], func(c verifyingClient) bool { return c.client == client }) {
			return fmt.Errorf("%q is no client that checks signatures; choose from js-1.0, python-1.0, python-0.3 and go-1.0", client)
		}
	}
	if u, err := url.Parse(o.JKU); o.JKU != "" && (err != nil || u.Host == "" || u.User != nil || u.Scheme != "https" && u.Scheme != "http") {
		return errors.New("the jku must be an absolute URL without a user name, such as https://agent.example.com/.well-known/jwks.json")
	}
	return nil
}

// Signed is the outcome of [Sign].
type Signed struct {
	// Card is the signed card. Its text is the input's, but for Dropped, "signatures" and a byte-order mark.
	Card *card.Card `json:"-"`
	// Forms names the new signatures, in order. Forms with the same bytes share one.
	Forms []Form `json:"forms"`
	// Dropped holds the RFC 6901 pointers of the default values that were removed.
	Dropped []string `json:"dropped"`
	// Discarded counts other keys' signatures that went because dropping those values changed the card.
	Discarded int `json:"discarded"`
	// Rejections names the SDKs that won't accept the new signatures.
	Rejections []Rejection `json:"rejections"`
	// Open is what the forms that Options.For asked for leave unsigned.
	Open []Opening `json:"open"`
}

// An Opening is what anyone can change or remove without breaking the signature that was made for a client.
type Opening struct {
	Client   card.Client `json:"client"`
	Form     Form        `json:"form"`
	Pointers []string    `json:"pointers"`
}

// String gives the opening as one line, with the first few pointers.
func (o Opening) String() string {
	return fmt.Sprintf("the signature for %s leaves open %s", o.Client, summarize(o.Pointers))
}

// Sign signs a card as section 8.4 of the specification says, and leaves c as it is. It replaces the
// signatures with the key's id. The same card, key and options give the same bytes, except with RSA-PSS.
//
// The error is a [*card.Refusal] for a card that clients could read in different ways, or that
// a client of Options.For would coerce or fail on.
func Sign(c *card.Card, key *Key, options Options) (*Signed, error) {
	if err := options.Check(); err != nil {
		return nil, err
	}
	if f := findAmbiguity(c.Doc().Root); f != nil {
		return nil, f.refusal(c.Doc(), "")
	}
	if f := checkSignatureList(c.Doc().Root.Get("signatures")); f != nil {
		return nil, f.refusal(c.Doc(), "")
	}
	doc, err := jsondoc.Parse(c.Bytes())
	if err != nil {
		return nil, err
	}
	doc.DropBOM = true
	s := &Signed{Dropped: dropDefaults(doc.Root, c.Spec())}
	ps := newPayloads(card.FromDoc(doc))
	chosen, err := s.choose(ps, options.For)
	if err != nil {
		return nil, err
	}
	var entries []*jsondoc.Value
	var matches []match
	for _, p := range chosen {
		protected, signature, err := key.sign(p.bytes, options.JKU)
		if err != nil {
			return nil, fmt.Errorf("signing with the %s: %w", key, err)
		}
		entries = append(entries, jsondoc.NewObject(jsondoc.NewString(protected).As("protected"), jsondoc.NewString(signature).As("signature")))
		s.Forms, matches = append(s.Forms, p.form), append(matches, match{header{Alg: key.Algorithm(), Typ: "JOSE"}, p.bytes})
	}
	s.Rejections = predict(ps, matches)
	list := s.merge(doc.Root.Get("signatures"), key, entries)
	if list.Len() > MaxSignatures {
		f := fault{doc.Root.Get("signatures"), fmt.Sprintf("the card would have %d signatures, and the limit is %d; remove those of retired keys", list.Len(), MaxSignatures)}
		return nil, f.refusal(doc, "")
	}
	doc.Root.Set("signatures", list)
	if s.Card, err = card.Parse(doc.Bytes()); err != nil {
		return nil, err
	}
	return s, nil
}

// choose returns the distinct payloads to sign, and fills in Open.
func (s *Signed) choose(ps *payloads, wanted []card.Client) ([]*payload, error) {
	var chosen []*payload
	add := func(p *payload) {
		if !slices.ContainsFunc(chosen, p.sameBytes) {
			chosen = append(chosen, p)
		}
	}
	add(ps.of(Raw))
	add(ps.of(Spec))
	doc := ps.card.Doc()
	for _, c := range verifyingClients {
		p, asked := ps.of(c.form), slices.Contains(wanted, c.client)
		switch {
		case c.form == Raw:
		case asked && p.fault != nil:
			return nil, p.fault.refusal(doc, fmt.Sprintf(", so %s would fail on the card or check another one than you wrote; mend that, or sign without that client", c.client))
		case asked:
			if open := leftOpen(doc.Root, p); open != nil {
				s.Open = append(s.Open, Opening{c.client, c.form, open})
			}
			add(p)
		case p.fault == nil && ps.card.Layout != card.LayoutDual && leftOpen(doc.Root, p) == nil:
			add(p)
		}
	}
	return chosen, nil
}

// merge returns the new list of signatures. The new entries take the place of the key's old ones. They also
// go before any entry whose header is no JSON, because Python's verifier gives up there.
func (s *Signed) merge(old *jsondoc.Value, key *Key, entries []*jsondoc.Value) *jsondoc.Value {
	var list []*jsondoc.Value
	for _, entry := range old.Elements() {
		h, err := readHeader(entry)
		if err != nil || h.Kid == key.ID() {
			list, entries = append(list, entries...), nil
		}
		switch {
		case h.Kid == key.ID():
		case len(s.Dropped) > 0:
			s.Discarded++
		default:
			list = append(list, entry)
		}
	}
	return jsondoc.NewArray(append(list, entries...)...)
}

// checkSignatureList finds a wrong type among the old signatures, on which the SDKs would fail before they reach the new one.
func checkSignatureList(list *jsondoc.Value) *fault {
	if !list.IsSet() {
		return nil
	}
	p := projection{form: Pruned, version: spec.V100}
	if p.value(list, spec.Card.Field("signatures").Type); p.fault != nil {
		p.fault.message += "; remove it, and sign again"
	}
	return p.fault
}

func (f *fault) refusal(doc *jsondoc.Doc, more string) *card.Refusal {
	start, _ := f.at.KeySpan()
	at := jsondoc.NewLocator(doc.Source).At(start)
	return &card.Refusal{Code: card.InputSemanticInvalid, Message: f.message + more, Line: at.Line, Column: at.Column}
}
