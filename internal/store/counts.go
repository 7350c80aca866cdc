package store

import (
	"database/sql"

	"bowhead/internal/memory"
)

type countKey struct {
	Scope  memory.Scope
	Reader string
	Level  memory.Level
	Status memory.Status
}

// Count is how many memories of one level and status a shelf holds.
type Count struct {
	countKey
	Total int
}

// Shelf returns the shelf that c is about.
func (c Count) Shelf() Shelf {
	return Shelf{Scope: c.Scope, Reader: c.Reader, Turns: c.Level == memory.LevelTurn}
}

func (tx *Tx) count(m *memory.Memory, delta int) {
	if tx.counted == nil {
		tx.counted = map[countKey]int{}
	}
	tx.counted[countKey{m.Scope, ShelfOf(m).Reader, m.Level, m.Status}] += delta
}

func (tx *Tx) flushCounts() error {
	for key, delta := range tx.counted {
		if delta == 0 {
			continue
		}
		err := tx.exec(`INSERT INTO counts VALUES (?, ?, ?, ?, ?)
			ON CONFLICT (scope, reader, level, status) DO UPDATE SET total = counts.total + excluded.total`,
			key.Scope, key.Reader, key.Level, key.Status, delta)
		if err != nil {
			return err
		}
	}
	clear(tx.counted)
	return nil
}

// Counts returns the counts under f's account, scopes, levels and statuses; it reads no other field.
// Its cost does not grow with the number of memories.
func (tx *Tx) Counts(f Filter) ([]Count, error) {
	if err := tx.flushCounts(); err != nil {
		return nil, err
	}
	c := Filter{Account: f.Account, AllAccounts: f.AllAccounts, Scopes: f.Scopes, Levels: f.Levels, Statuses: f.Statuses}.conditions()
	c.add("total > 0")
	scan := func(rows *sql.Rows) (count Count, err error) {
		err = rows.Scan(&count.Scope, &count.Reader, &count.Level, &count.Status, &count.Total)
		return count, err
	}
	return collect(tx, scan, `SELECT scope, reader, level, status, total FROM counts`+c.where(), c.args...)
}
