// Package recall reads memories: it searches, lists and shows them, and makes the entries that callers see.
package recall

import "bowhead/internal/gate"

// Room offers the package's operations.
type Room struct {
	gate  *gate.Gate
	texts texts
}

// New returns the room behind a gate.
func New(g *gate.Gate) *Room { return &Room{gate: g} }
