package store

import (
	"database/sql"
	"slices"
	"time"

	"bowhead/internal/memory"
)

const (
	selectMemories = `SELECT ` + rowColumns + ` FROM memories`
	// maxArguments keeps an IN list far below either database's limit.
	maxArguments = 500
)

// ByNum returns the memories with these numbers. One that is gone is left out.
func (tx *Tx) ByNum(nums []int64) (map[int64]*memory.Memory, error) {
	return byColumn(tx, "num", nums, func(m *memory.Memory) int64 { return m.Num })
}

// ByID returns the memories with these ids. One that is gone is left out.
func (tx *Tx) ByID(ids ...string) (map[string]*memory.Memory, error) {
	return byColumn(tx, "id", ids, func(m *memory.Memory) string { return m.ID })
}

func byColumn[K comparable](tx *Tx, column string, keys []K, keyOf func(*memory.Memory) K) (map[K]*memory.Memory, error) {
	found := make(map[K]*memory.Memory, len(keys))
	for chunk := range slices.Chunk(keys, maxArguments) {
		var c conditions
		addIn(&c, column, chunk)
		memories, err := collect(tx, scanMemory, selectMemories+c.where(), c.args...)
		if err != nil {
			return nil, err
		}
		for _, m := range memories {
			found[keyOf(m)] = m
		}
	}
	return found, nil
}

// WithFingerprint returns the notes on a shelf that make one statement, in any status, oldest first.
func (tx *Tx) WithFingerprint(shelf Shelf, fingerprint string) ([]*memory.Memory, error) {
	return collect(tx, scanMemory, selectMemories+` WHERE fingerprint = ? AND scope = ? AND reader = ? ORDER BY num`,
		fingerprint, shelf.Scope, shelf.Reader)
}

// WithKey returns the notes on a shelf that have a key and are not superseded, oldest first.
func (tx *Tx) WithKey(shelf Shelf, key string) ([]*memory.Memory, error) {
	return collect(tx, scanMemory, selectMemories+` WHERE fact_key = ? AND scope = ? AND reader = ? AND superseded_by IS NULL ORDER BY num`,
		key, shelf.Scope, shelf.Reader)
}

// Predecessors returns the notes that id directly superseded, oldest first.
func (tx *Tx) Predecessors(id string) ([]*memory.Memory, error) {
	return collect(tx, scanMemory, selectMemories+` WHERE superseded_by = ? ORDER BY stated_at, num`, id)
}

// Removal is what stays of a memory that was dropped or erased.
type Removal struct {
	Scope     memory.Scope
	Reader    string
	CreatedAt time.Time
	IsTurn    bool
}

// RemovedTurnTimes returns when a project's dropped and erased turns were said, from a time on, in Unix milliseconds.
func (tx *Tx) RemovedTurnTimes(scope memory.Scope, since time.Time) (map[int64]bool, error) {
	times := map[int64]bool{}
	err := tx.each(`SELECT created_at FROM departures WHERE scope = ? AND is_turn = 1 AND created_at >= ? AND action <> ?`,
		[]any{scope, millis(since), ActionMove}, func(rows *sql.Rows) error {
			var at int64
			err := rows.Scan(&at)
			times[at] = true
			return err
		})
	return times, err
}

// Removed returns, by id, those of the memories that were dropped or erased.
func (tx *Tx) Removed(ids ...string) (map[string]Removal, error) {
	removed := map[string]Removal{}
	for chunk := range slices.Chunk(ids, maxArguments) {
		var c conditions
		addIn(&c, "id", chunk)
		c.add("action <> ?", ActionMove)
		err := tx.each(`SELECT id, scope, reader, created_at, is_turn FROM departures`+c.where(), c.args, func(rows *sql.Rows) error {
			var id, reader string
			var scope memory.Scope
			var created, isTurn int64
			err := rows.Scan(&id, &scope, &reader, &created, &isTurn)
			removed[id] = Removal{Scope: scope, Reader: reader, CreatedAt: fromMillis(created), IsTurn: isTurn != 0}
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return removed, nil
}
