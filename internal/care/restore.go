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
	"bowhead/internal/spool"
	"bowhead/internal/store"
)

// RestoreBackupRequest names the backup to go back to.
type RestoreBackupRequest struct {
	// Backup is a number or a path. Empty is the newest that verifies.
	Backup string `json:"backup,omitempty"`
	// DryRun only chooses and checks the backup, and counts what would change.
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
	// Salvaged is about a damaged store. From is zero if there was no backup to add its memories to.
	gate.Salvaged
}

// RestoreBackup brings the store back to one of its backups, less what has been erased since.
func (room *Room) RestoreBackup(ctx context.Context, caller gate.Caller, req RestoreBackupRequest) (RestoredBackup, error) {
	_, err := gate.Read(ctx, room.gate, caller, func(tx *gate.Tx) (gate.None, error) {
		return gate.None{}, tx.RequireOperator("restore a backup")
	})
	if err != nil {
		return RestoredBackup{}, err
	}
	// A path would let a client have any of the server's files opened.
	if _, err := strconv.ParseUint(req.Backup, 10, 31); err != nil {
		return RestoredBackup{}, memory.Errorf(memory.Invalid, "name the backup by its number; `bowhead backup restore` also takes a file")
	}
	config := room.gate.Config()
	config.Resident = false
	return restore(ctx, config, gate.Caller{Writer: caller.Writer, Account: caller.Account}, req)
}

// RestoreBackup is Room.RestoreBackup for whoever has the home itself. It works when the store does
// not open. Other processes may go on running.
func RestoreBackup(ctx context.Context, config gate.Config, req RestoreBackupRequest) (RestoredBackup, error) {
	return restore(ctx, config.WithDefaults(), atHome, req)
}

func restore(ctx context.Context, config gate.Config, caller gate.Caller, req RestoreBackupRequest) (result RestoredBackup, err error) {
	if err := requireSQLite(config); err != nil {
		return result, err
	}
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
	defer func() {
		// Closing stores the turns that waited meanwhile, and rebuilds the snapshots.
		if g != nil {
			err = errors.Join(err, Close(g))
		}
	}()
	folder, err := home.Lock(ctx)
	if err != nil {
		return result, err
	}
	defer folder.Unlock()
	if !req.DryRun {
		release, err := spool.Folder{Home: config.Home}.Hold()
		if err != nil {
			return result, err
		}
		defer release()
	}
	draft, err := chooseBackup(ctx, folder, req.Backup, &result)
	if !result.Damaged {
		if err != nil {
			return result, err
		}
		return result, rollBack(ctx, g, caller, folder, draft, req.DryRun, &result)
	}
	if errors.Is(err, memory.NotFound) && req.Backup == "" && canSalvage(ctx, home) {
		result.Intact = true
		draft, err = folder.EmptyDraft(ctx)
	}
	if err != nil || req.DryRun {
		return result, err
	}
	if err := replaceStore(ctx, config, folder, draft, &result); err != nil {
		return result, err
	}
	if g, err = gate.Open(ctx, config); err == nil {
		g.NoteWritten()
	}
	return result, err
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
	// A backup made by a restore holds the state that the user wanted to leave, so it is tried last.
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
// Then, unless nil, goes on in the same transaction, with every erasure.
func cleanDraft(
	ctx context.Context, config gate.Config, folder *backup.Locked, draft string, more []store.Erasure, then func(*gate.Tx, []store.Erasure) error,
) error {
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
		return then(tx, erasures)
	})
	return err
}

// rollBack changes the store in one transaction, so another process's write is either in the undo backup or comes after.
// It prepares that outside the write lock, and again inside only if the store has changed meanwhile.
func rollBack(ctx context.Context, g *gate.Gate, caller gate.Caller, folder *backup.Locked, draft string, dryRun bool, result *RestoredBackup) error {
	prepare := func(tx *gate.Tx) (plan store.RestorePlan, err error) {
		erasures, err := tx.Erasures()
		if err == nil {
			err = cleanDraft(ctx, g.Config(), folder, draft, erasures, nil)
		}
		if err != nil {
			return plan, err
		}
		err = withCopy(ctx, g, draft, func(copied gate.Copy) (err error) {
			plan, err = tx.PlanRollBack(copied)
			return err
		})
		result.Changed = plan.Changed()
		if err != nil || dryRun {
			return plan, err
		}
		if result.Undo != nil {
			// The next try makes a backup that also holds the write which this one missed.
			_ = os.Remove(result.Undo.Path)
		}
		undo, err := g.BackUp(ctx, folder, backup.Restore)
		result.Undo = &undo
		return plan, err
	}
	plan, err := gate.Read(ctx, g, caller, prepare)
	if err != nil || dryRun {
		return err
	}
	_, err = gate.Write(ctx, g, caller, func(tx *gate.Tx) (_ gate.None, err error) {
		if !plan.Fits(tx.Head()) {
			if plan, err = prepare(tx); err != nil {
				return gate.None{}, err
			}
		}
		return gate.None{}, withCopy(ctx, g, draft, func(copied gate.Copy) error { return tx.RollBack(copied, plan, result.From) })
	})
	return err
}

func withCopy(ctx context.Context, g *gate.Gate, path string, fn func(gate.Copy) error) error {
	copied, err := gate.OpenCopy(ctx, g.Config(), path)
	if err != nil {
		return err
	}
	defer copied.Close()
	return fn(copied)
}
