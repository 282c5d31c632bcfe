package catalog

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"

	"github.com/go-json-experiment/json"

	"github.com/agentcard/agentcard/card"
)

// maxBackupLine leaves room for the largest card with every character escaped.
const maxBackupLine = 16 * card.MaxBytes

// Restore reads a backup into a catalog that has no agents. It restores all of it or nothing.
// A backup that is damaged gives a [*card.Refusal].
func (c *Catalog) Restore(ctx context.Context, from io.Reader) (*Totals, error) {
	if _, err := RequireWhole(ctx, Admin); err != nil {
		return nil, err
	}
	r := &restorer{}
	return &r.totals, c.write(ctx, func(w *writer) error {
		if some, err := records[Agent](ctx, w, "SELECT record FROM agents LIMIT 1"); err != nil {
			return err
		} else if len(some) > 0 {
			return errorf(http.StatusConflict, "this catalog has agents already; restore into a new database, so that nothing is lost")
		}
		r.writer, r.offset = w, w.seq
		return r.read(ctx, from)
	})
}

type restorer struct {
	*writer
	// offset moves the backup's changes past those that followers have seen here.
	offset     int64
	lineNumber int
	header     *backupHeader
	last       *backupRevision
	ended      bool
	totals     Totals
}

func (r *restorer) refusef(code card.Code, format string, args ...any) error {
	return &card.Refusal{Code: code, Line: r.lineNumber, Column: 1, Message: fmt.Sprintf(format, args...) + "; nothing was restored"}
}

func (r *restorer) read(ctx context.Context, from io.Reader) error {
	lines, unflushed := bufio.NewScanner(from), 0
	lines.Buffer(make([]byte, 64<<10), maxBackupLine)
	for lines.Scan() {
		var line backupLine
		err := json.Unmarshal(lines.Bytes(), &line)
		switch r.lineNumber++; {
		case r.header == nil && (line.Header == nil || line.Header.Format != backupFormat):
			return r.refusef(card.FormatMismatch, "this is no backup; give a file that `agentcard catalog backup` wrote")
		case len(lines.Bytes()) == 0:
			continue
		case errors.Is(err, io.ErrUnexpectedEOF):
			return r.refusef(card.InputTruncated, "the backup is cut off")
		case err != nil || r.ended:
			return r.refusef(card.InputMalformed, "the backup is damaged at this line")
		}
		if err := r.take(ctx, line); err != nil {
			return err
		}
		if unflushed += len(lines.Bytes()); unflushed > 1<<20 {
			if unflushed, err = 0, r.flush(ctx); err != nil {
				return err
			}
		}
	}
	switch err := lines.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return r.refusef(card.InputTooLarge, "the next line is longer than any in a backup")
	case err != nil:
		return err
	case !r.ended:
		return r.refusef(card.InputTruncated, "the backup is empty or cut off")
	}
	return nil
}

func (r *restorer) take(ctx context.Context, line backupLine) error {
	switch r.totals.count(line); {
	case line.Header != nil:
		if r.header = line.Header; r.header.Version > backupVersion {
			return r.refusef(card.FormatMismatch, "the backup has version %d, and this agentcard knows only up to %d; upgrade agentcard", r.header.Version, backupVersion)
		}
	case line.Change != nil && line.Change.Seq+r.offset > r.seq:
		line.Change.Seq += r.offset
		r.seq = line.Change.Seq
		r.putChange(*line.Change)
	case line.Revision != nil && r.follows(line.Revision):
		r.last = line.Revision
		r.putRevision(r.last.Agent, r.last.Revision, r.last.Card)
	case line.Agent != nil && r.last != nil && line.Agent.ID == r.last.Agent && line.Agent.Revision == r.last.Revision.Revision:
		latest, err := card.Parse(r.last.Card)
		if err != nil {
			return err
		}
		shown := r.catalog.read(latest)
		line.Agent.describe(shown)
		r.putAgent(line.Agent, shown)
		r.last = nil
	case line.Token != nil:
		return r.putToken(ctx, line.Token.Token, line.Token.Hash)
	case line.End != nil && *line.End == r.totals && r.last == nil:
		r.ended = true
		return r.resumeWebhook(ctx)
	default:
		return r.refusef(card.InputMalformed, "the backup is damaged: this line is changed, or one before it is missing")
	}
	return nil
}

func (r *restorer) follows(next *backupRevision) bool {
	agent, number := next.Agent, 1
	if r.last != nil {
		agent, number = r.last.Agent, r.last.Revision.Revision+1
	}
	return isID(agent) && next.Agent == agent && next.Revision.Revision == number && next.Digest == digest(string(next.Card))
}

// resumeWebhook leaves to deliver what was still to deliver, and no more.
func (r *restorer) resumeWebhook(ctx context.Context) (err error) {
	if delivered := r.header.Delivered; delivered != nil {
		_, err = r.ExecContext(ctx, "UPDATE catalog SET webhook_seq = $1", min(*delivered+r.offset, r.seq))
	} else {
		_, err = r.ExecContext(ctx, "UPDATE catalog SET webhook_seq = $1 WHERE webhook_seq IS NOT NULL", r.seq)
	}
	return err
}
