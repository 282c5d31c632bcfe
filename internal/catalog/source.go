package catalog

import (
	"fmt"
	"strings"

	"github.com/agentcard/agentcard/card"
)

// isFrom reports whether a new card has the source that the agent's id is bound to.
func (old *storedAgent) isFrom(next *storedAgent) bool {
	if old.Address != "" || next.Address != "" {
		return old.Address == next.Address && old.Source.Entry == next.Source.Entry
	}
	same := func(a, b string) bool { return a != "" && a == b }
	return same(old.Source.Path, next.Source.Path) || same(old.EndpointDigest, next.EndpointDigest) || old.Fingerprint == next.Fingerprint
}

func (old *storedAgent) origin() string {
	text := "the card from " + old.Source.String()
	if old.Address == "" && old.Endpoint != "" {
		text += fmt.Sprintf(" with the endpoint %.200s", old.Endpoint)
	}
	if old.IsRemoved() {
		text += ", which is removed but not purged"
	}
	return text
}

// isAt reports whether there is an agent, and its card came from the very URL or file of a new one.
func (old *storedAgent) isAt(next *storedAgent) bool {
	return old != nil && old.Address == next.Address && old.Source.Entry == next.Source.Entry && old.Source.Path == next.Source.Path
}

// sourceKey is the key by which an agent is found from its source, which may be too long for an index.
// It is nil unless the agent has a URL, or has a file and another id than the file's card would get.
func (old *storedAgent) sourceKey() any {
	if old.Address != "" {
		return digest(old.Address + "#" + old.Source.Entry)
	}
	if id := idOf(old.Namespace, old.Name); old.Source.Path != "" && old.ID != id {
		return digest(old.Source.Path + "#" + id)
	}
	return nil
}

// endpointDigest stands for a card's preferred endpoint. Tenants share a URL, so the tenant counts.
// It is empty for an endpoint without a host, such as /a2a, which any number of agents have.
func endpointDigest(c *card.Card) string {
	switch {
	case hostOf(c) == "":
		return ""
	case c.Interfaces[0].Tenant != "":
		return digest(c.Interfaces[0].URL + "\x00" + c.Interfaces[0].Tenant)
	}
	return digest(c.Interfaces[0].URL)
}

// folders is a set of directories on the importer's machine, which may write paths another way than this one.
type folders map[string]bool

const separators = `/\`

func foldersOf(paths []string) folders {
	set := folders{}
	for _, path := range paths {
		set[strings.TrimRight(path, separators)] = true
	}
	return set
}

// have reports whether a file is in one of the directories, at any depth.
func (f folders) have(path string) bool {
	for i, r := range path {
		if strings.ContainsRune(separators, r) && f[path[:i]] {
			return true
		}
	}
	return false
}
