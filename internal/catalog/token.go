package catalog

import (
	"context"
	"crypto/rand"
	"net/http"
	"slices"
	"strings"
	"time"
	"unicode"
)

// SessionLife is how long a sign-in lasts.
const SessionLife = 12 * time.Hour

// tokenPrefix lets a scanner for leaked secrets know a token.
const tokenPrefix = "agentcard_"

// A TokenRequest describes a token to make.
type TokenRequest struct {
	// Name says who holds the token. It is recorded with each write.
	Name string `json:"name"`
	Role Role   `json:"role" enum:"read,write,admin"`
	// Namespace, if set, limits the token to the agents of that namespace.
	Namespace string `json:"namespace,omitempty"`
}

// A Token grants access. Only a hash of its secret is stored.
type Token struct {
	ID string `json:"id"`
	TokenRequest
	CreatedAt time.Time `json:"createdAt"`
	CreatedBy string    `json:"createdBy"`
	RevokedAt time.Time `json:"revokedAt,omitzero"`
	RevokedBy string    `json:"revokedBy,omitempty"`
}

// A NewToken has the secret, which is never shown again.
type NewToken struct {
	Token
	Secret string `json:"token"`
}

// CreateToken makes a token. From the first one on, a server serves nothing without one.
func (c *Catalog) CreateToken(ctx context.Context, request TokenRequest) (*NewToken, error) {
	if _, err := RequireWhole(ctx, Admin); err != nil {
		return nil, err
	}
	switch request.Name = strings.TrimSpace(request.Name); {
	case request.Name == "" || len(request.Name) > maxValueBytes || strings.ContainsFunc(request.Name, unicode.IsControl):
		return nil, invalidf("give the token a name that says who holds it, on one line of at most %d bytes", maxValueBytes)
	case request.Role.rank() < 0:
		return nil, invalidf("there is no role %.50q; choose read, write or admin", request.Role)
	case request.Namespace != "":
		request.Namespace = NamespaceKey(request.Namespace)
	}
	token := &NewToken{Token{ID: strings.ToLower(rand.Text()[:10]), TokenRequest: request}, tokenPrefix + rand.Text()}
	return token, c.write(ctx, func(w *writer) error {
		token.CreatedAt, token.CreatedBy = w.at, w.by
		return w.putToken(ctx, token.Token, digest(token.Secret))
	})
}

func (w *writer) putToken(ctx context.Context, token Token, hash string) error {
	// A restore leaves a token that is here already as it is, and so never undoes a revocation.
	_, err := w.ExecContext(ctx, "INSERT INTO tokens (id, hash, record) VALUES ($1, $2, $3) ON CONFLICT (hash) DO NOTHING", token.ID, hash, encode(token))
	if err == nil {
		_, err = w.ExecContext(ctx, "UPDATE catalog SET locked = 1")
	}
	return err
}

// Tokens lists every token, the revoked ones too, the oldest first.
func (c *Catalog) Tokens(ctx context.Context) ([]Token, error) {
	if _, err := RequireWhole(ctx, Admin); err != nil {
		return nil, err
	}
	tokens, err := records[Token](ctx, c.db, "SELECT record FROM tokens ORDER BY id")
	slices.SortStableFunc(tokens, func(a, b Token) int { return a.CreatedAt.Compare(b.CreatedAt) })
	return tokens, err
}

// RevokeToken ends a token and its sessions, on every replica at once. It takes the
// token's id, or its name if no other token in force has that.
func (c *Catalog) RevokeToken(ctx context.Context, id string) error {
	tokens, err := c.Tokens(ctx)
	if err != nil {
		return err
	}
	tokens = slices.DeleteFunc(tokens, func(t Token) bool { return t.ID != id && (t.Name != id || !t.RevokedAt.IsZero()) })
	switch {
	case len(tokens) == 0:
		return errorf(http.StatusNotFound, "there is no such token; `agentcard catalog token list` shows the ids")
	case len(tokens) > 1:
		return errorf(http.StatusConflict, "%d tokens have that name; give the id, which `agentcard catalog token list` shows", len(tokens))
	case !tokens[0].RevokedAt.IsZero():
		return nil
	}
	return c.write(ctx, func(w *writer) error {
		token := tokens[0]
		token.RevokedAt, token.RevokedBy = w.at, w.by
		_, err := w.ExecContext(ctx, "UPDATE tokens SET record = $1 WHERE id = $2", encode(token), token.ID)
		return err
	})
}

// IsLocked reports whether a token has ever existed. It needs no principal.
func (c *Catalog) IsLocked(ctx context.Context) (locked bool, err error) {
	err = c.db.QueryRowContext(ctx, "SELECT locked FROM catalog").Scan(&locked)
	return locked, err
}

// Authenticate returns the principal of a token's secret, or an [*Error].
func (c *Catalog) Authenticate(ctx context.Context, secret string) (Principal, error) {
	return c.principal(ctx, "SELECT record FROM tokens WHERE hash = $1", digest(strings.TrimSpace(secret)))
}

// AuthenticateSession returns the principal of a session's secret, or an [*Error].
func (c *Catalog) AuthenticateSession(ctx context.Context, session string) (Principal, error) {
	return c.principal(ctx, "SELECT record FROM sessions JOIN tokens ON tokens.id = sessions.token WHERE sessions.hash = $1 AND expires_at > $2",
		digest(session), now().UnixMilli())
}

func (c *Catalog) principal(ctx context.Context, query string, args ...any) (Principal, error) {
	tokens, err := records[Token](ctx, c.db, query, args...)
	if err != nil {
		return Principal{}, err
	}
	if len(tokens) == 0 || !tokens[0].RevokedAt.IsZero() {
		return Principal{}, errorf(http.StatusUnauthorized, "the token is unknown or revoked")
	}
	t := tokens[0]
	return Principal{Name: t.Name, Role: t.Role, Namespace: t.Namespace, Token: t.ID}, nil
}

// StartSession trades a token's secret for that of a session, so that a browser never stores the token.
func (c *Catalog) StartSession(ctx context.Context, secret string) (session string, err error) {
	p, err := c.Authenticate(ctx, secret)
	if err != nil {
		return "", err
	}
	session = rand.Text()
	return session, c.write(ctx, func(w *writer) error {
		_, err := w.ExecContext(ctx, "DELETE FROM sessions WHERE expires_at <= $1", w.at.UnixMilli())
		if err == nil {
			_, err = w.ExecContext(ctx, "INSERT INTO sessions (hash, token, expires_at) VALUES ($1, $2, $3)", digest(session), p.Token, w.at.Add(SessionLife).UnixMilli())
		}
		return err
	})
}

// EndSession signs out.
func (c *Catalog) EndSession(ctx context.Context, session string) error {
	_, err := c.db.ExecContext(ctx, "DELETE FROM sessions WHERE hash = $1", digest(session))
	return err
}
