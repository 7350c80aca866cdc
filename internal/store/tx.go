package store

import (
	"context"
	"crypto/rand"
	"database/sql"
	"fmt"
	"strings"
	"time"
)

// Head is the state of the store as a whole.
type Head struct {
	// Change counts the writes that touched a memory or a vector.
	Change int64
	// LogSeq and LogHash identify the log's last entry.
	LogSeq  int64
	LogHash []byte
	// Epoch changes when whatever was derived from the store, in memory or on disk, must be dropped.
	Epoch string
}

// Tx is one transaction. It is not safe for concurrent use.
type Tx struct {
	// ctx is held because a transaction lives and dies with the context that began it.
	ctx      context.Context
	inner    *sql.Tx
	dialect  Dialect
	prepared map[string]*sql.Stmt
	// kept is nil if the driver keeps statements itself. unkept are the queries that ran without it.
	kept   *keptQueries
	unkept map[string]bool

	head    Head
	lastNum int64
	// changed is true once this transaction has taken a change number.
	changed   bool
	headDirty bool
	counted   map[countKey]int
}

// Head returns the store's head, with this transaction's writes so far.
func (tx *Tx) Head() Head { return tx.head }

// NewEpoch tells every process to drop its indexes and snapshots.
func (tx *Tx) NewEpoch() {
	tx.head.Epoch = rand.Text()
	tx.headDirty = true
}

// change returns the change number that all of this transaction's rows get.
func (tx *Tx) change() int64 {
	if !tx.changed {
		tx.head.Change++
		tx.changed, tx.headDirty = true, true
	}
	return tx.head.Change
}

func (tx *Tx) readHead(lock string, known int) error {
	var format int
	err := tx.queryRow(`SELECT format, change, last_num, log_seq, log_hash, epoch FROM head `+lock).
		Scan(&format, &tx.head.Change, &tx.lastNum, &tx.head.LogSeq, &tx.head.LogHash, &tx.head.Epoch)
	if err != nil {
		return fmt.Errorf("read the store's head: %w", err)
	}
	// A newer Bowhead may migrate the store while this process has it open.
	if format > known {
		return errNewer(format)
	}
	return nil
}

func (tx *Tx) finish() error {
	if err := tx.flushCounts(); err != nil || !tx.headDirty {
		return err
	}
	return tx.exec(`UPDATE head SET change = ?, last_num = ?, log_seq = ?, log_hash = ?, epoch = ?`,
		tx.head.Change, tx.lastNum, tx.head.LogSeq, tx.head.LogHash, tx.head.Epoch)
}

// exec runs a statement. It is prepared once per transaction, which a bulk write depends on.
func (tx *Tx) exec(statement string, args ...any) error {
	if tx.dialect.KeepsStatements() {
		if _, err := tx.inner.ExecContext(tx.ctx, tx.dialect.Rebind(statement), args...); err != nil {
			return fmt.Errorf("write to the store: %w", err)
		}
		return nil
	}
	prepared, ok := tx.prepared[statement]
	if !ok {
		var err error
		if prepared, err = tx.inner.PrepareContext(tx.ctx, tx.dialect.Rebind(statement)); err != nil {
			return fmt.Errorf("write to the store: %w", err)
		}
		if tx.prepared == nil {
			tx.prepared = map[string]*sql.Stmt{}
		}
		tx.prepared[statement] = prepared
	}
	if _, err := prepared.ExecContext(tx.ctx, args...); err != nil {
		return fmt.Errorf("write to the store: %w", err)
	}
	return nil
}

func (tx *Tx) queryRow(statement string, args ...any) *sql.Row {
	if kept := tx.keptQuery(statement); kept != nil {
		return kept.QueryRowContext(tx.ctx, args...)
	}
	return tx.inner.QueryRowContext(tx.ctx, tx.dialect.Rebind(statement), args...)
}

func (tx *Tx) query(statement string, args []any) (*sql.Rows, error) {
	if kept := tx.keptQuery(statement); kept != nil {
		return kept.QueryContext(tx.ctx, args...)
	}
	return tx.inner.QueryContext(tx.ctx, tx.dialect.Rebind(statement), args...)
}

// each calls fn for every row. fn must not use the transaction: PostgreSQL allows one open result.
func (tx *Tx) each(statement string, args []any, fn func(*sql.Rows) error) error {
	rows, err := tx.query(statement, args)
	if err != nil {
		return fmt.Errorf("read the store: %w", err)
	}
	defer rows.Close()
	for rows.Next() {
		if err := fn(rows); err != nil {
			return err
		}
	}
	if err := rows.Err(); err != nil {
		return fmt.Errorf("read the store: %w", err)
	}
	return nil
}

// collect returns what scan makes of every row.
func collect[T any](tx *Tx, scan func(*sql.Rows) (T, error), statement string, args ...any) ([]T, error) {
	all := []T{}
	err := tx.each(statement, args, func(rows *sql.Rows) error {
		value, err := scan(rows)
		all = append(all, value)
		return err
	})
	return all, err
}

func scanOne[T any](rows *sql.Rows) (T, error) {
	var value T
	err := rows.Scan(&value)
	return value, err
}

// conditions builds a WHERE clause.
type conditions struct {
	terms []string
	args  []any
}

func (c *conditions) add(term string, args ...any) {
	c.terms = append(c.terms, term)
	c.args = append(c.args, args...)
}

func (c *conditions) where() string {
	if len(c.terms) == 0 {
		return ""
	}
	return " WHERE " + strings.Join(c.terms, " AND ")
}

// addIn requires column to be one of values, unless there are none.
func addIn[T any](c *conditions, column string, values []T) {
	if len(values) == 0 {
		return
	}
	c.add(column + " IN (" + placeholders(len(values)) + ")")
	for _, value := range values {
		c.args = append(c.args, value)
	}
}

func placeholders(n int) string { return strings.TrimSuffix(strings.Repeat("?,", n), ",") }

func millis(t time.Time) int64 {
	if t.IsZero() {
		return 0
	}
	return t.UnixMilli()
}

func fromMillis(ms int64) time.Time {
	if ms == 0 {
		return time.Time{}
	}
	return time.UnixMilli(ms).UTC()
}

func truth(b bool) int64 {
	if b {
		return 1
	}
	return 0
}

// orNull keeps empty values out of the partial indexes.
func orNull(s string) sql.NullString { return sql.NullString{String: s, Valid: s != ""} }
