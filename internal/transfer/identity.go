package transfer

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	"bowhead/internal/gate"
	"bowhead/internal/memory"
	"bowhead/internal/recall"
	"bowhead/internal/statement"
	"bowhead/internal/store"
)

// Whether the store has had an imported memory before. An id alone does not tell, since sources
// reuse each other's, so a memory is known by its id together with its text or its time.

// identify gives each newcomer its outcome and its id in this store.
func identify(tx *gate.Tx, batch []*newcomer) error {
	var ids []string
	for _, n := range batch {
		n.spareID = spareIDOf(tx, n)
		if ids = append(ids, n.spareID); n.ID != "" {
			ids = append(ids, n.ID)
		}
	}
	stored, errStored := tx.ByID(ids...)
	removed, errRemoved := tx.Removed(ids...)
	if err := cmp.Or(errStored, errRemoved); err != nil {
		return err
	}
	for _, n := range batch {
		if n.arrival.Outcome != "" {
			continue
		}
		outcome, id, err := outcomeOf(tx, n, stored, removed)
		if err != nil {
			return err
		}
		n.ID, n.arrival.ID, n.arrival.Outcome = id, id, outcome
		if outcome == memory.OutcomeImported {
			stored[id] = n.Memory
		}
	}
	return nil
}

// spareIDOf is the same at every import of one entry, which is how one with no id of its own is known again.
func spareIDOf(tx *gate.Tx, n *newcomer) string {
	parts := []string{"import", tx.Caller().Account, n.ID, n.Content}
	if n.ID == "" {
		parts = append(parts, cmp.Or(string(n.Scope), n.arrival.Project), string(n.Level), n.Session, n.Speaker, strconv.Itoa(n.source.Repeat))
		parts = append(parts, memory.LabelSet(n.Memory)...)
	}
	return memory.DerivedID(n.source.CreatedAt, parts...)
}

func outcomeOf(tx *gate.Tx, n *newcomer, stored map[string]*memory.Memory, removed map[string]store.Removal) (memory.Outcome, string, error) {
	if stored[n.spareID] != nil {
		return memory.OutcomePresent, n.spareID, nil
	}
	if _, gone := removed[n.spareID]; gone {
		return memory.OutcomeRemoved, n.spareID, nil
	}
	removal, gone := removed[n.ID]
	switch holder := stored[n.ID]; {
	case n.ID == "":
		if said, err := alreadySaid(tx, n); said != nil || err != nil {
			return memory.OutcomePresent, cmp.Or(said, n.Memory).ID, err
		}
	case holder != nil:
		if same, err := isCopy(tx, n, holder); same || err != nil {
			return memory.OutcomePresent, n.ID, err
		}
	case !gone:
		return memory.OutcomeImported, n.ID, nil
	case removal.Reader != "" && removal.Reader != tx.Caller().Account:
	case removal.CreatedAt.Equal(n.CreatedAt), n.source.CreatedAt.IsZero() && removal.Scope == n.Scope:
		// Its text is gone, so when in doubt it stays away.
		return memory.OutcomeRemoved, n.ID, nil
	case n.source.CreatedAt.IsZero() && removal.Scope != memory.Global:
		// An erased project's folder gets a new scope.
		if still, err := tx.Projects("", removal.Scope); len(still) == 0 {
			return memory.OutcomeRemoved, n.ID, err
		}
	}
	return memory.OutcomeImported, n.spareID, nil
}

// alreadySaid returns a stored note, in any status, that an entry with neither id nor time only repeats.
func alreadySaid(tx *gate.Tx, n *newcomer) (*memory.Memory, error) {
	if n.IsTurn() || !n.source.CreatedAt.IsZero() || n.Scope == "" {
		return nil, nil
	}
	same, err := tx.WithFingerprint(store.ShelfOf(n.Memory), statement.Fingerprint(n.Content))
	for _, m := range same {
		if m.Content == n.Content && m.Level == n.Level && slices.Equal(memory.LabelSet(m), memory.LabelSet(n.Memory)) {
			return m, nil
		}
	}
	return nil, err
}

// isCopy reports whether holder, which has n's id, is n or was edited from it. If n is another
// wording of the same entry, it notes holder as n's namesake.
func isCopy(tx *gate.Tx, n *newcomer, holder *memory.Memory) (bool, error) {
	undated := n.source.CreatedAt.IsZero()
	if !tx.MayRead(holder) || !undated && !holder.CreatedAt.Equal(n.CreatedAt) {
		return false, nil
	}
	if holder.Content == n.Content {
		return true, nil
	}
	if holder.Num == 0 || holder.IsTurn() || n.IsTurn() {
		return false, nil
	}
	versions, err := recall.Ancestry(tx, holder)
	if err != nil || slices.ContainsFunc(versions, func(m *memory.Memory) bool { return m.Content == n.Content }) {
		return true, err
	}
	// Two sources may share an id and a date, but hardly an id and a second.
	precise := !undated && !n.CreatedAt.Equal(n.CreatedAt.Truncate(time.Minute))
	if !precise || holder.Origin != n.Origin || holder.Scope != n.Scope || holder.UpdatedAt.Equal(n.UpdatedAt) {
		return false, nil
	}
	current, err := recall.CurrentVersion(tx, holder, time.Time{})
	if current == nil || memory.Retired(current.Status) {
		return true, err
	}
	n.namesake = current
	return false, err
}
