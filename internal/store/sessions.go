package store

import (
	"database/sql"
	"encoding/json"
	"math"

	"bowhead/internal/memory"
)

const selectSessions = `SELECT author, id, scope, parent, seed_length, created_at, last_turn_at, captured, switched_on,
	ended, live_at, dream_at, off_record FROM sessions`

// Session returns one of an account's sessions, or nil.
func (tx *Tx) Session(author, id string) (*memory.Session, error) {
	found, err := collect(tx, scanSession, selectSessions+` WHERE author = ? AND id = ?`, author, id)
	if len(found) == 0 {
		return nil, err
	}
	return found[0], err
}

// Sessions returns an account's sessions in these scopes, or in all, the last active first.
func (tx *Tx) Sessions(author string, scopes []memory.Scope, limit, offset int) ([]*memory.Session, error) {
	var c conditions
	c.add("author = ?", author)
	addIn(&c, "scope", scopes)
	return collect(tx, scanSession, selectSessions+c.where()+`
		ORDER BY CASE WHEN last_turn_at > 0 THEN last_turn_at ELSE created_at END DESC, id LIMIT ? OFFSET ?`,
		append(c.args, limit, offset)...)
}

// SessionsHolding returns the ids of the sessions of f's account and scopes in which a turn holds a text, in its words or its trace.
func (tx *Tx) SessionsHolding(f Filter, text string) (map[string]bool, error) {
	encoded, err := json.Marshal(text)
	if err != nil {
		return nil, err
	}
	c := Filter{Account: f.Account, Scopes: f.Scopes, Levels: []memory.Level{memory.LevelTurn}}.conditions()
	c.add(`(LOWER(content) LIKE ? ESCAPE '!' OR LOWER(details) LIKE ? ESCAPE '!')`, containing(text), containing(string(encoded[1:len(encoded)-1])))
	ids, err := collect(tx, scanOne[string], `SELECT DISTINCT session || '' FROM memories`+c.where(), c.args...)
	holding := make(map[string]bool, len(ids))
	for _, id := range ids {
		holding[id] = true
	}
	return holding, err
}

// KeepForksOff switches off the forks of a session that have no switch of their own. Subagents go on following it.
func (tx *Tx) KeepForksOff(author, parent string) error {
	return tx.exec(`UPDATE sessions SET switched_on = 0 WHERE author = ? AND parent = ? AND switched_on IS NULL AND seed_length < ?`,
		author, parent, int64(math.MaxInt64))
}

// SaveSession inserts or replaces s.
func (tx *Tx) SaveSession(s *memory.Session) error {
	var on sql.NullInt64
	if s.On != nil {
		on = sql.NullInt64{Int64: truth(*s.On), Valid: true}
	}
	return tx.exec(`INSERT INTO sessions VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (author, id) DO UPDATE SET
		scope = excluded.scope, parent = excluded.parent, seed_length = excluded.seed_length, created_at = excluded.created_at,
		last_turn_at = excluded.last_turn_at, captured = excluded.captured, switched_on = excluded.switched_on,
		ended = excluded.ended, live_at = excluded.live_at, dream_at = excluded.dream_at, off_record = excluded.off_record`,
		s.Author, s.ID, s.Scope, s.Parent, s.SeedLength, millis(s.CreatedAt), millis(s.LastTurnAt), s.Captured, on,
		s.Ended, millis(s.LiveAt), millis(s.DreamAt), truth(s.OffRecord))
}

func scanSession(rows *sql.Rows) (*memory.Session, error) {
	var s memory.Session
	var created, lastTurn, live, dream, offRecord int64
	if err := rows.Scan(&s.Author, &s.ID, &s.Scope, &s.Parent, &s.SeedLength, &created, &lastTurn, &s.Captured, &s.On,
		&s.Ended, &live, &dream, &offRecord); err != nil {
		return nil, err
	}
	s.CreatedAt, s.LastTurnAt = fromMillis(created), fromMillis(lastTurn)
	s.LiveAt, s.DreamAt = fromMillis(live), fromMillis(dream)
	s.OffRecord = offRecord != 0
	return &s, nil
}
