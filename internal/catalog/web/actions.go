package web

import (
	"mime"
	"net/http"
	"path"
	"strconv"

	"github.com/agentcard/agentcard/internal/catalog"
)

// act does what a button on an agent's page asks for, and leads to the page that shows the result.
func (s site) act(w http.ResponseWriter, r *http.Request) (err error) {
	ctx, id := r.Context(), r.PathValue("id")
	if _, err := catalog.Require(ctx, catalog.Write); err != nil {
		return err
	}
	next := agentAddress(id)
	switch r.PostFormValue("action") {
	case "refresh":
		var results []catalog.ImportResult
		if results, err = s.Catalog.Refresh(ctx, []string{id}); len(results) > 0 {
			next = afterImport(id, results[0].Outcome)
		}
	case "remove":
		err = s.Catalog.Remove(ctx, id)
	case "undelete":
		next, err = next.With("done", "undeleted"), s.Catalog.Undelete(ctx, id)
	case "purge":
		next, err = address{Path: "/"}.With("done", "purged"), s.Catalog.Purge(ctx, id)
	default:
		err = badRequest("the action must be refresh, remove, undelete or purge")
	}
	if err != nil {
		return err
	}
	return redirect(w, next.String())
}

// afterImport leads to the diff where there is one.
func afterImport(id string, outcome catalog.Outcome) address {
	next := agentAddress(id).With("done", outcome)
	if outcome == catalog.Updated {
		return next.With("tab", "versions")
	}
	return next
}

// export sends the imported bytes as a download, which a browser never renders.
func (s site) export(w http.ResponseWriter, r *http.Request) error {
	revision, err := address{Query: r.URL.Query()}.number("revision")
	if err != nil {
		return err
	}
	data, err := s.Catalog.Export(r.Context(), r.PathValue("id"), revision)
	if err != nil {
		return err
	}
	name := path.Base(r.PathValue("id"))
	if revision > 0 {
		name += "-r" + strconv.Itoa(revision)
	}
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name + ".json"}))
	_, _ = w.Write(data) // it fails only if the browser has gone
	return nil
}
