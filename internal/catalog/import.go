package catalog

import (
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/agentcard/agentcard/card"
	"github.com/agentcard/agentcard/diff"
	"github.com/agentcard/agentcard/lint"
)

// An ImportRequest is a batch of cards, and how to take them.
type ImportRequest struct {
	Items []Item `json:"items"`
	// DryRun gives the same results, with the findings, and saves nothing.
	DryRun bool `json:"dryRun,omitzero"`
	// Replace binds an id that belongs to another source to this one.
	Replace bool `json:"replace,omitzero"`
	// FailOn refuses a card with a finding that is at least that severe. It can't loosen the operator's policy.
	FailOn lint.Severity `json:"failOn,omitzero"`
	// Folders are the absolute paths of the directories that are imported whole. A directory gives its
	// files no order in time, so there none is taken for a newer version of another.
	Folders []string `json:"folders,omitempty"`
}

// An Item is one thing to import. Set one of Card, URL and Discover.
type Item struct {
	// Card is the card's bytes. Path is its file's absolute path, and is empty for pasted or uploaded text.
	Card []byte `json:"card,omitempty"`
	Path string `json:"path,omitempty"`
	// URL is the card's own. Discover is an agent's or a site's address, and can give many results.
	URL      string `json:"url,omitempty"`
	Discover string `json:"discover,omitempty"`
	// ID is in place of "namespace/name".
	ID string `json:"id,omitempty"`
	// Label, if set, is the result's Source for a Card.
	Label string `json:"label,omitempty"`
	// Parsed is in place of Card, for a caller who has parsed it.
	Parsed *card.Card `json:"-"`
}

// An Outcome is what an import did, or in a dry run would do.
type Outcome string

// The outcomes.
const (
	Created   Outcome = "created"
	Updated   Outcome = "updated"
	Unchanged Outcome = "unchanged"
	Refused   Outcome = "refused"
)

// The codes of refusal that only the catalog gives. A failed fetch has the code IO_FAILED.
const (
	LintFailed          card.Code = "LINT_FAILED"
	SignatureRequired   card.Code = "SIGNATURE_REQUIRED"
	NamespaceNotAllowed card.Code = "NAMESPACE_NOT_ALLOWED"
)

// An ImportResult is what became of one card.
type ImportResult struct {
	Source      string        `json:"source"`
	ID          string        `json:"id,omitempty"`
	Outcome     Outcome       `json:"outcome"`
	Revision    int           `json:"revision,omitzero"`
	Fingerprint string        `json:"fingerprint,omitempty"`
	Error       *card.Refusal `json:"error,omitzero"`
	// Format is "A2A Agent Card", and Spec its version. These fields are set once the text is known to be a card.
	Format    string    `json:"format,omitempty"`
	Spec      string    `json:"spec,omitempty"`
	Name      string    `json:"name,omitempty"`
	Namespace string    `json:"namespace,omitempty"`
	Version   string    `json:"version,omitempty"`
	Score     int       `json:"score,omitzero"`
	Grade     string    `json:"grade,omitempty"`
	Signature Signature `json:"signature,omitzero"`
	// Findings are given in a dry run, and with LintFailed.
	Findings []lint.Finding `json:"findings,omitempty"`
	// Diff compares an updated card with the revision before.
	Diff *diff.Result `json:"diff,omitzero"`
	// Undeleted is set if the agent had been removed.
	Undeleted bool `json:"undeleted,omitzero"`
}

// batchSize is the number of cards that share a commit.
const batchSize = 500

// Import takes cards in, and returns a result for each, in order. A card that is refused, or
// can't be fetched, doesn't stop the others. A result is returned only once it is durable:
// beside an error, those that are returned were saved.
func (c *Catalog) Import(ctx context.Context, request ImportRequest) ([]ImportResult, error) {
	if _, err := Require(ctx, Write); err != nil {
		return nil, err
	}
	for _, item := range request.Items {
		if err := item.check(); err != nil {
			return nil, err
		}
	}
	arrivals := c.expand(ctx, request.Items)
	items := mapped(arrivals, func(a *arrival) int { return a.item })
	results, err := c.take(ctx, arrivals, request)
	if len(arrivals) > len(request.Items) {
		results = dropAliases(results, items)
	}
	return results, err
}

// dropAliases leaves out a conflict that is only one site serving one card at two URLs.
func dropAliases(results []ImportResult, items []int) []ImportResult {
	type key struct {
		item            int
		id, fingerprint string
	}
	taken, kept := map[key]bool{}, []ImportResult{}
	for i, r := range results {
		if r.Error == nil {
			taken[key{items[i], r.ID, r.Fingerprint}] = true
		}
	}
	for i, r := range results {
		if r.Error == nil || r.Error.Code != card.SourceConflict || !taken[key{items[i], r.ID, r.Fingerprint}] {
			kept = append(kept, r)
		}
	}
	return kept
}

func (item Item) check() error {
	hasCard := len(item.Card) > 0 || item.Parsed != nil
	if bit(hasCard)+bit(item.URL != "")+bit(item.Discover != "") > 1 {
		return invalidf("give each item one of a card, a URL and an address to discover")
	}
	if item.ID != "" && !isID(item.ID) {
		return invalidf("%.100q can't be an id; use letters, digits and - _ . with / between parts, as in acme/tides, in at most %d bytes", item.ID, maxIDBytes)
	}
	return nil
}

// take examines one batch of arrivals while it saves the batch before.
func (c *Catalog) take(ctx context.Context, arrivals []*arrival, request ImportRequest) ([]ImportResult, error) {
	results, examined := make([]ImportResult, 0, len(arrivals)), make(chan []*arrival)
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error {
		defer close(examined)
		for rest := arrivals; len(rest) > 0 && ctx.Err() == nil; {
			batch := c.examineSome(ctx, rest, request)
			rest = rest[len(batch):]
			select {
			case examined <- batch:
			case <-ctx.Done():
			}
		}
		return ctx.Err()
	})
	group.Go(func() error {
		unsaved := newLedger(c.db, request)
		for batch := range examined {
			var err error
			if request.DryRun {
				err = unsaved.enterAll(ctx, batch)
			} else if slices.ContainsFunc(batch, (*arrival).needsEntry) {
				err = c.write(ctx, func(w *writer) error { return newLedger(w, request).enterAll(ctx, batch) })
			}
			if err != nil {
				return err
			}
			for _, a := range batch {
				results = append(results, a.result)
				*a = arrival{} // so that memory doesn't grow with the cards
			}
		}
		return nil
	})
	err := group.Wait()
	return results, err
}
