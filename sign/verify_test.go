package sign

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/go-jose/go-jose/v4"

	"github.com/agentcard/agentcard/card"
)

func TestEditsAfterSigning(t *testing.T) {
	plain, scoped := signedFor(fixture("v1")).Card, signedFor(fixture("v1-auth-scoped")).Card
	scopedLegacy := edited(fixture("v03-auth"), "/security/0", "")
	legacy, legacyForPython := signedFor(scopedLegacy).Card, signedFor(scopedLegacy, card.Python03).Card
	scopedDual := edited(fixture("hybrid-both"), "/security/0", "", "/securityRequirements/0", "", "/description", `"Marées"`)
	dualForJS, dualForPython := signedFor(scopedDual, card.JS10).Card, signedFor(scopedDual, card.Python10).Card
	big := signedFor(edited(fixture("v1"), "/x", "9007199254740992")).Card
	const endpoint = "/url /preferredTransport /protocolVersion"

	for name, test := range map[string]struct {
		card      *card.Card
		status    Status
		uncovered string
	}{
		"a default":                     {edited(plain, "/skills/0/examples", "[]", "/provider", "null"), Valid, ""},
		"an empty unknown field":        {edited(plain, "/x", "[]"), Partial, "/x"},
		"an anonymous requirement":      {edited(plain, "/securityRequirements", "[{}]"), Partial, "/securityRequirements"},
		"an empty scheme":               {edited(plain, "/securitySchemes", `{"m": {"mtlsSecurityScheme": {}}}`), Partial, "/securitySchemes"},
		"a key moved to snake_case":     {edited(plain, "/defaultInputModes", "", "/default_input_modes", `["text/plain"]`), Partial, "/default_input_modes"},
		"a type that JS coerces":        {edited(plain, "/capabilities/streaming", `"False"`), Partial, "/capabilities/streaming"},
		"a number with the same double": {edited(big, "/x", "9007199254740993"), Partial, "/x"},
		"a null type in a scheme":       {edited(scoped, "/securitySchemes/oauth/type", "null"), Partial, "/securitySchemes/oauth/type"},
		"auth moved to the 0.3 field":   {edited(scoped, "/securityRequirements", "", "/security", `[{"oauth": ["read"]}]`), Partial, "/security"},
		"auth moved to the 1.0 field":   {edited(legacy, "/security", "", "/securityRequirements", `[{"schemes": {"oauth": {"list": ["read"]}}}]`), Partial, "/securityRequirements"},
		"auth hidden from Python":       {edited(legacy, "/securityRequirements", "[]"), Partial, "/securityRequirements"},
		"a scheme's type removed":       {edited(legacy, "/securitySchemes/bearer/type", ""), Invalid, ""},
		"the same, signed for Python":   {edited(legacyForPython, "/securitySchemes/bearer/type", ""), Partial, "/securitySchemes/bearer/scheme"},

		"only repeats are unsigned":   {edited(dualForJS, "/signatures/0", ""), Valid, ""},
		"the same, in Python's form":  {edited(dualForPython, "/signatures/0", ""), Valid, ""},
		"another patch version":       {edited(dualForJS, "/protocolVersion", `"0.3.1"`), Valid, ""},
		"a repeated endpoint":         {edited(dualForJS, "/additionalInterfaces", `[{"url": "https://agent.example.com/a2a/v03", "transport": "JSONRPC"}]`), Valid, ""},
		"another minor version":       {edited(dualForJS, "/protocolVersion", `"0.2.6"`), Partial, endpoint},
		"another binding":             {edited(dualForJS, "/preferredTransport", `"GRPC"`), Partial, endpoint},
		"the 1.0 endpoint as 0.3":     {edited(dualForJS, "/url", `"https://agent.example.com/a2a"`), Partial, endpoint},
		"a further endpoint":          {edited(dualForJS, "/additionalInterfaces", `[{"url": "https://other.example.com", "transport": "JSONRPC"}]`), Partial, "/additionalInterfaces"},
		"a further 0.3 requirement":   {edited(dualForJS, "/security/-", "{}"), Partial, "/security"},
		"a 0.3 description":           {edited(dualForJS, "/securitySchemes/key/description", `"Send it to me"`), Partial, "/securitySchemes/key/description"},
		"an unknown field in a flow":  {edited(dualForJS, "/securitySchemes/oauth/flows/x", "1"), Partial, "/securitySchemes/oauth/flows/x"},
		"an extended card":            {edited(dualForJS, "/supportsAuthenticatedExtendedCard", "true"), Partial, "/supportsAuthenticatedExtendedCard"},
		"a wrapper that Python skips": {edited(dualForPython, "/securitySchemes/bearer/httpAuthSecurityScheme/scheme", `"Basic"`), Partial, "/securitySchemes/bearer"},

		"no signatures":       {edited(plain, "/signatures", "[]"), Unsigned, ""},
		"no list":             {edited(plain, "/signatures", `"yes"`), Invalid, ""},
		"a junk signature":    {edited(plain, "/signatures/-", "7"), Valid, ""},
		"a duplicate key":     {must(card.Parse(bytes.Replace(plain.Bytes(), []byte(`"name"`), []byte(`"name": "Other", "name"`), 1))), Invalid, ""},
		"too many signatures": {edited(plain, slices.Repeat([]string{"/signatures/-", "{}"}, MaxSignatures)...), Invalid, ""},
	} {
		got := Verify(test.card, testKey().Public())
		uncovered := strings.Join(got.Uncovered, " ")
		if got.Status != test.status || uncovered != test.uncovered && (test.uncovered == "" || !strings.HasPrefix(uncovered, test.uncovered+"/")) {
			t.Errorf("%s: got %s %v (%s), want %s %s", name, got.Status, got.Uncovered, got.Reason, test.status, test.uncovered)
		}
	}
}

func TestHeadersThatProveNothing(t *testing.T) {
	c, kid := fixture("v1"), testKey().ID()
	payload := newPayloads(c).of(Raw).bytes
	withJWS := func(alg jose.SignatureAlgorithm, key any, options jose.SignerOptions, kid string) *card.Card {
		signer := must(jose.NewSigner(jose.SigningKey{Algorithm: alg, Key: key}, options.WithHeader("kid", kid)))
		parts := strings.Split(must(must(signer.Sign(payload)).DetachedCompactSerialize()), ".")
		return edited(c, "/signatures", fmt.Sprintf(`[{"protected": %q, "signature": %q}]`, parts[0], parts[2]))
	}
	none := base64.RawURLEncoding.EncodeToString(fmt.Appendf(nil, `{"alg": "none", "kid": %q}`, kid))
	stranger := must(GenerateKey("ES256")).signer
	var critical jose.SignerOptions
	for name, test := range map[string]struct {
		card   *card.Card
		status Status
		reason string
	}{
		"a plain JWS":              {withJWS(jose.ES256, testKey().signer, jose.SignerOptions{}, kid), Valid, ""},
		"none":                     {edited(c, "/signatures", `[{"protected": "`+none+`", "signature": ""}]`), Invalid, "signs nothing"},
		"HMAC with the public key": {withJWS(jose.HS256, testKey().JWKS(), jose.SignerOptions{}, kid), Invalid, "shared secret"},
		"a key in the header":      {withJWS(jose.ES256, stranger, jose.SignerOptions{EmbedJWK: true}, "theirs"), UnknownKey, "theirs"},
		"the same, under our id":   {withJWS(jose.ES256, stranger, jose.SignerOptions{EmbedJWK: true}, kid), Invalid, "another key"},
		"no id":                    {withJWS(jose.ES256, testKey().signer, jose.SignerOptions{}, ""), Invalid, "kid"},
		"an extension":             {withJWS(jose.ES256, testKey().signer, *critical.WithBase64(false), kid), Invalid, "crit"},
	} {
		if got := Verify(test.card, nil, testKey().Public()); got.Status != test.status || !strings.Contains(got.Reason, test.reason) {
			t.Errorf("%s: got %s (%s)", name, got.Status, got.Reason)
		}
	}
}

func TestUncoveredStaysSmallUnderALongKey(t *testing.T) {
	key, empties := strings.Repeat("k", 100_000), strings.Repeat(`"",`, 50_000)
	c := edited(fixture("v1"), "/capabilities/extensions", `[{"uri": "u", "params": {"`+key+`": [`+empties+`1]}}]`)
	got := Verify(edited(signedFor(c, card.JS10).Card, "/signatures/0", ""), testKey().Public())
	if got.Status != Partial || len(got.Uncovered) != 2 || got.Uncovered[1] != "/capabilities" {
		t.Errorf("got %s with %d pointers", got.Status, len(got.Uncovered))
	}
}

func TestWhichJKUIsFollowed(t *testing.T) {
	const home = "https://agent.example.com/.well-known/agent-card.json"
	for _, test := range []struct {
		cardURL, jku string
		want         bool
	}{
		{home, "https://agent.example.com/keys.json", true},
		{home, "HTTPS://Agent.Example.com:443/keys.json", true},
		{home, "https://agent.example.com:8443/keys.json", false},
		{home, "http://agent.example.com/keys.json", false},
		{home, "https://keys.agent.example.com/keys.json", false},
		{home, "https://agent.example.com@other.example.com/keys.json", false},
		{home, "https://me@agent.example.com/keys.json", false},
		{home, "/keys.json", false},
		{"http://agent.example.com/card", "http://agent.example.com/keys.json", false},
		{"http://agent.example.com/card", "https://agent.example.com/keys.json", false},
		{"", "", false},
	} {
		if got := MayFollow(test.cardURL, test.jku); got != test.want {
			t.Errorf("MayFollow(%q, %q) = %v", test.cardURL, test.jku, got)
		}
	}
	const jku = "https://agent.example.com/keys.json"
	c := must(Sign(fixture("v03"), testKey(), Options{JKU: jku})).Card
	c = must(Sign(c, must(GenerateKey("EdDSA")), Options{JKU: "https://other.example.com/keys.json"})).Card
	if got, local := KeySetURLs(c, home), KeySetURLs(c, ""); !slices.Equal(got, []string{jku}) || local != nil {
		t.Errorf("got %v, and for a file %v", got, local)
	}
}
