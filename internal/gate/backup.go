package gate

import (
	"context"
	"fmt"
	"slices"

	"bowhead/internal/backup"
	"bowhead/internal/memory"
	"bowhead/internal/store"
	"bowhead/internal/store/sqlite"
)

// BulkSize is the number of memories from which one change is backed up first.
const BulkSize = 20

// openSQLite opens the store in the home, with a backup before any migration by these scripts.
func openSQLite(ctx context.Context, config Config, scripts []string) (*store.Store, error) {
	folder := backup.Folder{Home: config.Home}
	if err := folder.RequireStore(); err != nil {
		return nil, err
	}
	return sqlite.OpenUpgrading(ctx, folder.Database(), store.Upgrade{Scripts: scripts, Before: func() error {
		locked, err := folder.Lock(ctx)
		if err != nil {
			return err
		}
		defer locked.Unlock()
		// Processes that start together each make one. Rotating now could push out the first, the only one sure to be unmigrated.
		_, err = locked.Make(ctx, backup.Migration, config.Clock())
		return err
	}})
}

// backupDue undoes a write, which then runs again after a backup. Making it inside the
// transaction would hold up every other writer.
type backupDue struct{ reason backup.Reason }

func (due backupDue) Error() string { return fmt.Sprintf("a backup is due before this %s", due.reason) }

// BackUpFirst makes a write follow a backup. The write must return its error, and be safe to run twice up to here.
func (tx *Tx) BackUpFirst(reason backup.Reason) error {
	if tx.backedUp || tx.gate.config.DatabaseURL != "" {
		return nil
	}
	return backupDue{reason}
}

// BackUpIfBulk is BackUpFirst for a change of BulkSize memories or more.
func (tx *Tx) BackUpIfBulk(memories int) error {
	if memories < BulkSize {
		return nil
	}
	return tx.BackUpFirst(backup.Bulk)
}

func (g *Gate) backUpBefore(ctx context.Context, reason backup.Reason) error {
	folder, err := g.Backups().Lock(ctx)
	if err == nil {
		defer folder.Unlock()
		err = g.BackUpIfChanged(ctx, folder, reason)
	}
	if err != nil {
		return fmt.Errorf("nothing was changed, since the backup that comes first failed: %w", err)
	}
	return nil
}

// BackUpIfChanged makes a backup unless the store is empty, or the last one for this reason holds it all.
func (g *Gate) BackUpIfChanged(ctx context.Context, folder *backup.Locked, reason backup.Reason) error {
	var head store.Head
	backups, err := folder.List()
	if err != nil {
		return err
	}
	err = g.store.Read(ctx, func(tx *store.Tx) error {
		head = tx.Head()
		return nil
	})
	if err != nil || head.Change == 0 {
		return err
	}
	last := slices.IndexFunc(backups, func(b backup.Backup) bool { return b.Reason == reason })
	if last < 0 || !backups[last].Holds(ctx, head) {
		_, err = g.BackUp(ctx, folder, reason)
	}
	return err
}

// BackUp makes a backup in a locked folder, and rotates the older ones.
func (g *Gate) BackUp(ctx context.Context, folder *backup.Locked, reason backup.Reason) (backup.Backup, error) {
	made, err := folder.Make(ctx, reason, g.config.Clock())
	if made.Reason == backup.Suspect {
		g.ReportProblem("back up", memory.Errorf(memory.Damaged, "the log does not verify; run `bowhead audit verify`"))
	}
	if err == nil && !g.Replaying() {
		g.ReportProblem("rotate the backups", folder.Rotate())
	}
	return made, err
}

// Backups returns the folder of backups.
func (g *Gate) Backups() backup.Folder { return backup.Folder{Home: g.config.Home} }
