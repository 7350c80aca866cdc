package memory

import (
	"slices"
	"time"
)

// Account is a named user of a team server.
type Account struct {
	Name string `json:"name"`
	// Operator is true if it looks after the server: its accounts, their tokens and the log.
	Operator bool `json:"operator"`
	// Disabled is true if none of its tokens is accepted.
	Disabled  bool      `json:"disabled"`
	CreatedAt time.Time `json:"created_at"`
}

// TokenPrefix begins the secret of every account's token.
const TokenPrefix = "bwh_"

// Token describes one way to sign in as an account. It does not hold the secret.
type Token struct {
	ID        string    `json:"id"`
	Account   string    `json:"user"`
	Label     string    `json:"label,omitempty"`
	CreatedAt time.Time `json:"created_at"`
	ExpiresAt time.Time `json:"expires_at"`
	RevokedAt time.Time `json:"revoked_at,omitzero"`
}

// LiveAt reports whether the token is neither revoked nor expired at a time.
func (t Token) LiveAt(at time.Time) bool { return t.RevokedAt.IsZero() && at.Before(t.ExpiresAt) }

// Role is what a member may do in a project.
type Role string

// The roles. Each may do all that the one before it may.
const (
	// RoleReader reads the project's notes.
	RoleReader Role = "reader"
	// RoleWriter adds, changes and trashes them.
	RoleWriter Role = "writer"
	// RoleAdmin erases and moves teammates' notes, and looks after the project and its members.
	RoleAdmin Role = "admin"
)

// Roles lists the roles, least first.
func Roles() []Role { return []Role{RoleReader, RoleWriter, RoleAdmin} }

// ParseRole reads a role in any letter case.
func ParseRole(name string) (Role, error) { return parseName("role", name, Roles()) }

// Covers reports whether r may do all that other may.
func (r Role) Covers(other Role) bool {
	return slices.Index(Roles(), r) >= slices.Index(Roles(), other)
}

// Member is an account's part in a project.
type Member struct {
	Account string `json:"user"`
	Role    Role   `json:"role"`
}
