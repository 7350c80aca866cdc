package notebook

import (
	"slices"

	"bowhead/internal/episode"
	"bowhead/internal/gate"
	"bowhead/internal/memory"
	"bowhead/internal/recall"
	"bowhead/internal/store"
)

// branchRules returns the rules of the caller's project that were said on another branch than this one or the trunk.
func branchRules(tx *gate.Tx) ([]*memory.Memory, error) {
	if tx.Project().ID == "" || tx.Standpoint().Root == "" {
		return nil, nil
	}
	filter := tx.ActiveNotes()
	filter.Scopes, filter.Levels, filter.Limit = []memory.Scope{tx.Project().ID}, standingLevels(), comparedRules
	rules, err := tx.List(filter)
	return slices.DeleteFunc(rules, func(m *memory.Memory) bool { return episode.IsTrunk(m.Branch) || !m.OffBranch(tx.Standpoint().Branch) }), err
}

func standingLevels() []memory.Level {
	return []memory.Level{memory.LevelSoul, memory.LevelUser, memory.LevelRules}
}

// abandonedRules returns the rules that have left the opening block with their branch.
func abandonedRules(tx *gate.Tx) ([]recall.Entry, error) {
	rules, err := branchRules(tx)
	if err != nil {
		return nil, err
	}
	var abandoned []*memory.Memory
	for _, rule := range rules {
		if is, err := recall.Abandoned(tx, rule); err != nil {
			return nil, err
		} else if is && len(abandoned) < reviewLimit {
			abandoned = append(abandoned, rule)
		}
	}
	entries, err := recall.EntriesOf(tx, abandoned)
	return entries.Entries, err
}

// AdoptMergedRules gives the whole project the rules of branches whose work has reached the trunk.
// Later edits will take that work's lines out of the tree, and Git's history is slow to search.
func AdoptMergedRules(tx *gate.Tx) error {
	if branch := tx.Standpoint().Branch; branch == "" || !episode.IsTrunk(branch) {
		return nil
	}
	rules, err := branchRules(tx)
	if err != nil {
		return err
	}
	for _, rule := range rules {
		fate, err := recall.FateOf(tx, rule.Branch)
		if err == nil && (fate == recall.FateHere || fate == recall.FateMerged) {
			rule.Adopted = true
			err = tx.Save(store.ActionLink, rule)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
