package card_test

import (
	"encoding/csv"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/agentcard/agentcard/card"
	"github.com/agentcard/agentcard/internal/testenv"
)

func verdictOf(recorded string) card.Verdict {
	switch {
	case strings.HasPrefix(recorded, "reject"):
		return card.Unusable
	case recorded == "accept:auth-lost":
		return card.AuthLost
	}
	return card.OK
}

// checkRecordedVerdicts holds the predictions against a table of what the real SDKs did.
func checkRecordedVerdicts(t *testing.T, table string, column func(card.Client) string) {
	t.Helper()
	reader := csv.NewReader(strings.NewReader(string(testenv.Files(t, table)[0].Data)))
	reader.Comma = '\t'
	rows, err := reader.ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	for _, row := range rows[1:] {
		data, err := os.ReadFile(filepath.Join(filepath.Dir(table), row[0]))
		if err != nil {
			t.Fatal(err)
		}
		c, err := card.Parse(data)
		if err != nil {
			if slices.ContainsFunc(row[1:], func(v string) bool { return v != "reject:parse" }) {
				t.Errorf("%s: an SDK parses what we refuse: %v", row[0], err)
			}
			continue
		}
		for _, p := range c.Clients() {
			recorded := row[slices.Index(rows[0], column(p.Client))]
			if p.Client == card.Python10 && row[0] == "cards/koala73__worldmonitor__2.json" {
				// Its requirement has no "schemes". The table says accept, but ParseDict drops the unknown key.
				recorded = "accept:auth-lost"
			}
			if p.Verdict != verdictOf(recorded) {
				t.Errorf("%s: predicted %+v, but the SDK gave %s", row[0], p, recorded)
			}
			if (p.Verdict == card.OK) != (p.Reason == "") || (p.Reason == "") != (p.Remedy == "") {
				t.Errorf("%s: %+v needs a reason and a remedy exactly when it isn't ok", row[0], p)
			}
		}
	}
}

func TestPredictionsMatchTheVectors(t *testing.T) {
	columns := map[card.Client]string{card.Go10: "go2.7", card.Go03: "go0.3", card.JS10: "js1.3", card.JS03: "js0.3", card.Python10: "py1.1", card.Python03: "py0.3"}
	checkRecordedVerdicts(t, testenv.Repo("testdata", "parse-matrix.tsv"), func(c card.Client) string { return columns[c] })
}

func TestPredictionsMatchTheCorpus(t *testing.T) {
	checkRecordedVerdicts(t, testenv.Shared(t, "corpus", "sdk-verdicts.tsv"), func(c card.Client) string { return string(c) })
}
