package interop_test

import (
	"context"
	"crypto"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"os/exec"
	"testing"

	a2a03 "github.com/a2aproject/a2a-go/a2a"
	client03 "github.com/a2aproject/a2a-go/a2aclient"
	card03 "github.com/a2aproject/a2a-go/a2aclient/agentcard"
	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/a2aproject/a2a-go/v2/a2aclient"
	"github.com/a2aproject/a2a-go/v2/a2aclient/agentcard"
	"github.com/a2aproject/a2a-go/v2/a2acrypto"
	"github.com/go-jose/go-jose/v4"

	"github.com/agentcard/agentcard/internal/testenv"
)

// A view is what an SDK makes of a served card.
type view struct {
	// Endpoint is where its client sends a call.
	Endpoint string
	// Schemes gives an HTTP scheme's name, or an OAuth scheme's token URL.
	Schemes      map[string]string
	Requirements []map[string][]string
	Verified     bool
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func resolve(t *testing.T, sdk, base string) (v view) {
	switch sdk {
	case "go-1.0":
		return resolveCurrent(t.Context(), base)
	case "go-0.3":
		return resolveLegacy(t.Context(), base)
	}
	testenv.NodeModules(t)
	cmd := exec.CommandContext(t.Context(), "node", "resolve.js", sdk, base)
	cmd.Stderr = t.Output()
	if err := json.Unmarshal(must(cmd.Output()), &v); err != nil {
		t.Fatal(err)
	}
	return v
}

// A tap stands in for the network, so that a call only tells where it would have gone.
type tap struct{ endpoint *string }

func (t tap) RoundTrip(r *http.Request) (*http.Response, error) {
	*t.endpoint = r.URL.String()
	return nil, errors.New("not sent")
}

func resolveCurrent(ctx context.Context, base string) view {
	v := view{Schemes: map[string]string{}}
	card := must(agentcard.DefaultResolver.Resolve(ctx, base))
	for name, scheme := range card.SecuritySchemes {
		switch s := scheme.(type) {
		case a2a.HTTPAuthSecurityScheme:
			v.Schemes[string(name)] = s.Scheme
		case a2a.OAuth2SecurityScheme:
			v.Schemes[string(name)] = s.Flows.(a2a.ClientCredentialsOAuthFlow).TokenURL
		}
	}
	v.Requirements = requirements(card.SecurityRequirements)
	client := must(a2aclient.NewFromCard(ctx, card, a2aclient.WithJSONRPCTransport(&http.Client{Transport: tap{&v.Endpoint}})))
	_, _ = client.GetTask(ctx, &a2a.GetTaskRequest{ID: "task"})

	keys := a2acrypto.KeyResolverFunc(func(_ context.Context, kid string) (crypto.PublicKey, error) {
		response := must(http.Get(must(must(url.Parse(base)).Parse("/.well-known/jwks.json")).String()))
		defer response.Body.Close()
		var set jose.JSONWebKeySet
		if err := json.NewDecoder(response.Body).Decode(&set); err != nil {
			return nil, err
		}
		return set.Key(kid)[0].Key, nil
	})
	verifying := agentcard.Resolver{Verifier: a2acrypto.NewVerifier(a2acrypto.VerifierConfig{KeyResolver: keys})}
	_, err := verifying.Resolve(ctx, base)
	v.Verified = err == nil && len(card.Signatures) > 0 // it passes an unsigned card too
	return v
}

func resolveLegacy(ctx context.Context, base string) view {
	v := view{Schemes: map[string]string{}}
	card := must(card03.DefaultResolver.Resolve(ctx, base))
	for name, scheme := range card.SecuritySchemes {
		switch s := scheme.(type) {
		case a2a03.HTTPAuthSecurityScheme:
			v.Schemes[string(name)] = s.Scheme
		case a2a03.OAuth2SecurityScheme:
			v.Schemes[string(name)] = s.Flows.ClientCredentials.TokenURL
		}
	}
	v.Requirements = requirements(card.Security)
	client := must(client03.NewFromCard(ctx, card, client03.WithJSONRPCTransport(&http.Client{Transport: tap{&v.Endpoint}})))
	_, _ = client.GetTask(ctx, &a2a03.TaskQueryParams{ID: "task"})
	return v
}

func requirements[M ~map[K]S, K ~string, S ~[]string](alternatives []M) []map[string][]string {
	plain := []map[string][]string{}
	for _, alternative := range alternatives {
		needs := map[string][]string{}
		for name, scopes := range alternative {
			needs[string(name)] = append([]string{}, scopes...)
		}
		plain = append(plain, needs)
	}
	return plain
}
