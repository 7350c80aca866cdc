package sqlite

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"net/url"
	"os"
	"path/filepath"
	"runtime"

	"bowhead/internal/memory"
	"bowhead/internal/store"
)

// Even to read a store, SQLite writes a file of shared memory beside it. Where a full disk or a
// read-only folder forbids that, the store is read without that file, and writes are refused.

// openToRead opens a store that could not be opened for writing, for the reason given.
func openToRead(ctx context.Context, d dialect, scripts []string, reason error) (*store.Store, error) {
	db, err := connectToRead(d.path)
	if err != nil {
		return nil, err
	}
	d.live.unwritable = reason
	d.live.lockless.Store(true)
	older := errors.New("the store has an older format")
	s, err := store.New(ctx, db, d, store.Upgrade{Scripts: scripts, Before: func() error { return older }})
	if !errors.Is(err, older) {
		return s, err
	}
	if db, err = copyToMemory(ctx, d.path); err != nil {
		return nil, err
	}
	d.live.inMemory = true
	return store.New(ctx, db, d, store.Upgrade{Scripts: scripts})
}

func connectToRead(path string) (*sql.DB, error) {
	options := url.Values{"mode": {"ro"}, "_pragma": {"temp_store(MEMORY)"}}
	if wal, err := os.Stat(path + "-wal"); err != nil || wal.Size() == 0 {
		options.Set("immutable", "1")
	} else {
		// The WAL holds acknowledged writes. In this mode its index is kept in memory, and this VFS takes no lock.
		options.Set("vfs", "unix-none")
		if runtime.GOOS == "windows" {
			options.Set("vfs", "win32-none")
		}
		options.Add("_pragma", "locking_mode(EXCLUSIVE)")
	}
	return open(path, options)
}

// copyToMemory is for a store of an older format, which can be migrated only in a copy.
func copyToMemory(ctx context.Context, path string) (*sql.DB, error) {
	from, err := connectToRead(path)
	if err != nil {
		return nil, err
	}
	defer from.Close()
	name := "file:/" + rand.Text() + "?vfs=memdb"
	db, err := sql.Open("sqlite", name)
	if err != nil {
		return nil, err
	}
	// The copy lasts while a connection is open, and the pool keeps this one.
	if err = db.PingContext(ctx); err == nil {
		_, err = from.ExecContext(ctx, `VACUUM INTO ?`, name)
	}
	if err != nil {
		db.Close()
		return nil, memory.Errorf(memory.Unavailable, "read %s without writing to it: %w", filepath.Base(path), err)
	}
	return db, nil
}

// reopen returns new connections for a store that could not be written: the usual ones if the cause
// has gone. Those that take no lock do not notice another process's write, so they serve only once.
func (d dialect) reopen() (*sql.DB, error) {
	if d.live.inMemory {
		return nil, nil
	}
	db, err := connect(d.path, "WAL")
	if err != nil {
		return nil, err
	}
	if db.QueryRow(hasSchema).Scan(new(bool)) == nil {
		d.live.unwritable = nil
		return db, nil
	}
	db.Close()
	return connectToRead(d.path)
}
