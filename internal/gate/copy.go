package gate

import (
	"context"
	"strconv"

	"bowhead/internal/backup"
	"bowhead/internal/spool"
	"bowhead/internal/store"
	"bowhead/internal/store/sqlite"
)

// Copy is a gate to a backup. A backup is changed through its own log, so that it still verifies.
type Copy struct{ *Gate }

// OpenCopy opens a backup with a home's settings and clock. The home's own store need not open.
func OpenCopy(ctx context.Context, config Config, path string) (Copy, error) {
	opened, err := sqlite.OpenCopy(ctx, path)
	if err != nil {
		return Copy{}, err
	}
	config.Resident = false
	return Copy{newGate(ctx, config.WithDefaults(), opened, spool.Folder{Home: config.Home})}, nil
}

// Amend runs fn in an unchecked write, which has no project and must not search. Whether the
// caller may do this was decided in the store, whatever the roles were when the backup was made.
func (c Copy) Amend(ctx context.Context, caller Caller, fn func(*Tx) error) error {
	tx, err := c.newTx(ctx, caller)
	if err != nil {
		return err
	}
	return c.store.Write(ctx, func(inner *store.Tx) error {
		tx.rows, tx.store = inner, inner
		return fn(tx.Unchecked())
	})
}

// PlanRollBack compares the store with a copy of a backup. It takes long and needs no write.
func (tx *Tx) PlanRollBack(copied Copy) (plan store.RestorePlan, err error) {
	err = copied.store.Read(tx.ctx, func(source *store.Tx) (err error) {
		plan, err = tx.store.PlanRestore(source)
		return err
	})
	return plan, err
}

// RollBack brings every memory to its state in a copy of a backup, by a plan that fits the store, and logs that.
func (tx *Tx) RollBack(copied Copy, plan store.RestorePlan, from backup.Backup) error {
	if err := tx.RequireOperator("restore a backup"); err != nil {
		return err
	}
	// A scrub that is due is about this store's files, so the backup's state must not replace it.
	var unscrubbed string
	if err := tx.store.State(unscrubbedState, &unscrubbed); err != nil {
		return err
	}
	err := copied.store.Read(tx.ctx, func(source *store.Tx) error { return tx.store.RestoreFrom(source, plan, tx.act(store.ActionRollBack)) })
	if err != nil {
		return err
	}
	if err := tx.store.SetState(unscrubbedState, unscrubbed); err != nil {
		return err
	}
	return tx.logRestore(from)
}

// BecomeStore readies a copy of a backup to take the place of a damaged store. It takes an unchecked Tx.
func (tx *Tx) BecomeStore(from backup.Backup) error {
	if err := tx.requireUnchecked(); err != nil {
		return err
	}
	tx.store.NewEpoch()
	return tx.logRestore(from)
}

func (tx *Tx) logRestore(from backup.Backup) error {
	// The name of a file from elsewhere could say anything, and the log holds no text.
	subject := "file"
	if from.Number > 0 {
		subject = "backup " + strconv.Itoa(from.Number)
	}
	return tx.store.Log(tx.act(store.ActionRestoreBackup), subject, store.Shelf{}, nil)
}
