package httpserve

import (
	"crypto/tls"
	"os"
	"sync"
)

// A keyPair follows a certificate's files, because certificates are renewed more often than servers restart.
type keyPair struct {
	certFile, keyFile string

	mu     sync.Mutex
	loaded *tls.Certificate
	from   os.FileInfo
}

// current returns the last pair that could be loaded: a renewal writes one file before the other.
func (p *keyPair) current(*tls.ClientHelloInfo) (*tls.Certificate, error) {
	info, err := os.Stat(p.certFile)
	p.mu.Lock()
	defer p.mu.Unlock()
	if err == nil && (p.loaded == nil || !os.SameFile(info, p.from) || !info.ModTime().Equal(p.from.ModTime())) {
		var pair tls.Certificate
		if pair, err = tls.LoadX509KeyPair(p.certFile, p.keyFile); err == nil {
			p.loaded, p.from = &pair, info
		}
	}
	if p.loaded == nil {
		return nil, err
	}
	return p.loaded, nil
}
