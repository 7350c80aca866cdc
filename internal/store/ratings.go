package store

import (
	"database/sql"
	"encoding/json"
	"slices"
	"time"

	"bowhead/internal/memory"
)

// Ratings returns an account's ratings of some memories, each memory's latest first.
func (tx *Tx) Ratings(author string, ids ...string) ([]memory.Rating, error) {
	scan := func(rows *sql.Rows) (r memory.Rating, err error) {
		var details []byte
		if err := rows.Scan(&r.Memory, &r.Record, &details); err != nil {
			return r, err
		}
		err = json.Unmarshal(details, &r)
		return r, err
	}
	var all []memory.Rating
	for chunk := range slices.Chunk(ids, maxArguments) {
		var c conditions
		addIn(&c, "memory", chunk)
		c.add("author = ?", author)
		found, err := collect(tx, scan, `SELECT memory, record, details FROM ratings`+c.where()+` ORDER BY at DESC, record DESC`, c.args...)
		all = append(all, found...)
		if err != nil {
			return nil, err
		}
	}
	return all, nil
}

// SaveRating inserts or replaces r, or removes it if it has no value.
func (tx *Tx) SaveRating(author string, at time.Time, r memory.Rating) error {
	details, err := json.Marshal(r)
	if err != nil {
		return err
	}
	err = tx.exec(`DELETE FROM ratings WHERE memory = ? AND author = ? AND record = ?`, r.Memory, author, r.Record)
	if err != nil || r.Value == "" {
		return err
	}
	return tx.exec(`INSERT INTO ratings VALUES (?, ?, ?, ?, ?)`, r.Memory, author, r.Record, millis(at), string(details))
}
