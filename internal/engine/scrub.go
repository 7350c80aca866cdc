package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"

	"bowhead/internal/backup"
	"bowhead/internal/memory"
	"bowhead/internal/store"
	"bowhead/internal/store/sqlite"
)

// unscrubbedState holds the epoch of the last change that took text away, until the files are rid of it.
const unscrubbedState = "unscrubbed"

// Scrubbed says how far the removal of some text reached.
type Scrubbed struct {
	// Backups counts those that held some of it.
	Backups int `json:"backups"`
	// Unreached are files that Bowhead cannot open, and that may hold it still.
	Unreached []string `json:"unreached,omitempty"`
}

// needScrub is called in a transaction that takes text away for good. Every process drops its
// indexes, and if this one dies before its scrub is done, the next that writes finishes it.
func (g *gate) needScrub() error {
	g.tx.NewEpoch()
	return g.tx.SetState(unscrubbedState, g.tx.Head().Epoch)
}

func unscrubbed(ctx context.Context, s *store.Store) (epoch string, err error) {
	err = s.Read(ctx, func(tx *store.Tx) error { return tx.State(unscrubbedState, &epoch) })
	return epoch, err
}

func (e *Engine) backups() backup.Folder { return backup.Folder{Home: e.config.Home} }

// scrub rids the files of text that has left the store: the database and its WAL, the index
// snapshots, and the backups. What was erased leaves each backup by itself. For anything else,
// inBackup runs on each, with an unchecked gate that cannot search, and calls needScrub if it changed something.
func (e *Engine) scrub(ctx context.Context, caller Caller, inBackup func(*gate) error) (Scrubbed, error) {
	// An interrupt now would leave the text in the files, and the user no id to erase it by.
	ctx = context.WithoutCancel(ctx)
	folder, err := e.backups().Lock(ctx)
	if err != nil {
		return Scrubbed{}, err
	}
	defer folder.Unlock()
	return e.scrubLocked(ctx, folder, caller, inBackup)
}

// finishScrub completes a scrub that a kill or a full disk cut short.
func (e *Engine) finishScrub(ctx context.Context) error {
	if epoch, err := unscrubbed(ctx, e.store); epoch == "" || err != nil {
		return err
	}
	folder, err := e.backups().TryLock()
	if folder == nil {
		return err
	}
	defer folder.Unlock()
	_, err = e.scrubLocked(ctx, folder, upkeeper, nil)
	return err
}

func (e *Engine) scrubLocked(ctx context.Context, folder *backup.Locked, caller Caller, inBackup func(*gate) error) (result Scrubbed, err error) {
	var epoch string
	var erasures []store.Erasure
	err = e.store.Read(ctx, func(tx *store.Tx) (err error) {
		erasures, err = tx.Erasures()
		return cmp.Or(err, tx.State(unscrubbedState, &epoch))
	})
	if err == nil {
		erasures, err = folder.AddErasures(erasures)
	}
	backups, errList := folder.List()
	if err = cmp.Or(err, errList, os.RemoveAll(e.snapshotFolder())); err != nil {
		return result, err
	}
	var failed error
	for _, b := range backups {
		held, err := e.scrubBackup(ctx, folder, b.Path, caller, func(g *gate) error {
			if err := g.eraseAgain(erasures); err != nil || inBackup == nil {
				return err
			}
			return inBackup(g)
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
	if err := cmp.Or(e.store.Compact(ctx), failed); err != nil {
		return result, err
	}
	return result, scrubbed(ctx, e.store, epoch)
}

// scrubbed notes that the files are clean, unless more text has been taken away meanwhile.
func scrubbed(ctx context.Context, s *store.Store, epoch string) error {
	return s.Write(ctx, func(tx *store.Tx) error {
		var latest string
		if err := tx.State(unscrubbedState, &latest); err != nil || latest != epoch {
			return err
		}
		return tx.SetState(unscrubbedState, "")
	})
}

// scrubBackup changes a backup in place, through its own log, so that it still verifies.
func (e *Engine) scrubBackup(ctx context.Context, folder *backup.Locked, path string, caller Caller, change func(*gate) error) (held bool, err error) {
	copied, err := sqlite.OpenCopy(ctx, path)
	if err != nil {
		return false, err
	}
	defer copied.Close()
	g, err := e.newGate(ctx, caller)
	if err != nil {
		return false, err
	}
	g.unchecked = true
	var erasures []store.Erasure
	err = copied.Write(ctx, func(tx *store.Tx) (err error) {
		g.tx = tx
		if err = change(g); err == nil {
			erasures, err = tx.Erasures()
		}
		return err
	})
	if err != nil {
		return false, err
	}
	epoch, err := unscrubbed(ctx, copied)
	if epoch == "" || err != nil {
		return false, err
	}
	// The backup may have held memories that the store had already dropped.
	_, err = folder.AddErasures(erasures)
	if err = cmp.Or(copied.Compact(ctx), err); err != nil {
		return true, err
	}
	return true, scrubbed(ctx, copied, epoch)
}
