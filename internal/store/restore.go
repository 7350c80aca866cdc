package store

import (
	"bytes"
	"database/sql"
	"encoding/json"
	"maps"
	"slices"

	"bowhead/internal/memory"
)

// keptByRestore are the tables that a restore leaves as they are: it must not bring back a revoked
// token, switch a session's memory on again, or forget what a model was shown.
const keptByRestore = `'head', 'accounts', 'tokens', 'members', 'receipts', 'sessions', 'records', 'spend', 'costs', 'switches'`

// RestorePlan says how a store differs from a copy. Working that out reads both whole, so it is
// done before the write lock is taken.
type RestorePlan struct {
	head Head
	// brokenLog is true if the store's log must give way to the copy's.
	brokenLog bool
	// nums are the rows that differ.
	nums []int64
	// unlogged are the copy's memories, or their absence, where the log says otherwise.
	unlogged map[string]voucher
}

// Fits reports whether a store with this head is as it was when the plan was made.
func (p RestorePlan) Fits(head Head) bool {
	return p.head.Epoch == head.Epoch && bytes.Equal(p.head.LogHash, head.LogHash)
}

// Changed counts the memories that are put back, changed or removed.
func (p RestorePlan) Changed() int { return len(p.unlogged) }

// PlanRestore compares the store with a SQLite copy.
func (tx *Tx) PlanRestore(copied *Tx) (RestorePlan, error) {
	faults, vouched, err := tx.walkLog()
	plan := RestorePlan{head: tx.head, brokenLog: len(faults) > 0, unlogged: map[string]voucher{}}
	if err == nil && plan.brokenLog {
		_, vouched, err = copied.walkLog()
	}
	if err != nil {
		return plan, err
	}
	own := map[int64][]byte{}
	err = tx.each(`SELECT `+rowColumns+`, salt FROM memories`, nil, func(rows *sql.Rows) error {
		var r row
		var salt []byte
		// A row that does not scan has another digest, and so is replaced.
		_ = rows.Scan(append(r.fields(), &salt)...)
		own[r.num] = r.digest(salt)
		return nil
	})
	if err != nil {
		return plan, err
	}
	err = copied.eachDigest(func(r *row, digest []byte) {
		if !bytes.Equal(own[r.num], digest) {
			plan.nums = append(plan.nums, r.num)
		}
		if !bytes.Equal(vouched[r.id].digest, digest) {
			plan.unlogged[r.id] = voucher{digest: digest, shelf: Shelf{Scope: memory.Scope(r.scope), Reader: r.reader}}
		}
		delete(own, r.num)
		delete(vouched, r.id)
	})
	for id, gone := range vouched {
		plan.unlogged[id] = voucher{shelf: gone.shelf}
	}
	plan.nums = slices.AppendSeq(plan.nums, maps.Keys(own))
	return plan, err
}

// RestoreFrom gives the store the memories and projects of a SQLite copy, by a plan that fits it.
// The log goes on, with an entry for each memory that changes, so heads exported earlier still hold.
// Only a broken log gives way to the copy's.
func (tx *Tx) RestoreFrom(copied *Tx, plan RestorePlan, act Act) error {
	const listing = `SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite%' AND name NOT IN (` + keptByRestore + `)`
	tables, err := collect(tx, scanOne[string], listing)
	if err != nil {
		return err
	}
	nums, err := json.Marshal(append([]int64{}, plan.nums...))
	if err != nil {
		return err
	}
	for _, table := range tables {
		switch table {
		case "log":
			if plan.brokenLog {
				tx.head.LogSeq, tx.head.LogHash = copied.head.LogSeq, copied.head.LogHash
				err = tx.copyRows(copied, table, "")
			}
		case "memories", "tags", "clues", "vectors":
			err = tx.copyRows(copied, table, ` WHERE num IN (SELECT value FROM json_each(?))`, string(nums))
		default:
			err = tx.copyRows(copied, table, "")
		}
		if err != nil {
			return err
		}
	}
	tx.head.Change, tx.lastNum = max(tx.head.Change, copied.head.Change), max(tx.lastNum, copied.lastNum)
	tx.NewEpoch()
	for _, id := range slices.Sorted(maps.Keys(plan.unlogged)) {
		if err := tx.Log(act, id, plan.unlogged[id].shelf, plan.unlogged[id].digest); err != nil {
			return err
		}
	}
	return nil
}

// copyRows replaces the rows of a table that a clause selects with those of another store.
func (tx *Tx) copyRows(from *Tx, table, where string, args ...any) error {
	if err := tx.exec(`DELETE FROM `+table+where, args...); err != nil {
		return err
	}
	return from.each(`SELECT * FROM `+table+where, args, func(rows *sql.Rows) error {
		columns, err := rows.Columns()
		if err != nil {
			return err
		}
		values, err := scanAny(rows, len(columns))
		if err != nil {
			return err
		}
		return tx.exec(`INSERT INTO `+table+` VALUES (`+placeholders(len(values))+`)`, values...)
	})
}
