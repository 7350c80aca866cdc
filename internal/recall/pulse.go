package recall

import (
	"context"
	"crypto/sha256"
	"fmt"

	"bowhead/internal/gate"
)

// Pulse is cheap to ask for, so that a page can tell when to look again.
type Pulse struct {
	// Pulse means nothing by itself. It changes with the memories, recall records and roles that the caller can see.
	Pulse string `json:"pulse"`
}

// Pulse returns the caller's pulse. Other accounts' private work leaves it as it is.
func (room *Room) Pulse(ctx context.Context, caller gate.Caller, _ gate.None) (Pulse, error) {
	return gate.Read(ctx, room.gate, caller, func(tx *gate.Tx) (Pulse, error) {
		if err := tx.RequirePerson("follow changes"); err != nil {
			return Pulse{}, err
		}
		reach, err := tx.Reach()
		if err != nil {
			return Pulse{}, err
		}
		signs, err := tx.Pulse(reach)
		if err != nil {
			return Pulse{}, err
		}
		projects, err := tx.Projects(tx.Caller().Account)
		for _, p := range projects {
			signs = append(signs, string(p.ID), p.Name, string(tx.Role(p.ID)))
		}
		sum := sha256.Sum256(fmt.Appendf(nil, "%q", signs))
		return Pulse{fmt.Sprintf("%.12x", sum)}, err
	})
}
