package notebook

import (
	"slices"
	"strings"

	"bowhead/internal/episode"
	"bowhead/internal/memory"
	"bowhead/internal/statement"
)

// mostPieces bounds the quotes of one note, each of which is looked for in every turn.
const mostPieces = 16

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
