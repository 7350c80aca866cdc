package background

import (
	"slices"

	"bowhead/internal/block"
	"bowhead/internal/dream"
	"bowhead/internal/gate"
	"bowhead/internal/memory"
	"bowhead/internal/notebook"
)

// A comparison has a model judge the pairs of notes that words could not: whether the later replaces the earlier.

// callPairs bounds the pairs of one call.
const callPairs = 12

// openPair returns two notes that still await a judgement, or nil.
func openPair(tx *gate.Tx, ids [2]string) ([]*memory.Memory, error) {
	pair, err := activeByIndex(tx, ids[:])
	if err != nil || slices.Contains(pair, nil) {
		return nil, err
	}
	earlier, later := pair[0], pair[1]
	linked := slices.Contains(earlier.Close, later.ID) || slices.Contains(earlier.Conflicts, later.ID)
	confirmedSince := earlier.SaidBy(tx.Now()).After(later.LastSaid())
	if !linked || confirmedSince || slices.Contains(earlier.Decided, later.ID) || max(len(earlier.Content), len(later.Content)) > maxDreamNoteBytes {
		return nil, nil
	}
	return pair, nil
}

// showPairs returns the job's first open pairs that fit so many tokens, and notes them on the lease.
func showPairs(tx *gate.Tx, job *memory.Job, room int, lease *memory.Lease) ([]dream.Pair, error) {
	var shown []dream.Pair
	for _, ids := range job.Pairs {
		pair, err := openPair(tx, ids)
		if err != nil {
			return nil, err
		}
		if pair == nil {
			continue
		}
		room -= framingTokens + block.Tokens(pair[0].Content+pair[1].Content)
		if len(shown) == callPairs || len(shown) > 0 && room < 0 {
			break
		}
		shown = append(shown, dream.Pair{ID: dream.PairID(len(shown)), Earlier: pair[0].Content, Later: pair[1].Content})
		lease.Notes = append(lease.Notes, ids[:]...)
	}
	return shown, nil
}

// finishComparison applies the judgements on pairs that are as they were shown, and goes on to the next pairs.
func finishComparison(tx *gate.Tx, job *memory.Job, lease *memory.Lease, judgements []dream.Proposal, report *memory.Report) error {
	var asked [][2]string
	for ids := range slices.Chunk(lease.Notes, 2) {
		asked = append(asked, [2]string(ids))
	}
	for _, judgement := range judgements {
		if judgement.Subject < 0 || judgement.Subject >= len(asked) {
			RefusedUnknown.addTo(report)
			continue
		}
		pair, err := openPair(tx, asked[judgement.Subject])
		if err != nil {
			return err
		}
		if pair == nil || slices.ContainsFunc(pair, func(m *memory.Memory) bool { return m.StatedAt.After(lease.At) && !m.StatedAt.After(tx.Now()) }) {
			continue
		}
		if err := applyJudgement(tx, pair[0], pair[1], judgement.Action, report); err != nil {
			return err
		}
	}
	job.Pairs = job.Pairs[slices.Index(job.Pairs, asked[len(asked)-1])+1:]
	if len(job.Pairs) == 0 {
		return conclude(tx, job, report)
	}
	job.Attempts, job.Tries = 0, 0
	if err := tx.SaveJob(job); err != nil {
		return err
	}
	return tx.SaveReport(report)
}

func applyJudgement(tx *gate.Tx, earlier, later *memory.Memory, judgement dream.Action, report *memory.Report) error {
	c := consolidation{note: later, others: []*memory.Memory{earlier}}
	inConflict := slices.Contains(earlier.Conflicts, later.ID)
	switch {
	case judgement == dream.Separate && !inConflict:
		// The pair was never shown as a possible conflict, so there is nothing to report.
		return notebook.SetLink(tx, earlier.ID, later.ID, false)
	case judgement == dream.Separate:
		c.action = memory.ChangeSeparate
	case mayReplace(tx, earlier, later):
		c.action, earlier.Cause, earlier.Review = memory.ChangeSettle, memory.CauseCompared, &memory.Review{Replaced: true}
		if later.Key == "" {
			later.Key = earlier.Key
		}
	case inConflict:
		return nil
	default:
		c.action = memory.ChangeLink
	}
	if err := consolidate(tx, &c); err != nil {
		return err
	}
	report.Changes = append(report.Changes, c.change(tx.Now()))
	return nil
}

// mayReplace is false where only a person may decide: for a pinned note, a teammate's, one that
// awaits review, and a protected one whose successor has less standing.
func mayReplace(tx *gate.Tx, earlier, later *memory.Memory) bool {
	own := earlier.Author == tx.Caller().Account && len(earlier.Backers)+len(earlier.Editors) == 0
	return own && !earlier.Pinned && earlier.Review == nil && later.Review == nil && (!earlier.Level.Standing() || later.Level.Standing())
}
