package catalog

import (
	"context"
	"net/http"
	"slices"
)

// A Role says what a principal may do. Each includes the ones before it.
type Role string

// The roles.
const (
	Read  Role = "read"  // browse, search and export
	Write Role = "write" // import, refresh, remove and undelete
	Admin Role = "admin" // purge, and without a namespace limit also tokens, backup and restore
)

func (r Role) rank() int { return slices.Index([]Role{Read, Write, Admin}, r) }

// A Principal is whoever makes a request. The zero value may do nothing.
type Principal struct {
	// Name is recorded with each write.
	Name string `json:"name"`
	Role Role   `json:"role"`
	// Namespace, if set, is the [NamespaceKey] of the only agents that the principal sees.
	Namespace string `json:"namespace,omitempty"`
	// Token is the id of the token that was presented, if one was.
	Token string `json:"token,omitempty"`
}

// Can reports whether the principal has that role or a higher one.
func (p Principal) Can(role Role) bool { return p.Role.rank() >= max(role.rank(), 0) }

func (p Principal) sees(namespace string) bool {
	return p.Namespace == "" || p.Namespace == NamespaceKey(namespace)
}

// signature is how a write names its maker. Tokens can share a name.
func (p Principal) signature() string {
	if p.Token != "" {
		return p.Name + " (token " + p.Token + ")"
	}
	return p.Name
}

type principalKey struct{}

// WithPrincipal returns a context in which the catalog acts for p.
func WithPrincipal(ctx context.Context, p Principal) context.Context {
	return context.WithValue(ctx, principalKey{}, p)
}

// AsOperator returns a context with every right, for whoever has the database itself.
func AsOperator(ctx context.Context, name string) context.Context {
	return WithPrincipal(ctx, Principal{Name: name, Role: Admin})
}

// PrincipalOf returns the principal of a context, or the zero value.
func PrincipalOf(ctx context.Context) Principal {
	p, _ := ctx.Value(principalKey{}).(Principal)
	return p
}

// Require returns the principal of a context, and an [*Error] if it lacks the role.
func Require(ctx context.Context, role Role) (Principal, error) {
	switch p := PrincipalOf(ctx); {
	case p.Can(role):
		return p, nil
	case p.Token == "":
		return p, errorf(http.StatusUnauthorized, "this needs a token with the role %s; `agentcard catalog token create` makes one", role)
	default:
		return p, errorf(http.StatusForbidden, "this needs the role %s, and the token has the role %s", role, p.Role)
	}
}

// RequireWhole is [Require] for what concerns the whole catalog, and so no principal with a namespace limit.
func RequireWhole(ctx context.Context, role Role) (Principal, error) {
	p, err := Require(ctx, role)
	if err == nil && p.Namespace != "" {
		err = errorf(http.StatusForbidden, "this concerns the whole catalog, and the token is limited to the namespace %s", p.Namespace)
	}
	return p, err
}
