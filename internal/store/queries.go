package store

import (
	"context"
	"database/sql"
	"sync"
)

const (
	// A query is kept once keepAfter transactions have run it, which a one-shot command seldom reaches.
	keepAfter = 8
	// mostQueries bounds what is counted, since a list of ids makes a new text for each length.
	mostQueries = 256
)

// keptQueries holds the queries that a long-lived process repeats, prepared. SQLite takes about as long to
// prepare a small query as to run it.
type keptQueries struct {
	db       *sql.DB
	mu       sync.Mutex
	uses     map[string]int
	prepared map[string]*sql.Stmt
}

// keptOn starts afresh when the database was replaced. Closing the old connections has freed their queries.
func (s *Store) keptOn(db *sql.DB) *keptQueries {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.kept == nil || s.kept.db != db {
		s.kept = &keptQueries{db: db, uses: map[string]int{}, prepared: map[string]*sql.Stmt{}}
	}
	return s.kept
}

func (k *keptQueries) get(query string) *sql.Stmt {
	k.mu.Lock()
	defer k.mu.Unlock()
	return k.prepared[query]
}

// count notes what a transaction has run. Preparing takes a connection, so that transaction must have ended.
func (k *keptQueries) count(ctx context.Context, queries map[string]bool) {
	for query := range queries {
		if !k.isDue(query) {
			continue
		}
		// A query that cannot be kept still runs.
		if prepared, err := k.db.PrepareContext(ctx, query); err == nil {
			k.mu.Lock()
			k.prepared[query] = prepared
			k.mu.Unlock()
		}
	}
}

func (k *keptQueries) isDue(query string) bool {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.uses[query] == 0 && len(k.uses) >= mostQueries {
		return false
	}
	k.uses[query]++
	return k.uses[query] == keepAfter
}

// keptQuery returns a query prepared, or nil if it is not kept.
func (tx *Tx) keptQuery(query string) *sql.Stmt {
	if tx.kept == nil {
		return nil
	}
	prepared := tx.kept.get(query)
	if prepared == nil {
		tx.unkept[query] = true
		return nil
	}
	return tx.inner.StmtContext(tx.ctx, prepared)
}
