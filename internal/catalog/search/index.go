// Package search ranks the catalog's skills from an index in memory, for the commands, the API,
// the pages and ARD. The index is never stored: it is built from the database, and follows it.
package search

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"

	"github.com/agentcard/agentcard/internal/catalog"
	"github.com/agentcard/agentcard/internal/rank"
	"github.com/agentcard/agentcard/internal/report"
)

const (
	// pollEvery is how often an idle index looks for writes, so that a search seldom has to wait.
	pollEvery = 500 * time.Millisecond
	// patience is how long a search waits for earlier writes to be indexed. Then it goes on without them.
	patience   = 250 * time.Millisecond
	manySkills = 200_000
)

// An Index is a [catalog.Searcher] for a process that searches many times. It works while [Index.Run] does.
type Index struct {
	catalog *catalog.Catalog
	log     *slog.Logger
	wake    chan struct{}
	state   atomic.Pointer[state]
}

// A state is the outcome of one round of following the catalog.
type state struct {
	ranked *rank.Index[traits] // nil until the first load is done
	cursor catalog.Cursor
	err    error
	// replaced is closed when the next round ends.
	replaced chan struct{}
}

var errLoading = errors.New("the search index is loading")

// New returns an index that is yet to be loaded.
func New(c *catalog.Catalog, log *slog.Logger) *Index {
	x := &Index{catalog: c, log: log, wake: make(chan struct{}, 1)}
	x.state.Store(&state{replaced: make(chan struct{})})
	return x
}

// Ready returns an error until the index is loaded.
func (x *Index) Ready() error {
	if x.state.Load().ranked == nil {
		return errLoading
	}
	return nil
}

// Run loads the index, and keeps it up with the writes of every process until the context ends.
func (x *Index) Run(ctx context.Context) {
	poll := time.NewTicker(pollEvery)
	defer poll.Stop()
	for {
		before := x.state.Load()
		after := x.catchUp(ctx, before)
		if after.err != nil && before.err == nil && ctx.Err() == nil {
			x.log.Error("the search index can't follow the catalog", "error", report.Safe(after.err.Error()))
		}
		x.state.Store(after)
		close(before.replaced)
		select {
		case <-ctx.Done():
			return
		case <-poll.C:
		case <-x.wake:
		}
	}
}

func (x *Index) catchUp(ctx context.Context, before *state) *state {
	after := &state{ranked: before.ranked, cursor: before.cursor, replaced: make(chan struct{})}
	if before.ranked != nil {
		after.cursor, after.err = follow(ctx, x.catalog, before.ranked, before.cursor, withEntryTerms)
		if !errors.Is(after.err, catalog.ErrRewound) {
			return after
		}
	}
	fresh := new(rank.Index[traits])
	cursor, err := follow(ctx, x.catalog, fresh, 0, withEntryTerms)
	if after.err = err; err == nil {
		after.ranked, after.cursor = fresh, cursor
	}
	return after
}

// current returns the index once it has the writes that were done before the call, or once patience ends.
func (x *Index) current(ctx context.Context) (*rank.Index[traits], error) {
	head, err := x.catalog.Head(ctx)
	if err != nil {
		return nil, err
	}
	var impatient <-chan time.Time
	for rounds := 0; ; rounds++ {
		s := x.state.Load()
		switch {
		case rounds > 0 && s.err != nil:
			return nil, s.err
		case s.ranked != nil && (s.cursor == head || rounds > 0 && s.cursor > head): // at first, a lower head may be a rewind
			return s.ranked, nil
		case s.ranked != nil && impatient == nil:
			impatient = time.After(patience)
		}
		select {
		case x.wake <- struct{}{}:
		default:
		}
		select {
		case <-s.replaced:
		case <-impatient:
			return s.ranked, nil
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// Search ranks the skills that the context's principal can see. A blank text has no results.
func (x *Index) Search(ctx context.Context, query catalog.SearchQuery) (*catalog.SearchResults, error) {
	if err := check(ctx, x.catalog, query); err != nil {
		return nil, err
	}
	ranked, err := x.current(ctx)
	if err != nil {
		return nil, err
	}
	return answer(ctx, x.catalog, ranked, query)
}

// follow applies the writes after a cursor. One batch is indexed while the next is read.
func follow(ctx context.Context, c *catalog.Catalog, ranked *rank.Index[traits], after catalog.Cursor, termsOf func(*catalog.Document) catalog.Terms) (catalog.Cursor, error) {
	var indexing sync.WaitGroup
	var failure error
	cursor, err := c.Follow(ctx, after, func(documents []catalog.Document) error {
		if indexing.Wait(); failure != nil {
			return failure
		}
		indexing.Go(func() { failure = apply(ranked, documents, termsOf) })
		return nil
	})
	if indexing.Wait(); failure != nil {
		return after, failure
	}
	return cursor, err
}

func apply(ranked *rank.Index[traits], documents []catalog.Document, termsOf func(*catalog.Document) catalog.Terms) error {
	agents := make([]rank.Agent[traits], len(documents))
	for i := range documents {
		d := &documents[i]
		if agents[i].ID = d.ID; !d.Gone { // an agent without skills leaves the index
			agents[i] = textOf(d)
			agents[i].Data = traitsOf(termsOf(d))
		}
	}
	if ranked.Len() > manySkills {
		collectSooner()
	}
	return ranked.Put(agents...)
}

// collectSooner keeps a process that is mostly a large index from growing to twice its size between
// two collections. That costs little, since the collector needn't look into postings.
var collectSooner = sync.OnceFunc(func() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(50)
	}
})

// textOf gives an agent without skills one empty skill, so that its own name and description find it.
func textOf(d *catalog.Document) rank.Agent[traits] {
	skills := make([]rank.Skill, max(len(d.Skills), 1))
	for i, s := range d.Skills {
		skills[i] = rank.Skill{Name: s.Name, Description: s.Description, Tags: s.Tags, Examples: s.Examples}
	}
	return rank.NewAgent(d.ID, d.Name, d.Description, skills, traits{})
}
