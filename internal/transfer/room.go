// Package transfer imports memories into the store and exports them. Packages importer and exporter
// read and write the files.
package transfer

import "bowhead/internal/gate"

// Room offers the package's operations.
type Room struct{ gate *gate.Gate }

// New returns the room behind a gate.
func New(g *gate.Gate) *Room { return &Room{g} }
