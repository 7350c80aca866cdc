package notebook

import (
	"cmp"
	"context"
	"time"

	"bowhead/internal/gate"
	"bowhead/internal/memory"
	"bowhead/internal/recall"
	"bowhead/internal/set"
	"bowhead/internal/store"
)

// Reinstate undoes wrong supersessions: each note is active again, beside the one that replaced it.
func (room *Room) Reinstate(ctx context.Context, caller gate.Caller, req gate.IDsRequest) (recall.Entries, error) {
	return gate.Write(ctx, room.gate, caller, func(tx *gate.Tx) (recall.Entries, error) {
		if err := tx.RequirePerson("reinstate a note"); err != nil {
			return recall.Entries{}, err
		}
		return changeEach(tx, req.IDs, func(m *memory.Memory) (bool, error) {
			if m.Status != memory.StatusSuperseded {
				return false, memory.Errorf(memory.Invalid, "%s is %s, not superseded; `bowhead history` shows its versions", m.ID, m.Status)
			}
			return true, reinstate(tx, m)
		})
	})
}

func reinstate(tx *gate.Tx, m *memory.Memory) error {
	m.Status, m.SupersededBy, m.SupersededAt, m.UsedAt = memory.StatusActive, "", time.Time{}, tx.Now()
	return tx.Save(store.ActionRestore, m)
}

// SettleRequest decides a possible conflict between two notes.
type SettleRequest struct {
	Keep  string `json:"keep"`
	Other string `json:"other"`
	// Both says that the two do not contradict each other. Otherwise Keep supersedes Other.
	Both bool `json:"both,omitempty"`
}

// Settle ends a possible conflict, and returns the two notes.
func (room *Room) Settle(ctx context.Context, caller gate.Caller, req SettleRequest) (recall.Entries, error) {
	return gate.Write(ctx, room.gate, caller, func(tx *gate.Tx) (recall.Entries, error) {
		keep, errKeep := tx.GetNote(req.Keep)
		other, errOther := tx.GetNote(req.Other)
		if err := cmp.Or(tx.RequirePerson("settle a conflict this way"), errKeep, errOther); err != nil {
			return recall.Entries{}, err
		}
		if keep.ID == other.ID || keep.Scope != other.Scope || memory.Retired(keep.Status) || memory.Retired(other.Status) {
			return recall.Entries{}, memory.Errorf(memory.Invalid, "name two different current notes of one scope; `bowhead review` lists the open conflicts")
		}
		var err error
		if req.Both {
			keep.Conflicts, other.Conflicts = set.Without(keep.Conflicts, other.ID), set.Without(other.Conflicts, keep.ID)
			err = tx.Save(store.ActionLink, other)
		} else {
			confirm(keep, tx.Now())
			err = Supersede(tx, other, keep)
		}
		if err != nil {
			return recall.Entries{}, err
		}
		if err := tx.Save(store.ActionLink, keep); err != nil {
			return recall.Entries{}, err
		}
		return recall.EntriesOf(tx, []*memory.Memory{keep, other})
	})
}
