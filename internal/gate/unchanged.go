package gate

import (
	"time"

	"bowhead/internal/memory"
)

// Unchanged makes a write depend on the memories that it names being as the caller last saw them.
type Unchanged struct {
	// IfUpdatedAt is the memory's updated_at or, for several, the latest of theirs. Zero asks for no check.
	IfUpdatedAt time.Time `json:"if_updated_at,omitzero"`
}

// RequireUnchanged fails with memory.Changed if one of the memories has changed since the caller saw it.
// Call it before the first change, which can touch the others.
func (tx *Tx) RequireUnchanged(ids []string, seen Unchanged) error {
	if seen.IfUpdatedAt.IsZero() {
		return nil
	}
	// A restored backup sets the time back. A queued write knows only when it was made.
	exact := len(ids) == 1 && tx.caller.QueuedAt.IsZero()
	for _, id := range ids {
		m, err := tx.Get(id)
		if err != nil {
			return err
		}
		if m.UpdatedAt.After(seen.IfUpdatedAt) || exact && !m.UpdatedAt.Equal(seen.IfUpdatedAt) {
			return memory.Errorf(memory.Changed, "%s was changed at %s, after you read it; look at it again, then repeat your change",
				m.ID, m.UpdatedAt.In(tx.Zone()).Format(time.DateTime))
		}
	}
	return nil
}
