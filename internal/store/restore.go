package store

import (
	"bytes"
	"database/sql"
	"maps"
	"slices"

	"bowhead/internal/memory"
)

// keptByRestore are the tables that a restore leaves as they are: it must not bring back a revoked
// token, switch a session's memory on again, or forget what a model was shown.
const keptByRestore = `'head', 'accounts', 'tokens', 'members', 'receipts', 'sessions', 'records', 'spend', 'costs', 'switches'`

// RestoreFrom gives the store the memories and projects of a SQLite copy, and returns how many
// memories that changed. The log goes on, with an entry for each, so heads exported earlier still
// hold. Only a broken log gives way to the copy's.
func (tx *Tx) RestoreFrom(copied *Tx, act Act) (changed int, err error) {
	faults, _, err := tx.walkLog()
	if err != nil {
		return 0, err
	}
	tables, err := collect(copied, scanOne[string],
		`SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite%' AND name NOT IN (`+keptByRestore+`)`)
	if err != nil {
		return 0, err
	}
	if len(faults) == 0 {
		tables = slices.DeleteFunc(tables, func(table string) bool { return table == "log" })
	} else {
		tx.head.LogSeq, tx.head.LogHash = copied.head.LogSeq, copied.head.LogHash
	}
	own, err := collect(tx, scanOne[string], `SELECT name FROM sqlite_schema WHERE type = 'table'`)
	if err != nil {
		return 0, err
	}
	// Only the store's own names go into a statement.
	for _, table := range own {
		if slices.Contains(tables, table) {
			if err := tx.copyTable(copied, table); err != nil {
				return 0, err
			}
		}
	}
	tx.head.Change, tx.lastNum = max(tx.head.Change, copied.head.Change), max(tx.lastNum, copied.lastNum)
	tx.NewEpoch()
	return tx.logDifferences(act)
}

func (tx *Tx) copyTable(from *Tx, table string) error {
	if err := tx.exec(`DELETE FROM ` + table); err != nil {
		return err
	}
	return from.each(`SELECT * FROM `+table, nil, func(rows *sql.Rows) error {
		columns, err := rows.Columns()
		if err != nil {
			return err
		}
		values, targets := make([]any, len(columns)), make([]any, len(columns))
		for i := range values {
			targets[i] = &values[i]
		}
		if err := rows.Scan(targets...); err != nil {
			return err
		}
		return tx.exec(`INSERT INTO `+table+` VALUES (`+placeholders(len(values))+`)`, values...)
	})
}

// logDifferences appends an entry for each memory that is not as the log last had it.
func (tx *Tx) logDifferences(act Act) (int, error) {
	_, vouched, err := tx.walkLog()
	if err != nil {
		return 0, err
	}
	differing := map[string]voucher{}
	err = tx.eachDigest(func(r *row, digest []byte) {
		if !bytes.Equal(vouched[r.id].digest, digest) {
			differing[r.id] = voucher{digest: digest, shelf: Shelf{Scope: memory.Scope(r.scope), Reader: r.reader}}
		}
		delete(vouched, r.id)
	})
	if err != nil {
		return 0, err
	}
	for id, gone := range vouched {
		differing[id] = voucher{shelf: gone.shelf}
	}
	for _, id := range slices.Sorted(maps.Keys(differing)) {
		if err := tx.Log(act, id, differing[id].shelf, differing[id].digest); err != nil {
			return 0, err
		}
	}
	return len(differing), nil
}
