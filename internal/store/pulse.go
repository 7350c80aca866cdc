package store

import (
	"database/sql"
	"fmt"
)

// Pulse returns texts of which one changes whenever a memory under f's account and scopes does, or that
// account's recall records, switches or background work. Its cost does not grow with the number of memories.
func (tx *Tx) Pulse(f Filter) ([]string, error) {
	c := Filter{Account: f.Account, Scopes: f.Scopes}.conditions()
	scan := func(rows *sql.Rows) (string, error) {
		var total, change int64
		err := rows.Scan(&total, &change)
		return fmt.Sprint(total, change), err
	}
	shelves, err := collect(tx, scan, `SELECT total, COALESCE((SELECT MAX(m.change) FROM memories AS m
		WHERE m.scope = counts.scope AND m.reader = counts.reader AND m.is_turn = CASE WHEN counts.level = 'turn' THEN 1 ELSE 0 END), 0)
		FROM counts`+c.where()+` ORDER BY scope, reader, level, status`, c.args...)
	if err != nil {
		return nil, err
	}
	own, err := collect(tx, scanOne[string], `
		SELECT 'records ' || COALESCE(MAX(id), '') FROM records WHERE author = ? UNION ALL
		SELECT 'reports ' || COALESCE(MAX(id), '') FROM reports WHERE author = ? UNION ALL
		SELECT 'switches ' || COUNT(*) FROM switches WHERE author = ? UNION ALL
		SELECT 'jobs ' || COUNT(*) FROM jobs WHERE author = ? ORDER BY 1`, f.Account, f.Account, f.Account, f.Account)
	return append(shelves, own...), err
}
