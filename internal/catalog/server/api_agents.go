package server

import (
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"github.com/agentcard/agentcard/internal/catalog"
)

type agentInput struct {
	ID string `path:"id" doc:"The agent's id, such as acme/tides."`
}

type revisionInput struct {
	ID       string `path:"id" doc:"The agent's id, such as acme/tides."`
	Revision int    `query:"revision" minimum:"0" doc:"The latest if left out."`
}

type listInput struct {
	Filtered
	Removed bool   `query:"removed" doc:"List the removed agents in place of the others."`
	After   string `query:"after" doc:"The cursor next of the page before."`
	Before  string `query:"before" doc:"The cursor previous of the page after."`
	Limit   int    `query:"limit" minimum:"0" maximum:"1000" doc:"50 if left out."`
	Facets  int    `query:"facets" minimum:"0" maximum:"1000" doc:"Also count that many of each filter's commonest values."`
}

type compareInput struct {
	ID   string `path:"id" doc:"The agent's id, such as acme/tides."`
	From int    `query:"from" minimum:"0" doc:"The revision before to, if left out."`
	To   int    `query:"to" minimum:"0" doc:"The latest if left out."`
}

type feedInput struct {
	Agent     string `query:"agent" doc:"Only this agent's changes."`
	Namespace string `query:"namespace" doc:"Only this namespace's changes."`
	Breaking  bool   `query:"breaking" doc:"Only the changes that can break callers."`
	After     string `query:"after" doc:"The cursor next of the page before."`
	Limit     int    `query:"limit" minimum:"0" maximum:"1000" doc:"50 if left out."`
}

type cardOutput struct {
	ContentType string `header:"Content-Type"`
	Body        []byte
}

func (s *Server) mountAgents() {
	c := s.Catalog
	list := operation(http.MethodGet, "/agents", "listAgents", "List agents, in the order of their ids")
	list.Parameters = FilterParameters()
	Register(s, catalog.Read, list, func(ctx context.Context, in *listInput) (*Body[*catalog.Page], error) {
		return Reply(c.List(ctx, catalog.ListQuery{Filter: in.Filter, Removed: in.Removed, After: in.After, Before: in.Before, Limit: in.Limit, FacetValues: in.Facets}))
	})
	Register(s, catalog.Read, operation(http.MethodGet, "/agents/{id}", "getAgent", "Describe an agent: its skills, servers, auth and findings"),
		func(ctx context.Context, in *revisionInput) (*Body[*catalog.Detail], error) {
			return Reply(c.Detail(ctx, in.ID, in.Revision))
		})
	export := operation(http.MethodGet, "/cards/{id}", "exportCard", "Get an agent's card, byte for byte")
	export.Responses = map[string]*huma.Response{"200": {Description: "The card", Content: anyJSON()}}
	Register(s, catalog.Read, export, func(ctx context.Context, in *revisionInput) (*cardOutput, error) {
		data, err := c.Export(ctx, in.ID, in.Revision)
		return &cardOutput{"application/json", data}, err
	})
	Register(s, catalog.Read, operation(http.MethodGet, "/history/{id}", "getHistory", "List an agent's revisions, the latest first"),
		func(ctx context.Context, in *agentInput) (*Body[catalog.RevisionList], error) {
			revisions, err := c.History(ctx, in.ID)
			return Reply(catalog.RevisionList{ID: in.ID, Revisions: revisions}, err)
		})
	Register(s, catalog.Read, operation(http.MethodGet, "/diff/{id}", "compareRevisions", "Compare two revisions of an agent"),
		func(ctx context.Context, in *compareInput) (*Body[*catalog.Comparison], error) {
			return Reply(c.Compare(ctx, in.ID, in.From, in.To))
		})
	Register(s, catalog.Read, operation(http.MethodGet, "/changes", "listChanges", "List the changes of all agents, the latest first"),
		func(ctx context.Context, in *feedInput) (*Body[*catalog.Feed], error) {
			return Reply(c.Changes(ctx, catalog.FeedQuery(*in)))
		})
	onAgent := func(role catalog.Role, op huma.Operation, do func(context.Context, string) error) {
		Register(s, role, op, func(ctx context.Context, in *agentInput) (*struct{}, error) { return nil, do(ctx, in.ID) })
	}
	onAgent(catalog.Write, operation(http.MethodDelete, "/agents/{id}", "removeAgent", "Remove an agent, in a way that can be undone"), c.Remove)
	onAgent(catalog.Write, operation(http.MethodPost, "/undelete/{id}", "undeleteAgent", "Bring back a removed agent"), c.Undelete)
	onAgent(catalog.Admin, operation(http.MethodPost, "/purge/{id}", "purgeAgent", "Delete a removed agent and its history for good"), c.Purge)
}

func anyJSON() map[string]*huma.MediaType {
	return map[string]*huma.MediaType{"application/json": {Schema: &huma.Schema{Type: huma.TypeObject}}}
}
