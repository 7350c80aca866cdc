package transfer

import (
	"slices"
	"time"

	"bowhead/internal/gate"
	"bowhead/internal/memory"
	"bowhead/internal/notebook"
	"bowhead/internal/recall"
	"bowhead/internal/store"
)

// A later export brings the changes that another store made to memories that this one has too.
// Two stores that import each other's exports end up the same, in whatever order they do it.

// fromExport reports whether a store wrote n, so that its times can be compared with this store's.
func (n *newcomer) fromExport() bool {
	return n.source.Writer != "" && !n.source.CreatedAt.IsZero() && !n.source.UpdatedAt.IsZero()
}

// isTwin reports whether held, which has n's id, is the same memory as an export's n. Two texts
// that were stated at one moment are not: someone has edited the file.
func isTwin(tx *gate.Tx, n *newcomer, held *memory.Memory) bool {
	return n.fromExport() && tx.MayRead(held) && held.CreatedAt.Equal(n.CreatedAt) && held.IsTurn() == n.IsTurn() &&
		(held.Content == n.Content || !n.IsTurn() && !held.StatedAt.Equal(n.StatedAt))
}

// follow works out what n changes in its twin. The later wording wins, and the other becomes an
// earlier version. Of all else, the side that changed the memory last wins.
func follow(tx *gate.Tx, n *newcomer, held *memory.Memory) (memory.Outcome, error) {
	if tx.Caller().Account != "" && held.Author != tx.Caller().Account {
		return memory.OutcomePresent, nil
	}
	theirs := n.Memory
	if theirs.StatedAt.After(tx.Now()) && theirs.Content != held.Content {
		// A wording that a wrong clock dated would win every time, even once it has been replaced here.
		if replaced, err := hasVersion(tx, held, theirs); replaced || err != nil {
			return memory.OutcomePresent, err
		}
	}
	changed, reworded := changedLater(theirs, held), theirs.StatedAt.After(held.StatedAt)
	relinked := theirs.UpdatedAt.After(held.UpdatedAt) && !sameLinks(theirs, held)
	if theirs.Content != held.Content {
		n.outworded = theirs
		if reworded {
			n.outworded = held
		}
		known, err := hasVersion(tx, held, n.outworded)
		if err != nil {
			return "", err
		}
		if known {
			n.outworded = nil
		}
	}
	if !changed && !reworded && !relinked && n.outworded == nil {
		return memory.OutcomePresent, nil
	}

	later, worded, linked := held, held, held
	if changed {
		later = theirs
	}
	if reworded || changed && theirs.StatedAt.Equal(held.StatedAt) {
		worded = theirs
	}
	if relinked {
		linked = theirs
	}
	m := later.Clone()
	m.Num, m.ID = held.Num, held.ID
	m.Conflicts, m.Close, m.Decided = linked.Conflicts, linked.Close, linked.Decided
	m.Content, m.StatedAt, m.Source, m.Files = worded.Content, worded.StatedAt, worded.Source, worded.Files
	m.ConfirmedAt, m.DreamAt = memory.Latest(held.ConfirmedAt, theirs.ConfirmedAt), memory.Latest(held.DreamAt, theirs.DreamAt)
	m.UsedAt, m.Uses = memory.Latest(held.UsedAt, theirs.UsedAt), max(held.Uses, theirs.Uses)
	// Projects are matched by marks and flags, so only a move into or out of the global scope is sure to be one.
	if (held.Scope == memory.Global) == (m.Scope == memory.Global) {
		m.Scope = held.Scope
	}
	if m.Scope != held.Scope && m.Scope != "" {
		if err := tx.MayMove(held, m.Scope); err != nil {
			return "", err
		}
	}
	if !changed || held.UpdatedAt.After(theirs.UpdatedAt) {
		m.Touch(memory.Latest(theirs.UpdatedAt, held.UpdatedAt.Add(time.Millisecond)))
	}
	n.Memory = m
	return memory.OutcomeUpdated, nil
}

func sameLinks(a, b *memory.Memory) bool {
	return slices.Equal(a.Conflicts, b.Conflicts) && slices.Equal(a.Close, b.Close) && slices.Equal(a.Decided, b.Decided)
}

// changedLater breaks a tie by what cannot have come first: a memory is retired after it was
// active, and a turn's trace only grows.
func changedLater(a, b *memory.Memory) bool {
	if order := a.LastChange().Compare(b.LastChange()); order != 0 {
		return order > 0
	}
	if a.Status != b.Status {
		order := []memory.Status{memory.StatusActive, memory.StatusStale, memory.StatusArchived, memory.StatusSuperseded, memory.StatusTrashed}
		return slices.Index(order, a.Status) > slices.Index(order, b.Status)
	}
	return a.Trace != nil && (b.Trace == nil || len(a.Trace.Steps)+len(a.Trace.Anchors) > len(b.Trace.Steps)+len(b.Trace.Anchors))
}

// hasVersion reports whether a wording is among a note's earlier versions, or was erased from them.
func hasVersion(tx *gate.Tx, note, wording *memory.Memory) (bool, error) {
	taken, err := tx.HasHad(memory.VersionID(note.ID, wording.StatedAt))
	if taken || err != nil {
		return taken, err
	}
	versions, err := recall.Ancestry(tx, note)
	return slices.ContainsFunc(versions, func(m *memory.Memory) bool { return m.ID != note.ID && m.Content == wording.Content }), err
}

// keepOutworded stores the wording that lost, unless the batch has brought it as a version.
func keepOutworded(tx *gate.Tx, n *newcomer) error {
	known, err := hasVersion(tx, n.Memory, n.outworded)
	if known || err != nil {
		return err
	}
	// It keeps its old time of change, so that the export's own record of this version wins.
	old := n.outworded.Clone()
	old.Num, old.ID, old.Scope, old.Conflicts, old.Close, old.Review = 0, memory.VersionID(n.ID, old.StatedAt), n.Scope, nil, nil, nil
	old.UpdatedAt, old.ChangedAt, old.TrashedAt, old.TrashedFrom = old.StatedAt, time.Time{}, time.Time{}, ""
	old.Status, old.SupersededBy, old.SupersededAt = memory.StatusSuperseded, n.ID, n.StatedAt
	return tx.Save(store.ActionImport, old)
}

// settleKey leaves one version of a fact active where each store gave it another. A note that
// this import stored, from the number since on, has its place in the export's own order already.
func settleKey(tx *gate.Tx, n *newcomer, since int64) error {
	keyed, err := tx.WithKey(store.ShelfOf(n.Memory), n.Key)
	if err != nil {
		return err
	}
	keyed = slices.DeleteFunc(keyed, func(m *memory.Memory) bool {
		return memory.Retired(m.Status) || m.Review != nil && m.Review.Held || !notebook.SameSubject(m, n.Memory) ||
			m.ID != n.ID && since > 0 && m.Num >= since
	})
	if len(keyed) < 2 || !slices.Contains(memory.IDs(keyed), n.ID) {
		return nil
	}
	slices.SortFunc(keyed, memory.LatestFirst)
	for _, old := range keyed[1:] {
		// One that was changed after its successor was said, as by `reinstate`, is meant to stay.
		if old.LastChange().Before(keyed[0].LastSaid()) {
			if err := notebook.Supersede(tx, old, keyed[0]); err != nil {
				return err
			}
		}
	}
	return nil
}
