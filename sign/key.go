package sign

import (
	"crypto"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/rsa"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/go-jose/go-jose/v4"
	"github.com/go-jose/go-jose/v4/cryptosigner"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// A Key is a private key with its id and algorithm. It is safe for concurrent use.
type Key struct {
	signer crypto.Signer
	public jose.JSONWebKey
}

// GenerateKey makes a key for "ES256", "EdDSA" or "RS256". Its id is its RFC 7638 thumbprint.
func GenerateKey(alg string) (*Key, error) {
	var signer crypto.Signer
	var err error
	switch jose.SignatureAlgorithm(alg) {
	case jose.ES256:
		signer, err = ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	case jose.EdDSA:
		_, signer, err = ed25519.GenerateKey(rand.Reader)
	case jose.RS256:
		signer, err = rsa.GenerateKey(rand.Reader, 3072)
	default:
		err = fmt.Errorf("can't make a key for %q; choose ES256, EdDSA or RS256", alg)
	}
	if err != nil {
		return nil, err
	}
	return NewKey(signer, "")
}

// NewKey wraps an ECDSA, Ed25519 or RSA signer, which may live in a KMS. An empty id stands for the key's thumbprint.
func NewKey(signer crypto.Signer, id string) (*Key, error) { return newKey(signer, id, "") }

func newKey(signer crypto.Signer, id, alg string) (*Key, error) {
	public := jose.JSONWebKey{Key: signer.Public(), KeyID: id, Algorithm: alg, Use: "sig"}
	algs, err := algorithmsOf(public)
	if err != nil {
		return nil, err
	}
	public.Algorithm = string(algs[0])
	if id == "" {
		thumbprint, err := public.Thumbprint(crypto.SHA256)
		if err != nil {
			return nil, err
		}
		public.KeyID = base64.RawURLEncoding.EncodeToString(thumbprint)
	}
	return &Key{signer, public}, nil
}

// algorithmsOf returns the algorithms that a public key may be used with, the usual one first.
func algorithmsOf(key jose.JSONWebKey) ([]jose.SignatureAlgorithm, error) {
	var algs []jose.SignatureAlgorithm
	switch public := key.Key.(type) {
	case *ecdsa.PublicKey:
		algs = map[int][]jose.SignatureAlgorithm{256: {jose.ES256}, 384: {jose.ES384}, 521: {jose.ES512}}[public.Params().BitSize]
	case ed25519.PublicKey:
		algs = []jose.SignatureAlgorithm{jose.EdDSA}
	case *rsa.PublicKey:
		if bits := public.N.BitLen(); bits < 2048 || bits > 8192 {
			return nil, fmt.Errorf("the RSA key has %d bits; use one of 2048 to 8192", bits)
		}
		algs = []jose.SignatureAlgorithm{jose.RS256, jose.RS384, jose.RS512, jose.PS256, jose.PS384, jose.PS512}
	}
	switch stated := jose.SignatureAlgorithm(key.Algorithm); {
	case algs == nil:
		return nil, errors.New("the key is not P-256, P-384, P-521, Ed25519 or RSA; make one with `agentcard keygen`")
	case stated == "", stated == "Ed25519" && algs[0] == jose.EdDSA: // RFC 9864's name, which WebCrypto exports
		return algs, nil
	case !slices.Contains(algs, stated):
		return nil, fmt.Errorf(`the key's "alg" is %.20q, but it is a key for %s`, stated, algs[0])
	default:
		return []jose.SignatureAlgorithm{stated}, nil
	}
}

// ID returns the "kid" that the key's signatures carry.
func (k *Key) ID() string { return k.public.KeyID }

// Algorithm returns the "alg" that the key's signatures carry.
func (k *Key) Algorithm() string { return k.public.Algorithm }

// String describes the key without its secret, so that it is safe in a log.
func (k *Key) String() string { return k.Algorithm() + " key " + k.ID() }

// Public returns the set that verifies this key's signatures.
func (k *Key) Public() *KeySet { return &KeySet{[]jose.JSONWebKey{k.public}} }

// JWKS returns the public key as a JSON Web Key Set, ready to publish.
func (k *Key) JWKS() []byte {
	data, err := indented(jose.JSONWebKeySet{Keys: []jose.JSONWebKey{k.public}})
	if err != nil {
		panic(err) // newKey lets in only the kinds of key that a JWK can hold
	}
	return data
}

// PrivateJWK returns the secret key as a JSON Web Key. It fails for a signer that keeps its secret.
func (k *Key) PrivateJWK() ([]byte, error) {
	private := k.public
	private.Key = k.signer
	return indented(private)
}

func indented(v any) ([]byte, error) {
	data, err := json.Marshal(v, jsontext.WithIndent("  "))
	return append(data, '\n'), err
}

// sign returns the detached JWS of a payload.
func (k *Key) sign(payload []byte, jku string) (protected, signature string, err error) {
	head, err := json.Marshal(header{Alg: k.Algorithm(), Typ: "JOSE", Kid: k.ID(), JKU: jku})
	if err != nil {
		return "", "", err
	}
	signer := k.signer
	if private, ok := signer.(*ecdsa.PrivateKey); ok {
		signer = repeatable{private}
	}
	protected = base64.RawURLEncoding.EncodeToString(head)
	input := base64.RawURLEncoding.AppendEncode([]byte(protected+"."), payload)
	raw, err := cryptosigner.Opaque(signer).SignPayload(input, jose.SignatureAlgorithm(k.Algorithm()))
	return protected, base64.RawURLEncoding.EncodeToString(raw), err
}

// repeatable signs as RFC 6979 says, so that the same card and key give the same file and the same ETag.
type repeatable struct{ *ecdsa.PrivateKey }

func (r repeatable) Sign(_ io.Reader, digest []byte, options crypto.SignerOpts) ([]byte, error) {
	return r.PrivateKey.Sign(nil, digest, options)
}
