package store

import (
	"database/sql"
	"time"

	"bowhead/internal/memory"
)

// quarterHour is, in milliseconds, a span that no time zone's midnight falls inside.
const quarterHour = "900000"

// Amount is how much of something came in the quarter of an hour that begins at At.
type Amount struct {
	At    time.Time
	Total int
}

func scanAmount(rows *sql.Rows) (a Amount, err error) {
	var at int64
	err = rows.Scan(&at, &a.Total)
	a.At = time.UnixMilli(at)
	return a, err
}

// Created counts the memories that f selects by when they were created, from a time on.
func (tx *Tx) Created(f Filter, since time.Time) ([]Amount, error) {
	c := f.conditions()
	c.add("created_at >= ?", millis(since))
	return collect(tx, scanAmount, `SELECT created_at / `+quarterHour+` * `+quarterHour+`, COUNT(*) FROM memories`+c.where()+` GROUP BY 1`, c.args...)
}

// Injected adds up the tokens of the blocks that an account's agents were shown, by kind, from a time on. With no scopes, it is in all.
func (tx *Tx) Injected(account string, scopes []memory.Scope, since time.Time) (map[memory.RecordKind][]Amount, error) {
	var c conditions
	c.add("author = ? AND at >= ? AND kind <> ? AND undelivered = 0", account, millis(since), memory.RecordRecall)
	addIn(&c, "scope", scopes)
	byKind := map[memory.RecordKind][]Amount{}
	statement := `SELECT kind, at / ` + quarterHour + ` * ` + quarterHour + `, CAST(SUM(tokens) AS BIGINT) FROM records` + c.where() + ` GROUP BY 1, 2`
	return byKind, tx.each(statement, c.args, func(rows *sql.Rows) error {
		var kind memory.RecordKind
		var at int64
		var total int
		err := rows.Scan(&kind, &at, &total)
		byKind[kind] = append(byKind[kind], Amount{time.UnixMilli(at), total})
		return err
	})
}

// TagCount is a tag with the number of memories that have it.
type TagCount struct {
	Tag   string `json:"tag"`
	Count int    `json:"count"`
}

// TagCounts returns the most used tags under f's account, scopes, levels and statuses, up to its limit.
func (tx *Tx) TagCounts(f Filter) ([]TagCount, error) {
	c := Filter{Account: f.Account, Scopes: f.Scopes, Levels: f.Levels, Statuses: f.Statuses}.conditions()
	c.add("is_label = 0")
	scan := func(rows *sql.Rows) (t TagCount, err error) {
		err = rows.Scan(&t.Tag, &t.Count)
		return t, err
	}
	return collect(tx, scan, `SELECT value, COUNT(*) FROM tags`+c.where()+` GROUP BY value ORDER BY 2 DESC, 1 LIMIT ?`, append(c.args, f.Limit)...)
}
