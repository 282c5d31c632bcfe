package card_test

import (
	"crypto/sha256"
	"encoding/hex"
	"testing"

	"github.com/agentcard/agentcard/card"
	"github.com/agentcard/agentcard/internal/testenv"
)

// Catalogs have stored these fingerprints, so they can never change.
func TestFingerprintsAreFrozen(t *testing.T) {
	for _, test := range []struct{ text, normal, want string }{
		{
			"\uFEFF{\r\n\"skills\": [{\"tags\": [\"b\", \"a\"], \"id\": 2.0}, {\"id\": \"1\"}], \"name\": \"Mar\\u00e9es\\n\"}",
			`{"name":"Marées\n","skills":[{"id":"1"},{"id":2.0,"tags":["a","b"]}]}`,
			"a6093b6af73f824789a316c60322151a32a41d9914e697ca9afed1b706f0878a",
		},
		{
			`{"supportedInterfaces": [{"url": "b"}, {"url": "a"}], "x": [2, 1.50, -0.0, 1e2, 12e30, 5E-3, 1e-9, null], "x": {"tags": ["b", "a"]},
			  "security": [{"k": ["w", "r"]}, {"a": []}], "capabilities": {"extensions": [{"uri": "b"}, {"uri": "a"}]}}`,
			`{"capabilities":{"extensions":[{"uri":"a"},{"uri":"b"}]},"security":[{"a":[]},{"k":["r","w"]}],"supportedInterfaces":[{"url":"b"},{"url":"a"}],` +
				`"x":[2,1.5,0,100,12e30,0.005,1e-9,null],"x":{"tags":["b","a"]}}`,
			"ffcb9e080ec58fb71fd04de6f86ebbcfe3c2af0f3d3f70c0cf1aad83abfdd0b0",
		},
		{
			`{"skills": [], "signatures": [{"protected": "eyJraWQiOiJrIiwiaWF0IjoxfQ", "signature": "AA"}, {"protected": "eyJraWQiOiJrIn0", "signature": "BB"}, {"protected": "!", "signature": "CC"}]}`,
			`{"signatures":[{"protected":"!","signature":"CC"},{"protected":{"kid":"k"},"signature":"…"}],"skills":[]}`,
			"a4180d919bab5970ea8eb68e03324369a5f8941f2712e17e3d92606044da2d94",
		},
	} {
		c, err := card.Parse([]byte(test.text))
		if err != nil {
			t.Fatal(err)
		}
		sum := sha256.Sum256([]byte(test.normal))
		if got := c.Fingerprint(); got != test.want || got != hex.EncodeToString(sum[:]) {
			t.Errorf("%s: got %s, want %s, the hash of %s", test.text, got, test.want, test.normal)
		}
	}
}

func BenchmarkFingerprint(b *testing.B) {
	c, err := card.Parse(testenv.Files(b, testenv.Repo("examples", "invoices-dual.json"))[0].Data)
	if err != nil {
		b.Fatal(err)
	}
	b.ReportAllocs()
	for b.Loop() {
		c.Fingerprint()
	}
}
