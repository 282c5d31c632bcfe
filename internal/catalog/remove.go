package catalog

import (
	"context"
	"net/http"
	"time"
)

// Remove hides an agent from lists and searches, and stops its refreshes. [Catalog.Undelete] undoes it.
func (c *Catalog) Remove(ctx context.Context, id string) error { return c.setRemoved(ctx, id, true) }

// Undelete brings back a removed agent with its history.
func (c *Catalog) Undelete(ctx context.Context, id string) error { return c.setRemoved(ctx, id, false) }

func (c *Catalog) setRemoved(ctx context.Context, id string, removed bool) error {
	return c.changeAgent(ctx, Write, id, func(w *writer, agent *storedAgent) error {
		if agent.IsRemoved() == removed {
			return nil
		}
		kind := AgentUndeleted
		if agent.RemovedAt = (time.Time{}); removed {
			kind, agent.RemovedAt = AgentRemoved, w.at
		}
		w.announce(kind, &agent.Agent, removed, "")
		return w.rewriteAgent(ctx, agent)
	})
}

// Purge deletes a removed agent for good, with its cards. The feed keeps only that it was purged.
func (c *Catalog) Purge(ctx context.Context, id string) error {
	return c.changeAgent(ctx, Admin, id, func(w *writer, agent *storedAgent) error {
		if !agent.IsRemoved() {
			return errorf(http.StatusConflict, "%s is not removed; a purge can't be undone, so remove the agent first", id)
		}
		for _, statement := range []string{
			"DELETE FROM agents WHERE id = $1",
			"DELETE FROM revisions WHERE agent = $1",
			// What the webhook has yet to deliver stays, and so does each purge, for followers.
			"DELETE FROM changes WHERE agent = $1 AND kind <> 'purged' AND seq <= (SELECT COALESCE(webhook_seq, catalog.seq) FROM catalog)",
		} {
			if _, err := w.ExecContext(ctx, statement, id); err != nil {
				return err
			}
		}
		w.announce(AgentPurged, &Agent{ID: id, Namespace: agent.Namespace}, false, "")
		return nil
	})
}

func (c *Catalog) changeAgent(ctx context.Context, role Role, id string, change func(*writer, *storedAgent) error) error {
	if _, err := Require(ctx, role); err != nil {
		return err
	}
	return c.write(ctx, func(w *writer) error {
		agent, err := loadAgent(ctx, w, role, id)
		if err != nil {
			return err
		}
		return change(w, agent)
	})
}
