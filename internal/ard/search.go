package ard

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Below its base URL, a registry takes a [SearchRequest] by POST at SearchPath. ExplorePath is optional.
const (
	SearchPath  = "/search"
	ExplorePath = "/explore"
)

// The sizes of a page of results.
const (
	DefaultPageSize = 10
	MaxPageSize     = 100
)

const maxFilterValues = 100

// A SearchRequest asks a registry for entries.
type SearchRequest struct {
	Query Query `json:"query"`
	// Federation is auto, referrals or none.
	Federation string `json:"federation,omitempty"`
	PageSize   int    `json:"pageSize,omitempty"`
	PageToken  string `json:"pageToken,omitempty"`
}

// A Query is a need in words, and constraints on the entries.
type Query struct {
	Text   string `json:"text"`
	Filter Filter `json:"filter,omitempty"`
}

// Size returns how many results the page is to hold.
func (r SearchRequest) Size() int { return min(cmp.Or(r.PageSize, DefaultPageSize), MaxPageSize) }

// Validate says why a registry must answer 400 with [InvalidArgument], or returns nil.
func (r SearchRequest) Validate() error {
	switch {
	case strings.TrimSpace(r.Query.Text) == "":
		return errors.New("query.text is required")
	case !slices.Contains([]string{"", "auto", "referrals", "none"}, r.Federation):
		return errors.New("federation must be auto, referrals or none")
	case r.PageSize < 0:
		return errors.New("pageSize can't be negative")
	}
	for field, values := range r.Query.Filter {
		if len(values) > maxFilterValues {
			return fmt.Errorf("a filter takes %d values at most", maxFilterValues)
		}
		if _, ok := (Entry{}).field(field); !ok {
			return fmt.Errorf("can't filter on %.80q: choose type, tags, capabilities, publisher, version, identifier or displayName", field)
		}
	}
	return nil
}

// A Filter gives, for each field of an entry, the values that it may have.
type Filter map[string]Values

// Matches reports whether each of the filter's fields has one of its values in the entry.
func (f Filter) Matches(e Entry) bool {
	for name, wanted := range f {
		values, _ := e.field(name)
		if !slices.ContainsFunc(values, func(value string) bool { return slices.Contains(wanted, value) }) {
			return false
		}
	}
	return true
}

func (e Entry) field(name string) (values []string, known bool) {
	switch name {
	case "tags":
		return e.Tags, true
	case "capabilities":
		return e.Capabilities, true
	}
	value, known := map[string]string{
		"type": e.Type, "publisher": e.Publisher(), "version": e.Version, "identifier": e.Identifier, "displayName": e.DisplayName,
	}[name]
	return []string{value}, known
}

// Values are alternatives. In JSON they are a list of strings, or one string.
type Values []string

// UnmarshalJSON reads either spelling.
func (v *Values) UnmarshalJSON(data []byte) error {
	if jsontext.Value(data).Kind() == '"' {
		*v = Values{""}
		return json.Unmarshal(data, &(*v)[0])
	}
	return json.Unmarshal(data, (*[]string)(v))
}

// A SearchResponse is one page of results, the best first. Results must not be nil.
type SearchResponse struct {
	Results   []SearchResult `json:"results"`
	PageToken string         `json:"pageToken,omitempty"`
}

// A SearchResult is an entry with its relevance, from 0 to 100, and the URL of the registry that found it.
type SearchResult struct {
	Entry
	Score  int    `json:"score"`
	Source string `json:"source"`
}

// An Error is the body of a registry's answer when the status is not 200.
type Error struct {
	ErrorCode string `json:"errorCode"`
	Message   string `json:"message"`
}

// NewError returns the error with the code that fits an HTTP status.
func NewError(status int, message string) Error {
	return Error{cmp.Or(map[int]string{
		400: InvalidArgument, 401: Unauthenticated, 501: "UNIMPLEMENTED",
	}[status], InternalError), message}
}

// The codes of an [Error], for the statuses 400, 401 and 500.
const (
	InvalidArgument = "INVALID_ARGUMENT"
	Unauthenticated = "UNAUTHENTICATED"
	InternalError   = "INTERNAL_ERROR"
)
