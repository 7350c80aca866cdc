// Package store keeps memories in SQL. Its statements serve every database; the packages below
// it open one and describe its dialect.
//
// Writes are serial: each locks the head row, takes the next change number and extends the log.
// A process that has seen change N therefore catches up by reading the rows above N.
package store

import (
	"context"
	"database/sql"
	"fmt"
	"sync"
)

// Dialect is what differs between databases.
type Dialect interface {
	// Rebind rewrites a statement's "?" placeholders.
	Rebind(statement string) string
	// Schema rewrites a migration's column types.
	Schema(migration string) string
	// ForUpdate is the clause that locks a selected row, if a write transaction does not lock by itself.
	ForUpdate() string
	// KeepsStatements is true if the driver itself keeps prepared statements for each connection.
	KeepsStatements() bool
	// HasSchema reports whether the database holds a store yet. Inside a write transaction
	// it also keeps other migrators out until the end.
	HasSchema(ctx context.Context, tx *sql.Tx, writing bool) (bool, error)
	// Compact lets go of the bytes of deleted rows.
	Compact(ctx context.Context, db *sql.DB) error
	// Reconnect returns new connections if the database was replaced since the last were made, and otherwise nil.
	Reconnect() (*sql.DB, error)
	// RefuseWrites returns why the database must not be written now, or nil.
	RefuseWrites() error
	// Explain gives a driver's error a code and a next step, and returns any other as it is.
	Explain(err error) error
}

// Store is an open database. It is safe for concurrent use.
type Store struct {
	mu      sync.Mutex
	db      *sql.DB
	dialect Dialect
	kept    *keptQueries
	// format is the one that this build writes.
	format int
	// writing queues this process's writers, which is fairer than each polling the database's lock.
	writing chan struct{}
}

// New returns the store in db, migrated to the current format. It closes db if it fails.
func New(ctx context.Context, db *sql.DB, dialect Dialect, upgrade Upgrade) (*Store, error) {
	s := &Store{db: db, dialect: dialect, writing: make(chan struct{}, 1)}
	if err := s.migrate(ctx, upgrade); err != nil {
		db.Close()
		return nil, dialect.Explain(err)
	}
	return s, nil
}

// Close closes the database.
func (s *Store) Close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.db.Close()
}

// connections returns those to the database as it is now. A restore replaces a damaged file,
// and a write to the old one would be acknowledged and lost.
func (s *Store) connections(writing bool) (*sql.DB, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	fresh, err := s.dialect.Reconnect()
	if fresh != nil {
		s.db.Close()
		s.db = fresh
	}
	if err == nil && writing {
		err = s.dialect.RefuseWrites()
	}
	return s.db, err
}

// Writable returns why the store is known to refuse writes now, or nil.
func (s *Store) Writable() error {
	_, err := s.connections(true)
	return err
}

// Read runs fn on one consistent view of the store. It never waits for a writer.
func (s *Store) Read(ctx context.Context, fn func(*Tx) error) error {
	options := &sql.TxOptions{ReadOnly: true, Isolation: sql.LevelRepeatableRead}
	return s.dialect.Explain(s.transact(ctx, options, "", fn))
}

// Write runs fn in a transaction, and returns once that is on disk. If fn fails, nothing changes.
func (s *Store) Write(ctx context.Context, fn func(*Tx) error) error {
	select {
	case s.writing <- struct{}{}:
		defer func() { <-s.writing }()
	case <-ctx.Done():
		return fmt.Errorf("wait for the store: %w", ctx.Err())
	}
	return s.dialect.Explain(s.transact(ctx, nil, s.dialect.ForUpdate(), fn))
}

func (s *Store) transact(ctx context.Context, options *sql.TxOptions, lock string, fn func(*Tx) error) error {
	db, err := s.connections(options == nil)
	if err != nil {
		return err
	}
	inner, err := db.BeginTx(ctx, options)
	if err != nil {
		return fmt.Errorf("begin a transaction: %w", err)
	}
	tx := &Tx{ctx: ctx, inner: inner, dialect: s.dialect}
	if !s.dialect.KeepsStatements() {
		tx.kept, tx.unkept = s.keptOn(db), map[string]bool{}
		defer tx.kept.count(ctx, tx.unkept)
	}
	defer inner.Rollback() //nolint:errcheck // It fails only after a commit, or with the connection.
	if err := tx.readHead(lock, s.format); err != nil {
		return err
	}
	if err := fn(tx); err != nil {
		return err
	}
	if err := tx.finish(); err != nil {
		return err
	}
	if err := inner.Commit(); err != nil {
		return fmt.Errorf("commit: %w", err)
	}
	return nil
}
