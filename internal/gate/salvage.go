package gate

import (
	"bytes"

	"bowhead/internal/memory"
	"bowhead/internal/store"
)

// Salvaged counts the memories of a damaged store that were newer than the backup which replaced it.
type Salvaged struct {
	// Salvaged were brought over.
	Salvaged int `json:"salvaged"`
	// Lost are named by what is left of the log, and could not be read. There may be more.
	Lost int `json:"lost"`
}

// Salvage adds to a copy of a backup all that is newer in a damaged store and can still be read,
// except what was erased. It takes an unchecked Tx.
func (tx *Tx) Salvage(remains store.Remains, erased []store.Erasure) (result Salvaged, err error) {
	if err := tx.requireUnchecked(); err != nil {
		return result, err
	}
	if err := tx.store.SalvageBooks(remains); err != nil {
		return result, err
	}
	logged, wholeLog := remains.Digests(tx.ctx)
	held, err := tx.store.Digests()
	if err != nil {
		return result, err
	}
	gone := map[string]store.Erasure{}
	for _, erasure := range erased {
		gone[erasure.ID] = erasure
	}
	err = remains.Memories(tx.ctx, func(m *memory.Memory, digest []byte) error {
		vouched := bytes.Equal(logged[m.ID], digest)
		if erasure, ok := gone[m.ID]; ok && erasure.CreatedAt.Equal(m.CreatedAt) || bytes.Equal(held[m.ID], digest) {
			delete(logged, m.ID)
			return nil
		}
		// Damage can garble a row and leave it readable. So a row must match the log, unless that part of the log is lost.
		if !vouched && wholeLog {
			return nil
		}
		delete(logged, m.ID)
		saved, err := tx.salvageMemory(m)
		if saved {
			result.Salvaged++
		}
		return err
	})
	for id, digest := range logged {
		if _, isGone := gone[id]; !isGone && !bytes.Equal(held[id], digest) {
			result.Lost++
		}
	}
	return result, err
}

func (tx *Tx) salvageMemory(m *memory.Memory) (saved bool, err error) {
	found, err := tx.store.ByID(m.ID)
	if err != nil {
		return false, err
	}
	m.Num = 0
	if old := found[m.ID]; old != nil {
		if !m.UpdatedAt.After(old.UpdatedAt) {
			return false, nil
		}
		m.Num = old.Num
	}
	// As an import, it keeps its times.
	return true, tx.Save(store.ActionImport, m)
}
