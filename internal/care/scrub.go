package care

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"bowhead/internal/backup"
	"bowhead/internal/gate"
	"bowhead/internal/memory"
	"bowhead/internal/store"
)

// Scrubbed says how far the removal of some text reached.
type Scrubbed struct {
	// Backups counts those that held some of it.
	Backups int `json:"backups"`
	// Unreached are files that Bowhead cannot open, and that may hold it still.
	Unreached []string `json:"unreached,omitempty"`
}

// scrub rids the files of text that has left the store: the database and its WAL, the index
// snapshots, and the backups. What was erased leaves each backup by itself. For anything else,
// inBackup runs on each, with an unchecked transaction that cannot search, and calls NeedScrub if it changed something.
func (room *Room) scrub(ctx context.Context, caller gate.Caller, inBackup func(*gate.Tx) error) (Scrubbed, error) {
	// Ctrl-C is ignored: the text would stay in the files, and its id is already gone from the store.
	ctx = context.WithoutCancel(ctx)
	folder, err := room.gate.Backups().Lock(ctx)
	if err != nil {
		return Scrubbed{}, err
	}
	defer folder.Unlock()
	return room.scrubLocked(ctx, folder, caller, inBackup)
}

// finishScrub completes a scrub that a kill or a full disk cut short.
func (room *Room) finishScrub(ctx context.Context) error {
	if epoch, err := room.gate.Unscrubbed(ctx); epoch == "" || err != nil {
		return err
	}
	folder, err := room.gate.Backups().TryLock()
	if folder == nil {
		return err
	}
	defer folder.Unlock()
	_, err = room.scrubLocked(ctx, folder, upkeeper, nil)
	return err
}

func (room *Room) scrubLocked(ctx context.Context, folder *backup.Locked, caller gate.Caller, inBackup func(*gate.Tx) error) (result Scrubbed, err error) {
	// The epoch is read first: if more is erased meanwhile, another scrub stays due.
	epoch, err := room.gate.Unscrubbed(ctx)
	if err != nil {
		return result, err
	}
	var erasures []store.Erasure
	err = room.gate.Inspect(ctx, func(live gate.Reader) (err error) {
		erasures, err = live.Erasures()
		return err
	})
	if err == nil {
		erasures, err = folder.AddErasures(erasures)
	}
	// The snapshots go even if something else has failed.
	errSnapshots := room.gate.Indexes().DropSnapshots()
	backups, errList := folder.List()
	if err = cmp.Or(err, errList, errSnapshots); err != nil {
		return result, err
	}
	change := func(tx *gate.Tx) error {
		// inBackup comes first, since it finds a note's other versions through the note.
		if inBackup != nil {
			if err := inBackup(tx); err != nil {
				return err
			}
		}
		return eraseAgain(tx, erasures)
	}
	var failed error
	for _, b := range backups {
		held, err := folder.Amend(ctx, b, func(path string) (bool, error) {
			return scrubBackup(ctx, room.gate.Config(), folder, path, caller, change)
		})
		switch {
		case errors.Is(err, memory.Damaged):
			result.Unreached = append(result.Unreached, b.Path)
		case err != nil:
			failed = cmp.Or(failed, fmt.Errorf("backup %d: %w", b.Number, err))
		case held:
			result.Backups++
		}
	}
	result.Unreached = append(result.Unreached, folder.Damaged()...)
	if epoch == "" {
		return result, failed
	}
	errCompact := room.compact(ctx)
	if err := cmp.Or(errCompact, failed); err != nil {
		return result, err
	}
	return result, room.gate.MarkScrubbed(ctx, epoch)
}

// compact rebuilds the store's file, which keeps every writer out. Hooks leave their turns in the spool meanwhile.
func (room *Room) compact(ctx context.Context) error {
	release, err := room.gate.Spool().Hold()
	if err != nil {
		return err
	}
	defer room.foldSpool(ctx)
	defer release()
	return room.gate.Compact(ctx)
}

// scrubBackup changes a backup in place, and reports whether that took any text from it.
func scrubBackup(ctx context.Context, config gate.Config, folder *backup.Locked, path string, caller gate.Caller, change func(*gate.Tx) error) (held bool, err error) {
	copied, err := gate.OpenCopy(ctx, config, path)
	if err != nil {
		return false, err
	}
	defer copied.Close()
	var erasures []store.Erasure
	err = copied.Amend(ctx, caller, func(tx *gate.Tx) (err error) {
		if err = change(tx); err == nil {
			erasures, err = tx.Erasures()
		}
		return err
	})
	if err != nil {
		return false, err
	}
	epoch, err := copied.Unscrubbed(ctx)
	if epoch == "" || err != nil {
		return false, err
	}
	// The backup may have held memories that the store had already dropped.
	_, errErasures := folder.AddErasures(erasures)
	errCompact := copied.Compact(ctx)
	if err := cmp.Or(errCompact, errErasures); err != nil {
		return true, err
	}
	return true, copied.MarkScrubbed(ctx, epoch)
}
