package store

import (
	"cmp"
	"database/sql"
	"encoding/json"
	"errors"
	"math"

	"bowhead/internal/memory"
)

// recordDetails is the bulk of a record, which working out what is in view does not need.
type recordDetails struct {
	Query     string               `json:"query"`
	Text      string               `json:"text,omitempty"`
	Hits      []memory.RecordedHit `json:"hits"`
	Excerpted []string             `json:"excerpted,omitempty"`
}

// RecordFilter selects an account's recall records.
type RecordFilter struct {
	Author  string
	Session string
	IDs     []string
	Scopes  []memory.Scope
	// Brief leaves out the query, the text and the hits.
	Brief bool
	// Telling leaves out the records of prompts that were shown nothing, which are most of a session's.
	Telling       bool
	Limit, Offset int
}

// Records returns the records that f selects, newest first.
func (tx *Tx) Records(f RecordFilter) ([]memory.Record, error) {
	var c conditions
	if len(f.IDs) > 0 {
		// As in Filter: the ids are the index to use.
		c.add("author || '' = ?", f.Author)
	} else {
		c.add("author = ?", f.Author)
	}
	if f.Session != "" {
		c.add("session = ?", f.Session)
	}
	if f.Telling {
		c.add("(kind <> 'hits' OR tokens > 0)")
	}
	addIn(&c, "id", f.IDs)
	addIn(&c, "scope", f.Scopes)
	details := "details"
	if f.Brief {
		details = "'{}'"
	}
	return collect(tx, scanRecord, `SELECT id, author, session, scope, kind, at, compaction, tokens, shown, retired, `+details+
		`, undelivered FROM records`+c.where()+` ORDER BY id DESC LIMIT ? OFFSET ?`, append(c.args, cmp.Or(int64(f.Limit), math.MaxInt64), f.Offset)...)
}

func scanRecord(rows *sql.Rows) (memory.Record, error) {
	var r memory.Record
	var at int64
	var shown, retired, encoded []byte
	if err := rows.Scan(&r.ID, &r.Author, &r.Session, &r.Scope, &r.Kind, &at, &r.Compaction, &r.Tokens, &shown, &retired, &encoded, &r.Undelivered); err != nil {
		return r, err
	}
	var d recordDetails
	err := errors.Join(json.Unmarshal(shown, &r.Shown), json.Unmarshal(retired, &r.Retired), json.Unmarshal(encoded, &d))
	r.At, r.Query, r.Text, r.Hits, r.Excerpted = fromMillis(at), d.Query, d.Text, d.Hits, d.Excerpted
	return r, err
}

// SaveRecord stores r, unless it is stored already.
func (tx *Tx) SaveRecord(r memory.Record) error {
	args := []any{r.ID, r.Author, r.Session, r.Scope, r.Kind, millis(r.At), r.Compaction, r.Tokens}
	for _, value := range []any{r.Shown, r.Retired, recordDetails{r.Query, r.Text, r.Hits, r.Excerpted}} {
		encoded, err := json.Marshal(value)
		if err != nil {
			return err
		}
		args = append(args, string(encoded))
	}
	args = append(args, truth(r.Undelivered))
	return tx.exec(`INSERT INTO records VALUES (`+placeholders(len(args))+`) ON CONFLICT (id) DO NOTHING`, args...)
}

// MarkUndelivered notes that the block of one of a session's records never reached the model.
func (tx *Tx) MarkUndelivered(author, session, id string) error {
	return tx.exec(`UPDATE records SET undelivered = 1 WHERE id = ? AND author = ? AND session = ?`, id, author, session)
}

// TrimRecords drops all but each account's newest records.
func (tx *Tx) TrimRecords(keep int) error {
	return tx.exec(`DELETE FROM records WHERE id IN (SELECT id FROM
		(SELECT id, ROW_NUMBER() OVER (PARTITION BY author ORDER BY id DESC) AS age FROM records) AS aged WHERE age > ?)`, keep)
}
