package transfer

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	"bowhead/internal/gate"
	"bowhead/internal/memory"
	"bowhead/internal/recall"
	"bowhead/internal/set"
	"bowhead/internal/statement"
	"bowhead/internal/store"
)

// Whether the store has had an imported memory before. An id alone does not tell, since sources
// reuse each other's, so a memory is known by its id together with its text or its time.

// known holds what the store has, and had, under the ids of a batch.
type known struct {
	stored  map[string]*memory.Memory
	removed map[string]store.Removal
}

// identify gives each newcomer its outcome and its id in this store.
func identify(tx *gate.Tx, batch []*newcomer) (err error) {
	var ids []string
	for _, n := range batch {
		n.spareID = spareIDOf(tx, n)
		if n.source.Bare != "" {
			n.bareID = bareIDOf(tx, n)
		}
		ids = append(ids, n.spareID, n.bareID, n.ID)
	}
	ids = set.Without(ids, "")
	var k known
	k.stored, err = tx.ByID(ids...)
	if err != nil {
		return err
	}
	k.removed, err = tx.Removed(ids...)
	if err != nil {
		return err
	}
	for _, n := range batch {
		if n.arrival.Outcome != "" {
			continue
		}
		outcome, id, err := k.outcomeOf(tx, n)
		if err != nil {
			return err
		}
		n.ID, n.arrival.ID, n.arrival.Outcome = id, id, outcome
		if changesStore(outcome) || n.relisted {
			k.stored[id] = n.Memory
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

func (k known) outcomeOf(tx *gate.Tx, n *newcomer) (memory.Outcome, string, error) {
	if held := k.stored[n.spareID]; held != nil {
		return meet(tx, n, held)
	}
	if _, gone := k.removed[n.spareID]; gone {
		return memory.OutcomeRemoved, n.spareID, nil
	}
	holder := k.stored[n.ID]
	if holder != nil && isTwin(tx, n, holder) {
		return meet(tx, n, holder)
	}
	said, err := alreadySaid(tx, n)
	if err != nil {
		return "", "", err
	}
	if said != nil {
		return meet(tx, n, said)
	}
	removal, gone := k.removed[n.ID]
	switch {
	case n.ID == "":
		return k.outcomeOfItem(tx, n)
	case holder != nil:
		if same, err := isCopy(tx, n, holder); same || err != nil {
			return memory.OutcomePresent, n.ID, err
		}
	case !gone:
		return memory.OutcomeImported, n.ID, nil
	case removal.Reader != "" && removal.Reader != tx.Caller().Account:
	case removal.CreatedAt.Equal(n.CreatedAt), n.source.CreatedAt.IsZero() && removal.Scope == n.Scope:
		// The removed memory's text cannot be compared, so an entry that may be the same is left out.
		return memory.OutcomeRemoved, n.ID, nil
	case n.source.CreatedAt.IsZero() && removal.Scope != memory.Global:
		// An erased project's folder gets a new scope.
		if still, err := tx.Projects("", removal.Scope); len(still) == 0 {
			return memory.OutcomeRemoved, n.ID, err
		}
	}
	return memory.OutcomeImported, n.spareID, nil
}

// meet works out what n changes in held, which is the same memory.
func meet(tx *gate.Tx, n *newcomer, held *memory.Memory) (memory.Outcome, string, error) {
	switch {
	case isTwin(tx, n, held):
		outcome, err := follow(tx, n, held)
		return outcome, held.ID, err
	case n.isItem():
		return rejoin(tx, n, held), held.ID, nil
	}
	return memory.OutcomePresent, held.ID, nil
}

// outcomeOfItem decides on an entry without an id that is not here in this wording.
func (k known) outcomeOfItem(tx *gate.Tx, n *newcomer) (memory.Outcome, string, error) {
	if _, gone := k.removed[n.bareID]; gone {
		return memory.OutcomeRemoved, n.bareID, nil
	}
	if bare := k.stored[n.bareID]; bare != nil && bare.Num != 0 {
		if staysAway, err := succeedBare(tx, n, bare); staysAway || err != nil {
			return memory.OutcomePresent, bare.ID, err
		}
	}
	return memory.OutcomeImported, n.spareID, nil
}

// alreadySaid returns a stored note that n only repeats. An entry with neither id nor time repeats one
// in any status. An exported Markdown item repeats the one that this store read from the same file.
func alreadySaid(tx *gate.Tx, n *newcomer) (*memory.Memory, error) {
	anonymous := n.ID == "" && n.source.CreatedAt.IsZero()
	exportedItem := n.fromExport() && n.Status == memory.StatusActive && len(n.Documents) > 0
	if n.IsTurn() || n.Scope == "" || !anonymous && !exportedItem {
		return nil, nil
	}
	same, err := tx.WithFingerprint(store.ShelfOf(n.Memory), statement.Fingerprint(n.Content))
	for _, m := range same {
		if m.Content == n.Content && m.Level == n.Level && slices.Equal(memory.LabelSet(m), memory.LabelSet(n.Memory)) &&
			(anonymous || m.Origin == n.Origin && (hasLeft(m) || slices.Contains(m.Documents, n.Documents[0]))) {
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
	// Two sources may use one id on the same day, but hardly in the same second.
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
