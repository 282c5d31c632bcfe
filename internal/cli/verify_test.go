package cli_test

import (
	"encoding/pem"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/agentcard/agentcard/card"
	"github.com/agentcard/agentcard/internal/cli"
	"github.com/agentcard/agentcard/internal/testenv"
	"github.com/agentcard/agentcard/sign"
)

func TestVerifyTakesKeysOnlyFromWhereItMay(t *testing.T) {
	key, err := sign.GenerateKey("ES256")
	if err != nil {
		t.Fatal(err)
	}
	c, err := card.Parse(testenv.Files(t, testenv.Repo("examples", "recipe.json"))[0].Data)
	if err != nil {
		t.Fatal(err)
	}
	var keyRequests, keyRequestsWithToken atomic.Int32
	mux := http.NewServeMux()
	mux.HandleFunc("/card.json", func(w http.ResponseWriter, r *http.Request) {
		signed, err := sign.Sign(c, key, sign.Options{JKU: r.FormValue("jku")})
		if err != nil {
			t.Error(err)
			return
		}
		_, _ = w.Write(signed.Card.Bytes())
	})
	mux.HandleFunc("/jwks.json", func(w http.ResponseWriter, r *http.Request) {
		if keyRequests.Add(1); r.Header.Get("X-Token") != "" {
			keyRequestsWithToken.Add(1)
		}
		_, _ = w.Write(key.JWKS())
	})
	mux.HandleFunc("/moved.json", func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, r.FormValue("to"), http.StatusFound)
	})
	home, other, plain := httptest.NewTLSServer(mux), httptest.NewTLSServer(mux), httptest.NewServer(mux)
	defer home.Close()
	defer other.Close()
	defer plain.Close()
	ca := filepath.Join(t.TempDir(), "ca.pem")
	if err := os.WriteFile(ca, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: home.Certificate().Raw}), 0o600); err != nil {
		t.Fatal(err)
	}

	urls := strings.NewReplacer("HOME", home.URL, "OTHER", other.URL, "PLAIN", plain.URL, "VECTORS", testenv.Repo("sign", "testdata", "jwks.json"))
	for _, test := range []struct {
		args        string
		exit        int
		want        string
		keyRequests int32
	}{
		{"HOME/card.json?jku=HOME/jwks.json", 0, "keys from HOME/jwks.json", 1},
		{"HOME/card.json?jku=OTHER/jwks.json", 1, "same origin", 0},
		{"PLAIN/card.json?jku=PLAIN/jwks.json", 1, "over https", 0},
		{"HOME/card.json?jku=HOME/moved.json?to=OTHER/jwks.json", 1, "redirects to another origin", 1},
		{"HOME/moved.json?to=OTHER/card.json?jku=HOME/jwks.json", 1, "same origin", 0},
		{"HOME/card.json?jku=HOME/missing.json", 1, "HTTP 404", 0},
		{"HOME/card.json?jku=HOME/card.json", 1, "no key set", 0},
		{"HOME/card.json?jku=HOME/jwks.json --jwks VECTORS", 1, "unknown-key", 0},
		{"HOME/card.json --jwks OTHER/jwks.json -H X-Token:secret", 0, ": valid", 1},
		{"HOME/card.json --jwks OTHER/missing.json", 4, "HTTP 404", 0},
	} {
		args := []string{"verify", "--ca-file", ca}
		for arg := range strings.FieldsSeq(test.args) {
			args = append(args, urls.Replace(arg))
		}
		var out strings.Builder
		exit := cli.Run(t.Context(), args, nil, &out, &out)
		if requests := keyRequests.Swap(0); exit != test.exit || !strings.Contains(out.String(), urls.Replace(test.want)) || requests != test.keyRequests {
			t.Errorf("verify %s: exit %d after %d requests for keys:\n%s", test.args, exit, requests, &out)
		}
	}
	if keyRequestsWithToken.Load() > 0 {
		t.Error("the card's credential went to the origin of the keys")
	}
}
