package notebook

import (
	"bowhead/internal/gate"
	"bowhead/internal/memory"
	"bowhead/internal/set"
)

// back notes that the caller has said what a teammate's note says, heading and all.
func back(tx *gate.Tx, kept, repeat *memory.Memory) {
	if kept.Author != tx.Caller().Account && kept.Title == repeat.Title && kept.Goal == repeat.Goal {
		kept.Backers = set.Union(kept.Backers, []string{tx.Caller().Account})
	}
}

// holdPrivately keeps an unsupported global note out of use, in the archive. As a note of the
// project, which is how a local store holds it, teammates would read what was meant for one user.
func holdPrivately(tx *gate.Tx, note *memory.Memory, d *Draft) (Remembered, error) {
	repeat, err := repeated(tx, note)
	if err != nil {
		return Remembered{}, err
	}
	note.Status = memory.StatusArchived
	if repeat != nil && heldPrivately(repeat.Scope, repeat.Review) {
		note.Num, note.ID = repeat.Num, repeat.ID
	}
	return confirmOrAdd(tx, note, nil, Change{}, d)
}

func heldPrivately(scope memory.Scope, review *memory.Review) bool {
	return scope == memory.Global && review != nil && review.Held
}

// adopt lets a person who confirms their own note accept what teammates have changed in it.
func adopt(tx *gate.Tx, m *memory.Memory) {
	if m.Author == tx.Caller().Account && !tx.Caller().Writer.IsModel() {
		m.Editors = nil
	}
}
