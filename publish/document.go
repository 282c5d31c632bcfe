package publish

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"sync"

	"github.com/agentcard/agentcard/internal/precompress"
	"github.com/agentcard/agentcard/internal/spec"
)

// AllowedHeaders are the request headers that a page of another origin may send.
const AllowedHeaders = "A2A-Version, A2A-Extensions, Authorization, Cache-Control, Content-Type, If-None-Match"

const allowedMethods = "GET, HEAD, OPTIONS"

// Every response shares these values, which spares it an allocation for each.
var (
	anyOrigin    = []string{"*"}
	jsonType     = []string{"application/json"}
	gzipEncoding = []string{"gzip"}
	exposeETag   = []string{"ETag"}
	// Also where there is one layout: a cache must not keep it for both once an edit makes two.
	vary = []string{"A2A-Version, Accept-Encoding"}
)

// A document is what one path serves. current is nil where 1.0 clients get the general variant too.
type document struct{ general, current *variant }

// A variant is one text, in both encodings.
type variant struct {
	plain   body
	gzipped func() *body
}

type body struct {
	data         []byte
	etag, length []string
}

func newDocument(general, current []byte) *document {
	d := &document{general: newVariant(general)}
	if current != nil {
		d.current = newVariant(current)
	}
	return d
}

func newVariant(data []byte) *variant {
	gzipped := func() *body { return new(newBody(precompress.Gzip(data))) }
	return &variant{plain: newBody(data), gzipped: sync.OnceValue(gzipped)}
}

func newBody(data []byte) body {
	sum := sha256.Sum256(data)
	return body{data: data, etag: []string{fmt.Sprintf(`"%x"`, sum[:12])}, length: []string{strconv.Itoa(len(data))}}
}

func (d *document) serve(w http.ResponseWriter, r *http.Request) {
	v := d.general
	if d.current != nil && wantsCurrent(r) {
		v = d.current
	}
	b, gzipped := &v.plain, acceptsGzip(r.Header["Accept-Encoding"])
	if gzipped {
		b = v.gzipped()
	}
	header := w.Header()
	header["Etag"], header["Access-Control-Expose-Headers"] = b.etag, exposeETag
	if earlier := header["Vary"]; earlier != nil { // from the agent's own middleware
		header.Add("Vary", vary[0])
	} else {
		header["Vary"] = vary
	}
	if isCached(r.Header["If-None-Match"], b.etag[0]) {
		w.WriteHeader(http.StatusNotModified)
		return
	}
	header["Content-Type"], header["Content-Length"] = jsonType, b.length
	if gzipped {
		header["Content-Encoding"] = gzipEncoding
	}
	if r.Method != http.MethodHead {
		_, _ = w.Write(b.data) // a client that has gone needs no answer
	}
}

// wantsCurrent reads the version from the header or, as section 3.6.1 of A2A allows, from the query.
func wantsCurrent(r *http.Request) bool {
	var version string
	if values := r.Header["A2a-Version"]; len(values) > 0 && values[0] != "" {
		version = values[0]
	} else if r.URL.RawQuery != "" {
		version = r.URL.Query().Get("A2A-Version")
	}
	return version == spec.CurrentProtocol || strings.HasPrefix(version, spec.CurrentProtocol+".")
}

func acceptsGzip(acceptEncoding []string) bool {
	for _, line := range acceptEncoding {
		for item := range strings.SplitSeq(line, ",") {
			coding, weight, weighted := strings.Cut(item, ";")
			if strings.EqualFold(strings.TrimSpace(coding), "gzip") {
				return !weighted || strings.ContainsAny(weight, "123456789")
			}
		}
	}
	return false
}

// isCached compares weakly, as RFC 9110 asks of If-None-Match: a proxy may have put W/ before the tag.
func isCached(ifNoneMatch []string, etag string) bool {
	for _, line := range ifNoneMatch {
		if line == "*" || strings.Contains(line, etag) {
			return true
		}
	}
	return false
}
