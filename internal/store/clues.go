package store

import (
	"database/sql"
	"slices"
	"strings"
	"time"

	"bowhead/internal/memory"
)

// cluesAtOnce bounds the parameters of one statement.
const cluesAtOnce = 200

// Lead is a turn that a clue leads to.
type Lead struct {
	Clue memory.Clue
	Num  int64
}

// Leads returns the latest turns of a project that some clues lead to, latest first, whoever's they are.
func (tx *Tx) Leads(project memory.Scope, clues []memory.Clue, limit int) ([]Lead, error) {
	if len(clues) == 0 {
		return nil, nil
	}
	var c conditions
	c.add("scope = ?", project)
	addIn(&c, "clue", clues)
	return collect(tx, scanLead, `SELECT clue, num FROM clues`+c.where()+` ORDER BY at DESC, num DESC LIMIT ?`, append(c.args, limit)...)
}

// LeadsSince returns the earliest turns of a project since a time that a clue leads to, earliest first.
func (tx *Tx) LeadsSince(project memory.Scope, clue memory.Clue, since time.Time, limit int) ([]Lead, error) {
	return collect(tx, scanLead, `SELECT clue, num FROM clues WHERE scope = ? AND clue = ? AND at >= ? ORDER BY at, num LIMIT ?`,
		project, clue, millis(since), limit)
}

func scanLead(rows *sql.Rows) (Lead, error) {
	var l Lead
	err := rows.Scan(&l.Clue, &l.Num)
	return l, err
}

// Salts returns the salts of a project's anchors.
func (tx *Tx) Salts(project memory.Scope) ([]string, error) {
	return collect(tx, scanOne[string], `SELECT salt FROM salts WHERE scope = ? ORDER BY salt`, project)
}

// moveClues changes the table from what one state of a memory needs to what the next does. Either may be nil.
// A trace grows call by call, so only the difference is written.
func (tx *Tx) moveClues(old, next *memory.Memory) error {
	var gone, added []memory.Clue
	if old != nil {
		gone = old.Trace.Clues()
	}
	if next != nil {
		added = next.Trace.Clues()
	}
	if old != nil && next != nil && old.Scope == next.Scope && old.CreatedAt.Equal(next.CreatedAt) {
		gone, added = difference(gone, added), difference(added, gone)
	}
	for _, clue := range gone {
		err := tx.exec(`DELETE FROM clues WHERE scope = ? AND clue = ? AND at = ? AND num = ?`, old.Scope, clue, millis(old.CreatedAt), old.Num)
		if err != nil {
			return err
		}
	}
	for clues := range slices.Chunk(added, cluesAtOnce) {
		args := make([]any, 0, 4*len(clues))
		for _, clue := range clues {
			args = append(args, string(next.Scope), int64(clue), millis(next.CreatedAt), next.Num)
		}
		if err := tx.exec(`INSERT INTO clues VALUES `+strings.Repeat("(?, ?, ?, ?), ", len(clues)-1)+"(?, ?, ?, ?)", args...); err != nil {
			return err
		}
	}
	if len(added) == 0 || next.Trace.Salt == "" {
		return nil
	}
	return tx.exec(`INSERT INTO salts VALUES (?, ?) ON CONFLICT DO NOTHING`, next.Scope, next.Trace.Salt)
}

// difference returns the clues of a that b, which is sorted, lacks.
func difference(a, b []memory.Clue) []memory.Clue {
	return slices.DeleteFunc(slices.Clone(a), func(clue memory.Clue) bool {
		_, found := slices.BinarySearch(b, clue)
		return found
	})
}
