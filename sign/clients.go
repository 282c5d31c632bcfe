package sign

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/agentcard/agentcard/card"
)

// A Rejection names an SDK whose verifier won't accept a card's signatures.
// The Go and JavaScript SDKs for 0.3 have no verifier, so they are never named.
type Rejection struct {
	Client card.Client `json:"client"`
	// ResolverOnly is set where the SDK accepts the parsed JSON, but not the card that its resolver returns.
	ResolverOnly bool   `json:"resolverOnly,omitzero"`
	Reason       string `json:"reason"`
	Remedy       string `json:"remedy"`
}

// String gives the rejection as one line.
func (r Rejection) String() string {
	return fmt.Sprintf("%s will reject the signature: %s; %s", r.Client, r.Reason, r.Remedy)
}

// A verifyingClient is an SDK that checks signatures, and the form that it checks.
type verifyingClient struct {
	client card.Client
	form   Form
}

var verifyingClients = [...]verifyingClient{{card.Go10, Raw}, {card.JS10, Pruned}, {card.Python10, Python10}, {card.Python03, Python03}}

// Rejections names the SDKs that would reject the card although they trust the same keys.
// It is empty where no signature matched. It is not safe for concurrent use.
func (r *Result) Rejections() []Rejection {
	if len(r.matches) == 0 {
		return nil
	}
	return predict(r.payloads, r.matches)
}

func predict(ps *payloads, matches []match) (rejections []Rejection) {
	for _, c := range verifyingClients {
		if rejection, rejects := c.judge(ps, matches); rejects {
			rejection.Client = c.client
			rejections = append(rejections, rejection)
		}
	}
	return rejections
}

func (c verifyingClient) judge(ps *payloads, matches []match) (r Rejection, rejects bool) {
	// over reports whether the form is signed, and what else the SDK has against each such signature.
	over := func(form Form) (signed bool, objection string) {
		for _, m := range matches {
			if bytes.Equal(m.bytes, ps.of(form).bytes) {
				if signed, objection = true, c.objectTo(m.header); objection == "" {
					break
				}
			}
		}
		return signed, objection
	}
	p := ps.of(c.form)
	signed, objection := over(c.form)
	if c.client == card.JS10 && !ps.of(resolved).sameBytes(p) {
		if signedBare, objection := over(resolved); signedBare && objection == "" {
			return r, false
		}
		return Rejection{
			ResolverOnly: signed && objection == "",
			Reason:       "after its resolver it checks a 1.0 card without its securitySchemes, which is never safe to sign",
			Remedy:       "give it the dual layout (`agentcard convert --to dual --endpoint 0.3=URL`, if the server speaks 0.3 too), signed with --for js-1.0",
		}, true
	}
	switch {
	case signed && objection == "" && (p.fault == nil || c.form == Pruned): // Python fails where JavaScript coerces
		return r, false
	case objection != "":
		r.Reason, r.Remedy = objection, "sign with a key from `agentcard keygen`"
	case c.form == Python03 && !ps.card.Doc().Root.Get("url").IsSet():
		r.Reason, r.Remedy = "it can't parse a card without the 0.3 fields", "if the server speaks 0.3 too, run `agentcard convert --to dual --endpoint 0.3=URL`"
	case p.fault != nil:
		r.Reason, r.Remedy = "it fails on the card or reads it otherwise, because "+p.fault.message, "mend that first (`agentcard lint` says how)"
	default:
		r.Reason, r.Remedy = "it checks the "+string(c.form)+" form, which is not signed", "`agentcard sign` adds it"
		if open := leftOpen(ps.card.Doc().Root, p); open != nil {
			r.Reason = "it checks a form that leaves " + summarize(open) + " unsigned"
			r.Remedy = "--for " + string(c.client) + " signs that form too, at that price"
		} else if ps.card.Layout == card.LayoutDual && c.form != Raw {
			r.Remedy = "--for " + string(c.client) + " adds it"
		}
	}
	return r, true
}

func (c verifyingClient) objectTo(h header) string {
	switch {
	case c.client == card.Go10 && strings.HasPrefix(h.Alg, "PS"):
		return "it doesn't support " + h.Alg
	case c.client == card.JS10 && h.Typ == "":
		return `it needs "typ" in the protected header`
	}
	return ""
}

// summarize names the first few pointers.
func summarize(pointers []string) string {
	const most = 4
	shown := slices.Clone(pointers[:min(len(pointers), most)])
	for i, pointer := range shown {
		shown[i] = fmt.Sprintf("%.120s", pointer)
	}
	if len(pointers) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(shown, ", "), len(pointers)-most)
	}
	return strings.Join(shown, ", ")
}
