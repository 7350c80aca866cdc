package store

import (
	"database/sql"
	"fmt"
	"maps"
	"slices"

	"bowhead/internal/memory"
	"bowhead/internal/search"
)

// Shelf is the memories that are indexed together: the notes, or the turns, of one scope that
// the same people may read.
type Shelf struct {
	Scope memory.Scope
	// Reader is the one account that may read the shelf. It is empty for a project's notes,
	// which its members share, and for everything in a local store.
	Reader string
	Turns  bool
}

// ShelfOf returns m's shelf. Turns and global notes are private to their author.
func ShelfOf(m *memory.Memory) Shelf { return NewShelf(m.Scope, m.Author, m.IsTurn()) }

// NewShelf returns the shelf on which an account finds the notes, or the turns, of a scope.
func NewShelf(scope memory.Scope, account string, turns bool) Shelf {
	if !turns && scope != memory.Global {
		account = ""
	}
	return Shelf{Scope: scope, Reader: account, Turns: turns}
}

const onShelfSince = ` WHERE scope = ? AND reader = ? AND is_turn = ? AND change > ?`

func (s Shelf) since(change int64) []any { return []any{s.Scope, s.Reader, truth(s.Turns), change} }

// Departed returns the memories that left a shelf after a change. One may have come back since,
// so apply these before Changed.
func (tx *Tx) Departed(shelf Shelf, after int64) ([]int64, error) {
	return collect(tx, scanOne[int64], `SELECT num FROM departures`+onShelfSince, shelf.since(after)...)
}

// HasChanged reports whether at least so many memories on a shelf were written after a change.
func (tx *Tx) HasChanged(shelf Shelf, after int64, atLeast int) (bool, error) {
	found, err := collect(tx, scanOne[int64], `SELECT 1 FROM memories`+onShelfSince+` LIMIT 1 OFFSET ?`, append(shelf.since(after), atLeast-1)...)
	return len(found) > 0, err
}

// Changed calls put for each memory on a shelf that was written after a change.
func (tx *Tx) Changed(shelf Shelf, after int64, put func(search.Doc)) error {
	outdated := map[int64]search.Doc{}
	err := tx.each(`SELECT num, level, status, pinned, importance, session, speaker, position,
		stated_at, used_at, superseded_at, analyser, terms FROM memories`+onShelfSince, shelf.since(after),
		func(rows *sql.Rows) error {
			var doc search.Doc
			var level, status string
			var pinned, importance, stated, used, superseded, analyser int64
			err := rows.Scan(&doc.Num, &level, &status, &pinned, &importance, &doc.Session, &doc.Speaker,
				&doc.Position, &stated, &used, &superseded, &analyser, &doc.Terms)
			if err != nil {
				return fmt.Errorf("read a memory's terms: %w", err)
			}
			doc.Level, doc.Status, doc.Pinned, doc.Importance = memory.Level(level), memory.Status(status), pinned != 0, int(importance)
			doc.StatedAt, doc.UsedAt, doc.SupersededAt = fromMillis(stated), fromMillis(used), fromMillis(superseded)
			if analyser == search.Analyser {
				put(doc)
			} else {
				outdated[doc.Num] = doc
			}
			return nil
		})
	if err != nil {
		return err
	}
	// Terms from another version of Bowhead would not meet this one's queries.
	memories, err := tx.ByNum(slices.Collect(maps.Keys(outdated)))
	for num, m := range memories {
		doc := outdated[num]
		doc.Terms = search.Analyse(m)
		put(doc)
	}
	return err
}

// Terms returns a memory's analysed terms.
func (tx *Tx) Terms(num int64) ([]byte, error) {
	var terms []byte
	if err := tx.queryRow(`SELECT terms FROM memories WHERE num = ?`, num).Scan(&terms); err != nil {
		return nil, fmt.Errorf("read a memory's terms: %w", err)
	}
	return terms, nil
}
