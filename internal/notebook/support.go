package notebook

import (
	"cmp"
	"slices"
	"strings"

	"bowhead/internal/episode"
	"bowhead/internal/gate"
	"bowhead/internal/meaning"
	"bowhead/internal/memory"
	"bowhead/internal/recall"
	"bowhead/internal/search"
	"bowhead/internal/statement"
	"bowhead/internal/store"
)

const (
	// supportTurns is how many of the user's latest turns may support an agent's write.
	supportTurns = 30
	// quotedTurns is how many of a session's latest turns are searched for anyone's words.
	quotedTurns = 60
)

// support is what the caller's conversation says for an agent's note.
type support struct {
	// turn is where it came from, if that is known.
	turn *memory.Memory
	// wording is what the user's words vouch for: the note itself, those words, or nothing.
	wording string
	// unquoted is true if there are quotes, and they do not bear the note out.
	unquoted bool
}

// supportFor looks for the quotes or, failing that, for words of the user's that are close to the note.
func supportFor(tx *gate.Tx, content string, quotes []string) (s support, err error) {
	if !tx.Caller().Witnessed {
		return s, nil
	}
	said, err := tx.UserTurns(supportTurns)
	if err != nil {
		return s, err
	}
	if len(statement.Pieces(quotes)) > 0 {
		found, err := findInConversation(tx, said, quotes)
		if err != nil {
			return s, err
		}
		if found != nil && found.Said != "" {
			s.wording = statement.Vouch(found.Said, content)
		}
		s.unquoted = found == nil || !found.Grounds(content)
		if s.wording != "" || !s.unquoted {
			s.turn = found.Turn
			return s, nil
		}
	}
	for _, turn := range said {
		if source := statement.Source(turn.Content, content); source != "" {
			return support{turn: turn, wording: statement.Vouch(source, content)}, nil
		}
	}
	return s, nil
}

func findInConversation(tx *gate.Tx, said []*memory.Memory, quotes []string) (*Evidence, error) {
	filter := tx.Here()
	filter.Levels, filter.Statuses = []memory.Level{memory.LevelTurn}, []memory.Status{memory.StatusActive}
	filter.Session, filter.Order, filter.Limit = tx.Caller().Session, store.LatestTurnFirst, quotedTurns
	var turns []*memory.Memory
	var err error
	if filter.Session != "" {
		turns, err = tx.List(filter)
	}
	for _, turn := range said {
		if !slices.Contains(memory.IDs(turns), turn.ID) {
			turns = append(turns, turn)
		}
	}
	slices.Reverse(turns)
	// The turns are stored without their secrets.
	return FindQuotes(episode.Derive(turns), []string{tx.Redact(strings.Join(quotes, "\n"))}), err
}

// weigh checks an agent's draft against the conversation. It needs a read transaction.
func (d *Draft) weigh(tx *gate.Tx, quotes []string) error {
	s, err := supportFor(tx, d.Note.Content, quotes)
	if err != nil {
		return err
	}
	if s.wording != "" && s.wording != d.Note.Content {
		d.reworded, err = d.aimsAtProtected(tx)
		if err != nil {
			return err
		}
	}
	if d.reworded {
		d.Note.Content, d.Note.Files = s.wording, recall.CitedFiles(tx, s.wording)
		if err := d.findRivals(tx); err != nil {
			return err
		}
	}
	d.Supported, d.unquoted = s.wording == d.Note.Content, s.unquoted && !d.reworded
	if s.turn != nil && !d.unquoted {
		d.Note.Turn = s.turn.ID
	}
	d.rejected, err = Rejected(tx, d.Note)
	if d.rejected != nil && d.Supported && s.turn.StatedAt.After(d.rejected.TrashedAt) {
		d.rejected = nil
	}
	return err
}

// aimsAtProtected reports whether the draft would make or replace a protected note.
func (d *Draft) aimsAtProtected(tx *gate.Tx) (bool, error) {
	note := *d.Note
	note.Scope = tx.Project().ID
	if d.Global || memory.Protected(&note) {
		return true, nil
	}
	change, err := ChangeBy(tx, &note, nil, d)
	return slices.ContainsFunc(change.Replaces, memory.Protected), err
}

// Rejected returns the note in the trash that says what note says and that a person turned down, or nil.
// It needs a read transaction.
func Rejected(tx *gate.Tx, note *memory.Memory) (*memory.Memory, error) {
	matches, err := tx.Similar(tx.Shelves(tx.Scopes(), false), note, meaning.Embedding{}, recall.SimilarCandidates, func(m search.Meta) bool {
		return m.Status == memory.StatusTrashed
	})
	var latest *memory.Memory
	for _, m := range matches {
		if m.Cause == memory.CauseRejected && (statement.Same(m.Content, note.Content) || statement.Covers(note.Content, m.Content)) &&
			m.TrashedAt.After(cmp.Or(latest, &memory.Memory{}).TrashedAt) {
			latest = m.Memory
		}
	}
	return latest, err
}
