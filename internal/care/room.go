// Package care looks after the store as a whole: erase, rescan, backup, restore, audit and upkeep.
package care

import "bowhead/internal/gate"

// Room offers the package's operations.
type Room struct{ gate *gate.Gate }

// New returns the room behind a gate.
func New(g *gate.Gate) *Room { return &Room{g} }
