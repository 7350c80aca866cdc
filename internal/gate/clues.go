package gate

import (
	"slices"

	"bowhead/internal/memory"
)

// maxLeads bounds the work of one look for clues. The latest leads are the ones that are followed.
const maxLeads = 5000

// Lead is one of the caller's turns, with those of the clues looked for that its trace holds.
type Lead struct {
	*memory.Memory
	Clues []memory.Clue
}

// Follow returns the caller's active turns in its project that some clues lead to, latest first.
// Of more than limit turns it keeps those that hold the most clues.
func (tx *Tx) Follow(clues []memory.Clue, limit int) ([]Lead, error) {
	found, err := tx.store.Leads(tx.project.ID, clues, maxLeads)
	if err != nil {
		return nil, err
	}
	held := map[int64][]memory.Clue{}
	var nums []int64
	for _, lead := range found {
		if held[lead.Num] == nil {
			nums = append(nums, lead.Num)
		}
		held[lead.Num] = append(held[lead.Num], lead.Clue)
	}
	slices.SortStableFunc(nums, func(a, b int64) int { return len(held[b]) - len(held[a]) })
	// Teammates' turns share the table, so more than limit may have to be looked at.
	var leads []Lead
	for batch := range slices.Chunk(nums, limit) {
		turns, err := tx.store.ByNum(batch)
		if err != nil {
			return nil, err
		}
		for _, num := range batch {
			if m := turns[num]; m != nil && m.Status == memory.StatusActive && tx.MayRead(m) && len(leads) < limit {
				leads = append(leads, Lead{m, held[num]})
			}
		}
		if len(leads) == limit {
			break
		}
	}
	slices.SortStableFunc(leads, func(a, b Lead) int { return memory.LatestFirst(a.Memory, b.Memory) })
	return leads, nil
}
