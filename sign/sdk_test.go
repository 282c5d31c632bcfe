package sign

import (
	"bytes"
	"context"
	"crypto"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/a2aproject/a2a-go/v2/a2acrypto"
	"github.com/go-jose/go-jose/v4"

	"github.com/agentcard/agentcard/card"
	"github.com/agentcard/agentcard/internal/testenv"
)

// A trial is a card that Sign accepted, to be shown to an SDK.
type trial struct {
	name  string
	key   *Key
	forJS bool
	*Signed
}

// signAll signs each card by default and for JavaScript, and counts those accepted by default.
func signAll(t *testing.T, files []testenv.File, keys ...*Key) (trials []trial, accepted int) {
	for i, file := range files {
		c, err := card.Parse(file.Data)
		for _, clients := range [][]card.Client{nil, {card.JS10}} {
			var signed *Signed
			key := keys[i%len(keys)]
			if err == nil {
				signed, err = Sign(c, key, Options{For: clients})
			}
			if _, refused := errors.AsType[*card.Refusal](err); refused {
				break
			} else if err != nil {
				t.Fatal(err)
			}
			if trials = append(trials, trial{fmt.Sprint(file.Name(), clients), key, clients != nil, signed}); clients == nil {
				accepted++
			}
		}
	}
	return trials, accepted
}

func ownTrials(t *testing.T) []trial {
	files := testenv.Cards(t)
	for i, edits := range [][]string{
		{"/capabilities/extensions", `[{"uri": "u", "params": {"\ud83d\ude00": 1e21, "\uffee": "\u007f\u2028\b", "é": [1.50, -0, 1e-7], "__proto__": {"a": 1}}}]`},
		{"/icon_url", `"https://example.com/i.png"`, "/provider", "{}", "/documentationUrl", `""`},
		{"/capabilities/streaming", `"False"`},
		{"/securitySchemes", `{"o": {"oauth2SecurityScheme": {"flows": {"deviceCode": {"tokenUrl": "d"}, "password": {"tokenUrl": "p"}}}}}`},
		{"/securitySchemes", `{"m": {"mtlsSecurityScheme": {}}}`},
		{"/security", `[{"schemes": {"a": {"list": ["b"]}}}]`},
	} {
		files = append(files, testenv.File{Path: fmt.Sprint("odd-", i), Data: edited(fixture("v1"), edits...).Bytes()})
	}
	trials, accepted := signAll(t, files, testKey(), must(GenerateKey("EdDSA")), rsaKey())
	if accepted != len(files) {
		t.Errorf("signed %d of %d cards", accepted, len(files))
	}
	return trials
}

func checkWithGo(t *testing.T, trials []trial) {
	for _, trial := range trials {
		if got := Verify(trial.Card, trial.key.Public()); got.Status != Valid || !slices.Equal(got.Rejections(), trial.Rejections) {
			t.Errorf("%s is %s (%s); rejections are %v, and were %v", trial.name, got.Status, got.Reason, got.Rejections(), trial.Rejections)
		}
		verifier := a2acrypto.NewVerifier(a2acrypto.VerifierConfig{KeyResolver: a2acrypto.KeyResolverFunc(
			func(context.Context, string) (crypto.PublicKey, error) { return trial.key.signer.Public(), nil })})
		var parsed struct{ Signatures []a2a.AgentCardSignature }
		err := json.Unmarshal(trial.Card.Bytes(), &parsed)
		if err != nil || !slices.ContainsFunc(parsed.Signatures, func(s a2a.AgentCardSignature) bool {
			return verifier.Verify(t.Context(), trial.Card.Bytes(), &s) == nil
		}) {
			t.Errorf("the Go SDK rejects %s (%v)", trial.name, err)
		}
	}
}

func checkWithJavaScript(t *testing.T, trials []trial) {
	testenv.NodeModules(t)
	var keys []jose.JSONWebKey
	var cards []string
	for _, trial := range trials {
		keys, cards = append(keys, trial.key.public), append(cards, string(trial.Card.Bytes()))
	}
	node := exec.CommandContext(t.Context(), "node", "testdata/verify.mjs")
	node.Stdin, node.Stderr = bytes.NewReader(must(json.Marshal(map[string]any{"jwks": keys, "cards": cards}))), t.Output()
	var verdicts []struct{ Parsed, Resolved bool }
	if err := json.Unmarshal(must(node.Output()), &verdicts); err != nil {
		t.Fatal(err)
	}
	for i, trial := range trials {
		r, rejects := rejectionOf(trial.Rejections, card.JS10)
		if got := verdicts[i]; got.Resolved == rejects || got.Parsed != (!rejects || r.ResolverOnly) || trial.forJS && !got.Parsed {
			t.Errorf("%s: the JavaScript SDK gave %+v, predicted %+v", trial.name, got, r)
		}
	}
}

func TestTheGoSDKAcceptsEverySignedCard(t *testing.T) { checkWithGo(t, ownTrials(t)) }

func TestTheJavaScriptSDKDoesAsPredicted(t *testing.T) { checkWithJavaScript(t, ownTrials(t)) }

func TestRealCardsWithTheSDKs(t *testing.T) {
	files := testenv.Corpus(t)
	trials, accepted := signAll(t, files, testKey())
	t.Logf("of %d cards, signed %d, and %d for JavaScript", len(files), accepted, len(trials)-accepted)
	if accepted < 270 {
		t.Error("want at least 270")
	}
	checkWithGo(t, trials)
	checkWithJavaScript(t, trials)
}

// Python is not at hand, but what it made of each real card is on record.
func TestNoFormIsOfferedThatPythonCannotParse(t *testing.T) {
	rows := strings.Split(strings.TrimSpace(string(must(os.ReadFile(testenv.Shared(t, "corpus", "sdk-verdicts.tsv"))))), "\n")
	columns := strings.Split(rows[0], "\t")
	for _, line := range rows[1:] {
		row := strings.Split(line, "\t")
		c, err := card.Parse(must(os.ReadFile(testenv.Shared(t, "corpus", row[0]))))
		if err != nil {
			continue
		}
		for _, form := range []Form{Python10, Python03} {
			if row[slices.Index(columns, string(form))] == "reject:parse" && newPayloads(c).of(form).fault == nil {
				t.Errorf("%s can't parse %s, and we see no fault", form, path.Base(row[0]))
			}
		}
	}
}
