package notebook

import (
	"cmp"
	"context"
	"time"

	"bowhead/internal/gate"
	"bowhead/internal/memory"
	"bowhead/internal/recall"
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

// keepVersion stores a note's old wording as the version that its new wording supersedes.
func keepVersion(tx *gate.Tx, old memory.Memory, m *memory.Memory) error {
	m.StatedAt, m.UsedAt, m.Verdict = tx.Now(), tx.Now(), ""
	m.Source = memory.Source{Writer: tx.Caller().Writer, Author: tx.Caller().Account, Session: tx.Caller().Session, Origin: old.Origin}
	recall.Recite(tx, m)
	m.Decided = nil
	old.Status, old.SupersededBy, old.SupersededAt = memory.StatusSuperseded, m.ID, m.StatedAt
	return archiveVersion(tx, old, m)
}

// archiveVersion stores a superseded state of m under a new id, as the successor of all that m replaced.
func archiveVersion(tx *gate.Tx, old memory.Memory, m *memory.Memory) error {
	earlier, err := recall.Predecessors(tx, m)
	if err != nil {
		return err
	}
	old.Num, old.ID, old.Conflicts, old.Close, old.Review = 0, memory.VersionID(m.ID, old.StatedAt), nil, nil, nil
	if taken, err := tx.HasHad(old.ID); err != nil {
		return err
	} else if taken { // Two wordings in one millisecond.
		old.ID = memory.NewID(old.StatedAt)
	}
	if err := tx.Save(store.ActionSupersede, &old); err != nil {
		return err
	}
	for _, version := range earlier {
		version.SupersededBy = old.ID
		if err := tx.Save(store.ActionSupersede, version); err != nil {
			return err
		}
	}
	return nil
}

// inherit gives a new version the standing of the one that it replaces.
func inherit(tx *gate.Tx, note, old *memory.Memory, levelGiven bool) {
	note.Key, note.Pinned = cmp.Or(note.Key, old.Key), note.Pinned || old.Pinned
	note.Importance = max(note.Importance, old.Importance)
	if len(note.Tags) == 0 {
		note.Tags = old.Tags
	}
	if len(note.Labels) == 0 {
		note.Labels = old.Labels
	}
	if !levelGiven {
		note.Level, note.Subcategory = old.Level, cmp.Or(note.Subcategory, old.Subcategory)
	}
	if old.Package == "" {
		note.Package = ""
	}
	if !old.StatedAt.After(tx.Now()) {
		note.StatedAt = memory.Latest(note.StatedAt, old.StatedAt)
	}
}
