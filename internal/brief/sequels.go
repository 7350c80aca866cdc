package brief

import (
	"slices"
	"strings"

	"bowhead/internal/episode"
	"bowhead/internal/gate"
	"bowhead/internal/memory"
	"bowhead/internal/recall"
	"bowhead/internal/search"
	"bowhead/internal/sessions"
)

// A sequel is looked for among the latest changes to an episode's first files.
const sequelFiles, sequelTurns = 3, 6

// withSequels adds what later became of the best card's work, without which the card could mislead.
func withSequels(tx *gate.Tx, v *view, r request, cards []*card) ([]*card, error) {
	if len(cards) == 0 {
		return nil, nil
	}
	turn, err := lastWord(tx, cards[0])
	focus := episode.Focus{Open: true}
	if turn == nil && err == nil {
		focus = episode.Focus{Words: r.words}
		turn, err = laterChange(tx, cards[0])
	}
	if turn == nil {
		return cards, err
	}
	sequel, err := cardAround(tx, v, turn, focus, memory.ReasonSequel)
	if sequel == nil || slices.ContainsFunc(cards, func(c *card) bool { return c.Find(turn.ID) >= 0 }) {
		return cards, err
	}
	return slices.Insert(cards, 1, sequel), nil
}

// lastWord returns the last turn on the card's branch if that is not merged. It says what is open, or why the work was given up.
func lastWord(tx *gate.Tx, c *card) (*memory.Memory, error) {
	if fate, err := recall.FateOf(tx, c.Branch()); fate != recall.FateOpen && fate != recall.FateAbandoned {
		return nil, err
	}
	turns, err := tx.Follow([]memory.Clue{memory.BranchClue(c.Branch())}, 1)
	if len(turns) == 0 {
		return nil, err
	}
	return turns[0].Memory, err
}

// laterChange returns the latest turn that changed one of the card's files and speaks of a figure
// on the card, as "2048 is too much, make it 1024" does.
func laterChange(tx *gate.Tx, c *card) (*memory.Memory, error) {
	files := c.Files()
	var clues []memory.Clue
	for _, file := range files[:min(len(files), sequelFiles)] {
		clues = append(clues, memory.FileClue(file))
	}
	turns, err := tx.Follow(clues, sequelTurns)
	if err != nil {
		return nil, err
	}
	values := slices.DeleteFunc(search.Words(c.text), func(w search.Word) bool {
		return !w.Specific() || strings.Trim(w.Text, "0123456789") != ""
	})
	for _, turn := range turns {
		if !turn.CreatedAt.After(c.EndedAt()) || len(turn.Content) > memory.MaxField {
			continue
		}
		e, err := sessions.EpisodeOf(tx, turn.Memory)
		if err != nil || len(e.Exchanges) == 0 {
			return nil, err
		}
		said := search.VocabularyOf(e.Card(episode.Focus{Turn: turn.ID, NoFiles: true}).Text)
		if slices.ContainsFunc(values, func(w search.Word) bool { return said.Holds(w) == 1 }) {
			return turn.Memory, nil
		}
	}
	return nil, nil
}
