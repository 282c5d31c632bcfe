package server

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"github.com/agentcard/agentcard/internal/catalog"
	"github.com/agentcard/agentcard/internal/report"
)

const (
	pollEvery  = 500 * time.Millisecond
	maxBackoff = time.Minute
	// refreshers work side by side, so that one slow host holds up only its own batch.
	refreshers = 4
)

func (s *Server) addSchedules(ctx context.Context) error {
	var warm atomic.Bool
	s.NotReadyWhile(func() error {
		if !warm.Load() {
			return errors.New("the list of agents is loading")
		}
		return nil
	})
	s.repeat("listing", func(ctx context.Context) (bool, error) { // so that no request pays for catching up
		_, err := s.Catalog.List(ctx, catalog.ListQuery{Limit: 1})
		warm.Store(warm.Load() || err == nil)
		return false, err
	})
	reverified := false
	s.repeat("checking signatures", func(ctx context.Context) (_ bool, err error) {
		if !reverified {
			err = s.Catalog.Reverify(ctx)
			reverified = err == nil
		}
		return false, err
	})
	for range refreshers {
		s.repeat("refresh", s.refresh)
	}
	hasWebhook, err := s.Catalog.StartWebhook(ctx)
	if hasWebhook {
		s.repeat("webhook", s.deliver)
	}
	return err
}

// repeat adds a job that takes a step again at once if there is more to do, and backs off while it fails.
func (s *Server) repeat(name string, step func(context.Context) (more bool, err error)) {
	s.Go(func(ctx context.Context) {
		for backoff := pollEvery; ctx.Err() == nil; {
			wait := pollEvery
			switch more, err := step(ctx); {
			case err != nil && ctx.Err() == nil:
				s.Options.Log.Error(name+" failed", "error", report.Safe(err.Error()), "retryIn", backoff.String())
				wait, backoff = backoff, min(2*backoff, maxBackoff)
			case more:
				wait, backoff = 0, pollEvery
			default:
				backoff = pollEvery
			}
			select {
			case <-time.After(wait):
			case <-ctx.Done():
			}
		}
	})
}

func (s *Server) refresh(ctx context.Context) (bool, error) {
	results, err := s.Catalog.RefreshDue(catalog.AsOperator(ctx, "refresh"))
	for _, r := range results {
		s.counts.refreshes.WithLabelValues(string(r.Outcome)).Inc()
		if r.Error != nil {
			s.Options.Log.Warn("kept the last good card", "agent", r.ID, "error", report.Safe(r.Error.Error()))
		} else if r.Diff != nil {
			s.Options.Log.Info("card changed", "agent", r.ID, "revision", r.Revision, "breaking", r.Diff.Breaking)
		}
	}
	return len(results) > 0, err
}

func (s *Server) deliver(ctx context.Context) (bool, error) {
	delivered, err := s.Catalog.Deliver(ctx)
	s.counts.webhooks.WithLabelValues("delivered").Add(float64(delivered))
	if err != nil {
		s.counts.webhooks.WithLabelValues("failed").Inc()
	}
	return delivered > 0, err
}
