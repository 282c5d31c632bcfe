package card

import "github.com/agentcard/agentcard/internal/normal"

// Fingerprint returns 64 hexadecimal digits, which are equal for two cards exactly when package diff
// finds no change between them. Formatting, the order of keys, skills and tags, and signing again
// with the same key leave it alone. It depends on the card alone and is the same in every release,
// so it can be stored.
func (c *Card) Fingerprint() string { return normal.Fingerprint(c.doc.Root) }
