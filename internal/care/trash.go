package care

import (
	"bowhead/internal/gate"
	"bowhead/internal/memory"
	"bowhead/internal/notebook"
	"bowhead/internal/recall"
	"bowhead/internal/store"
)

// expiredTrash is a memory whose time in the trash is over, with the turns that say the same.
type expiredTrash struct {
	id    string
	turns []string
}

func hasExpired(tx *gate.Tx, m *memory.Memory) bool {
	return m.Status == memory.StatusTrashed && tx.Now().Sub(m.TrashedAt) > notebook.TrashLifetime
}

func findExpired(tx *gate.Tx) ([]expiredTrash, error) {
	trashed, err := tx.List(store.Filter{AllAccounts: true, Statuses: []memory.Status{memory.StatusTrashed}})
	if err != nil {
		return nil, err
	}
	var expired []expiredTrash
	for _, m := range trashed {
		if !hasExpired(tx, m) {
			continue
		}
		turns, err := turnsStating(tx, m)
		if err != nil {
			return nil, err
		}
		if expired = append(expired, expiredTrash{m.ID, turns}); len(expired) == gate.BatchSize {
			break
		}
	}
	return expired, nil
}

// purge removes trash with its earlier versions. The note was all that kept its turns from
// being recalled, so they go to the archive.
func purge(tx *gate.Tx, trash expiredTrash) error {
	found, err := tx.GetAll(append(trash.turns, trash.id)...)
	if err != nil || found[trash.id] == nil || !hasExpired(tx, found[trash.id]) {
		return err
	}
	for _, id := range trash.turns {
		if turn := found[id]; turn != nil && turn.Status == memory.StatusActive {
			turn.Status = memory.StatusArchived
			if err := tx.Save(store.ActionArchive, turn); err != nil {
				return err
			}
		}
	}
	versions, err := recall.Ancestry(tx, found[trash.id])
	if err != nil {
		return err
	}
	// Only this old version is deleted. The versions before it stay, since the fact still has a current note.
	successor := found[trash.id].SupersededBy
	for _, version := range versions {
		switch {
		case successor == "" || version.ID == trash.id:
			err = tx.Remove(store.ActionDrop, version)
		case version.SupersededBy == trash.id:
			version.SupersededBy = successor
			err = tx.Save(store.ActionSupersede, version)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
