package sessions

import (
	"slices"

	"bowhead/internal/episode"
	"bowhead/internal/gate"
	"bowhead/internal/memory"
)

// Writer is a turn in answer to which some lines were written.
type Writer struct {
	*memory.Memory
	// Lines are places in the list that was asked about.
	Lines []int
}

// Changed reports whether the turn's trace has a change to this file.
func (w Writer) Changed(file string) bool {
	return slices.ContainsFunc(w.Trace.Steps, func(s memory.Step) bool { return s.File == file })
}

// Writers returns the turns that wrote most of some lines, given by their hashes, latest first.
func Writers(tx *gate.Tx, lines []memory.Clue, limit int) ([]Writer, error) {
	salts, err := tx.Salts(tx.Project().ID)
	if err != nil {
		return nil, err
	}
	var writers []Writer
	for _, salt := range salts {
		places := map[memory.Clue][]int{}
		var anchors []memory.Clue
		for i, anchor := range episode.Anchors(lines, salt) {
			if lines[i] == 0 {
				continue
			}
			places[anchor] = append(places[anchor], i)
			if len(places[anchor]) == 1 {
				anchors = append(anchors, anchor)
			}
		}
		leads, err := tx.Follow(anchors, limit)
		if err != nil {
			return nil, err
		}
		for _, lead := range leads {
			w := Writer{Memory: lead.Memory}
			for _, anchor := range lead.Clues {
				w.Lines = append(w.Lines, places[anchor]...)
			}
			writers = append(writers, w)
		}
	}
	slices.SortStableFunc(writers, func(a, b Writer) int { return memory.LatestFirst(a.Memory, b.Memory) })
	return writers, nil
}
