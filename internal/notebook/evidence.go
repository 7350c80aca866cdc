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
	// mostPieces bounds the quotes of one note, each of which is looked for in every turn.
	mostPieces = 16
)

// Evidence is where some quotes stand in one episode.
type Evidence struct {
	Episode episode.Episode
	// Turn is the last of the user's turns that is quoted, or else the last of any.
	Turn *memory.Memory
	// Passages are the whole sentences around each quote.
	Passages []string
	// Said are those of them that are the user's own words, joined.
	Said string
}

func checkQuotes(quotes []string) error {
	return memory.CheckSize("the quote", strings.Join(quotes, "\n"), memory.MaxQuery)
}

// FindQuotes returns the latest episode that holds all the quotes, or nil.
func FindQuotes(episodes []episode.Episode, quotes []string) *Evidence {
	pieces := statement.Pieces(quotes)
	if len(pieces) == 0 || len(pieces) > mostPieces {
		return nil
	}
	for _, e := range slices.Backward(episodes) {
		found := &Evidence{Episode: e}
		if !slices.ContainsFunc(pieces, func(piece string) bool { return !found.add(piece) }) {
			return found
		}
	}
	return nil
}

// add looks for a quote in the user's own words, and then in all the rest.
func (ev *Evidence) add(quote string) bool {
	turns := ev.Episode.Turns()
	for _, turn := range slices.Backward(turns) {
		if turn.Speaker != memory.SpeakerUser {
			continue
		}
		if said := statement.Said(turn.Content, quote); said != "" {
			if ev.Said == "" || turn.Position > ev.Turn.Position {
				ev.Turn = turn
			}
			if !strings.Contains(ev.Said, said) {
				ev.Said = strings.TrimSpace(ev.Said + " " + said)
			}
			ev.Passages = append(ev.Passages, said)
			return true
		}
	}
	for _, turn := range slices.Backward(turns) {
		if passage := statement.Passage(TextOf(turn), quote); passage != "" {
			if ev.Said == "" && (ev.Turn == nil || turn.Position > ev.Turn.Position) {
				ev.Turn = turn
			}
			ev.Passages = append(ev.Passages, passage)
			return true
		}
	}
	return false
}

// Grounds reports whether a note could have been drawn from the evidence.
func (ev *Evidence) Grounds(note string) bool {
	return statement.Grounded(EpisodeText(ev.Episode), ev.Passages, note)
}

// EpisodeText returns all that an episode says.
func EpisodeText(e episode.Episode) string {
	var text strings.Builder
	for _, turn := range e.Turns() {
		text.WriteString(TextOf(turn) + "\n")
	}
	return text.String() + e.Branch()
}

// TextOf returns a turn's words, with a line for each step of its trace.
func TextOf(turn *memory.Memory) string {
	lines := []string{turn.Content}
	if turn.Trace != nil {
		for _, step := range turn.Trace.Steps {
			lines = append(lines, StepLine(step))
		}
	}
	return strings.Join(lines, "\n")
}

// StepLine returns a step as a model is shown it, and may quote it.
func StepLine(step memory.Step) string {
	switch {
	case step.File != "":
		return "changed " + step.File
	case step.Failed:
		return step.Command + memory.TraceFailed + strings.Join(strings.Fields(step.Error), " ")
	}
	return step.Command
}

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

// echoes reports whether the draft is an agent's repeat of a note that its session was shown.
func (d *Draft) echoes(tx *gate.Tx, repeat *memory.Memory) (bool, error) {
	caller := tx.Caller()
	if repeat == nil || repeat.Status != memory.StatusActive || d.Supported || !caller.Writer.IsModel() || caller.Session == "" {
		return false, nil
	}
	records, err := tx.Records(store.RecordFilter{Author: caller.Account, Session: caller.Session, Brief: true})
	return slices.ContainsFunc(append(records, d.unwritten...), func(r memory.Record) bool {
		return r.Author == caller.Account && r.Session == caller.Session && slices.Contains(r.Shown, repeat.ID)
	}), err
}
