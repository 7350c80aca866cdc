package brief

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"bowhead/internal/episode"
	"bowhead/internal/gate"
	"bowhead/internal/memory"
	"bowhead/internal/recall"
	"bowhead/internal/search"
)

// A sequel is looked for among the latest changes to an episode's first files.
const sequelFiles, sequelTurns = 3, 6

// withSequels adds what later became of each card's work, without which the card could mislead.
func withSequels(tx *gate.Tx, v *view, r request, cards []*card) ([]*card, error) {
	var all []*card
	for _, c := range cards {
		sequel, err := howLeft(tx, v, c)
		if sequel == nil && err == nil {
			sequel, err = laterChange(tx, v, r, c)
		}
		if err != nil {
			return nil, err
		}
		for _, next := range []*card{c, sequel} {
			if next != nil && !slices.ContainsFunc(all, func(other *card) bool { return other.Find(next.request.ID) >= 0 }) {
				all = append(all, next)
			}
		}
	}
	return all, nil
}

// howLeft returns the last work on the card's branch if that is not merged. It says what is open, or why the work was given up.
func howLeft(tx *gate.Tx, v *view, c *card) (*card, error) {
	fate, err := recall.FateOf(tx, c.Branch())
	if fate != recall.FateOpen && fate != recall.FateAbandoned {
		return nil, err
	}
	turns, err := tx.Follow([]memory.Clue{memory.BranchClue(c.Branch())}, 1)
	if len(turns) == 0 {
		return nil, err
	}
	episodes, err := workOn(tx, c.Branch(), turns[0].Memory)
	if len(episodes) == 0 {
		return nil, err
	}
	left, at := lastWork(episodes)
	ending := left.Card(episode.Focus{Open: true})
	afterFailure := at > 0 && hasFailure(episodes[at-1])
	// People often stop after a failure without deleting the branch.
	givenUp := fate == recall.FateAbandoned || afterFailure && len(left.Files()) == 0 && !episode.LeavesOpen(ending.Text)
	if givenUp && at > 0 && !hasFailure(left) && (afterFailure || !ending.Explains) {
		// That only gave the order to drop it. The reason came before.
		left.Exchanges = slices.Concat(episodes[at-1].Exchanges, left.Exchanges)
	}
	if v.seesEpisode(left) {
		return nil, nil
	}
	if givenUp {
		return cardOf(tx, left, episode.Focus{Turn: left.First().ID, Tokens: promptCardTokens, Failure: true}, memory.ReasonSequel)
	}
	sequel, err := cardOf(tx, left, episode.Focus{Open: true}, memory.ReasonSequel)
	if sequel == nil || endsInPlainEdit(sequel) {
		return nil, err
	}
	return sequel, err
}

func hasFailure(e episode.Episode) bool {
	return slices.ContainsFunc(e.Steps(), func(s memory.Step) bool { return s.Failed })
}

// endsInPlainEdit reports whether a branch's last work is only one more change, which says nothing of how it was left.
func endsInPlainEdit(c *card) bool {
	last := c.Exchanges[len(c.Exchanges)-1]
	return len(episode.FilesOf(last.Trace().Steps)) > 0 && !last.Objects() && !episode.LeavesOpen(c.text) && stillFailing(c.Steps()) == ""
}

// laterChange returns the latest episode that changed one of the card's files and may have changed
// a figure on it, as "2048 is too much, make it 1024" does.
func laterChange(tx *gate.Tx, v *view, r request, c *card) (*card, error) {
	files, figures := c.Files(), figuresIn(c.text)
	if len(figures) == 0 {
		return nil, nil
	}
	var clues []memory.Clue
	for _, file := range files[:min(len(files), sequelFiles)] {
		clues = append(clues, memory.FileClue(file))
	}
	turns, err := tx.Follow(clues, sequelTurns)
	if err != nil {
		return nil, err
	}
	turns = slices.DeleteFunc(turns, func(turn gate.Lead) bool { return !turn.CreatedAt.After(c.EndedAt()) })
	// In a file that seldom changes, one more figure is most likely the same one.
	seldom := len(files) <= sequelFiles && len(turns) <= sequelTurns/2
	for _, turn := range turns {
		if len(turn.Content) > memory.MaxField {
			continue
		}
		later, err := cardAround(tx, v, turn.Memory, episode.Focus{Words: r.words, Figures: true}, memory.ReasonSequel)
		if err != nil {
			return nil, err
		}
		if later == nil {
			continue
		}
		own, said := figuresIn(later.text), search.VocabularyOf(later.text)
		sameFigure := slices.ContainsFunc(own, func(figure string) bool { return len(figure) > 1 && slices.Contains(figures, figure) })
		sameSubject := slices.ContainsFunc(r.words, func(w search.Word) bool { return w.Weight > 0 && !w.Name && said.Holds(w) == 1 })
		if len(own) > 0 && (sameFigure || sameSubject || seldom && len(later.Files()) <= sequelFiles) {
			return later, nil
		}
	}
	return nil, nil
}

// figuresIn returns the numbers that a text gives as amounts, and not in a name, a place in a file or a list.
func figuresIn(text string) (figures []string) {
	text, _, _ = strings.Cut(text, episode.FilesLabel)
	for _, found := range figure().FindAllStringSubmatch(text, -1) {
		figures = append(figures, found[1])
	}
	return figures
}

var figure = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:[a-z>=] |[^\x00-\x7f…] ?|[$=(])(\d+(?:[.,]\d+)*)`)
})
