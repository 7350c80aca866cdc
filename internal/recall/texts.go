package recall

import (
	"bytes"
	"cmp"
	"slices"
	"sort"
	"sync"

	"bowhead/internal/gate"
	"bowhead/internal/memory"
	"bowhead/internal/store"
)

// textBytes is how much text is kept beyond that of the shelves being searched.
const textBytes = 64 << 20

// texts keeps the notes' texts in memory, since the database takes most of a second to read 100,000.
// It only proposes: it still has earlier wordings and notes that have left, so the store has the last word.
type texts struct {
	mu      sync.Mutex
	epoch   string
	shelves map[store.Shelf]*shelfText
}

// shelfText is a shelf's texts one after the other, in the form of store.AppendLowered.
type shelfText struct {
	change int64
	text   []byte
	notes  []noteText
}

type noteText struct {
	num, createdAt int64
	// end is where its text ends, which is where the next begins.
	end int
}

// holding returns the numbers of the notes on some shelves that may hold every word, newest first.
func (t *texts) holding(tx *gate.Tx, shelves []store.Shelf, words []string) ([]int64, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.makeRoom(tx.Head().Epoch, shelves)
	var found []noteText
	for _, shelf := range shelves {
		if t.shelves[shelf] == nil {
			t.shelves[shelf] = &shelfText{}
		}
		if err := t.shelves[shelf].catchUp(tx, shelf); err != nil {
			return nil, err
		}
		found = append(found, t.shelves[shelf].holding(words)...)
	}
	slices.SortFunc(found, func(a, b noteText) int {
		return cmp.Or(cmp.Compare(b.createdAt, a.createdAt), cmp.Compare(b.num, a.num))
	})
	nums := make([]int64, len(found))
	for i, note := range found {
		nums[i] = note.num
	}
	return slices.Compact(nums), nil
}

func (t *texts) makeRoom(epoch string, wanted []store.Shelf) {
	if t.shelves == nil || t.epoch != epoch {
		t.epoch, t.shelves = epoch, map[store.Shelf]*shelfText{}
	}
	var kept int
	for shelf, s := range t.shelves {
		if slices.Contains(wanted, shelf) {
			continue
		}
		kept += cap(s.text)
		if kept > textBytes {
			delete(t.shelves, shelf)
		}
	}
}

func (s *shelfText) catchUp(tx *gate.Tx, shelf store.Shelf) error {
	if tx.Head().Change <= s.change {
		return nil
	}
	notes, err := tx.Count(store.Filter{Account: tx.Caller().Account, Scopes: []memory.Scope{shelf.Scope}, Levels: memory.NoteLevels()})
	if err != nil {
		return err
	}
	if len(s.notes) > 2*notes {
		// Most of it is out of date.
		*s = shelfText{}
	}
	err = tx.TextsSince(shelf, s.change, func(num, createdAt int64, content []byte) {
		s.text = append(store.AppendLowered(s.text, content), '\n')
		s.notes = append(s.notes, noteText{num, createdAt, len(s.text)})
	})
	if err == nil {
		s.change = tx.Head().Change
	}
	return err
}

func (s *shelfText) holding(words []string) (found []noteText) {
	parts := make([][]byte, len(words))
	for i, word := range words {
		parts[i] = store.AppendLowered(nil, []byte(word))
	}
	longest := slices.MaxFunc(parts, func(a, b []byte) int { return len(a) - len(b) })
	for from := 0; ; {
		at := bytes.Index(s.text[from:], longest)
		if at < 0 {
			return found
		}
		i := sort.Search(len(s.notes), func(i int) bool { return s.notes[i].end > from+at })
		var start int
		if i > 0 {
			start = s.notes[i-1].end
		}
		from = s.notes[i].end
		if !slices.ContainsFunc(parts, func(part []byte) bool { return !bytes.Contains(s.text[start:from], part) }) {
			found = append(found, s.notes[i])
		}
	}
}
