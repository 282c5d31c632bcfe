package normal

import (
	"cmp"
	"encoding/base64"
	"strings"

	"github.com/agentcard/agentcard/internal/jsondoc"
)

// A Signing is a signature without what changes each time that the same key signs.
type Signing struct {
	// Normal is the signature's normal form, as JSON.
	Normal string
	// KeyID and Algorithm are empty where the header doesn't say.
	KeyID, Algorithm string
}

// Signer reads an element of "signatures". One that is no JWS stays whole.
func Signer(v *jsondoc.Value) Signing {
	decoded, err := base64.RawURLEncoding.DecodeString(strings.TrimRight(v.Get("protected").Str(), "="))
	if err != nil || v.Get("signature").Str() == "" {
		return Signing{Normal: Value(v)}
	}
	protected, err := jsondoc.Parse(decoded)
	if err != nil || protected.Root.Kind() != jsondoc.Object {
		return Signing{Normal: Value(v)}
	}
	v = v.Clone()
	v.Set("signature", jsondoc.NewString("…"))
	headers := []*jsondoc.Value{v.Set("protected", protected.Root), v.Get("header")}
	for _, header := range headers {
		header.Delete("iat", "nbf", "exp", "jti", "nonce")
	}
	return Signing{
		Normal:    Value(v),
		KeyID:     cmp.Or(headers[0].Get("kid").Str(), headers[1].Get("kid").Str()),
		Algorithm: headers[0].Get("alg").Str(),
	}
}
