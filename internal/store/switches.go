package store

import (
	"database/sql"

	"bowhead/internal/memory"
)

// Switches returns each time that a session's memory was switched, oldest first.
func (tx *Tx) Switches(author, session string) ([]memory.Switch, error) {
	scan := func(rows *sql.Rows) (s memory.Switch, err error) {
		var at int64
		err = rows.Scan(&at, &s.On)
		s.At = fromMillis(at)
		return s, err
	}
	return collect(tx, scan, `SELECT at, switched_on FROM switches WHERE author = ? AND session = ? ORDER BY at`, author, session)
}

// SaveSwitch notes that a session's memory was switched.
func (tx *Tx) SaveSwitch(author, session string, s memory.Switch) error {
	return tx.exec(`INSERT INTO switches VALUES (?, ?, ?, ?) ON CONFLICT (author, session, at) DO UPDATE SET switched_on = excluded.switched_on`,
		author, session, millis(s.At), truth(s.On))
}
