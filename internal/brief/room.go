// Package brief decides what a model is shown at each moment of a session.
package brief

import "bowhead/internal/gate"

// Room offers the package's operations.
type Room struct{ gate *gate.Gate }

// New returns the room behind a gate.
func New(g *gate.Gate) *Room { return &Room{g} }
