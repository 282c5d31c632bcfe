// Package publish serves Agent Cards so that every A2A client can read them.
//
// A [Handler] answers at both well-known paths, with CORS, a strong ETag, Cache-Control and gzip.
// Where a card has endpoints for 1.0 and for 0.3, a request with "A2A-Version: 1.0" gets the pure 1.0
// layout, and any other gets the dual one. A card that is already signed, or needs no change, is served byte for byte.
package publish

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/agentcard/agentcard/card"
	"github.com/agentcard/agentcard/internal/ard"
	"github.com/agentcard/agentcard/internal/spec"
	"github.com/agentcard/agentcard/sign"
)

// DefaultMaxAge is how long clients may keep a card, unless [Options.MaxAge] says otherwise.
const DefaultMaxAge = 5 * time.Minute

// JWKSPath is where the public half of [Options.Key] is served.
const JWKSPath = "/.well-known/jwks.json"

// Options adjust a [Handler]. The zero value suits most agents. No request can change any of them.
type Options struct {
	// PublicURL is where clients reach the handler, as in https://agents.example.com. The listing
	// and the signatures' jku point there. Requests are taken with or without its path.
	PublicURL string
	// BaseURL moves the card's endpoints to another origin, as [card.Rebase] does.
	BaseURL string
	// Key signs each layout that is served, and its public half is served at [JWKSPath].
	Key *sign.Key
	// For names clients whose weaker form of signature Key adds, as [sign.Options.For] does.
	// With [card.JS10] all clients get the dual layout, the only one whose schemes it can verify.
	For []card.Client
	// MaxAge is how long clients may keep a response. If it is negative they ask every time.
	MaxAge time.Duration
}

// CacheControl returns the header that MaxAge gives.
func (o Options) CacheControl() string {
	if o.MaxAge < 0 {
		return "no-cache"
	}
	return fmt.Sprintf("public, max-age=%d", cmp.Or(o.MaxAge, DefaultMaxAge)/time.Second)
}

// A Handler serves one card or a group of them. It never changes, and is safe for concurrent use.
type Handler struct {
	routes       map[string]*document
	public       url.URL
	cacheControl []string
	notes        []string

	card *card.Card // nil for a group
}

// New returns a handler for a card's JSON, in any layout. Mount it at "/.well-known/".
// It doesn't judge the card: package lint does. Text that is no card gives a [*card.Refusal].
func New(cardJSON []byte, options Options) (*Handler, error) {
	c, err := card.Parse(cardJSON)
	if err != nil {
		return nil, err
	}
	return FromCard(c, options)
}

// FromCard is [New] for a card that has been parsed.
func FromCard(c *card.Card, options Options) (*Handler, error) {
	h, err := newHandler(options)
	if err != nil {
		return nil, err
	}
	v, err := prepare(c, options, h.jku())
	if err != nil {
		return nil, err
	}
	h.card, h.notes = v.general, v.notes
	d := v.document()
	h.routes[spec.WellKnownPath], h.routes[spec.LegacyWellKnownPath] = d, d
	if h.public.Path != "" { // Go 1.x asks for a base URL with a path as it stands
		h.routes[""], h.routes["/"] = d, d
	}
	return h, nil
}

// Group serves several agents on one host, from handlers that [New] made with the same options. Each
// is at /NAME, /NAME/ and /NAME/.well-known/…, because the SDKs join paths differently. All are listed at
// /.well-known/ai-catalog.json and /.well-known/ard.json: by URL, or inline without a PublicURL.
func Group(agents map[string]*Handler, options Options) (*Handler, error) {
	h, err := newHandler(options)
	if err != nil {
		return nil, err
	}
	entries := make([]ard.Entry, 0, len(agents))
	for _, name := range slices.Sorted(maps.Keys(agents)) {
		agent := agents[name]
		if err := CheckName(name); err != nil {
			return nil, err
		}
		if agent == nil || agent.card == nil {
			return nil, fmt.Errorf("the handler for %q serves no single card", name)
		}
		for _, suffix := range []string{"", "/", spec.WellKnownPath, spec.LegacyWellKnownPath} {
			h.routes["/"+name+suffix] = agent.routes[spec.WellKnownPath]
		}
		identifier := ard.Identifier(h.public.Hostname(), strings.Split(strings.TrimPrefix(h.public.Path+"/"+name, "/"), "/")...)
		entries = append(entries, ard.NewEntry(agent.card, identifier, h.urlOf("/"+name+spec.WellKnownPath)))
	}
	listing, err := json.Marshal(ard.NewListing(entries), jsontext.AllowDuplicateNames(true)) // as an inline card may have
	if err != nil {
		return nil, err
	}
	d := newDocument(listing, nil)
	h.routes[ard.CatalogPath], h.routes[ard.ARDPath] = d, d
	return h, nil
}

// CheckName says why a [Group] can't take the name, or returns nil. A name may nest, as in billing/invoices.
func CheckName(name string) error {
	for part := range strings.SplitSeq(name, "/") {
		if part == "" || part[0] == '.' || !utf8.ValidString(part) {
			return fmt.Errorf("%q can't name an agent: each part between slashes must be UTF-8 text that starts with no dot", name)
		}
	}
	return nil
}

func newHandler(options Options) (*Handler, error) {
	h := &Handler{routes: map[string]*document{}, cacheControl: []string{options.CacheControl()}}
	if options.Key != nil {
		h.routes[JWKSPath] = newDocument(options.Key.JWKS(), nil)
	} else if len(options.For) > 0 {
		return nil, errors.New("there is no key to sign for those clients with")
	}
	if options.PublicURL != "" {
		public, err := card.ParseBaseURL(options.PublicURL)
		if err != nil {
			return nil, errors.New("the public URL must look like https://agents.example.com, with no credentials or query")
		}
		h.public = url.URL{Scheme: public.Scheme, Host: public.Host, Path: strings.TrimRight(public.Path, "/")}
	}
	return h, nil
}

// urlOf returns a path's public address, or "" if that is unknown.
func (h *Handler) urlOf(path string) string {
	if h.public.Host == "" {
		return ""
	}
	address := h.public
	address.Path += path
	return address.String()
}

// jku is empty without https: RFC 7515 lets no verifier fetch keys otherwise.
func (h *Handler) jku() string {
	if h.public.Scheme != "https" {
		return ""
	}
	return h.urlOf(JWKSPath)
}

// Notes say, in words for a log, which clients can't use or verify what they are served, and why.
func (h *Handler) Notes() []string { return slices.Clone(h.notes) }

// ServeHTTP answers GET, HEAD and OPTIONS.
func (h *Handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	d := h.routes[r.URL.Path]
	if d == nil && h.public.Path != "" && strings.HasPrefix(r.URL.Path, h.public.Path) {
		d = h.routes[r.URL.Path[len(h.public.Path):]]
	}
	header := w.Header()
	header["Access-Control-Allow-Origin"] = anyOrigin // on errors too, so that a page can try the next path
	switch {
	case r.Method == http.MethodOptions:
		header.Set("Allow", allowedMethods)
		header.Set("Access-Control-Allow-Methods", allowedMethods)
		header.Set("Access-Control-Allow-Headers", AllowedHeaders)
		header.Set("Access-Control-Max-Age", "86400")
		w.WriteHeader(http.StatusNoContent)
	case d == nil && h.card != nil:
		http.Error(w, "Not found. The Agent Card is at "+spec.WellKnownPath+".", http.StatusNotFound)
	case d == nil:
		http.Error(w, "Not found. The agents are listed at "+ard.CatalogPath+". Give a client the base URL /NAME/, with its last slash.", http.StatusNotFound)
	case r.Method == http.MethodGet || r.Method == http.MethodHead:
		header["Cache-Control"] = h.cacheControl
		d.serve(w, r)
	default:
		header.Set("Allow", allowedMethods)
		http.Error(w, "This address serves a document. An agent's endpoints are in its card.", http.StatusMethodNotAllowed)
	}
}

// A File is what a handler serves at one path.
type File struct {
	Path string
	Body []byte
	// Current is the body for "A2A-Version: 1.0", or nil where that is Body too.
	Current []byte
}

// Files returns what a static host must serve in the handler's place, by path.
// The bodies are shared, and must not be changed.
func (h *Handler) Files() []File {
	var files []File
	for _, path := range slices.Sorted(maps.Keys(h.routes)) {
		if d := h.routes[path]; strings.Contains(path, "/.well-known/") {
			file := File{Path: path, Body: d.general.plain.data}
			if d.current != nil {
				file.Current = d.current.plain.data
			}
			files = append(files, file)
		}
	}
	return files
}
