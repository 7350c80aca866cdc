package store

import (
	"crypto/rand"
	"errors"
	"slices"
	"time"

	"bowhead/internal/memory"
)

// Analysis is what the engine derives from a memory's text, stored so that no reader repeats it.
type Analysis struct {
	Analyser int
	Terms    []byte
	// Fingerprint is equal for repeats of one statement. Turns have none.
	Fingerprint string
}

// Save inserts m, or replaces it if it has a Num, and appends the change to the log.
// There is no other way to change what a memory says, so none goes unlogged.
func (tx *Tx) Save(m *memory.Memory, analysis Analysis, act Act) error {
	var successor string
	if m.Num == 0 {
		tx.lastNum++
		m.Num = tx.lastNum
		if err := tx.moveClues(nil, m); err != nil {
			return err
		}
	} else if err := tx.replace(m, analysis, &successor); err != nil {
		return err
	}
	r, err := rowOf(m)
	if err != nil {
		return err
	}
	salt := make([]byte, 16)
	rand.Read(salt)
	flagged := m.Review != nil || len(m.Conflicts) > 0 || len(m.Files) > 0
	args := append(r.fields(), truth(m.IsTurn()), truth(flagged), orNull(analysis.Fingerprint),
		analysis.Analyser, analysis.Terms, salt, tx.change())
	err = tx.exec(`INSERT INTO memories (`+rowColumns+`, is_turn, flagged, fingerprint, analyser, terms, salt, change)
		VALUES (`+placeholders(len(args))+`)`, args...)
	if err != nil {
		return err
	}
	// The column is_label is 0 for a tag, 1 for a label and 2 for a document.
	for isLabel, values := range [][]string{m.Tags, m.Labels, slices.Compact(slices.Sorted(slices.Values(m.Documents)))} {
		for _, value := range values {
			if err := tx.exec(`INSERT INTO tags VALUES (?, ?, ?, ?, ?, ?, ?)`, m.Num, isLabel, m.Scope, value, r.reader, m.Level, m.Status); err != nil {
				return err
			}
		}
	}
	if m.SupersededBy != successor {
		if err := tx.follow(m.ID, m.SupersededBy); err != nil {
			return err
		}
	}
	tx.count(m, +1)
	return tx.Log(act, m.ID, ShelfOf(m), r.digest(salt))
}

// replace clears the way for a new state of m, and sets successor to the one that it had.
func (tx *Tx) replace(m *memory.Memory, analysis Analysis, successor *string) error {
	found, err := tx.ByNum([]int64{m.Num})
	if err != nil {
		return err
	}
	old, ok := found[m.Num]
	if !ok {
		return errors.New("save a memory that is no longer stored")
	}
	*successor = old.SupersededBy
	oldTerms, err := tx.Terms(m.Num)
	if err != nil {
		return err
	}
	moved := ShelfOf(old) != ShelfOf(m)
	if moved {
		if err := tx.depart(old, ActionMove); err != nil {
			return err
		}
	}
	if old.Content != m.Content || old.Title != m.Title || !slices.Equal(oldTerms, analysis.Terms) {
		err = tx.exec(`DELETE FROM vectors WHERE num = ?`, m.Num)
	} else if shelf := ShelfOf(m); moved {
		err = tx.exec(`UPDATE vectors SET scope = ?, reader = ?, change = ? WHERE num = ?`, shelf.Scope, shelf.Reader, tx.change(), m.Num)
	}
	if err != nil {
		return err
	}
	if err := tx.moveClues(old, m); err != nil {
		return err
	}
	return tx.deleteRow(old)
}

// Delete removes m, as it is stored, with its terms and vector, and appends that to the log.
func (tx *Tx) Delete(m *memory.Memory, act Act) error {
	if !m.IsTurn() {
		if err := tx.leaveLine(m.ID); err != nil {
			return err
		}
	}
	if err := tx.deleteRow(m); err != nil {
		return err
	}
	if err := tx.exec(`DELETE FROM vectors WHERE num = ?`, m.Num); err != nil {
		return err
	}
	if err := tx.moveClues(m, nil); err != nil {
		return err
	}
	if err := tx.exec(`DELETE FROM ratings WHERE memory = ?`, m.ID); err != nil {
		return err
	}
	if err := tx.depart(m, act.Action); err != nil {
		return err
	}
	return tx.Log(act, m.ID, ShelfOf(m), nil)
}

func (tx *Tx) deleteRow(m *memory.Memory) error {
	tx.count(m, -1)
	if err := tx.exec(`DELETE FROM tags WHERE num = ?`, m.Num); err != nil {
		return err
	}
	return tx.exec(`DELETE FROM memories WHERE num = ?`, m.Num)
}

func (tx *Tx) depart(m *memory.Memory, action Action) error {
	shelf := ShelfOf(m)
	return tx.exec(`INSERT INTO departures VALUES (?, ?, ?, ?, ?, ?, ?, ?)`,
		m.ID, m.Num, shelf.Scope, shelf.Reader, truth(shelf.Turns), millis(m.CreatedAt), action, tx.change())
}

// Use notes that a memory was recalled. It is bookkeeping, so the log does not hold it.
func (tx *Tx) Use(id string, at time.Time) error {
	return tx.exec(`UPDATE memories SET uses = uses + 1, change = ?,
		used_at = CASE WHEN used_at < ? THEN ? ELSE used_at END WHERE id = ?`, tx.change(), millis(at), millis(at), id)
}
