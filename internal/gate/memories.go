package gate

import (
	"maps"
	"slices"
	"strings"
	"time"

	"bowhead/internal/memory"
	"bowhead/internal/search"
	"bowhead/internal/set"
	"bowhead/internal/statement"
	"bowhead/internal/store"
)

// Unlink ends m's possible conflicts on the other side, and on m, which the caller saves or removes.
func (tx *Tx) Unlink(m *memory.Memory) error {
	others, err := tx.GetAll(m.Conflicts...)
	if err != nil {
		return err
	}
	for _, id := range m.Conflicts {
		if other := others[id]; other != nil && slices.Contains(other.Conflicts, m.ID) {
			other.Conflicts = set.Without(other.Conflicts, m.ID)
			if err := tx.Save(store.ActionLink, other); err != nil {
				return err
			}
		}
	}
	m.Conflicts = nil
	return nil
}

// Save authorises, redacts, analyses, stores and logs a new or changed memory.
func (tx *Tx) Save(action store.Action, m *memory.Memory) error {
	if err := tx.MayWrite(m); err != nil {
		return err
	}
	if err := tx.showWatcher(m); err != nil {
		return err
	}
	// A link adds no text, so it is not redacted. If it were, a later rescan would find no secret here, and would not scrub the files.
	if action != store.ActionLink || m.Num == 0 {
		tx.RedactMemory(m, nil)
	}
	if err := tx.attribute(m); err != nil {
		return err
	}
	switch {
	case action == store.ActionImport, action == store.ActionCapture, action == store.ActionRedact:
	case action == store.ActionLink, action == store.ActionDream, action == store.ActionMove && tx.caller.Writer == memory.WriterUpkeep:
		m.Touch(tx.now)
	default:
		m.UpdatedAt, m.ChangedAt = tx.now, time.Time{}
	}
	analysis := store.Analysis{Analyser: search.Analyser, Terms: search.Analyse(m)}
	if !m.IsTurn() {
		analysis.Fingerprint = statement.Fingerprint(m.Content)
	}
	defer tx.gate.models.Saved(m)
	return tx.store.Save(m, analysis, tx.act(action))
}

// Watching returns a Tx that calls watch with each memory as it is stored, just before a Save replaces it.
func (tx *Tx) Watching(watch func(stored *memory.Memory)) *Tx {
	other := *tx
	other.watch = watch
	return &other
}

func (tx *Tx) showWatcher(m *memory.Memory) error {
	if tx.watch == nil {
		return nil
	}
	found, err := tx.store.ByNum([]int64{m.Num})
	if stored := found[m.Num]; stored != nil {
		tx.watch(stored)
	}
	return err
}

// Remove authorises, deletes and logs.
func (tx *Tx) Remove(action store.Action, m *memory.Memory) error {
	if err := tx.MayTake(m, "erase a teammate's note"); err != nil {
		return err
	}
	if err := tx.Unlink(m); err != nil {
		return err
	}
	return tx.store.Delete(m, tx.act(action))
}

// Get returns the memory with this id, or the only one that the caller may read whose id begins with it.
func (tx *Tx) Get(id string) (*memory.Memory, error) {
	id = strings.TrimSpace(id)
	if id == "" {
		return nil, memory.Errorf(memory.Invalid, "the id is empty; give a memory's id or the start of it")
	}
	if err := memory.CheckID("the id", id); err != nil {
		return nil, err
	}
	exact, err := tx.GetAll(id)
	if m := exact[id]; m != nil || err != nil {
		return m, err
	}
	filter, err := tx.Reach()
	if err != nil {
		return nil, err
	}
	filter.IDPrefix, filter.Limit = id, 2
	found, err := tx.store.List(filter)
	switch {
	case err != nil:
		return nil, err
	case len(found) == 0:
		return nil, memory.Errorf(memory.NotFound, "no memory has the id %q; search or list to find it", id)
	case len(found) > 1:
		return nil, memory.Errorf(memory.Ambiguous, "%q begins several ids, such as %s and %s; give more of it", id, found[0].ID, found[1].ID)
	}
	return found[0], nil
}

// GetAll returns those of the memories with exactly these ids that exist and that the caller may read.
func (tx *Tx) GetAll(ids ...string) (map[string]*memory.Memory, error) {
	found, err := tx.store.ByID(ids...)
	maps.DeleteFunc(found, func(_ string, m *memory.Memory) bool { return !tx.MayRead(m) })
	return found, err
}

// HasHad reports whether any memory has this id, or had it before it was removed.
func (tx *Tx) HasHad(id string) (bool, error) {
	found, err := tx.store.ByID(id)
	if len(found) > 0 || err != nil {
		return len(found) > 0, err
	}
	removed, err := tx.store.Removed(id)
	return len(removed) > 0, err
}

// GetNote is Get for an operation that makes no sense on a turn.
func (tx *Tx) GetNote(id string) (*memory.Memory, error) {
	m, err := tx.Get(id)
	if err == nil && m.IsTurn() {
		return nil, memory.Errorf(memory.Invalid, "%s is a turn, which stays word for word; remember a note instead", m.ID)
	}
	return m, err
}

// Count adds up the stored counts under a filter of scopes, levels and statuses.
func (tx *Tx) Count(filter store.Filter) (int, error) {
	counts, err := tx.store.Counts(filter)
	var total int
	for _, count := range counts {
		total += count.Total
	}
	return total, err
}

// Merge moves all that one project holds to another, and returns how many memories moved. It takes an unchecked Tx.
func (tx *Tx) Merge(from, into memory.Scope) (int, error) {
	if err := tx.requireUnchecked(); err != nil {
		return 0, err
	}
	var moved int
	var last int64
	for {
		batch, err := tx.store.List(store.Filter{AllAccounts: true, Scopes: []memory.Scope{from}, AfterNum: last, Order: store.AsStored, Limit: BatchSize})
		if err != nil {
			return moved, err
		}
		if len(batch) == 0 {
			return moved, tx.store.FoldProject(from, into, tx.act(store.ActionMergeProject))
		}
		for _, m := range batch {
			m.Scope, last = into, m.Num
			if tx.caller.Writer != memory.WriterUpkeep { // Each of two merged projects may have its own AGENTS.md.
				m.Documents = nil
			}
			if err := tx.Save(store.ActionMove, m); err != nil {
				return moved, err
			}
		}
		moved += len(batch)
	}
}

// BatchSize bounds the memories of one step of bulk work, so that other writers get their turn.
const BatchSize = 500
