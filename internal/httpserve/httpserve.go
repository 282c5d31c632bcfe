// Package httpserve is what every server of the product shares: timeouts, optional TLS and a graceful stop.
package httpserve

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log"
	"net"
	"net/http"
	"strconv"
	"sync"
	"time"
)

// gracePeriod is how long requests may take to finish after a stop. Kubernetes waits 30 s.
const gracePeriod = 10 * time.Second

// Options say where and how to listen.
type Options struct {
	// Addr is host:port. Port 0 picks a free one.
	Addr string
	// CertFile and KeyFile, both PEM, turn TLS on. A renewed pair is picked up.
	CertFile, KeyFile string
	// Log gets the errors of single connections. The default is the standard logger.
	Log *log.Logger
}

// A Server has its port, and answers once Serve is called.
type Server struct {
	// URL is where a client on this machine reaches the server. It ends with no slash.
	URL string

	listener net.Listener
	http     *http.Server
	silent   sync.Map // the connections that have sent no request yet
}

// Listen takes the port. The caller must call Serve or Close.
func Listen(options Options) (*Server, error) {
	s, scheme := &Server{}, "http"
	s.http = &http.Server{
		ReadHeaderTimeout: 10 * time.Second, ReadTimeout: time.Minute, WriteTimeout: 2 * time.Minute, IdleTimeout: 2 * time.Minute,
		MaxHeaderBytes: 64 << 10, ErrorLog: options.Log, ConnState: s.track,
	}
	if options.CertFile != "" || options.KeyFile != "" {
		pair := &keyPair{certFile: options.CertFile, keyFile: options.KeyFile}
		if _, err := pair.current(nil); err != nil {
			return nil, fmt.Errorf("can't use the TLS certificate and key: %w", err)
		}
		s.http.TLSConfig, scheme = &tls.Config{GetCertificate: pair.current}, "https"
	}
	var err error
	if s.listener, err = net.Listen("tcp", options.Addr); err != nil {
		return nil, err
	}
	address := s.listener.Addr().(*net.TCPAddr)
	host, _, _ := net.SplitHostPort(options.Addr) // a name stays a name, because that is what a certificate is for
	if address.IP.IsUnspecified() {
		host = "127.0.0.1"
	}
	s.URL = scheme + "://" + net.JoinHostPort(host, strconv.Itoa(address.Port))
	return s, nil
}

// IsLoopback reports whether only this machine can connect.
func (s *Server) IsLoopback() bool { return s.listener.Addr().(*net.TCPAddr).IP.IsLoopback() }

// Close gives up the port. It is harmless after Serve.
func (s *Server) Close() { _ = s.listener.Close() }

// Serve answers until ctx ends, lets the requests in hand finish, and returns nil.
// A handler that streams must end when ctx does, and lift the write deadline with [http.ResponseController].
func (s *Server) Serve(ctx context.Context, handler http.Handler) error {
	s.http.Handler = handler
	ended := make(chan error, 1)
	go func() {
		if s.http.TLSConfig != nil {
			ended <- s.http.ServeTLS(s.listener, "", "")
		} else {
			ended <- s.http.Serve(s.listener)
		}
		s.closeSilent()
	}()
	select {
	case err := <-ended:
		return err
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), gracePeriod)
	defer cancel()
	err := s.http.Shutdown(grace)
	if errors.Is(err, context.DeadlineExceeded) {
		err = s.http.Close()
	}
	<-ended
	return err
}

func (s *Server) track(conn net.Conn, state http.ConnState) {
	if state == http.StateNew {
		s.silent.Store(conn, nil)
	} else if state != http.StateIdle {
		s.silent.Delete(conn)
	}
}

// closeSilent drops the spare connections that browsers open, for which Shutdown would wait five seconds.
func (s *Server) closeSilent() {
	for conn := range s.silent.Range {
		_ = conn.(net.Conn).Close()
	}
}
