package catalog

import (
	"cmp"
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
	if old != nil && old.Signature.Status == string(sign.Valid) { // a diff knows no keys, and can't tell that loss
		w.announceSignature(old, next)
	}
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
	w.announceSignature(old, next)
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

func (w *writer) announceSignature(old, next *storedAgent) {
	if old.Signature.Status != next.Signature.Status {
		w.announce(SignatureChanged, &next.Agent, old.Signature.Status == string(sign.Valid), "from "+old.Signature.Status+" to "+next.Signature.Status)
	}
}

// summarize puts a diff on one line: its gravest detail, and how many more there are.
func summarize(changes *diff.Result) string {
	lines, count := map[diff.Level]string{}, 0
	for _, change := range changes.Changes {
		for _, detail := range change.Details {
			if change.Kind != diff.AgentChanged && detail.Field == "version" { // advice to raise it, and no change
				continue
			}
			if count++; lines[detail.Level] == "" {
				lines[detail.Level] = detailLine(change, detail)
			}
		}
	}
	line := cmp.Or(lines[diff.Breaking], lines[diff.Warning], lines[diff.Info])
	if count > 1 {
		line += " (and " + report.Count(count-1, "other change") + ")"
	}
	return line
}

func detailLine(change diff.Change, detail diff.Detail) string {
	line := clip(detail.Message, 2*maxValueBytes)
	if change.Kind == diff.AgentChanged || change.Kind == diff.SkillChanged {
		line = clip(detail.Field, maxValueBytes) + ": " + line
	}
	if change.Skill != "" {
		line = "skill " + clip(change.Skill, maxValueBytes) + ": " + line
	}
	return line
}
