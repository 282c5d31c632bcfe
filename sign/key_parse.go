package sign

import (
	"bytes"
	"crypto"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/go-jose/go-jose/v4"

	"github.com/agentcard/agentcard/internal/jsondoc"
)

// MaxKeyBytes is the size of the largest key or key set that is read.
const MaxKeyBytes = 1 << 20

// maxKeysPerID bounds the work that one signature can cause.
const maxKeysPerID = 8

// A KeySet holds the public keys that a verifier trusts. It is safe for concurrent use.
type KeySet struct{ keys []jose.JSONWebKey }

// ParseKey reads a private key, as a JWK or in PEM (PKCS #8, SEC 1 or PKCS #1). Its errors never quote the secret.
func ParseKey(data []byte) (*Key, error) {
	keys, err := readKeys(data)
	if err != nil {
		return nil, err
	}
	keys = slices.DeleteFunc(keys, func(key jose.JSONWebKey) bool { return key.IsPublic() })
	switch {
	case len(keys) == 0:
		return nil, errors.New("this is a public key; signing needs the private one")
	case len(keys) > 1:
		return nil, fmt.Errorf("there are %d private keys here; give the one to sign with", len(keys))
	}
	key, err := newKey(keys[0].Key.(crypto.Signer), keys[0].KeyID, keys[0].Algorithm)
	if err != nil {
		return nil, err
	}
	// A JWK states its public half beside the secret, and nothing else checks that they belong together.
	probe := []byte("probe")
	protected, signature, err := key.sign(probe, "")
	if err != nil || !verifies(protected, signature, probe, key.public) {
		return nil, errors.New("the key's private and public parts don't belong together; restore the file, or make a new key with `agentcard keygen`")
	}
	return key, nil
}

// ParseKeySet reads a JWKS, a single JWK, or PEM with public keys or certificates. Of a private key it
// takes the public half, and it passes over the keys of a set that can't verify a signature.
// A key without an id, as in PEM, is tried on every signature.
func ParseKeySet(data []byte) (*KeySet, error) {
	keys, err := readKeys(data)
	if err != nil {
		return nil, err
	}
	count := map[string]int{}
	for i, key := range keys {
		keys[i] = key.Public()
		if count[key.KeyID]++; count[key.KeyID] > maxKeysPerID {
			return nil, fmt.Errorf(`over %d keys have the id %.80q; give each a "kid" of its own`, maxKeysPerID, key.KeyID)
		}
	}
	return &KeySet{keys}, nil
}

// readKeys returns the usable keys, at least one. Without any, the error says what was wrong with the first.
func readKeys(data []byte) (keys []jose.JSONWebKey, firstFault error) {
	keep := func(key jose.JSONWebKey, err error) {
		if err == nil {
			_, err = algorithmsOf(key.Public())
		}
		if err == nil {
			keys = append(keys, key)
		} else if firstFault == nil {
			firstFault = err
		}
	}
	switch text := bytes.TrimSpace(bytes.TrimPrefix(data, []byte(jsondoc.BOM))); {
	case len(data) > MaxKeyBytes:
		return nil, errors.New("this is over 1 MiB, the limit for keys; check that it is the right file")
	case bytes.HasPrefix(text, []byte("{")):
		doc, err := jsondoc.Parse(data)
		if syntax, ok := errors.AsType[*jsondoc.Error](err); ok {
			return nil, fmt.Errorf("the JSON is broken at line %d, column %d; give a JWK or a JWKS", syntax.Line, syntax.Column)
		}
		if doc.Root.Get("keys") == nil {
			keep(readJWK(doc.Root))
		}
		for _, v := range doc.Root.Get("keys").Elements() {
			keep(readJWK(v))
		}
	default:
		for block, rest := pem.Decode(text); block != nil; block, rest = pem.Decode(rest) {
			if block.Type != "EC PARAMETERS" {
				key, err := readPEM(block)
				keep(jose.JSONWebKey{Key: key}, err)
			}
		}
	}
	switch {
	case len(keys) > 0:
		return keys, nil
	case firstFault != nil:
		return nil, firstFault
	case bytes.Contains(data, []byte("-----BEGIN")):
		return nil, errors.New(`the PEM is damaged; give all of it, from BEGIN to END, with real line breaks (not \n or spaces) and no indentation or quotes`)
	}
	return nil, errors.New("found no key; give a JWK, a JWKS or PEM in UTF-8, or make a key with `agentcard keygen`")
}

func readJWK(v *jsondoc.Value) (key jose.JSONWebKey, err error) {
	operations := v.Get("key_ops").Strings()
	switch use := v.Get("use").Str(); {
	case v.Get("kty") == nil:
		return key, errors.New(`this JSON has no "kty", so it is no key; give a JWK, a JWKS or PEM`)
	case v.Get("kty").Str() == "oct":
		return key, errors.New("this is a shared secret, with which whoever verifies could also sign; make a key with `agentcard keygen`")
	case use != "" && use != "sig", operations != nil && !slices.Contains(operations, "sign") && !slices.Contains(operations, "verify"):
		return key, errors.New(`the key's "use" or "key_ops" says that it is not for signatures`)
	}
	if err := key.UnmarshalJSON(v.Compact()); err != nil {
		return key, fmt.Errorf("the JWK can't be read: %s", strings.TrimPrefix(err.Error(), "go-jose/go-jose: "))
	}
	return key, nil
}

func readPEM(block *pem.Block) (key any, err error) {
	if block.Type == "ENCRYPTED PRIVATE KEY" || block.Headers["DEK-Info"] != "" {
		return nil, errors.New("the key has a passphrase; decrypt it with `openssl pkey`")
	}
	switch block.Type {
	case "PRIVATE KEY":
		key, err = x509.ParsePKCS8PrivateKey(block.Bytes)
	case "EC PRIVATE KEY":
		key, err = x509.ParseECPrivateKey(block.Bytes)
	case "RSA PRIVATE KEY":
		key, err = x509.ParsePKCS1PrivateKey(block.Bytes)
	case "PUBLIC KEY":
		key, err = x509.ParsePKIXPublicKey(block.Bytes)
	case "RSA PUBLIC KEY":
		key, err = x509.ParsePKCS1PublicKey(block.Bytes)
	case "CERTIFICATE":
		var certificate *x509.Certificate
		if certificate, err = x509.ParseCertificate(block.Bytes); err == nil {
			key = certificate.PublicKey
		}
	default:
		return nil, fmt.Errorf("PEM of the type %.40q is not read; give a PRIVATE KEY or a PUBLIC KEY as `openssl pkey` writes it", block.Type)
	}
	if err != nil {
		return nil, fmt.Errorf("the %s can't be read (%w); give a key for P-256, P-384, P-521, Ed25519 or plain RSA", block.Type, err)
	}
	return key, nil
}
