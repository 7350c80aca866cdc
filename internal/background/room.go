// Package background runs the queue of work that needs a chat model: selection, reflection, comparison and dreams.
package background

import "bowhead/internal/gate"

// Room offers the package's operations.
type Room struct{ gate *gate.Gate }

// New returns the room behind a gate.
func New(g *gate.Gate) *Room { return &Room{g} }
