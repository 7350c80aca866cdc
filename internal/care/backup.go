package care

import (
	"context"
	"os"
	"slices"
	"time"

	"bowhead/internal/backup"
	"bowhead/internal/gate"
	"bowhead/internal/memory"
)

const (
	backupEvery = 24 * time.Hour
	// slowBackupBytes is the size of a store whose backup takes about a fifth of a second.
	slowBackupBytes = 4 << 20
	// A hook backs up a store of under hurriedBackupBytes, in about the time that starting a process for it would take.
	hurriedBackupBytes = 512 << 10
)

func (room *Room) backupIsSlow() bool {
	info, err := os.Stat(room.gate.Backups().Database())
	if room.gate.Config().Hurried {
		return err == nil && info.Size() > hurriedBackupBytes
	}
	return err == nil && info.Size() > slowBackupBytes
}

// backUpDaily makes the day's backup, unless another process is at it.
func (room *Room) backUpDaily(ctx context.Context) error {
	if !room.dailyIsDue() {
		return nil
	}
	folder, err := room.gate.Backups().TryLock()
	if folder == nil {
		return err
	}
	defer folder.Unlock()
	if !room.dailyIsDue() {
		return nil
	}
	return room.gate.BackUpIfChanged(ctx, folder, backup.Daily)
}

func (room *Room) dailyIsDue() bool {
	if room.gate.Replaying() || room.gate.Config().DatabaseURL != "" || room.gate.StoreHasGone() {
		return false
	}
	backups, _ := room.gate.Backups().List()
	last := slices.IndexFunc(backups, func(b backup.Backup) bool { return b.Reason == backup.Daily || b.Reason == backup.Suspect })
	// A backup from the future was made by a wrong clock, and must not put off the next.
	return last < 0 || room.gate.Config().Clock().Sub(backups[last].At).Abs() >= backupEvery
}

func requireSQLite(config gate.Config) error {
	if config.DatabaseURL != "" {
		return memory.Errorf(memory.Invalid, "this store is in PostgreSQL; back it up with pg_dump, and restore it with pg_restore")
	}
	return nil
}

// BackUp makes a backup that is never rotated away.
func (room *Room) BackUp(ctx context.Context, caller gate.Caller, _ gate.None) (backup.Backup, error) {
	_, err := gate.Read(ctx, room.gate, caller, func(tx *gate.Tx) (gate.None, error) {
		if err := tx.RequireOperator("make a backup"); err != nil {
			return gate.None{}, err
		}
		return gate.None{}, requireSQLite(room.gate.Config())
	})
	if err != nil {
		return backup.Backup{}, err
	}
	folder, err := room.gate.Backups().Lock(ctx)
	if err != nil {
		return backup.Backup{}, err
	}
	defer folder.Unlock()
	return room.gate.BackUp(ctx, folder, backup.Manual)
}

// Backups lists backups, newest first.
type Backups struct {
	Backups []backup.Backup `json:"backups"`
}

// Backups lists the store's backups.
func (room *Room) Backups(ctx context.Context, caller gate.Caller, _ gate.None) (Backups, error) {
	return gate.Read(ctx, room.gate, caller, func(tx *gate.Tx) (Backups, error) {
		if err := tx.RequireOperator("list the backups"); err != nil {
			return Backups{}, err
		}
		return ListBackups(ctx, room.gate.Config())
	})
}

// ListBackups is Backups for whoever has the home itself. It works when the store does not open.
func ListBackups(ctx context.Context, config gate.Config) (Backups, error) {
	if err := requireSQLite(config); err != nil {
		return Backups{}, err
	}
	backups, err := backup.Folder{Home: config.Home}.List()
	if err != nil {
		return Backups{}, err
	}
	for i, b := range backups {
		backups[i] = b.Counted(ctx)
	}
	return Backups{backups}, nil
}
