package care

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"bowhead/internal/backup"
	"bowhead/internal/gate"
	"bowhead/internal/memory"
	"bowhead/internal/store"
	"bowhead/internal/store/sqlite"
)

// RestoreBackupRequest names the backup to go back to.
type RestoreBackupRequest struct {
	// Backup is a number or a path. Empty is the newest that verifies.
	Backup string `json:"backup,omitempty"`
	// DryRun only chooses and checks the backup.
	DryRun bool `json:"dry_run,omitempty"`
}

// RestoredBackup says what a restore did.
type RestoredBackup struct {
	From backup.Backup `json:"from"`
	// Intact is false if the log of a backup that was asked for by name does not verify.
	Intact bool `json:"intact"`
	// Damaged is true if the store could not be read, and so was replaced as a whole.
	Damaged bool `json:"damaged"`
	// Aside is where the damaged store now is.
	Aside string `json:"aside,omitempty"`
	// Undo is the backup of the store as it was before, unless that was damaged.
	Undo *backup.Backup `json:"undo,omitempty"`
	// Changed counts the memories that were put back, changed or removed in an undamaged store.
	Changed int `json:"changed"`
}

// RestoreBackup brings the store back to a backup, less what has been erased since. It is for
// whoever has the home itself, and works when the store does not open. Other processes may go on running.
func RestoreBackup(ctx context.Context, config gate.Config, req RestoreBackupRequest) (result RestoredBackup, err error) {
	if err := requireSQLite(config); err != nil {
		return result, err
	}
	config = config.WithDefaults()
	home := backup.Folder{Home: config.Home}
	var g *gate.Gate
	if err = checkFile(ctx, home); err == nil {
		// This may migrate, which takes the folder's lock.
		g, err = gate.Open(ctx, config)
	}
	result.Damaged = errors.Is(err, memory.Damaged)
	if err != nil && !result.Damaged {
		return result, err
	}
	if g != nil {
		defer func() { err = errors.Join(err, Close(g)) }()
	}
	folder, err := home.Lock(ctx)
	if err != nil {
		return result, err
	}
	defer folder.Unlock()
	draft, err := chooseBackup(ctx, folder, req.Backup, &result)
	switch {
	case err != nil || req.DryRun:
		return result, err
	case result.Damaged:
		result.Aside, err = replaceStore(ctx, config, folder, draft, result.From)
		return result, err
	}
	return result, rollBack(ctx, g, folder, draft, &result)
}

// checkFile reads the whole of a home's database, if it has one yet.
func checkFile(ctx context.Context, home backup.Folder) error {
	if err := home.RequireStore(); err != nil {
		return err
	}
	if info, err := os.Stat(home.Database()); errors.Is(err, os.ErrNotExist) || err == nil && info.Size() == 0 {
		return nil
	}
	return sqlite.Check(ctx, home.Database())
}

// chooseBackup returns a checked copy of the backup, which may be changed.
func chooseBackup(ctx context.Context, folder *backup.Locked, name string, result *RestoredBackup) (draft string, err error) {
	candidates, err := folder.List()
	if err != nil {
		return "", err
	}
	if name != "" {
		named, err := namedBackup(candidates, name)
		if err != nil {
			return "", err
		}
		candidates = []backup.Backup{named}
	}
	// What a restore replaced is what somebody chose to be rid of, so it is the last resort.
	undone := func(b backup.Backup) bool { return b.Reason == backup.Restore }
	wanted := slices.DeleteFunc(slices.Clone(candidates), undone)
	for _, b := range append(wanted, slices.DeleteFunc(candidates, func(b backup.Backup) bool { return !undone(b) })...) {
		if draft, err = folder.Draft(ctx, b.Path); err == nil {
			result.Intact, err = backup.Intact(ctx, draft)
		}
		if name != "" && errors.Is(err, memory.Damaged) {
			return "", memory.Errorf(memory.Damaged, "%s is damaged or is no Bowhead store; choose another from `bowhead backup list`", b.Path)
		}
		if name != "" || !errors.Is(err, memory.Damaged) && (err != nil || result.Intact) {
			result.From = b
			return draft, err
		}
	}
	return "", memory.Errorf(memory.NotFound,
		"%s holds no backup that verifies; give the path of a copy, or move %s away to start afresh", folder.Path(), folder.Database())
}

func namedBackup(backups []backup.Backup, name string) (backup.Backup, error) {
	number, _ := strconv.Atoi(name)
	path, _ := filepath.Abs(name)
	for _, b := range backups {
		if b.Number == number || b.Path == path || filepath.Base(b.Path) == name {
			return b, nil
		}
	}
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return backup.Backup{}, memory.Errorf(memory.NotFound, "there is no backup %q; give a number from `bowhead backup list`, or the path of a copy", name)
	}
	return backup.Backup{At: info.ModTime().UTC(), Reason: backup.Manual, Path: path, Bytes: info.Size()}, nil
}

// atHome is the person who has the home itself.
var atHome = gate.Caller{Writer: memory.WriterUser}

// cleanDraft takes what was erased out of a backup's copy, and leaves the erasures in it so that no import undoes them.
func cleanDraft(ctx context.Context, config gate.Config, folder *backup.Locked, draft string, more []store.Erasure, then func(*gate.Tx) error) error {
	erasures, err := folder.AddErasures(more)
	if err != nil {
		return err
	}
	_, err = scrubBackup(ctx, config, folder, draft, atHome, func(tx *gate.Tx) error {
		if err := eraseAgain(tx, erasures); err != nil {
			return err
		}
		known, err := tx.Erasures()
		if err != nil {
			return err
		}
		for _, erasure := range store.Beyond(known, erasures) {
			if err := tx.SaveErasure(erasure); err != nil {
				return err
			}
		}
		if then == nil {
			return nil
		}
		return then(tx)
	})
	return err
}

// rollBack restores in one transaction, so another process's write is either in the undo backup or comes after.
func rollBack(ctx context.Context, g *gate.Gate, folder *backup.Locked, draft string, result *RestoredBackup) (err error) {
	result.Changed, err = gate.Write(ctx, g, atHome, func(tx *gate.Tx) (int, error) {
		erasures, err := tx.Erasures()
		if err != nil {
			return 0, err
		}
		if err := cleanDraft(ctx, g.Config(), folder, draft, erasures, nil); err != nil {
			return 0, err
		}
		undo, err := g.BackUp(ctx, folder, backup.Restore)
		if err != nil {
			return 0, err
		}
		result.Undo = &undo
		copied, err := gate.OpenCopy(ctx, g.Config(), draft)
		if err != nil {
			return 0, err
		}
		defer copied.Close()
		return tx.RollBack(copied, result.From)
	})
	return err
}

// replaceStore puts a backup in the place of a store that cannot be read, which is moved and never overwritten.
func replaceStore(ctx context.Context, config gate.Config, folder *backup.Locked, draft string, from backup.Backup) (aside string, err error) {
	err = cleanDraft(ctx, config, folder, draft, nil, func(tx *gate.Tx) error { return tx.BecomeStore(from) })
	if err != nil {
		return "", err
	}
	return folder.Install(draft, config.Clock())
}
