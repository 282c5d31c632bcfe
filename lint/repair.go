package lint

import (
	"errors"
	"fmt"
	"math"

	"github.com/agentcard/agentcard/card"
)

// RepairOptions adjust [Repair].
type RepairOptions struct {
	// Severities is as in [Options]. A rule that is off fixes nothing.
	Severities map[string]Severity
	// Unsafe allows the fixes that guess.
	Unsafe bool
	// Only limits the repair to the findings for which it is true, safe or not, in a single round.
	Only func(Finding) bool
}

// ErrSigned stops the repair of a signed card.
var ErrSigned = errors.New("the card is signed, and any edit would break its signatures; remove them, fix it, and sign it again")

// maxRounds bounds fixing and checking again. One fix can uncover another, but never in a long chain.
const maxRounds = 12

// Repair applies the findings' fixes until none is left, and returns the new card with the findings that it mended.
// The rest of the text stays byte for byte. No fix invents an endpoint, claims 1.0 for a 0.x card,
// weakens auth or discards the author's data. c itself is not changed.
func Repair(c *card.Card, options RepairOptions) (*card.Card, []Finding, error) {
	var fixed []Finding
	for range maxRounds {
		draft, err := card.Parse(c.Bytes())
		if err != nil {
			return nil, nil, err
		}
		var round []Finding
		for _, f := range run(draft, Options{Severities: options.Severities}, math.MaxInt).findings {
			if f.Fix != nil && options.wants(f) {
				round = append(round, f)
			}
		}
		if len(round) > 0 && len(c.Signatures) > 0 {
			return nil, nil, ErrSigned
		}
		for _, f := range round {
			f.Fix.apply()
		}
		text := draft.Doc().Bytes()
		if string(text) == c.Doc().Source {
			break
		}
		if c, err = card.Parse(text); err != nil {
			return nil, nil, fmt.Errorf("the repaired card can't be read back: %w", err)
		}
		if fixed = append(fixed, round...); options.Only != nil {
			break
		}
	}
	return c, fixed, nil
}

func (o RepairOptions) wants(f Finding) bool {
	if o.Only != nil {
		return o.Only(f)
	}
	return f.Fix.Safe || o.Unsafe
}
