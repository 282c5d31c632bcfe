package sign

import (
	"encoding/base64"
	"errors"
	"fmt"
	"strings"

	"github.com/go-jose/go-jose/v4"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/agentcard/agentcard/internal/jsondoc"
)

// A header is the protected header of a signature. The unprotected one is never read,
// and neither is a key that either of them carries: whoever edits a card can edit those.
type header struct {
	Alg  string         `json:"alg"`
	Typ  string         `json:"typ"`
	Kid  string         `json:"kid"`
	JKU  string         `json:"jku,omitzero"`
	Crit jsontext.Value `json:"crit,omitzero"`
	B64  jsontext.Value `json:"b64,omitzero"`
}

// readHeader reads the header of an entry of "signatures".
func readHeader(entry *jsondoc.Value) (header, error) {
	var h header
	data, err := base64.RawURLEncoding.DecodeString(entry.Get("protected").Str())
	if err != nil || json.Unmarshal(data, &h) != nil {
		return header{}, errors.New(`its "protected" is not a JWS header in base64url`)
	}
	return h, nil
}

// check says why no key could make a signature with this header acceptable.
func (h header) check() error {
	switch {
	case strings.EqualFold(h.Alg, "none"):
		return errors.New(`the algorithm "none" signs nothing`)
	case strings.HasPrefix(h.Alg, "HS"):
		return fmt.Errorf("%.20s is refused: with a shared secret, whoever can verify can also sign", h.Alg)
	case h.Alg == "" || h.Kid == "":
		return errors.New(`its header lacks "alg" or "kid", which the specification requires`)
	case h.Crit != nil || h.B64 != nil:
		return errors.New(`its header has "crit" or "b64", and A2A defines no such extension`)
	}
	return nil
}

// verifies reports whether a detached JWS is that of the payload by the key, with an algorithm that fits the key.
func verifies(protected, signature string, payload []byte, key jose.JSONWebKey) bool {
	algs, err := algorithmsOf(key)
	if err != nil {
		return false
	}
	jws, err := jose.ParseDetached(protected+".."+signature, payload, algs)
	return err == nil && jws.DetachedVerify(payload, key.Key) == nil
}
