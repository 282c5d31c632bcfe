package web

import (
	"net/http"
	"strings"

	"github.com/agentcard/agentcard/internal/catalog"
)

type feedPage struct {
	frame
	Query catalog.FeedQuery
	Days  []day
	Older string
}

type day struct {
	Date    string
	Changes []catalog.Change
}

func (s site) feed(w http.ResponseWriter, r *http.Request) error {
	page := feedPage{frame: frameOf(r, "changes", "Changes")}
	asked := page.Here.Query
	page.Query = catalog.FeedQuery{
		Agent: asked.Get("agent"), Namespace: strings.TrimSpace(asked.Get("namespace")), Breaking: asked.Get("breaking") != "", After: asked.Get("after"),
	}
	feed, err := s.Catalog.Changes(r.Context(), page.Query)
	if err != nil {
		return err
	}
	for _, change := range feed.Changes {
		if date := change.At.UTC().Format("Monday, 2 January 2006"); page.Days == nil || page.Days[len(page.Days)-1].Date != date {
			page.Days = append(page.Days, day{Date: date})
		}
		last := &page.Days[len(page.Days)-1]
		last.Changes = append(last.Changes, change)
	}
	if feed.Next != "" {
		page.Older = page.Here.With("after", feed.Next).String()
	}
	return render(w, http.StatusOK, "feed", page)
}
