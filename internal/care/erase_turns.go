package care

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"bowhead/internal/gate"
	"bowhead/internal/memory"
	"bowhead/internal/recall"
	"bowhead/internal/search"
	"bowhead/internal/statement"
	"bowhead/internal/store"
)

// statingMargin is how many hits in a row must fail to state a note before those below them are given up.
const statingMargin = 50

// turnsStating returns the ids of the turns that a search finds to state a note or an earlier version of it, however many.
func turnsStating(tx *gate.Tx, note *memory.Memory) ([]string, error) {
	if note.IsTurn() {
		return nil, nil
	}
	filter := store.Filter{AllAccounts: true, Scopes: []memory.Scope{note.Scope}, Levels: []memory.Level{memory.LevelTurn}}
	if note.Scope == memory.Global {
		filter.AllAccounts, filter.Account, filter.Scopes = false, note.Author, nil
	}
	counts, err := tx.Counts(filter)
	if err != nil {
		return nil, err
	}
	versions, err := recall.Ancestry(tx, note)
	if err != nil {
		return nil, err
	}
	found := map[string]bool{}
	for _, count := range counts {
		for _, version := range versions {
			if err := searchStating(tx, count.Shelf(), version, found); err != nil {
				return nil, err
			}
		}
	}
	return slices.Sorted(maps.Keys(found)), nil
}

func searchStating(tx *gate.Tx, shelf store.Shelf, note *memory.Memory, found map[string]bool) error {
	states := map[int64]bool{}
	for limit := statingMargin; ; limit *= 4 {
		hits, err := tx.Rank([]store.Shelf{shelf}, search.Query{Text: memory.Cut(note.Content, memory.MaxQuery), Limit: limit})
		if err != nil {
			return err
		}
		turns, err := tx.Load(slices.DeleteFunc(slices.Clone(hits), func(hit search.Hit) bool { return states[hit.Num] }))
		if err != nil {
			return err
		}
		for _, turn := range turns {
			if recall.States(turn.Memory, note) {
				found[turn.ID], states[turn.Num] = true, true
			}
		}
		if len(hits) < limit || !slices.ContainsFunc(hits[limit-statingMargin:], func(hit search.Hit) bool { return states[hit.Num] }) {
			return nil
		}
	}
}

// quotes finds the texts that repeat one of some notes, or a code from it. Unlike a search it has no
// ranks to fall below, and works on a backup, a trace or a queue.
type quotes struct {
	// finder turns each piece into its place in notes, between NULs, which no stored text holds.
	finder *strings.Replacer
	notes  [][]*memory.Memory
}

func quotesOf(memories map[string]*memory.Memory) quotes {
	byPiece := map[string][]*memory.Memory{}
	for _, m := range inOrder(memories) {
		if m.IsTurn() {
			continue
		}
		text := fold(strings.TrimRight(m.Content, ".。"))
		for _, piece := range append(codesIn(text), text) {
			if len(piece) >= minMatching {
				byPiece[piece] = append(byPiece[piece], m)
			}
		}
	}
	var q quotes
	var pairs []string
	// The longest come first, so that a whole note wins over a piece that begins it.
	for _, piece := range slices.SortedFunc(maps.Keys(byPiece), func(a, b string) int { return len(b) - len(a) }) {
		pairs = append(pairs, piece, "\x00"+strconv.Itoa(len(q.notes))+"\x00")
		q.notes = append(q.notes, byPiece[piece])
	}
	q.finder = strings.NewReplacer(pairs...)
	return q
}

// codesIn returns the words that give a fact away by themselves, such as a serial number. Those with
// few digits, and dates, are too common.
func codesIn(text string) []string {
	words := strings.FieldsFunc(text, func(r rune) bool {
		return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '-'
	})
	return slices.DeleteFunc(words, func(word string) bool {
		_, errDate := time.Parse(time.DateOnly, word)
		return len(word) < 6 || len(strings.Map(keepDigit, word)) < 4 || errDate == nil
	})
}

func keepDigit(r rune) rune {
	if unicode.IsDigit(r) {
		return r
	}
	return -1
}

// in reports whether a text states one of the notes that pass a test.
func (q quotes) in(text string, test func(note *memory.Memory) bool) bool {
	if len(q.notes) == 0 {
		return false
	}
	parts := strings.Split(q.finder.Replace(fold(strings.ReplaceAll(text, "\x00", " "))), "\x00")
	for i := 1; i < len(parts); i += 2 {
		place, _ := strconv.Atoi(parts[i])
		if slices.ContainsFunc(q.notes[place], func(note *memory.Memory) bool { return test(note) && statement.States(text, note.Content) }) {
			return true
		}
	}
	return false
}

func anyNote(*memory.Memory) bool { return true }

// turnsQuoting reads all of an account's turns, and returns the ids of those that repeat one of the notes.
func turnsQuoting(tx *gate.Tx, account string, q quotes) (ids []string, err error) {
	if len(q.notes) == 0 {
		return nil, nil
	}
	filter := store.Filter{Account: account, AllAccounts: account == "", Levels: []memory.Level{memory.LevelTurn}}
	for _, notes := range q.notes {
		for _, note := range notes {
			if !slices.Contains(filter.Scopes, note.Scope) {
				filter.Scopes = append(filter.Scopes, note.Scope)
			}
		}
	}
	if slices.Contains(filter.Scopes, memory.Global) {
		filter.Scopes = nil
	}
	err = eachMatch(tx, filter, "", func(turn *memory.Memory) {
		nearby := func(note *memory.Memory) bool {
			return note.Scope == turn.Scope || note.Scope == memory.Global && note.Author == turn.Author
		}
		if slices.ContainsFunc(textsOf(turn), func(text string) bool { return text != "" && q.in(text, nearby) }) {
			ids = append(ids, turn.ID)
		}
	})
	return ids, err
}

// dropCards clears what a model wrote about the sessions that lose a turn, since it may retell that turn.
func dropCards(tx *gate.Tx, doomed map[string]*memory.Memory) error {
	type session struct{ author, id string }
	done := map[session]bool{}
	for _, m := range inOrder(doomed) {
		if !m.IsTurn() || m.Session == "" || done[session{m.Author, m.Session}] {
			continue
		}
		done[session{m.Author, m.Session}] = true
		kept, err := tx.List(store.Filter{Account: m.Author, Session: m.Session, Levels: []memory.Level{memory.LevelTurn}})
		if err != nil {
			return err
		}
		for _, turn := range kept {
			if t := turn.Trace; t != nil && t.Card+t.Handover != "" {
				t.Card, t.Handover = "", ""
				if err := tx.Save(store.ActionRedact, turn); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// addQuotingTurns reads every turn, so it is kept out of the store's write lock.
func addQuotingTurns(tx *gate.Tx, doomed map[string]*memory.Memory, s *target) error {
	if s.project.ID != "" {
		return nil
	}
	ids, err := turnsQuoting(tx, tx.Caller().Account, s.quotes)
	if err != nil {
		return err
	}
	s.turns = append(s.turns, ids...)
	return addStatingTurns(tx, doomed, s)
}

func addSourceTurns(tx *gate.Tx, doomed map[string]*memory.Memory) error {
	for _, note := range inOrder(doomed) {
		if note.Turn == "" {
			continue
		}
		found, err := tx.ByID(note.Turn)
		if err != nil {
			return err
		}
		// An imported note can name any id as its turn.
		if turn := found[note.Turn]; turn != nil && turn.IsTurn() && turn.Author == note.Author {
			doomed[turn.ID] = turn
		}
	}
	return nil
}

func addStatingTurns(tx *gate.Tx, doomed map[string]*memory.Memory, s *target) error {
	turns, err := tx.ByID(s.turns...)
	// Otherwise anyone could write a note to learn whether a teammate has said the same, or to erase that.
	maps.DeleteFunc(turns, func(_ string, turn *memory.Memory) bool {
		return tx.Caller().Account != "" && turn.Author != tx.Caller().Account
	})
	maps.Copy(doomed, turns)
	return err
}
