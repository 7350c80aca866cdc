package notebook

import (
	"cmp"
	"slices"

	"bowhead/internal/gate"
	"bowhead/internal/memory"
)

// needsSupport reports whether a write is a model's, and makes or replaces a protected note.
func needsSupport(tx *gate.Tx, note, repeat *memory.Memory, c Change) bool {
	if !tx.Caller().Writer.IsModel() {
		return false
	}
	if slices.ContainsFunc(c.Replaces, memory.Protected) {
		return true
	}
	if repeat != nil && repeat.Status == memory.StatusActive {
		return note.Pinned && !repeat.Pinned || note.Level.Standing() && !repeat.Level.Standing()
	}
	return memory.Protected(note) || repeat != nil && memory.Protected(repeat)
}

// hold keeps an unsupported write as an ordinary note of the project, with what it asked for.
func hold(tx *gate.Tx, note *memory.Memory, asked Change, d *Draft) (Remembered, error) {
	note.Review = &memory.Review{Held: true, Global: note.Scope == memory.Global, Pinned: note.Pinned}
	if note.Level.Standing() {
		note.Review.Level, note.Level = note.Level, memory.LevelFact
	}
	// Without its key it cannot stand in for the protected note, nor be mistaken for it later.
	note.Pinned, note.Key, note.Review.Supersedes = false, "", memory.IDs(asked.Replaces)
	if note.Scope == memory.Global && tx.Caller().Account != "" {
		return holdPrivately(tx, note, d)
	}
	var err error
	note.Scope, err = tx.OwnScope()
	if err != nil {
		return Remembered{}, err
	}
	repeat, err := repeated(tx, note)
	if err != nil {
		return Remembered{}, err
	}
	if repeat != nil && memory.Protected(repeat) && repeat.Status != memory.StatusActive {
		repeat = nil
	}
	return confirmOrAdd(tx, note, repeat, Change{}, d)
}

// guardRetirement is asked before a note is trashed or made stale. An agent may do that to a
// protected note, since it can be undone, but it is listed for review.
func guardRetirement(tx *gate.Tx, m *memory.Memory) error {
	switch {
	case !tx.Caller().Writer.IsModel():
	case m.Pinned && tx.Caller().Writer != memory.WriterAgent:
		return memory.Errorf(memory.Forbidden, "%s is pinned; only the user or their agent can change it", m.ID)
	case memory.Protected(m):
		m.Review = cmp.Or(m.Review, &memory.Review{})
	}
	return nil
}
