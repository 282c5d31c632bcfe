package cli

import (
	"context"
	"errors"
	"fmt"
	"log"
	"net"
	"net/http"
	"os"
	"os/signal"
	"strconv"
	"strings"
	"sync"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/agentcard/agentcard/internal/httpserve"
)

// A server command declares addrFlag, and tlsFlags if it likes. It then calls listen,
// builds its handler, and calls runServer.

// addrFlag adds --addr. The initial value is on loopback, as in 127.0.0.1:8080.
func addrFlag(cmd *cobra.Command, initial string) *httpserve.Options {
	options := &httpserve.Options{}
	cmd.Flags().StringVar(&options.Addr, "addr", initial, "listen on this `host:port`; port 0 picks one, and no host means every interface")
	return options
}

// tlsFlags adds --tls-cert and --tls-key.
func tlsFlags(cmd *cobra.Command, options *httpserve.Options) {
	cmd.Flags().StringVar(&options.CertFile, "tls-cert", "", "serve https with the certificate chain in this PEM `file`")
	cmd.Flags().StringVar(&options.KeyFile, "tls-key", "", "the certificate's private key, in this PEM `file`")
	cmd.MarkFlagsRequiredTogether("tls-cert", "tls-key")
}

// listen takes the port, and prints nothing yet. The caller defers the server's Close.
func (a *app) listen(options *httpserve.Options) (*httpserve.Server, error) {
	_, port, _ := net.SplitHostPort(options.Addr)
	if _, err := strconv.ParseUint(port, 10, 16); err != nil {
		return nil, usagef("--addr %q: write host:port, as in 127.0.0.1:8080", options.Addr)
	}
	options.Log = log.New(noteWriter{a}, "", 0)
	server, err := httpserve.Listen(*options)
	switch {
	case errors.Is(err, syscall.EADDRINUSE):
		err = fmt.Errorf("%w; choose another port with --addr, where port 0 picks a free one", err)
	case err != nil && !isA[*net.OpError](err):
		err = usageError{err}
	}
	return server, err
}

// runServer prints the server's URL as the first line of stdout, and serves until SIGINT, SIGTERM or
// the end of a.ctx. Each task runs meanwhile; its context ends with the server, which waits for it.
func (a *app) runServer(server *httpserve.Server, handler http.Handler, tasks ...func(context.Context)) error {
	ctx, stop := signal.NotifyContext(a.ctx, os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // so that a second signal ends the process at once
	if err := a.print([]byte(server.URL + "\n")); err != nil {
		return err
	}
	var running sync.WaitGroup
	for _, task := range tasks {
		running.Go(func() { task(ctx) })
	}
	err := server.Serve(ctx, handler)
	stop()
	running.Wait()
	return err
}

// A noteWriter turns a logger's lines into notes.
type noteWriter struct{ app *app }

func (w noteWriter) Write(line []byte) (int, error) {
	w.app.notef("%s", strings.TrimSpace(string(line)))
	return len(line), nil
}
