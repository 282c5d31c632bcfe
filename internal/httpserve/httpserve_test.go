package httpserve_test

import (
	"context"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/agentcard/agentcard/internal/httpserve"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestAStopDropsSilentConnectionsAndFinishesRequests(t *testing.T) {
	server := must(httpserve.Listen(httpserve.Options{Addr: "127.0.0.1:0"}))
	address := strings.TrimPrefix(server.URL, "http://")
	silent := must(net.Dial("tcp", address))
	defer silent.Close()
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	ended := make(chan error)
	go func() {
		ended <- server.Serve(ctx, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			stop()
			_, _ = io.ReadAll(silent)
			_, _ = io.WriteString(w, "finished")
		}))
	}()
	response := must(http.Get(server.URL))
	defer response.Body.Close()
	if body := string(must(io.ReadAll(response.Body))); body != "finished" {
		t.Errorf("the request in hand got %q", body)
	}
	if err := <-ended; err != nil {
		t.Errorf("Serve: %v", err)
	}
}

func TestTheURLKeepsTheHostThatWasGiven(t *testing.T) {
	for _, host := range []string{"localhost", "127.0.0.1"} {
		server := must(httpserve.Listen(httpserve.Options{Addr: host + ":0"}))
		server.Close()
		if port, ok := strings.CutPrefix(server.URL, "http://"+host+":"); !ok || port == "0" {
			t.Errorf("%s: the URL is %s", host, server.URL)
		}
	}
}

func TestTLS(t *testing.T) {
	issuer := httptest.NewTLSServer(nil) // for its certificate, and a client that trusts it
	defer issuer.Close()
	write := func(kind string, der []byte) string {
		path := filepath.Join(t.TempDir(), "file.pem")
		if err := os.WriteFile(path, pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der}), 0o600); err != nil {
			t.Fatal(err)
		}
		return path
	}
	cert := write("CERTIFICATE", issuer.Certificate().Raw)
	key := write("PRIVATE KEY", must(x509.MarshalPKCS8PrivateKey(issuer.TLS.Certificates[0].PrivateKey)))
	if _, err := httpserve.Listen(httpserve.Options{Addr: "127.0.0.1:0", CertFile: key, KeyFile: cert}); err == nil {
		t.Error("the swapped files were taken")
	}
	server := must(httpserve.Listen(httpserve.Options{Addr: "127.0.0.1:0", CertFile: cert, KeyFile: key}))
	go func() { _ = server.Serve(t.Context(), http.NotFoundHandler()) }()
	response := must(issuer.Client().Get(server.URL))
	defer response.Body.Close()
	if response.TLS == nil || response.StatusCode != http.StatusNotFound || !server.IsLoopback() {
		t.Errorf("%s answered %s", server.URL, response.Status)
	}

	// A renewal that has written only one of the files changes nothing, and a whole one is picked up.
	renewedKey := ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize))
	renewed := &x509.Certificate{NotAfter: time.Now().Add(time.Hour), IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}}
	renewed = must(x509.ParseCertificate(must(x509.CreateCertificate(rand.Reader, renewed, renewed, renewedKey.Public(), renewedKey))))
	for _, step := range []struct {
		from, to string
		want     *x509.Certificate
	}{
		{write("CERTIFICATE", renewed.Raw), cert, issuer.Certificate()},
		{write("PRIVATE KEY", must(x509.MarshalPKCS8PrivateKey(renewedKey))), key, renewed},
	} {
		if err := os.Rename(step.from, step.to); err != nil {
			t.Fatal(err)
		}
		trusted := x509.NewCertPool()
		trusted.AddCert(step.want)
		conn, err := tls.Dial("tcp", strings.TrimPrefix(server.URL, "https://"), &tls.Config{RootCAs: trusted})
		if err != nil {
			t.Fatal(err)
		}
		conn.Close()
	}
}
