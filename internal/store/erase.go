package store

import (
	"context"
	"database/sql"
	"time"

	"bowhead/internal/memory"
)

// Erasure is all that stays of an erased memory. Two memories from different sources can have
// one id, so the time is part of what identifies it.
type Erasure struct {
	ID        string       `json:"id"`
	Scope     memory.Scope `json:"scope"`
	CreatedAt time.Time    `json:"created_at"`
}

// Erasures returns every erasure that the store knows of.
func (tx *Tx) Erasures() ([]Erasure, error) {
	scan := func(rows *sql.Rows) (e Erasure, err error) {
		var created int64
		err = rows.Scan(&e.ID, &e.Scope, &created)
		e.CreatedAt = fromMillis(created)
		return e, err
	}
	return collect(tx, scan, `SELECT id, scope, created_at FROM departures WHERE action = ?`, ActionErase)
}

// SaveErasure notes the erasure of a memory that this store does not hold.
func (tx *Tx) SaveErasure(e Erasure) error {
	return tx.depart(&memory.Memory{ID: e.ID, Scope: e.Scope, CreatedAt: e.CreatedAt}, ActionErase)
}

// DeleteRecords removes the recall records, of any account, that doomed picks, and returns how many.
func (tx *Tx) DeleteRecords(doomed func(memory.Record) bool) (int, error) {
	ids, err := tx.RecordIDs(doomed)
	if err != nil {
		return 0, err
	}
	for _, id := range ids {
		if err := tx.exec(`DELETE FROM records WHERE id = ?`, id); err != nil {
			return 0, err
		}
	}
	return len(ids), nil
}

// RecordIDs returns the ids of the recall records, of any account, that pick picks.
func (tx *Tx) RecordIDs(pick func(memory.Record) bool) (ids []string, err error) {
	err = tx.each(`SELECT id, author, session, scope, kind, at, compaction, tokens, shown, retired, details, undelivered FROM records`, nil,
		func(rows *sql.Rows) error {
			r, err := scanRecord(rows)
			if err == nil && pick(r) {
				ids = append(ids, r.ID)
			}
			return err
		})
	return ids, err
}

// DeleteProject removes a project that holds no memories, with its name, marks and members.
// Its sessions stay, as ids and positions, so that sending one again brings nothing back.
func (tx *Tx) DeleteProject(id memory.Scope, act Act) error {
	for _, statement := range []string{
		`DELETE FROM marks WHERE project = ?`,
		`DELETE FROM members WHERE project = ?`,
		`DELETE FROM salts WHERE scope = ?`,
		`DELETE FROM projects WHERE id = ?`,
		`UPDATE sessions SET scope = '' WHERE scope = ?`,
	} {
		if err := tx.exec(statement, id); err != nil {
			return err
		}
	}
	return tx.Log(act, string(id), Shelf{Scope: id}, nil)
}

// Compact has the database let go of the bytes of deleted rows, as far as it can.
func (s *Store) Compact(ctx context.Context) error {
	db, err := s.connections(true)
	if err != nil {
		return err
	}
	return s.dialect.Explain(s.dialect.Compact(ctx, db))
}

// Beyond returns those of more that are not among known.
func Beyond(known, more []Erasure) (fresh []Erasure) {
	type key struct {
		id      string
		created int64
	}
	seen := make(map[key]bool, len(known))
	for _, e := range known {
		seen[key{e.ID, millis(e.CreatedAt)}] = true
	}
	for _, e := range more {
		if k := (key{e.ID, millis(e.CreatedAt)}); !seen[k] {
			seen[k], fresh = true, append(fresh, e)
		}
	}
	return fresh
}
