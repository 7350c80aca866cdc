package store

import (
	"database/sql"
	"encoding/json"
	"slices"
	"time"
	"unicode/utf8"

	"bowhead/internal/memory"
)

const selectJobs = `SELECT id, author, session, scope, created_at, due_at, details FROM jobs WHERE author = ? `

// Job returns one of an account's jobs, or nil.
func (tx *Tx) Job(author, id string) (*memory.Job, error) {
	found, err := collect(tx, scanJob, selectJobs+`AND id = ?`, author, id)
	if len(found) == 0 {
		return nil, err
	}
	return found[0], err
}

// DueJobs returns the jobs of an account that may be claimed, the longest due first.
func (tx *Tx) DueJobs(author string, now time.Time, limit int) ([]*memory.Job, error) {
	return collect(tx, scanJob, selectJobs+`AND due_at <= ? ORDER BY due_at, id LIMIT ?`, author, millis(now), limit)
}

// SessionJobs returns the jobs of one session, oldest first.
func (tx *Tx) SessionJobs(author, session string) ([]*memory.Job, error) {
	return collect(tx, scanJob, selectJobs+`AND session = ? ORDER BY id`, author, session)
}

// JobsBefore returns the jobs of an account that were queued before a time.
func (tx *Tx) JobsBefore(author string, before time.Time) ([]*memory.Job, error) {
	return collect(tx, scanJob, selectJobs+`AND created_at < ? ORDER BY id`, author, millis(before))
}

// CountJobs returns how many jobs an account has queued.
func (tx *Tx) CountJobs(author string) (int, error) {
	totals, err := collect(tx, scanOne[int], `SELECT COUNT(*) FROM jobs WHERE author = ?`, author)
	if err != nil {
		return 0, err
	}
	return totals[0], nil
}

// SaveJob inserts or replaces j.
func (tx *Tx) SaveJob(j *memory.Job) error {
	details, err := json.Marshal(j)
	if err != nil {
		return err
	}
	return tx.exec(`INSERT INTO jobs VALUES (?, ?, ?, ?, ?, ?, ?)
		ON CONFLICT (id) DO UPDATE SET due_at = excluded.due_at, details = excluded.details`,
		j.ID, j.Author, j.Session, j.Scope, millis(j.CreatedAt), millis(j.DueAt), string(details))
}

// DeleteJob takes a job out of the queue.
func (tx *Tx) DeleteJob(id string) error { return tx.exec(`DELETE FROM jobs WHERE id = ?`, id) }

func scanJob(rows *sql.Rows) (*memory.Job, error) {
	var j memory.Job
	var created, due int64
	var details []byte
	if err := rows.Scan(&j.ID, &j.Author, &j.Session, &j.Scope, &created, &due, &details); err != nil {
		return nil, err
	}
	j.CreatedAt, j.DueAt = fromMillis(created), fromMillis(due)
	return &j, json.Unmarshal(details, &j)
}

// AddSpend adds to an account's spend on a day, for work in a project. The amounts may be negative.
func (tx *Tx) AddSpend(author string, scope memory.Scope, s memory.Spend) error {
	if err := tx.AddCost(author, scope, Cost{Day: s.Day, Purpose: ForLearning, Tokens: s.Tokens}); err != nil {
		return err
	}
	return tx.exec(`INSERT INTO spend VALUES (?, ?, ?, ?) ON CONFLICT (author, day) DO UPDATE SET
		tokens = spend.tokens + excluded.tokens, calls = spend.calls + excluded.calls`, author, s.Day, s.Tokens, s.Calls)
}

// Spends returns an account's spend on those days of a range, ends included, that had any, oldest first.
func (tx *Tx) Spends(author, first, last string) ([]memory.Spend, error) {
	scan := func(rows *sql.Rows) (s memory.Spend, err error) {
		err = rows.Scan(&s.Day, &s.Tokens, &s.Calls)
		return s, err
	}
	return collect(tx, scan, `SELECT day, tokens, calls FROM spend WHERE author = ? AND day >= ? AND day <= ? ORDER BY day`, author, first, last)
}

// ReportFilter selects an account's reports. A zero field selects everything, except Author and Limit.
type ReportFilter struct {
	Author        string
	IDPrefix      string
	Scopes        []memory.Scope
	Kinds         []memory.Writer
	Limit, Offset int
}

// Reports returns reports, newest first.
func (tx *Tx) Reports(f ReportFilter) ([]*memory.Report, error) {
	var c conditions
	c.add("author = ?", f.Author)
	if f.IDPrefix != "" {
		c.add("id >= ? AND id < ?", f.IDPrefix, f.IDPrefix+string(utf8.MaxRune))
	}
	addIn(&c, "scope", f.Scopes)
	addIn(&c, "kind", f.Kinds)
	scan := func(rows *sql.Rows) (*memory.Report, error) {
		var r memory.Report
		var scope memory.Scope
		var details []byte
		if err := rows.Scan(&scope, &details); err != nil {
			return nil, err
		}
		err := json.Unmarshal(details, &r)
		// A merge of projects changes only the column.
		r.Scope = scope
		return &r, err
	}
	return collect(tx, scan, `SELECT scope, details FROM reports`+c.where()+` ORDER BY id DESC LIMIT ? OFFSET ?`,
		slices.Concat(c.args, []any{f.Limit, f.Offset})...)
}

// SaveReport inserts or replaces r.
func (tx *Tx) SaveReport(r *memory.Report) error {
	details, err := json.Marshal(r)
	if err != nil {
		return err
	}
	return tx.exec(`INSERT INTO reports VALUES (?, ?, ?, ?, ?) ON CONFLICT (id) DO UPDATE SET details = excluded.details`,
		r.ID, r.Author, r.Scope, r.Kind, string(details))
}

// DeleteReport removes a report.
func (tx *Tx) DeleteReport(id string) error { return tx.exec(`DELETE FROM reports WHERE id = ?`, id) }

// TrimReports keeps an account's newest reports.
func (tx *Tx) TrimReports(author string, keep int) error {
	return tx.exec(`DELETE FROM reports WHERE author = ? AND
		id <= (SELECT id FROM reports WHERE author = ? ORDER BY id DESC LIMIT 1 OFFSET ?)`, author, author, keep)
}
