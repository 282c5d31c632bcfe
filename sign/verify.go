package sign

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/go-jose/go-jose/v4"

	"github.com/agentcard/agentcard/card"
	"github.com/agentcard/agentcard/internal/jsondoc"
)

// MaxSignatures is the most signatures that a card may have.
const MaxSignatures = 32

// A Status is the verdict on a card or on one signature. Only Valid means that the card can be trusted.
type Status string

// The statuses.
const (
	// Valid: trusted keys signed everything of meaning.
	Valid Status = "valid"
	// Partial: a trusted key signed some of the card, and anyone could have written the rest.
	Partial Status = "partial"
	// Invalid: the card was changed, or its signatures are not acceptable.
	Invalid Status = "invalid"
	// UnknownKey: none of the trusted keys has the signature's id.
	UnknownKey Status = "unknown-key"
	// Unsigned: the card has no signature.
	Unsigned Status = "unsigned"
)

// A Result is the verdict on a card.
type Result struct {
	Status Status `json:"status"`
	// Reason says in a sentence why the status is not Valid.
	Reason string `json:"reason,omitempty"`
	// Uncovered holds, for Partial, the RFC 6901 pointers of what lies outside every matching signature.
	Uncovered  []string    `json:"uncovered"`
	Signatures []Signature `json:"signatures"`

	payloads *payloads
	matches  []match
}

// A Signature is the verdict on one entry of "signatures".
type Signature struct {
	KeyID     string `json:"kid"`
	Algorithm string `json:"alg"`
	JKU       string `json:"jku,omitempty"`
	Status    Status `json:"status"`
	// Form is the form that matched, and empty if none did. Of forms with the same bytes it is the first.
	Form Form `json:"form"`
	// Uncovered holds the pointers of what this signature alone leaves out.
	Uncovered []string `json:"uncovered"`
	Reason    string   `json:"reason,omitempty"`
}

// A match is a signature by a trusted key, and the bytes that it is over.
type match struct {
	header
	bytes []byte
}

// Verify checks a card's signatures, in all five forms, against the keys that the caller trusts.
// It takes no key from the card. A set may be nil.
func Verify(c *card.Card, trusted ...*KeySet) *Result {
	root := c.Doc().Root
	list := root.Get("signatures")
	r := &Result{Status: Invalid, Uncovered: []string{}, Signatures: []Signature{}, payloads: newPayloads(c)}
	switch first, second := findTwins(root, false); {
	case first != nil && (list.Len() > 0 || second.Key() == "signatures"):
		r.Reason = twinFault(first, second).message
	case list.IsSet() && list.Kind() != jsondoc.Array:
		r.Reason = fmt.Sprintf("/signatures is %s where a list belongs", list.Kind())
	case list.Len() == 0:
		r.Status, r.Reason = Unsigned, "the card has no signature"
	case list.Len() > MaxSignatures:
		r.Reason = fmt.Sprintf("the card has %d signatures, and the limit is %d", list.Len(), MaxSignatures)
	default:
		v := verifier{Result: r, root: root, trusted: trusted, outside: map[*payload][]string{}}
		for _, entry := range list.Elements() {
			r.Signatures = append(r.Signatures, v.check(entry))
		}
		v.conclude()
	}
	return r
}

type verifier struct {
	*Result
	root    *jsondoc.Value
	trusted []*KeySet
	signed  []*payload
	outside map[*payload][]string
	// mismatch is the reason of the first signature that names a trusted key and fails.
	mismatch string
}

func (v *verifier) check(entry *jsondoc.Value) Signature {
	h, err := readHeader(entry)
	s := Signature{KeyID: h.Kid, Algorithm: h.Alg, JKU: h.JKU, Status: Invalid, Uncovered: []string{}}
	if err == nil {
		err = h.check()
	}
	if err != nil {
		s.Reason = err.Error()
		return s
	}
	keys := v.keysFor(h.Kid)
	if len(keys) == 0 {
		s.Status, s.Reason = UnknownKey, fmt.Sprintf("no trusted key has the id %.80q", h.Kid)
		return s
	}
	p := v.find(entry, keys)
	if p != nil {
		v.matches = append(v.matches, match{h, p.bytes})
	}
	switch {
	case p == nil:
		s.Reason = "the card was changed after signing, or another key signed it"
	case p.form == resolved:
		s.Reason = "it was made without the card's securitySchemes, as JavaScript 1.x signs a card in its typed form, so anyone could have written them"
	default:
		s.Status, s.Form = Valid, p.form
		if outside := v.cover(p); outside != nil {
			s.Status, s.Uncovered = Partial, outside
		}
		return s
	}
	if v.mismatch == "" {
		v.mismatch = s.Reason
	}
	return s
}

func (v *verifier) keysFor(id string) (keys []jose.JSONWebKey) {
	for _, set := range v.trusted {
		for i := 0; set != nil && i < len(set.keys); i++ {
			if key := &set.keys[i]; key.KeyID == id || key.KeyID == "" {
				keys = append(keys, *key)
			}
		}
	}
	return keys
}

// find returns the payload that the entry signs, or nil.
func (v *verifier) find(entry *jsondoc.Value, keys []jose.JSONWebKey) *payload {
	var order, seen []*payload
	try := func(p *payload) bool {
		return slices.ContainsFunc(keys, func(key jose.JSONWebKey) bool {
			return verifies(entry.Get("protected").Str(), entry.Get("signature").Str(), p.bytes, key)
		})
	}
	// One signer signs each form once, so bytes that an earlier signature matched are tried last.
	for _, form := range append(forms[:], resolved) {
		p := v.payloads.of(form)
		switch {
		case p.bytes == nil, slices.ContainsFunc(seen, p.sameBytes):
			continue
		case slices.Contains(v.signed, p):
			order = append(order, p)
		case try(p):
			return p
		}
		seen = append(seen, p)
	}
	if i := slices.IndexFunc(order, try); i >= 0 {
		return order[i]
	}
	return nil
}

func (p *payload) sameBytes(other *payload) bool { return bytes.Equal(p.bytes, other.bytes) }

// cover notes that p is signed, and returns what that leaves out.
func (v *verifier) cover(p *payload) []string {
	if outside, known := v.outside[p]; known {
		return outside
	}
	same := []*payload{p}
	outside := uncovered(v.root, p)
	if outside != nil { // the signer may have used a later form, which gets more of this card into the same bytes
		for _, form := range forms {
			if other := v.payloads.of(form); other != p && other.sameBytes(p) {
				same = append(same, other)
			}
		}
		outside = uncovered(v.root, same...)
	}
	v.signed, v.outside[p] = append(v.signed, same...), outside
	return outside
}

func (v *verifier) conclude() {
	first := func(status Status) int {
		return slices.IndexFunc(v.Signatures, func(s Signature) bool { return s.Status == status })
	}
	switch unknown := first(UnknownKey); {
	case first(Valid) >= 0:
		v.Status = Valid
	case len(v.signed) > 0:
		v.Status = Valid
		if outside := uncovered(v.root, v.signed...); outside != nil {
			v.Status, v.Uncovered, v.Reason = Partial, outside, "no matching signature covers "+summarize(outside)
		}
	case v.mismatch != "":
		v.Reason = v.mismatch
	case unknown >= 0:
		v.Status, v.Reason = UnknownKey, v.Signatures[unknown].Reason
	default:
		v.Reason = "the signature is not acceptable: " + v.Signatures[0].Reason
	}
}
