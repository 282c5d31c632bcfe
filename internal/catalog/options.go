package catalog

import (
	"cmp"
	"time"

	"github.com/agentcard/agentcard/discover"
	"github.com/agentcard/agentcard/lint"
	"github.com/agentcard/agentcard/sign"
)

// DefaultRefreshEvery is the time between two fetches of a card.
const DefaultRefreshEvery = time.Hour

// Options are the operator's choices, which no caller can widen. The zero value is ready.
type Options struct {
	// Fetcher gets every card. Without one, only public addresses are fetched.
	Fetcher *discover.Client
	// Severities overrides the lint rules' own.
	Severities map[string]lint.Severity
	// FailOn refuses a card with a finding that is at least that severe.
	FailOn lint.Severity
	// TrustedKeys are what signatures are checked against. No key is ever taken from a card.
	TrustedKeys *sign.KeySet
	// RequireSignature refuses a card without a valid signature from TrustedKeys.
	RequireSignature bool
	RefreshEvery     time.Duration
	Webhook          Webhook
}

func (o Options) withDefaults() Options {
	if o.Fetcher == nil {
		o.Fetcher, _ = discover.New(discover.Options{}) // it fails only on files and origins
	}
	o.RefreshEvery = cmp.Or(o.RefreshEvery, DefaultRefreshEvery)
	return o
}
