package web

import (
	"cmp"
	"fmt"
	"sync"
)

// A label is how the pages word and colour one of the service's values.
type label struct{ Text, Tone, Help string }

var labels = sync.OnceValue(func() map[string]label {
	return map[string]label{
		"health ok":          {"Healthy", "ok", "The last fetch of the card worked."},
		"health unreachable": {"Unreachable", "error", "The card can't be fetched, so the catalog keeps the last good one."},
		"health refused":     {"Card refused", "warning", "The agent now serves a card that the catalog refuses, so it keeps the last good one."},
		"health unwatched":   {"Not watched", "", "The card came from no URL, so nothing refreshes it."},

		"signature valid":       {"Signed", "ok", "A key that this catalog trusts signed the card."},
		"signature partial":     {"Partly signed", "warning", "A trusted key signed the card, but the signature leaves some of its fields out."},
		"signature invalid":     {"Bad signature", "error", "The signature doesn't match the card, which may have been changed since."},
		"signature unknown-key": {"Unknown key", "warning", "The card is signed, but by no key that this catalog trusts."},
		"signature unsigned":    {"Unsigned", "", "The card has no signature."},

		"auth apiKey":        {Text: "API key"},
		"auth http":          {Text: "HTTP (bearer, basic)"},
		"auth oauth2":        {Text: "OAuth 2.0"},
		"auth openIdConnect": {Text: "OpenID Connect"},
		"auth mutualTLS":     {Text: "Mutual TLS"},
		"auth none":          {Text: "None needed"},
		"auth other":         {Text: "Other"},

		"capability streaming":              {Text: "Streaming"},
		"capability pushNotifications":      {Text: "Push notifications"},
		"capability stateTransitionHistory": {Text: "State history"},
		"capability extendedAgentCard":      {Text: "Extended card"},

		"change created":           {Text: "Added", Tone: "ok"},
		"change updated":           {Text: "Updated", Tone: "info"},
		"change removed":           {Text: "Removed", Tone: "warning"},
		"change undeleted":         {Text: "Restored", Tone: "ok"},
		"change purged":            {Text: "Purged"},
		"change source-changed":    {Text: "New source", Tone: "accent"},
		"change signature-changed": {Text: "Signature", Tone: "accent"},

		"outcome created":   {Text: "New agent", Tone: "ok"},
		"outcome updated":   {Text: "New revision", Tone: "info"},
		"outcome unchanged": {Text: "Unchanged"},
		"outcome refused":   {Text: "Refused", Tone: "error"},

		"diff agent-changed": {Text: "The agent"},
		"diff skill-added":   {Text: "Skill added"},
		"diff skill-removed": {Text: "Skill removed"},
		"diff skill-changed": {Text: "Skill changed"},

		"level breaking": {Text: "Breaking", Tone: "error"},
		"level warning":  {Text: "Warning", Tone: "warning"},
		"level info":     {Text: "Info", Tone: "info"},

		"verdict ok":        {Text: "can read the card", Tone: "ok"},
		"verdict auth-lost": {Text: "misreads the auth", Tone: "warning"},
		"verdict unusable":  {Text: "can't use the card", Tone: "error"},

		"language go":     {Text: "Go"},
		"language js":     {Text: "JavaScript"},
		"language python": {Text: "Python"},

		"spec dual": {Text: "1.0 and 0.3"},
	}
})

// labelOf gives a value that has no label of its own as it is.
func labelOf(kind string, value any) label {
	text := fmt.Sprint(value)
	return cmp.Or(labels()[kind+" "+text], label{Text: shown(text, shortLength)})
}
