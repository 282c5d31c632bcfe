package server

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"path"
	"reflect"
	"slices"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/agentcard/agentcard/internal/catalog"
)

// APIPrefix starts the path of every operation.
const APIPrefix = "/api/v1"

func (s *Server) mountAPI() {
	config := huma.DefaultConfig("agentcard catalog", "1")
	config.Info.Description = "A catalog of A2A Agent Cards. An agent's id ends a path, and its slashes need no escape. Text from cards is third-party data."
	config.OpenAPIPath, config.DocsPath, config.SchemasPath, config.CreateHooks = APIPrefix+"/openapi", "", "", nil
	config.Components = &huma.Components{
		Schemas:         huma.NewMapRegistry("#/components/schemas/", schemaName),
		SecuritySchemes: map[string]*huma.SecurityScheme{"token": {Type: "http", Scheme: "bearer"}},
	}
	config.Security = []map[string][]string{{"token": {}}}
	format := huma.Format{
		Marshal: func(w io.Writer, v any) error {
			return json.MarshalWrite(w, v, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
		},
		Unmarshal: func(data []byte, v any) error { return json.Unmarshal(data, v) },
	}
	config.Formats = map[string]huma.Format{"application/json": format, "json": format}
	s.api = humago.New(idMux{s.mux}, config)
	s.mountAgents()
	s.mountImports()
	s.mountAdmin()
}

// schemaName keeps apart the types of different packages that share a name.
func schemaName(t reflect.Type, hint string) string {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	name := huma.DefaultSchemaNamer(t, hint)
	if pkg := path.Base(t.PkgPath()); slices.Contains([]string{"card", "diff", "lint", "ard"}, pkg) {
		return strings.ToUpper(pkg[:1]) + pkg[1:] + name
	}
	return name
}

// idMux lets {id} at the end of a path hold slashes, which OpenAPI has no way to write.
type idMux struct{ *http.ServeMux }

func (m idMux) HandleFunc(pattern string, handler func(http.ResponseWriter, *http.Request)) {
	m.ServeMux.HandleFunc(strings.Replace(pattern, "{id}", "{id...}", 1), handler)
}

// Body is the output of an operation that answers with JSON.
type Body[T any] struct{ Body T }

// Reply makes an operation's output of what a method of the catalog returns.
func Reply[T any](value T, err error) (*Body[T], error) { return &Body[T]{value}, err }

// Register adds an operation to the API and its OpenAPI document. Its path is below [APIPrefix].
// The role is checked before the request is read, and handle's errors become problem+json.
func Register[In, Out any](s *Server, role catalog.Role, op huma.Operation, handle func(context.Context, *In) (*Out, error)) {
	op.Path = APIPrefix + op.Path
	op.Description = strings.TrimSpace(op.Description + " Needs the role " + string(role) + ".")
	if op.Responses == nil {
		op.Responses = map[string]*huma.Response{}
	}
	op.Responses["default"] = &huma.Response{Description: "An error", Content: map[string]*huma.MediaType{problemType: {Schema: schemaOf[Problem](s)}}}
	op.Middlewares = append(huma.Middlewares{func(ctx huma.Context, next func(huma.Context)) {
		r, w := humago.Unwrap(ctx)
		_, err := catalog.Require(r.Context(), role)
		if err == nil {
			err = checkParameters(r, ctx.Operation())
		}
		if err != nil {
			s.WriteProblem(w, err)
			return
		}
		next(ctx)
	}}, op.Middlewares...)
	huma.Register(s.api, op, func(ctx context.Context, in *In) (*Out, error) {
		out, err := handle(ctx, in)
		if ready := huma.StatusError(nil); err != nil && !errors.As(err, &ready) {
			return nil, s.Problem(err)
		}
		return out, err
	})
}

func schemaOf[T any](s *Server) *huma.Schema {
	return s.api.OpenAPI().Components.Schemas.Schema(reflect.TypeFor[T](), true, "")
}

// checkParameters keeps a misspelt filter from giving a list that looks right.
func checkParameters(r *http.Request, op *huma.Operation) error {
	query, err := url.ParseQuery(r.URL.RawQuery)
	if err != nil {
		return &catalog.Error{Status: http.StatusBadRequest, Message: "the query can't be read: " + err.Error()}
	}
	for name := range query {
		if !slices.ContainsFunc(op.Parameters, func(p *huma.Param) bool { return p.In == "query" && p.Name == name }) {
			return &catalog.Error{Status: http.StatusBadRequest, Message: "this operation has no parameter " + name + "; " + APIPrefix + "/openapi.json lists them"}
		}
	}
	return nil
}

// Filtered is embedded in the input of an operation that has [FilterParameters].
type Filtered struct{ Filter catalog.Filter }

// Resolve reads the filter from the request.
func (f *Filtered) Resolve(ctx huma.Context) []error {
	address := ctx.URL()
	f.Filter = catalog.FilterOf(address.Query())
	return nil
}

// FilterParameters returns a query parameter for each facet, for [huma.Operation.Parameters].
func FilterParameters() []*huma.Param {
	var parameters []*huma.Param
	for _, facet := range catalog.Facets() {
		parameters = append(parameters, &huma.Param{
			Name: facet.Name, In: "query", Description: "Only agents " + facet.Help + ".", Explode: new(true),
			Schema: &huma.Schema{Type: huma.TypeArray, Items: &huma.Schema{Type: huma.TypeString}},
		})
	}
	return parameters
}

func operation(method, path, id, summary string) huma.Operation {
	return huma.Operation{Method: method, Path: path, OperationID: id, Summary: summary}
}
