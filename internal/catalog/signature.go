package catalog

import (
	"context"
	"net/http"

	"github.com/agentcard/agentcard/card"
	"github.com/agentcard/agentcard/sign"
)

func (c *Catalog) verify(parsed *card.Card) Signature {
	result := sign.Verify(parsed, c.options.TrustedKeys)
	signature := Signature{Status: string(result.Status)}
	for _, s := range result.Signatures {
		if s.Status == sign.Valid || s.Status == sign.Partial {
			signature.KeyID = clip(s.KeyID, maxValueBytes)
		}
	}
	return signature
}

// Reverify checks the latest signed cards again, since the trusted keys may have changed after
// their import. It does nothing without trusted keys.
func (c *Catalog) Reverify(ctx context.Context) error {
	if _, err := RequireWhole(ctx, Write); err != nil || c.options.TrustedKeys == nil {
		return err
	}
	query := ListQuery{Filter: Filter{"signature": {string(sign.Valid), string(sign.Partial), string(sign.Invalid), string(sign.UnknownKey)}}}
	for {
		page, err := c.List(ctx, query)
		if err != nil {
			return err
		}
		for _, agent := range page.Agents {
			if err := c.reverify(ctx, agent); err != nil && StatusOf(err) != http.StatusNotFound {
				return err
			}
		}
		if query.After = page.Next; page.Next == "" {
			return nil
		}
	}
}

func (c *Catalog) reverify(ctx context.Context, listed *Agent) error {
	latest, _, err := loadCard(ctx, c.db, listed, 0)
	if err != nil {
		return err
	}
	signature := c.verify(latest)
	if signature == listed.Signature {
		return nil
	}
	return c.changeAgent(ctx, Write, listed.ID, func(w *writer, old *storedAgent) error {
		if old.Digest != digest(latest.Doc().Source) { // a later import has had its own check
			return nil
		}
		next := *old
		next.Signature = signature
		return w.saveUnchanged(ctx, &arrival{card: latest, shown: c.read(latest)}, old, &next)
	})
}
