package background

import (
	"slices"

	"bowhead/internal/gate"
	"bowhead/internal/memory"
	"bowhead/internal/search"
	"bowhead/internal/statement"
)

const (
	// mostCorrections bounds those of one turn that are looked up, and correctionCandidates the turns that are read for each.
	mostCorrections      = 3
	correctionCandidates = 40
)

// repeatedCorrections returns, as offers, a turn's corrections that the user has also made in another session.
func repeatedCorrections(tx *gate.Tx, turn *memory.Memory) ([]pick, error) {
	corrections := statement.Corrections(turn.Content)
	var picks []pick
	for _, correction := range corrections[:min(len(corrections), mostCorrections)] {
		again, err := madeBefore(tx, turn, correction)
		if err != nil {
			return nil, err
		}
		if !again {
			continue
		}
		p, err := pickFrom(tx, turn, correction, memory.LevelRules, true)
		if err != nil {
			return nil, err
		}
		p.offer = true
		if p.draft != nil {
			picks = append(picks, p)
		}
	}
	return picks, nil
}

func madeBefore(tx *gate.Tx, turn *memory.Memory, correction string) (bool, error) {
	own := search.KeyOfSession(turn.Session)
	hits, err := tx.Rank(tx.Shelves([]memory.Scope{turn.Scope}, true), search.Query{Text: correction, Limit: correctionCandidates, Keep: func(m search.Meta) bool {
		return m.Level == memory.LevelTurn && m.Status == memory.StatusActive && !m.InSession(own)
	}})
	if err != nil {
		return false, err
	}
	matches, err := tx.Load(hits)
	return slices.ContainsFunc(matches, func(m gate.Match) bool {
		return m.Speaker == memory.SpeakerUser &&
			slices.ContainsFunc(statement.Corrections(m.Content), func(earlier string) bool { return statement.SameCorrection(earlier, correction) })
	}), err
}
