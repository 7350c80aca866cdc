package engine

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"bowhead/internal/backup"
	"bowhead/internal/memory"
	"bowhead/internal/store"
	"bowhead/internal/store/sqlite"
)

const (
	// bulkSize is the number of memories from which one change is backed up first.
	bulkSize    = 20
	backupEvery = 24 * time.Hour
)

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

// backUpFirst makes a write follow a backup. The write must return its error, and be safe to run twice up to here.
func (g *gate) backUpFirst(reason backup.Reason) error {
	if g.backedUp || g.engine.config.DatabaseURL != "" {
		return nil
	}
	return backupDue{reason}
}

func (g *gate) backUpIfBulk(memories int) error {
	if memories < bulkSize {
		return nil
	}
	return g.backUpFirst(backup.Bulk)
}

func (e *Engine) backUpBefore(ctx context.Context, reason backup.Reason) error {
	folder, err := e.backups().Lock(ctx)
	if err == nil {
		defer folder.Unlock()
		err = e.backUpIfChanged(ctx, folder, reason)
	}
	if err != nil {
		return fmt.Errorf("nothing was changed, since the backup that comes first failed: %w", err)
	}
	return nil
}

// backUpDaily makes the day's backup, unless another process is at it.
func (e *Engine) backUpDaily(ctx context.Context) error {
	if !e.dailyIsDue() {
		return nil
	}
	folder, err := e.backups().TryLock()
	if folder == nil {
		return err
	}
	defer folder.Unlock()
	if !e.dailyIsDue() {
		return nil
	}
	return e.backUpIfChanged(ctx, folder, backup.Daily)
}

func (e *Engine) dailyIsDue() bool {
	if e.replaying() || e.config.DatabaseURL != "" {
		return false
	}
	backups, _ := e.backups().List()
	last := slices.IndexFunc(backups, func(b backup.Backup) bool { return b.Reason == backup.Daily || b.Reason == backup.Suspect })
	// A backup from the future was made by a wrong clock, and must not put off the next.
	return last < 0 || e.config.Clock().Sub(backups[last].At).Abs() >= backupEvery
}

// backUpIfChanged makes a backup unless the store is empty, or the last one for this reason holds it all.
func (e *Engine) backUpIfChanged(ctx context.Context, folder *backup.Locked, reason backup.Reason) error {
	var head store.Head
	backups, errList := folder.List()
	err := e.store.Read(ctx, func(tx *store.Tx) error {
		head = tx.Head()
		return nil
	})
	if err = cmp.Or(err, errList); err != nil || head.Change == 0 {
		return err
	}
	last := slices.IndexFunc(backups, func(b backup.Backup) bool { return b.Reason == reason })
	if last < 0 || !backups[last].Holds(ctx, head) {
		_, err = e.backUp(ctx, folder, reason)
	}
	return err
}

func (e *Engine) backUp(ctx context.Context, folder *backup.Locked, reason backup.Reason) (backup.Backup, error) {
	made, err := folder.Make(ctx, reason, e.config.Clock())
	if made.Reason == backup.Suspect {
		e.ReportProblem("back up", memory.Errorf(memory.Damaged, "the log does not verify; run `bowhead audit verify`"))
	}
	if err == nil && !e.replaying() {
		e.ReportProblem("rotate the backups", folder.Rotate())
	}
	return made, err
}

func requireSQLite(config Config) error {
	if config.DatabaseURL != "" {
		return memory.Errorf(memory.Invalid, "this store is in PostgreSQL; back it up with pg_dump, and restore it with pg_restore")
	}
	return nil
}

// BackUp makes a backup that is never rotated away.
func (e *Engine) BackUp(ctx context.Context, caller Caller, _ None) (backup.Backup, error) {
	_, err := read(ctx, e, caller, func(g *gate) (None, error) {
		return None{}, cmp.Or(g.requireOperator("make a backup"), requireSQLite(e.config))
	})
	if err != nil {
		return backup.Backup{}, err
	}
	folder, err := e.backups().Lock(ctx)
	if err != nil {
		return backup.Backup{}, err
	}
	defer folder.Unlock()
	return e.backUp(ctx, folder, backup.Manual)
}

// Backups lists backups, newest first.
type Backups struct {
	Backups []backup.Backup `json:"backups"`
}

// Backups lists the store's backups.
func (e *Engine) Backups(ctx context.Context, caller Caller, _ None) (Backups, error) {
	return read(ctx, e, caller, func(g *gate) (Backups, error) {
		if err := g.requireOperator("list the backups"); err != nil {
			return Backups{}, err
		}
		return ListBackups(e.config)
	})
}

// ListBackups is Backups for whoever has the home itself. It works when the store does not open.
func ListBackups(config Config) (Backups, error) {
	backups, err := backup.Folder{Home: config.Home}.List()
	return Backups{backups}, cmp.Or(requireSQLite(config), err)
}
