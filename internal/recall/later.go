package recall

import (
	"time"

	"bowhead/internal/gate"
	"bowhead/internal/memory"
	"bowhead/internal/statement"
)

// laterNotes returns what a hit on a note brings along. The notes in conflict that win go before it,
// and so does a close one that tells of a change. Any other close one goes after it.
func laterNotes(tx *gate.Tx, m *memory.Memory) (before, after []*memory.Memory, err error) {
	if before, _, err = Conflicting(tx, m); err != nil {
		return nil, nil, err
	}
	found, err := tx.GetAll(m.Close...)
	if err != nil {
		return nil, nil, err
	}
	for _, id := range m.Close {
		later, err := CurrentVersion(tx, found[id], time.Time{})
		switch {
		case err != nil:
			return nil, nil, err
		case later == nil || later.ID == m.ID || later.Status != memory.StatusActive || later.Scope != m.Scope:
		case later.SaidBy(tx.Now()).Before(m.SaidBy(tx.Now())):
			// m has been confirmed since.
		case len(before) == 0 && statement.TellsOfChange(later.Content):
			before = append(before, later)
		default:
			after = append(after, later)
		}
	}
	return before, after, nil
}
