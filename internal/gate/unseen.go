package gate

import (
	"math"
	"slices"
	"time"

	"bowhead/internal/memory"
	"bowhead/internal/store"
)

// Unseen returns, by id, the last change that a teammate made to each note while the caller's write
// waited in its queue. It is empty for a write that has not waited.
func (tx *Tx) Unseen() (map[string]store.Act, error) {
	if tx.caller.QueuedAt.IsZero() || tx.caller.Account == "" {
		return nil, nil
	}
	// The log tells a teammate's change from the caller's own earlier writes, which have only just arrived too.
	entries, _, err := tx.store.LogEntries(store.LogFilter{
		Account: tx.caller.Account, OtherThan: tx.caller.Account, Since: tx.caller.QueuedAt, Limit: math.MaxInt32,
	})
	unseen := map[string]store.Act{}
	for _, entry := range slices.Backward(entries) {
		if entry.Writer != memory.WriterUpkeep && entry.Action != store.ActionLink {
			unseen[entry.Subject] = entry.Act
		}
	}
	return unseen, err
}

// RequireSeen fails with memory.Changed if one of the memories is among the Unseen.
func (tx *Tx) RequireSeen(ids []string) error {
	unseen, err := tx.Unseen()
	if err != nil || len(unseen) == 0 {
		return err
	}
	for _, id := range ids {
		m, err := tx.Get(id)
		if err != nil {
			return err
		}
		if act, ok := unseen[m.ID]; ok {
			return memory.Errorf(memory.Changed, "%s changed %s at %s, while this waited in the queue; look at it again, then repeat your change and drop this one",
				act.Author, m.ID, act.At.In(tx.Zone()).Format(time.DateTime))
		}
	}
	return nil
}
