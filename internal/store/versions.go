package store

import (
	"cmp"
	"crypto/rand"
	"database/sql"
)

// A line's head, if it has one, is reached from each of its versions by following their successors.

// version is a note's place in its line. Both fields are empty for a note that is in none.
type version struct{ line, head string }

func (tx *Tx) version(id string) (version, error) {
	found, err := collect(tx, func(rows *sql.Rows) (v version, err error) {
		err = rows.Scan(&v.line, &v.head)
		return v, err
	}, `SELECT own.line, COALESCE(head.id, '') FROM versions own
		LEFT JOIN versions head ON head.line = own.line AND head.is_head = 1 WHERE own.id = ?`, id)
	return cmp.Or(found...), err
}

// LatestVersion returns the id of the last known successor of a note, or "" if that is gone.
func (tx *Tx) LatestVersion(id string) (string, error) {
	v, err := tx.version(id)
	return v.head, err
}

// follow records that a note's successor has changed, or that it has none any more.
func (tx *Tx) follow(id, successor string) error {
	own, err := tx.version(id)
	if err != nil {
		return err
	}
	theirs, err := tx.version(successor)
	if err != nil {
		return err
	}
	switch {
	case successor == "":
		line := rand.Text()
		if err := tx.moveVersions(id, line); err != nil {
			return err
		}
		return tx.setVersion(id, line, true)
	case successor == id, own.line != "" && own.line == theirs.line:
		// Only an imported loop makes a head follow its own line.
		return tx.exec(`UPDATE versions SET is_head = 0 WHERE id = ?`, id)
	case theirs.line == "" && (own.line == "" || own.head == id):
		// The usual case, which costs the same however long the line is.
		line := cmp.Or(own.line, rand.Text())
		if err := tx.setVersion(id, line, false); err != nil {
			return err
		}
		return tx.setVersion(successor, line, true)
	case theirs.line == "":
		theirs.line = rand.Text()
		if err := tx.setVersion(successor, theirs.line, true); err != nil {
			return err
		}
	}
	return tx.moveVersions(id, theirs.line)
}

// leaveLine takes out a note that is deleted. The versions before it then lead nowhere.
func (tx *Tx) leaveLine(id string) error {
	own, err := tx.version(id)
	if err != nil || own.line == "" {
		return err
	}
	if own.head != "" && own.head != id {
		if err := tx.moveVersions(id, rand.Text()); err != nil {
			return err
		}
	}
	return tx.exec(`DELETE FROM versions WHERE id = ?`, id)
}

const upsertVersion = ` ON CONFLICT (id) DO UPDATE SET line = excluded.line, is_head = excluded.is_head`

func (tx *Tx) setVersion(id, line string, isHead bool) error {
	return tx.exec(`INSERT INTO versions VALUES (?, ?, ?)`+upsertVersion, id, line, truth(isHead))
}

// moveVersions puts a stored note, and all that it replaced, in a line.
func (tx *Tx) moveVersions(id, line string) error {
	return tx.exec(`INSERT INTO versions WITH RECURSIVE chain (id) AS (
			SELECT id FROM memories WHERE id = ?
			UNION SELECT memories.id FROM memories JOIN chain ON memories.superseded_by = chain.id
		) SELECT id, CAST(? AS TEXT), 0 FROM chain WHERE TRUE`+upsertVersion, id, line)
}
