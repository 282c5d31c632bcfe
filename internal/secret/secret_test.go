package secret_test

import (
	"strings"
	"testing"

	"github.com/agentcard/agentcard/internal/jsondoc"
	"github.com/agentcard/agentcard/internal/secret"
)

func TestEachKindIsFoundAndMasked(t *testing.T) {
	const random = "Ab3dEf6hIj9kLm2nOp5qRs8tUv1wXy4z"
	for text, kind := range map[string]string{
		`-----BEGIN EC PRIVATE KEY-----\n` + random + `\n-----END`: "a private key",
		"postgres://ops:" + random + "@db":                         "a password in a URL",
		"AKIA" + strings.ToUpper(random[:16]):                      "an AWS access key",
		"ghp_" + random:                                            "a GitHub token",
		"AIza" + random:                                            "a Google API key",
		"xoxb-" + random:                                           "a Slack token",
		"sk_live_" + random:                                        "an API key",
		"eyJhbGciOiJ9.eyJ" + random + "." + random:                 "a JSON Web Token",
		"Authorization: Bearer " + random:                          "a token",
		`{\"apiKey\": \"` + random + `\"}`:                         "a key",
		"Ask for a key; see the task-management-and-planning page": "",
		"Bearer YOUR_ACCESS_TOKEN_FROM_THE_PORTAL":                 "",
		"https://docs.tides.dev/@team/" + random:                   "",
	} {
		doc, err := jsondoc.Parse([]byte(`{"description": "Use ` + text + ` here"}`))
		if err != nil {
			t.Fatal(err)
		}
		found := secret.Find(doc)
		if kind == "" && len(found) == 0 {
			continue
		}
		masked := secret.Mask(doc.Source, found)
		if _, err := jsondoc.Parse([]byte(masked)); err != nil || len(found) != 1 || found[0].Kind != kind || strings.Contains(strings.ToUpper(masked), strings.ToUpper(random[6:12])) {
			t.Errorf("%s: found %v, masked as %s (%v)", text, found, masked, err)
		}
	}
}
