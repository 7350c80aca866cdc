// Package sessions lists sessions, and switches memory on and off in them.
package sessions

import "bowhead/internal/gate"

// Room offers the package's operations.
type Room struct{ gate *gate.Gate }

// New returns the room behind a gate.
func New(g *gate.Gate) *Room { return &Room{g} }
