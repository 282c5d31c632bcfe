// Package precompress compresses what is written once and served often.
package precompress

import (
	"bytes"
	"compress/gzip"
	"sync"
)

// A writer takes longer to allocate than a card takes to compress.
var writers = sync.Pool{New: func() any { return gzip.NewWriter(nil) }}

// Gzip returns data in the gzip format. The same data always gives the same bytes.
func Gzip(data []byte) []byte {
	var packed bytes.Buffer
	w := writers.Get().(*gzip.Writer)
	defer writers.Put(w)
	w.Reset(&packed)
	_, _ = w.Write(data) // a buffer takes everything
	_ = w.Close()
	return packed.Bytes()
}
