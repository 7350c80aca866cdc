package notebook

import (
	"cmp"
	"context"
	"slices"
	"time"

	"bowhead/internal/gate"
	"bowhead/internal/memory"
	"bowhead/internal/recall"
	"bowhead/internal/store"
)

// TrashLifetime is how long a forgotten memory can be restored.
const TrashLifetime = 30 * 24 * time.Hour

// ForgetRequest selects memories by id or, with no ids, the notes in the caller's scopes with exactly this tag.
type ForgetRequest struct {
	IDs []string `json:"ids,omitempty"`
	Tag string   `json:"tag,omitempty"`
	gate.Unchanged
}

// Forget moves memories to the trash, and returns those that were not there yet.
func (room *Room) Forget(ctx context.Context, caller gate.Caller, req ForgetRequest) (recall.Entries, error) {
	return gate.Write(ctx, room.gate, caller, func(tx *gate.Tx) (recall.Entries, error) {
		if err := tx.RequireAgentOn(); err != nil {
			return recall.Entries{}, err
		}
		ids, err := idsToForget(tx, req)
		if err != nil {
			return recall.Entries{}, err
		}
		if err := tx.RequireUnchanged(ids, req.Unchanged); err != nil {
			return recall.Entries{}, err
		}
		return changeEach(tx, ids, func(m *memory.Memory) (bool, error) {
			if m.Status == memory.StatusTrashed {
				return false, nil
			}
			return true, Trash(tx, m)
		})
	})
}

func idsToForget(tx *gate.Tx, req ForgetRequest) ([]string, error) {
	if err := req.Check(); err != nil || len(req.IDs) > 0 {
		return req.IDs, err
	}
	filter := tx.Here()
	filter.Tag = tx.Redact(req.Tag)
	filter.Statuses = []memory.Status{memory.StatusActive, memory.StatusStale, memory.StatusArchived}
	tagged, err := tx.List(filter)
	if err != nil {
		return nil, err
	}
	// A write that waited in a queue cannot have meant what teammates wrote meanwhile.
	unseen, err := tx.Unseen()
	return slices.DeleteFunc(memory.IDs(tagged), func(id string) bool { return unseen[id] != store.Act{} }), err
}

// Trash moves m to the trash.
func Trash(tx *gate.Tx, m *memory.Memory) error {
	if err := guardRetirement(tx, m); err != nil {
		return err
	}
	if err := tx.Unlink(m); err != nil {
		return err
	}
	m.TrashedFrom, m.TrashedAt, m.Status = m.Status, tx.Now(), memory.StatusTrashed
	return tx.Save(store.ActionForget, m)
}

// Restore takes memories out of the trash or the archive, and returns those that were in either.
func (room *Room) Restore(ctx context.Context, caller gate.Caller, req gate.IDsRequest) (recall.Entries, error) {
	return gate.Write(ctx, room.gate, caller, func(tx *gate.Tx) (recall.Entries, error) {
		if err := tx.RequirePerson("restore a memory"); err != nil {
			return recall.Entries{}, err
		}
		return changeEach(tx, req.IDs, func(m *memory.Memory) (bool, error) {
			switch m.Status {
			case memory.StatusTrashed:
				m.Status = cmp.Or(m.TrashedFrom, memory.StatusActive)
			case memory.StatusArchived:
				m.Status = memory.StatusActive
			case memory.StatusSuperseded:
				return false, memory.Errorf(memory.Invalid, "%s was superseded, not forgotten; `bowhead reinstate` undoes that", m.ID)
			default:
				return false, nil
			}
			m.TrashedFrom, m.TrashedAt, m.Verdict, m.UsedAt = "", time.Time{}, "", tx.Now()
			if m.Cause == memory.CauseRejected {
				m.Cause = ""
			}
			if m.Review != nil && (!m.Review.Held || m.Review.Offered && m.Status == memory.StatusActive) {
				m.Review = nil
			}
			return true, tx.Save(store.ActionRestore, m)
		})
	})
}

// changeEach applies change to each memory in turn, and returns those that it changed.
func changeEach(tx *gate.Tx, ids []string, change func(*memory.Memory) (bool, error)) (recall.Entries, error) {
	if len(ids) > memory.MaxBulk {
		return recall.Entries{}, memory.Errorf(memory.TooLarge, "that is %d memories; change at most %d at once", len(ids), memory.MaxBulk)
	}
	if err := tx.RequireSeen(ids); err != nil {
		return recall.Entries{}, err
	}
	if err := tx.BackUpIfBulk(len(ids)); err != nil {
		return recall.Entries{}, err
	}
	var changed []*memory.Memory
	for _, id := range ids {
		m, err := tx.Get(id)
		if err != nil {
			return recall.Entries{}, err
		}
		did, err := change(m)
		if err != nil {
			return recall.Entries{}, err
		}
		if did {
			changed = append(changed, m)
		}
	}
	return recall.EntriesOf(tx, changed)
}

// Check refuses a request that names nothing.
func (r ForgetRequest) Check() error {
	if len(r.IDs) == 0 && r.Tag == "" {
		return memory.Errorf(memory.Invalid, "nothing to forget was named; give an id or a tag")
	}
	return nil
}
