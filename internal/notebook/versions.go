package notebook

import (
	"cmp"
	"context"
	"time"

	"bowhead/internal/gate"
	"bowhead/internal/memory"
	"bowhead/internal/recall"
	"bowhead/internal/set"
	"bowhead/internal/statement"
	"bowhead/internal/store"
)

// ReinstateRequest names superseded notes.
type ReinstateRequest struct {
	IDs []string `json:"ids"`
	// RollBack makes each the current version of its fact, and false puts it beside its successor.
	// By default it is true where the two are plainly versions, and cannot both hold.
	RollBack *bool `json:"roll_back,omitempty"`
}

// Reinstate makes superseded notes active again. One that lost a conflict gets that conflict back.
func (room *Room) Reinstate(ctx context.Context, caller gate.Caller, req ReinstateRequest) (recall.Entries, error) {
	return gate.Write(ctx, room.gate, caller, func(tx *gate.Tx) (recall.Entries, error) {
		if err := tx.RequirePerson("reinstate a note"); err != nil {
			return recall.Entries{}, err
		}
		return changeEach(tx, req.IDs, func(m *memory.Memory) (bool, error) {
			if m.Status != memory.StatusSuperseded {
				return false, memory.Errorf(memory.Invalid, "%s is %s, not superseded; `bowhead history` shows its versions", m.ID, m.Status)
			}
			current, err := recall.CurrentVersion(tx, m, time.Time{})
			switch {
			case err != nil:
				return false, err
			case current != nil && current.Status != memory.StatusTrashed && store.ShelfOf(current) == store.ShelfOf(m) &&
				*cmp.Or(req.RollBack, new(areVersions(m, current))):
				return true, rollBack(tx, m, current)
			}
			return true, reinstateBeside(tx, m)
		})
	})
}

// areVersions reports whether a note was replaced under its key, by an edit, or by another value.
func areVersions(old, current *memory.Memory) bool {
	return old.Cause == "" && (old.Key != "" && old.Key == current.Key || old.CreatedAt.Equal(current.CreatedAt) ||
		statement.Relate(old.Content, current.Content) >= statement.Conflicts)
}

// rollBack makes m the successor of the current version. A copy keeps m's place in the history.
func rollBack(tx *gate.Tx, m, current *memory.Memory) error {
	if err := archiveVersion(tx, *m, m); err != nil {
		return err
	}
	m.StatedAt, m.Verdict = tx.Now(), ""
	inherit(tx, m, current, false)
	if err := reinstate(tx, m); err != nil {
		return err
	}
	return Supersede(tx, current, m)
}

// reinstateBeside makes m active beside its successor, and keeps background work from parting them again.
func reinstateBeside(tx *gate.Tx, m *memory.Memory) error {
	successor, cause := m.SupersededBy, m.Cause
	if err := reinstate(tx, m); err != nil {
		return err
	}
	if err := SetLink(tx, m.ID, successor, cause == memory.CauseSettled); err != nil {
		return err
	}
	if err := MarkDecided(tx, m.ID, successor); err != nil {
		return err
	}
	stored, err := tx.Get(m.ID)
	if err == nil {
		*m = *stored
	}
	return err
}

func reinstate(tx *gate.Tx, m *memory.Memory) error {
	Revive(m)
	m.UsedAt = tx.Now()
	return tx.Save(store.ActionRestore, m)
}

// Revive undoes the supersession of m, which the caller saves.
func Revive(m *memory.Memory) {
	m.Status, m.SupersededBy, m.SupersededAt, m.Cause = memory.StatusActive, "", time.Time{}, ""
	if m.Review != nil && m.Review.Replaced {
		m.Review = nil
	}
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
	return gate.Write(ctx, room.gate, caller, undoable(func(tx *gate.Tx) (recall.Entries, error) {
		if err := tx.RequirePerson("settle a conflict this way"); err != nil {
			return recall.Entries{}, err
		}
		keep, err := tx.GetNote(req.Keep)
		if err != nil {
			return recall.Entries{}, err
		}
		other, err := tx.GetNote(req.Other)
		if err != nil {
			return recall.Entries{}, err
		}
		if keep.ID == other.ID || keep.Scope != other.Scope || memory.Retired(keep.Status) || memory.Retired(other.Status) {
			return recall.Entries{}, memory.Errorf(memory.Invalid, "name two different current notes of one scope; `bowhead review` lists the open conflicts")
		}
		if req.Both {
			keep.Conflicts, other.Conflicts = set.Without(keep.Conflicts, other.ID), set.Without(other.Conflicts, keep.ID)
			keep.Close, other.Close = set.Without(keep.Close, other.ID), set.Without(other.Close, keep.ID)
			keep.Decided, other.Decided = set.Union(keep.Decided, []string{other.ID}), set.Union(other.Decided, []string{keep.ID})
			err = tx.Save(store.ActionLink, other)
		} else {
			// Its date stays, so that an undo finds the two in their old order.
			keep.Status, keep.Verdict, keep.UsedAt, other.Cause = memory.StatusActive, memory.VerdictConfirmed, tx.Now(), memory.CauseSettled
			err = Supersede(tx, other, keep)
		}
		if err != nil {
			return recall.Entries{}, err
		}
		if err := tx.Save(store.ActionLink, keep); err != nil {
			return recall.Entries{}, err
		}
		return recall.EntriesOf(tx, []*memory.Memory{keep, other})
	}))
}
