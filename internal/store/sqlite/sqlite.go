// Package sqlite opens a store in one SQLite file, which many processes may share.
package sqlite

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"time"

	"modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"

	"bowhead/internal/memory"
	"bowhead/internal/store"
)

// FileName is the database's name inside a Bowhead home.
const FileName = "bowhead.db"

// busyTimeout is how long a writer waits for another process.
const busyTimeout = 30 * time.Second

// Open opens the store at path, creating it, private to this user, if it is missing.
func Open(ctx context.Context, path string) (*store.Store, error) {
	return OpenUpgrading(ctx, path, store.Upgrade{})
}

// OpenUpgrading is Open with a say in how an older store is migrated.
func OpenUpgrading(ctx context.Context, path string, upgrade store.Upgrade) (*store.Store, error) {
	if err := create(path); err != nil {
		return nil, memory.Errorf(memory.Unavailable, "create the store; make the folder writable or set BOWHEAD_HOME: %w", err)
	}
	file, err := os.Stat(path)
	if err != nil {
		return nil, memory.Errorf(memory.Unavailable, "open the store; make it readable or set BOWHEAD_HOME: %w", err)
	}
	// While the file was read-only, SQLite left these behind with its mode. They would block writes for good.
	for _, suffix := range []string{"-wal", "-shm"} {
		if side, err := os.Stat(path + suffix); err == nil && file.Mode()&^side.Mode()&0o200 != 0 {
			_ = os.Chmod(path+suffix, file.Mode().Perm()) // If this fails, so does the first write, with its reason.
		}
	}
	if file.Size() == 0 {
		// The user has moved a damaged store away, to start afresh.
		_ = ClearDamage(path)
	}
	d := dialect{path, &live{file: file}}
	s, err := openToWrite(ctx, d, upgrade)
	if errors.Is(err, memory.Unavailable) && primaryCode(err) != codes.SQLITE_BUSY && file.Size() > 0 {
		if s, errRead := openToRead(ctx, d, upgrade.Scripts, err); errRead == nil {
			return s, nil
		}
	}
	return s, err
}

func openToWrite(ctx context.Context, d dialect, upgrade store.Upgrade) (*store.Store, error) {
	// Racing first opens can fail to switch to WAL at once, whatever the busy timeout.
	for deadline := time.Now().Add(busyTimeout); ; time.Sleep(10 * time.Millisecond) {
		db, err := connect(d.path, "WAL")
		if err != nil {
			return nil, err
		}
		s, err := store.New(ctx, db, d, upgrade)
		if primaryCode(err) != codes.SQLITE_BUSY || time.Now().After(deadline) {
			return s, err
		}
	}
}

// create makes the file before SQLite would, to choose its mode; the WAL inherits that.
// It never opens a file that exists: closing one drops this process's POSIX locks on it.
func create(path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	if errors.Is(err, os.ErrExist) {
		return nil
	}
	if err != nil {
		return err
	}
	return file.Close()
}

// connect puts the pragmas where every pooled connection gets them. An empty journal mode leaves the file's.
func connect(path, journalMode string) (*sql.DB, error) {
	options := url.Values{
		"mode":    {"rw"},
		"_txlock": {"immediate"},
		"_pragma": {
			fmt.Sprintf("busy_timeout(%d)", busyTimeout.Milliseconds()),
			"synchronous(FULL)",
			"secure_delete(ON)",
			"journal_size_limit(16777216)",
			"temp_store(MEMORY)",
		},
	}
	if journalMode != "" {
		options.Add("_pragma", "journal_mode("+journalMode+")")
	}
	return open(path, options)
}

func open(path string, options url.Values) (*sql.DB, error) {
	file := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: options.Encode()}
	db, err := sql.Open("sqlite", file.String())
	if err != nil {
		return nil, fmt.Errorf("open %s: %w", path, err)
	}
	db.SetMaxIdleConns(4)
	return db, nil
}

type dialect struct {
	path string
	// live is nil for a copy, which nobody else writes or replaces.
	live *live
}

// live is the state of the connections to a home's own store. The store's mutex guards it.
type live struct {
	// file is the one that they have open.
	file os.FileInfo
	// unwritable, unless nil, is why they can only read.
	unwritable error
	inMemory   bool
	// lockless is true once they have read without locks. It needs no mutex.
	lockless atomic.Bool
}

func (d dialect) RefuseWrites() error {
	if d.live == nil {
		return nil
	}
	if d.live.unwritable != nil {
		return d.live.unwritable
	}
	return d.refuseIfDamaged()
}

func (d dialect) Reconnect() (*sql.DB, error) {
	if d.live == nil {
		return nil, nil
	}
	now, err := os.Stat(d.path)
	if err != nil || now.Size() == 0 {
		return nil, memory.Errorf(memory.Damaged, "%s has gone or was emptied; `bowhead backup restore` brings back the last good copy", d.path)
	}
	if d.live.unwritable != nil {
		return d.reopen()
	}
	if os.SameFile(d.live.file, now) {
		return nil, nil
	}
	db, err := connect(d.path, "WAL")
	if err == nil {
		d.live.file = now
	}
	return db, err
}

func (dialect) Rebind(statement string) string { return statement }
func (dialect) Schema(migration string) string { return migration }
func (dialect) ForUpdate() string              { return "" }
func (dialect) KeepsStatements() bool          { return false }

const hasSchema = `SELECT COUNT(*) > 0 FROM sqlite_schema WHERE name = 'head'`

func (dialect) HasSchema(ctx context.Context, tx *sql.Tx, _ bool) (exists bool, err error) {
	err = tx.QueryRowContext(ctx, hasSchema).Scan(&exists)
	return exists, err
}

func (d dialect) Explain(err error) error {
	// It may be of another file, such as a backup that was read in this store's transaction.
	if memory.CodeOf(err) != memory.Internal {
		return err
	}
	switch primaryCode(err) {
	case codes.SQLITE_BUSY:
		return memory.Errorf(memory.Unavailable, "another process is holding %s; try again when it is done: %w", d.path, err)
	case codes.SQLITE_FULL, codes.SQLITE_IOERR:
		return memory.Errorf(memory.Unavailable, "the disk that holds %s is full or failing; free some space and try again: %w", d.path, err)
	case codes.SQLITE_READONLY, codes.SQLITE_CANTOPEN, codes.SQLITE_PERM:
		return memory.Errorf(memory.Unavailable, "cannot write to %s; make it and its folder writable, or set BOWHEAD_HOME: %w", d.path, err)
	case codes.SQLITE_CORRUPT, codes.SQLITE_NOTADB:
		// Connections that take no lock can meet another process's write halfway, which looks like damage.
		if d.live != nil && !d.live.lockless.Load() {
			MarkDamaged(d.path)
		}
		return d.damaged(err)
	}
	return err
}

func (d dialect) damaged(err error) error {
	return memory.Errorf(memory.Damaged, "%s is damaged and was left as it is; `bowhead backup restore` brings back the last good copy: %w", d.path, err)
}

func primaryCode(err error) int {
	if failure, ok := errors.AsType[*sqlite.Error](err); ok {
		return failure.Code() & 0xff
	}
	return codes.SQLITE_OK
}
