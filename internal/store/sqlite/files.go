package sqlite

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"bowhead/internal/memory"
	"bowhead/internal/store"
)

// Compact rebuilds the file, since secure_delete can leave copies of a row in the free space of
// pages in use, and then empties the WAL.
func (d dialect) Compact(ctx context.Context, db *sql.DB) error {
	conn, err := db.Conn(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	// The rebuilt copy is as large as the store, so it goes to an unlinked file and not to memory.
	if _, err := conn.ExecContext(ctx, `PRAGMA temp_store = FILE; VACUUM; PRAGMA temp_store = MEMORY`); err != nil {
		return fmt.Errorf("rebuild the store: %w", err)
	}
	return d.emptyWAL(ctx, conn)
}

func (d dialect) emptyWAL(ctx context.Context, conn *sql.Conn) error {
	// While another process checkpoints, SQLite gives up at once, whatever the busy timeout.
	for deadline := time.Now().Add(busyTimeout); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		var busy, frames, moved int
		if err := conn.QueryRowContext(ctx, `PRAGMA wal_checkpoint(TRUNCATE)`).Scan(&busy, &frames, &moved); err != nil || busy == 0 {
			return err
		}
	}
	return memory.Errorf(memory.Unavailable, "another process is still reading %s; try again when it is done", d.path)
}

// OpenCopy opens a copy of a store, such as a backup. It stays one file, with no WAL.
func OpenCopy(ctx context.Context, path string) (*store.Store, error) {
	var opened *store.Store
	db, err := connect(path, "DELETE")
	if err == nil {
		err = dialect{path: path}.requireStore(ctx, db)
	}
	if err == nil {
		opened, err = store.New(ctx, db, dialect{path: path}, store.Upgrade{})
	}
	return opened, err
}

// requireStore keeps a file that holds no store from being given one. It closes db if it fails.
func (d dialect) requireStore(ctx context.Context, db *sql.DB) error {
	var exists bool
	err := d.Explain(db.QueryRowContext(ctx, hasSchema).Scan(&exists))
	if err == nil && !exists {
		err = memory.Errorf(memory.Damaged, "%s holds no Bowhead store; `bowhead backup list` shows the backups", d.path)
	}
	if err != nil {
		db.Close()
	}
	return err
}

// Copy writes one consistent state of the database at from, in whichever format, to a new file.
// Writers go on meanwhile.
func Copy(ctx context.Context, from, to string) error {
	db, err := connect(from, "")
	if err != nil {
		return err
	}
	defer db.Close()
	if err := create(to); err != nil {
		return memory.Errorf(memory.Unavailable, "make the folder writable, or free some space: %w", err)
	}
	if _, err := db.ExecContext(ctx, `VACUUM INTO ?`, to); err != nil {
		return dialect{path: from}.Explain(fmt.Errorf("copy the store: %w", err))
	}
	// SQLite does not promise to sync this file.
	file, err := os.OpenFile(to, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	defer file.Close()
	return file.Sync()
}

// Check reads every page of the database at path, and returns an error with the code Damaged if
// its structure is broken.
func Check(ctx context.Context, path string) error {
	db, err := connect(path, "")
	if err != nil {
		return err
	}
	d := dialect{path: path}
	if err := d.requireStore(ctx, db); err != nil {
		return err
	}
	defer db.Close()
	var result string
	if err := db.QueryRowContext(ctx, `PRAGMA integrity_check(1)`).Scan(&result); err != nil || result == "ok" {
		return d.Explain(err)
	}
	return d.damaged(errors.New(strings.Join(strings.Fields(result), " ")))
}

// Summarise returns what a copy holds, in whichever format, and does not migrate it.
func Summarise(ctx context.Context, path string) (notes, turns int, logHash []byte, err error) {
	db, err := connect(path, "")
	if err != nil {
		return 0, 0, nil, err
	}
	defer db.Close()
	err = db.QueryRowContext(ctx, `SELECT
		(SELECT coalesce(SUM(total), 0) FROM counts WHERE level <> ?1), (SELECT coalesce(SUM(total), 0) FROM counts WHERE level = ?1), log_hash
		FROM head`, memory.LevelTurn).Scan(&notes, &turns, &logHash)
	return notes, turns, logHash, dialect{path: path}.Explain(err)
}
