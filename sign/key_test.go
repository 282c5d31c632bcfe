package sign

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"math/big"
	"strings"
	"sync"
	"testing"

	"github.com/agentcard/agentcard/card"
	"github.com/agentcard/agentcard/internal/jsondoc"
)

var rsaKey = sync.OnceValue(func() *Key { return must(GenerateKey("RS256")) })

func pemOf(kind string, der []byte) string {
	return string(pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der}))
}

// jwkWith returns a key's private JWK with one member set to a string.
func jwkWith(key *Key, name, value string) string {
	root := must(jsondoc.Parse(must(key.PrivateJWK()))).Root
	root.Set(name, jsondoc.NewString(value))
	return string(root.Compact())
}

func TestEveryKeyFormatSignsAndVerifies(t *testing.T) {
	c := fixture("v1")
	p384 := must(NewKey(must(ecdsa.GenerateKey(elliptic.P384(), rand.Reader)), ""))
	for _, key := range []*Key{testKey(), p384, must(GenerateKey("EdDSA")), rsaKey()} {
		jwk := string(must(key.PrivateJWK()))
		privates := []string{jwk, `{"keys": [` + jwk + `]}`, pemOf("PRIVATE KEY", must(x509.MarshalPKCS8PrivateKey(key.signer)))}
		switch private := key.signer.(type) {
		case *ecdsa.PrivateKey:
			privates = append(privates, pemOf("EC PARAMETERS", []byte{6})+pemOf("EC PRIVATE KEY", must(x509.MarshalECPrivateKey(private))))
		case *rsa.PrivateKey:
			privates = append(privates, pemOf("RSA PRIVATE KEY", x509.MarshalPKCS1PrivateKey(private)))
		}
		want := must(Sign(c, key, Options{})).Card
		for _, text := range privates {
			read, err := ParseKey([]byte(jsondoc.BOM + strings.ReplaceAll(text, "\n", "\r\n")))
			if err != nil || string(must(Sign(c, read, Options{})).Card.Bytes()) != string(want.Bytes()) {
				t.Errorf("%s from %.30q signs otherwise (%v)", key, text, err)
			}
		}
		template := &x509.Certificate{SerialNumber: big.NewInt(1)}
		for _, text := range []string{
			string(key.JWKS()), jwk, `{"keys": [{"kty": "oct", "k": "AA"}, {"kty": "future"}, ` + jwk + `]}`,
			pemOf("PUBLIC KEY", must(x509.MarshalPKIXPublicKey(key.signer.Public()))),
			pemOf("CERTIFICATE", must(x509.CreateCertificate(rand.Reader, template, template, key.signer.Public(), key.signer))),
		} {
			if set, err := ParseKeySet([]byte(text)); err != nil || Verify(want, set).Status != Valid {
				t.Errorf("%s from %.30q doesn't verify (%v)", key, text, err)
			}
		}
		if public := string(key.JWKS()); strings.Contains(public, `"d"`) || !strings.Contains(public, key.ID()) {
			t.Errorf("the public set is %s", public)
		}
	}
}

func TestTheIDIsTheThumbprint(t *testing.T) {
	// RFC 8037, appendix A.
	key := must(ParseKey([]byte(`{"kty": "OKP", "crv": "Ed25519", "d": "nWGxne_9WmC6hEr0kuwsxERJxWl7MmkZcDusAxyuf2A", "x": "11qYAYKxCrfVS_7TyWQHOg7hcvPapiMlrwIaaPcHURo"}`)))
	if got := fmt.Sprint(key); got != "EdDSA key kPrK_qmxVWaYVA9wwBF6Iuo3vVzz7TxHCTwXBygrS4k" {
		t.Error(got)
	}
}

func TestAKeyIsUsedOnlyForItsAlgorithm(t *testing.T) {
	pss := must(ParseKey([]byte(jwkWith(rsaKey(), "alg", "PS256"))))
	signed := must(Sign(fixture("v1"), pss, Options{}))
	if _, rejects := rejectionOf(signed.Rejections, card.Go10); !rejects {
		t.Error("the Go SDK has no PS256")
	}
	if own, other := Verify(signed.Card, pss.Public()).Status, Verify(signed.Card, rsaKey().Public()).Status; own != Valid || other != Invalid {
		t.Errorf("%s with the PS256 key, and %s with the same key for RS256", own, other)
	}
}

func TestBadKeysAreExplained(t *testing.T) {
	jwk := string(must(testKey().PrivateJWK()))
	secret := must(jsondoc.Parse([]byte(jwk))).Root.Get("d").Str()
	otherSecret := must(jsondoc.Parse(must(must(GenerateKey("ES256")).PrivateJWK()))).Root.Get("d").Str()
	good := pemOf("PRIVATE KEY", must(x509.MarshalPKCS8PrivateKey(testKey().signer)))
	for text, want := range map[string]string{
		strings.ReplaceAll(good, "\n", `\n`):   "real line breaks",
		strings.ReplaceAll(good, "\n", " "):    "real line breaks",
		good[:100]:                             "the PEM is damaged",
		"":                                     "found no key",
		secret:                                 "found no key",
		jwk[:len(jwk)-4]:                       "broken at line",
		`{"name": "Tides"}`:                    `no "kty"`,
		`{"kty": "oct", "k": "AA"}`:            "shared secret",
		string(testKey().JWKS()):               "public key",
		`{"keys": [` + jwk + "," + jwk + `]}`:  "2 private keys",
		jwkWith(testKey(), "d", otherSecret):   "don't belong together",
		jwkWith(testKey(), "alg", "RS256"):     "a key for ES256",
		jwkWith(testKey(), "use", "enc"):       "not for signatures",
		jwkWith(testKey(), "crv", "secp256k1"): "can't be read",
		pemOf("ENCRYPTED PRIVATE KEY", nil):    "passphrase",
		pemOf("OPENSSH PRIVATE KEY", nil):      "is not read",
		pemOf("PRIVATE KEY", []byte("junk")):   "can't be read",
		strings.Repeat(" ", MaxKeyBytes+1):     "over 1 MiB",
		pemOf("RSA PRIVATE KEY", x509.MarshalPKCS1PrivateKey(must(rsa.GenerateKey(rand.Reader, 1024)))):                "1024 bits",
		pemOf("EC PRIVATE KEY", must(x509.MarshalECPrivateKey(must(ecdsa.GenerateKey(elliptic.P224(), rand.Reader))))): "not P-256",
	} {
		if _, err := ParseKey([]byte(text)); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), secret[:12]) {
			t.Errorf("%.30q: got %v, want %q", text, err, want)
		}
	}
	if _, err := ParseKeySet([]byte(`{"keys": [` + strings.Repeat(jwk+",", maxKeysPerID) + jwk + `]}`)); err == nil {
		t.Error("any number of keys may share an id")
	}
}
