package web_test

import (
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/agentcard/agentcard/card"
	"github.com/agentcard/agentcard/internal/catalog"
)

func TestAFileComesThroughByteForByteAndOnlyAtTheEnd(t *testing.T) {
	s := local(t)
	data := "\uFEFF" + strings.ReplaceAll(string(cardOf("Acme", "Tides", skill("Predict"))), ",\n", ",\r\n")
	detect := s.wizard("file", url.Values{"file": {data}}).is(200, "A2A Agent Card", "Version 1.0", "card 0.json")
	quality := s.wizard("file", detect.press("step", "quality")).is(200, "New agent", `class="finding `)
	if s.exported("acme/tides") != "" {
		t.Error("the card is saved before Import")
	}
	s.wizard("file", quality.press("step", "import")).leadsTo("/agents/acme/tides?done=created")
	if got := s.exported("acme/tides"); got != data {
		t.Errorf("saved %q", got)
	}
}

func TestABadSourceSaysWhyAndKeepsWhatWasTyped(t *testing.T) {
	s, h := local(t), newHost(t)
	s.wizard("paste", url.Values{"text": {"{\r\n  \"name\": tides"}}).is(422, "INPUT_MALFORMED at line 2", "{\n  \"name\": tides</textarea>")
	s.wizard("url", url.Values{"address": {h.url + "/none.json"}}).is(422, "404", `value="`+h.url+`/none.json"`)
	s.wizard("url", nil).is(422, "Give an address")
	s.wizard("file", url.Values{"file": {""}}).is(422, "INPUT_")
	s.wizard("file", url.Values{"file": {strings.Repeat(" ", card.MaxBytes+10)}}).is(422, "INPUT_TOO_LARGE")
	s.wizard("file", url.Values{"file": slices.Repeat([]string{"{}"}, 101)}).is(422, "up to 100 files")
	s.wizard("paste", url.Values{"text": {string(cardOf("Acme", " "))}, "step": {"quality"}}).is(200, "INPUT_SEMANTIC_INVALID", " disabled>Import")
}

func TestAConflictOffersBothWaysOut(t *testing.T) {
	s, h := local(t, cardOf("Acme", "Tides", skill("Predict"))), newHost(t)
	address := h.serve("/card.json", cardOf("Acme", "Tides", skill("Warn")))
	conflict := s.wizard("url", url.Values{"address": {address}, "step": {"quality"}}).is(200, "SOURCE_CONFLICT", `name="id"`, `name="replace"`, " disabled>Import")
	s.wizard("url", conflict.press("step", "quality", "id", "no spaces")).is(200, "can't be an id", `value="no spaces"`)

	replacing := s.wizard("url", conflict.press("step", "quality", "replace", "1")).is(200, "New revision", "Skill removed")
	own := s.wizard("url", conflict.press("step", "quality", "id", "acme/other")).is(200, "New agent")
	s.wizard("url", replacing.press("step", "import", "replace", "1")).leadsTo("/agents/acme/tides?done=updated&tab=versions")
	s.wizard("url", own.press("step", "import", "id", "acme/other")).leadsTo("/agents/acme/other?done=created")
}

func TestImportTakesOnlyWhatWasShown(t *testing.T) {
	s, h := local(t), newHost(t)
	quality := s.wizard("url", url.Values{"address": {h.serve("/card.json", cardOf("Acme", "Tides", skill("Predict")))}, "step": {"quality"}})
	h.serve("/card.json", cardOf("Acme", "Tides", skill("Warn")))
	again := s.wizard("url", quality.press("step", "import")).is(200, "Nothing was imported yet")
	if s.exported("acme/tides") != "" {
		t.Error("a card that nobody saw is saved")
	}
	s.wizard("url", again.press("step", "import")).leadsTo("/agents/acme/tides?done=created")
}

func TestOneBadFileStopsNoOther(t *testing.T) {
	s := local(t)
	quality := s.wizard("file", url.Values{"file": {string(cardOf("Acme", "One")), "[]", string(cardOf("Acme", "Two"))}, "step": {"quality"}}).is(200, "Import 2 cards")
	s.wizard("file", quality.press("step", "import")).is(200, "Imported 2 of 3 cards", "card 1.json", "Refused")
	if results := s.take(catalog.Item{Card: cardOf("Acme", "Two")}); results[0].Outcome != catalog.Unchanged {
		t.Errorf("the last file was not saved: %v", results[0].Outcome)
	}
}
