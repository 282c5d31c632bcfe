package catalog

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
)

// A listing holds every agent's facet values in memory. Filtering there is faster than either
// database with a table of values, orders ids alike on both, and spares each import twenty index writes.
type listing struct {
	mu      sync.Mutex
	cursor  Cursor
	entries []entry // by id; replaced, never changed
	// scattered counts the entries that came after the last pack.
	scattered int
}

type entry struct {
	id      string
	terms   Terms
	removed bool
}

// entries brings the listing up to date, and returns it.
func (c *Catalog) entries(ctx context.Context) ([]entry, error) {
	l := &c.listing
	l.mu.Lock()
	defer l.mu.Unlock()
	var changed []followed
	collect := func(rows []followed) error {
		changed = append(changed, rows...)
		return nil
	}
	cursor, err := c.follow(ctx, l.cursor, "NULL", collect)
	if errors.Is(err, ErrRewound) {
		l.cursor, l.entries = 0, nil
		cursor, err = c.follow(ctx, 0, "NULL", collect)
	}
	if err != nil {
		return nil, err
	}
	if l.cursor = cursor; len(changed) > 0 {
		l.entries = merge(l.entries, changed)
		if l.scattered += len(changed); l.scattered > len(l.entries)/16 {
			pack(l.entries)
			l.scattered = 0
		}
	}
	return l.entries, nil
}

func merge(old []entry, changed []followed) []entry {
	latest := make(map[string]*followed, len(changed))
	ids := make([]string, 0, len(changed))
	for i, row := range changed {
		if latest[row.id] == nil {
			ids = append(ids, row.id)
		}
		latest[row.id] = &changed[i]
	}
	slices.Sort(ids)
	merged := make([]entry, 0, len(old)+len(ids))
	for _, id := range ids {
		at, exists := slices.BinarySearchFunc(old, id, func(e entry, id string) int { return strings.Compare(e.id, id) })
		merged, old = append(merged, old[:at]...), old[at:]
		if exists {
			old = old[1:]
		}
		if row := latest[id]; !row.purged {
			merged = append(merged, entry{id, row.terms, row.removed})
		}
	}
	return append(merged, old...)
}

// pack lays the terms side by side in the order of a scan, which then waits far less for memory.
func pack(entries []entry) {
	size := 0
	for _, e := range entries {
		size += len(e.terms)
	}
	packed := make(Terms, 0, size)
	for i, e := range entries {
		packed = append(packed, e.terms...)
		entries[i].terms = packed[len(packed)-len(e.terms):]
	}
}
