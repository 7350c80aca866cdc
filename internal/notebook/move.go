package notebook

import (
	"context"

	"bowhead/internal/gate"
	"bowhead/internal/memory"
	"bowhead/internal/recall"
	"bowhead/internal/store"
)

// Moved says how many memories changed scope.
type Moved struct {
	Moved int `json:"moved"`
}

// MoveRequest moves notes to another scope.
type MoveRequest struct {
	IDs []string `json:"ids"`
	// To is a project's id or name, or "global". Empty is the caller's project.
	To string `json:"to,omitempty"`
}

// Move moves notes, each with all of its versions.
func (room *Room) Move(ctx context.Context, caller gate.Caller, req MoveRequest) (Moved, error) {
	return gate.Write(ctx, room.gate, caller, func(tx *gate.Tx) (result Moved, err error) {
		if err := tx.RequirePerson("move notes"); err != nil {
			return result, err
		}
		if err := tx.BackUpIfBulk(len(req.IDs)); err != nil {
			return result, err
		}
		scope := memory.Global
		if req.To == "" {
			scope, err = tx.OwnScope()
		} else if !memory.NamesGlobal(req.To) {
			var p memory.Project
			p, err = tx.NamedProject(req.To)
			scope = p.ID
		}
		if err != nil {
			return result, err
		}
		for _, id := range req.IDs {
			m, err := tx.GetNote(id)
			if err != nil {
				return result, err
			}
			if m.Scope != scope {
				result.Moved++
				if err := move(tx, m, scope); err != nil {
					return result, err
				}
			}
		}
		return result, nil
	})
}

// move stores m and its other versions in another scope.
func move(tx *gate.Tx, m *memory.Memory, scope memory.Scope) error {
	versions, err := recall.VersionsOf(tx, m)
	if err != nil {
		return err
	}
	for _, version := range versions {
		if err := tx.MayMove(version, scope); err != nil {
			return err
		}
		if err := tx.Unlink(version); err != nil {
			return err
		}
		// A cited path means nothing in another project.
		version.Scope, version.Files, version.Documents, version.Site, version.Close = scope, nil, nil, memory.Site{}, nil
		if err := tx.Save(store.ActionMove, version); err != nil {
			return err
		}
	}
	return nil
}
