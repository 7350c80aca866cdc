// Package notebook changes notes: it keeps, edits, supersedes, moves and forgets them, and holds an
// agent's unsupported writes for review.
package notebook

import "bowhead/internal/gate"

// Room offers the package's operations.
type Room struct{ gate *gate.Gate }

// New returns the room behind a gate.
func New(g *gate.Gate) *Room { return &Room{g} }
