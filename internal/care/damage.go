package care

import (
	"context"
	"errors"
	"os"

	"bowhead/internal/backup"
	"bowhead/internal/gate"
	"bowhead/internal/memory"
	"bowhead/internal/store"
	"bowhead/internal/store/sqlite"
)

// checkFile reads the whole of a home's database, if it has one yet. Every process goes by the
// outcome: none writes to a store that was found damaged.
func checkFile(ctx context.Context, home backup.Folder) error {
	if err := home.RequireStore(); err != nil {
		return err
	}
	if info, err := os.Stat(home.Database()); errors.Is(err, os.ErrNotExist) || err == nil && info.Size() == 0 {
		return nil
	}
	err := sqlite.Check(ctx, home.Database())
	if err == nil {
		return sqlite.ClearDamage(home.Database())
	}
	if errors.Is(err, memory.Damaged) {
		sqlite.MarkDamaged(home.Database())
	}
	return err
}

// canSalvage reports whether any memory can be read in a damaged store.
func canSalvage(ctx context.Context, home backup.Folder) bool {
	remains, err := sqlite.OpenRemains(home.Database())
	if err != nil {
		return false
	}
	defer remains.Close()
	found := errors.New("found one")
	return errors.Is(remains.Memories(ctx, func(*memory.Memory, []byte) error { return found }), found)
}

// replaceStore puts a backup in the place of a damaged store, with whatever is newer there and can
// still be read. The damaged store is moved, and never overwritten.
func replaceStore(ctx context.Context, config gate.Config, folder *backup.Locked, draft string, result *RestoredBackup) error {
	remains, err := sqlite.OpenRemains(folder.Database())
	if err != nil {
		return err
	}
	err = cleanDraft(ctx, config, folder, draft, remains.Erasures(ctx), func(tx *gate.Tx, erasures []store.Erasure) (err error) {
		if err := tx.BecomeStore(result.From); err != nil {
			return err
		}
		result.Salvaged, err = tx.Salvage(remains, erasures)
		return err
	})
	if err = errors.Join(err, remains.Close()); err != nil {
		return err
	}
	result.Aside, err = folder.Install(draft, config.Clock())
	return err
}
