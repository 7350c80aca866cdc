package store

import (
	"context"
	"database/sql"
	"slices"
	"strings"

	"bowhead/internal/memory"
)

// Remains is what can still be read of a damaged SQLite store. Its methods pass over what cannot.
type Remains struct{ db *sql.DB }

// NewRemains reads a damaged store through db, which Close closes.
func NewRemains(db *sql.DB) Remains { return Remains{db} }

// Close closes the database.
func (r Remains) Close() error { return r.db.Close() }

// maxFailures ends the search for the next sound page. The steps grow, so it spans millions of rows.
const maxFailures = 20_000

// each calls fn for the readable rows of a table, with the names and values of their columns, and
// reports whether that was all of them. It goes by row number, so that no index is needed.
func (r Remains) each(ctx context.Context, table, columns string, fn func(names []string, values []any)) (whole bool) {
	whole = true
	var next int64
	for failures := 0; failures < maxFailures && ctx.Err() == nil; failures++ {
		rows, err := r.db.QueryContext(ctx, `SELECT rowid, `+columns+` FROM `+table+` NOT INDEXED WHERE rowid >= ? ORDER BY rowid`, next)
		if err == nil {
			names, _ := rows.Columns()
			for rows.Next() {
				values, err := scanAny(rows, len(names))
				if rowid, ok := values[0].(int64); err == nil && ok && rowid >= next {
					next, failures = rowid+1, 0
					fn(names[1:], values[1:])
				}
			}
			if err = rows.Err(); rows.Close() == nil && err == nil {
				return whole
			}
		}
		if !r.has(ctx, table) {
			return false
		}
		whole, next = false, next+1+int64(max(failures-2000, 0)/32)
	}
	return false
}

func (r Remains) has(ctx context.Context, table string) (exists bool) {
	return r.db.QueryRowContext(ctx, `SELECT 1 FROM sqlite_schema WHERE name = ?`, table).Scan(&exists) == nil
}

func scanAny(rows *sql.Rows, columns int) ([]any, error) {
	values, targets := make([]any, columns), make([]any, columns)
	for i := range values {
		targets[i] = &values[i]
	}
	return values, rows.Scan(targets...)
}

// Memories calls fn with each memory that can be read, and its digest, until fn fails.
func (r Remains) Memories(ctx context.Context, fn func(m *memory.Memory, digest []byte) error) (err error) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	r.each(ctx, "memories", rowColumns+", salt", func(_ []string, values []any) {
		var read row
		if err != nil || !assign(read.fields(), values) {
			return
		}
		salt, _ := values[len(values)-1].([]byte)
		if m, errRow := read.memory(); errRow == nil {
			if err = fn(m, read.digest(salt)); err != nil {
				stop()
			}
		}
	})
	if err == nil {
		return ctx.Err()
	}
	return err
}

// assign reports false if a value is not of its column's type.
func assign(targets, values []any) (ok bool) {
	for i, target := range targets {
		switch target := target.(type) {
		case *int64:
			*target, ok = values[i].(int64)
		case *string:
			*target, ok = values[i].(string)
		case sql.Scanner:
			ok = target.Scan(values[i]) == nil
		}
		if !ok {
			return false
		}
	}
	return true
}

// Erasures returns those that can be read.
func (r Remains) Erasures(ctx context.Context) (erasures []Erasure) {
	r.each(ctx, "departures", "action, id, scope, created_at", func(_ []string, values []any) {
		var action, id, scope string
		var created int64
		if assign([]any{&action, &id, &scope, &created}, values) && Action(action) == ActionErase {
			erasures = append(erasures, Erasure{id, memory.Scope(scope), fromMillis(created)})
		}
	})
	return erasures
}

// Digests returns, by id, the log's last word on each memory that it says is stored, and whether all of the log could be read.
func (r Remains) Digests(ctx context.Context) (digests map[string][]byte, whole bool) {
	digests = map[string][]byte{}
	whole = r.each(ctx, "log", "subject, digest", func(_ []string, values []any) {
		id, _ := values[0].(string)
		if digest, _ := values[1].([]byte); len(digest) > 0 {
			digests[id] = digest
		} else {
			delete(digests, id)
		}
	})
	return digests, whole
}

// Digests returns the digest of every memory, by id.
func (tx *Tx) Digests() (map[string][]byte, error) {
	digests := map[string][]byte{}
	return digests, tx.eachDigest(func(r *row, digest []byte) { digests[r.id] = digest })
}

// SalvageBooks takes from the remains what memories rest on, and what a restore must not set back:
// projects, sessions with their switches, accounts, and receipts.
func (tx *Tx) SalvageBooks(r Remains) error {
	for _, table := range []string{"projects", "marks", "salts", "sessions", "accounts", "tokens", "members", "receipts", "spend", "switches", "ratings", "costs"} {
		own, err := collect(tx, scanOne[string], `SELECT name FROM pragma_table_info(?)`, table)
		if err != nil {
			return err
		}
		var columns []string
		var rows [][]any
		whole := r.each(tx.ctx, table, "*", func(names []string, values []any) { columns, rows = names, append(rows, values) })
		// Only the store's own names go into a statement.
		if slices.ContainsFunc(columns, func(name string) bool { return !slices.Contains(own, name) }) {
			continue
		}
		// Someone who has left a project stays out.
		if whole && table == "members" {
			if err := tx.exec(`DELETE FROM members`); err != nil {
				return err
			}
		}
		for _, values := range rows {
			// A row that breaks a constraint is damaged too. Any other failure shows at the commit.
			_ = tx.exec(`INSERT OR REPLACE INTO `+table+` (`+strings.Join(columns, ", ")+`) VALUES (`+placeholders(len(values))+`)`, values...)
		}
	}
	return nil
}
