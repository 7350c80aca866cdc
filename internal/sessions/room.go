// Package sessions shows the work that was done, session by session or line by line, and switches
// memory on and off in a session.
package sessions

import "bowhead/internal/gate"

// Room offers the package's operations.
type Room struct{ gate *gate.Gate }

// New returns the room behind a gate.
func New(g *gate.Gate) *Room { return &Room{g} }
