package catalog

import (
	"context"

	"github.com/agentcard/agentcard/diff"
	"github.com/agentcard/agentcard/internal/report"
	"github.com/agentcard/agentcard/sign"
)

// save writes what the ledger has decided, and tells the feed.
func (w *writer) save(ctx context.Context, a *arrival, old, next *storedAgent, rebound bool) error {
	if err := w.touch(ctx, next.ID); err != nil {
		return err
	}
	next.CreatedAt, next.UpdatedAt, next.UpdatedBy, next.Health = w.at, w.at, w.by, Health{Status: Unwatched}
	if next.Address != "" {
		next.Health = Health{Status: Healthy, CheckedAt: w.at}
	}
	if old != nil {
		next.CreatedAt = old.CreatedAt
	}
	if a.result.Undeleted {
		w.announce(AgentUndeleted, &next.Agent, false, "")
	}
	if rebound {
		w.announce(SourceChanged, &next.Agent, false, "from "+old.Source.String()+" to "+next.Source.String())
	}
	if a.result.Outcome == Unchanged {
		return w.saveUnchanged(ctx, a, old, next)
	}
	kind, revision := AgentCreated, Revision{
		Revision: next.Revision, Version: next.Version, Fingerprint: next.Fingerprint, Signature: next.Signature, Source: next.Source,
		Summary: report.Count(len(next.Skills), "skill"), CreatedAt: w.at, CreatedBy: w.by,
	}
	if changes := a.result.Diff; changes != nil {
		kind, revision.Breaking, revision.Summary = AgentUpdated, changes.Breaking, summarize(changes)
	}
	w.putAgent(next, a.shown)
	w.putRevision(next.ID, revision, a.card.Bytes())
	w.announce(kind, &next.Agent, revision.Breaking, revision.Summary)
	return nil
}

func (w *writer) saveUnchanged(ctx context.Context, a *arrival, old, next *storedAgent) error {
	next.UpdatedAt, next.UpdatedBy = old.UpdatedAt, old.UpdatedBy
	if old.Digest != next.Digest || old.Signature != next.Signature {
		stored, err := loadRevision(ctx, w, &old.Agent, 0)
		if err != nil {
			return err
		}
		if stored.Signature = next.Signature; old.Digest != next.Digest {
			stored.RewrittenAt, stored.RewrittenBy = w.at, w.by
		}
		w.putRevision(next.ID, stored.Revision, a.card.Bytes())
	}
	if old.Signature.Status != next.Signature.Status {
		w.announce(SignatureChanged, &next.Agent, old.Signature.Status == string(sign.Valid), "from "+old.Signature.Status+" to "+next.Signature.Status)
	}
	unchecked := *next
	unchecked.Health.CheckedAt = old.Health.CheckedAt
	switch {
	case encode(&unchecked) != encode(old):
		w.putAgent(next, a.shown)
	case next.Address != "":
		return w.putQuietly(ctx, next)
	}
	return nil
}

// summarize puts a diff on one line: its gravest detail, and how many more there are.
func summarize(changes *diff.Result) string {
	for _, level := range []diff.Level{diff.Breaking, diff.Warning, diff.Info} {
		for _, change := range changes.Changes {
			for _, detail := range change.Details {
				if detail.Level != level {
					continue
				}
				line := clip(detail.Message, 2*maxValueBytes)
				if change.Skill != "" {
					line = "skill " + clip(change.Skill, maxValueBytes) + ": " + line
				}
				if more := changes.Count(diff.Breaking) + changes.Count(diff.Warning) + changes.Count(diff.Info) - 1; more > 0 {
					line += " (and " + report.Count(more, "other change") + ")"
				}
				return line
			}
		}
	}
	return ""
}
