package gate

import (
	"slices"
	"time"

	"bowhead/internal/memory"
	"bowhead/internal/store"
)

// maxLeads bounds the work of one look for clues. The latest leads are the ones that are followed.
const maxLeads = 5000

// leadsPerTurn leaves room for teammates' turns, which share the table.
const leadsPerTurn = 20

// Lead is one of the caller's turns, with those of the clues looked for that its trace holds.
type Lead struct {
	*memory.Memory
	Clues []memory.Clue
}

// Follow returns the caller's active turns in its project that some clues lead to, latest first.
// Of more than limit turns it keeps those that hold the most clues.
func (tx *Tx) Follow(clues []memory.Clue, limit int) ([]Lead, error) {
	found, err := tx.store.Leads(tx.project.ID, clues, min(maxLeads, len(clues)*limit*leadsPerTurn))
	if err != nil {
		return nil, err
	}
	leads, err := tx.turnsOf(found, limit)
	slices.SortStableFunc(leads, func(a, b Lead) int { return memory.LatestFirst(a.Memory, b.Memory) })
	return leads, err
}

// FollowSince is Follow for the earliest turns since a time, earliest first.
func (tx *Tx) FollowSince(clue memory.Clue, since time.Time, limit int) ([]Lead, error) {
	found, err := tx.store.LeadsSince(tx.project.ID, clue, since, limit*leadsPerTurn)
	if err != nil {
		return nil, err
	}
	return tx.turnsOf(found, limit)
}

func (tx *Tx) turnsOf(found []store.Lead, limit int) ([]Lead, error) {
	held := map[int64][]memory.Clue{}
	var nums []int64
	for _, lead := range found {
		if held[lead.Num] == nil {
			nums = append(nums, lead.Num)
		}
		held[lead.Num] = append(held[lead.Num], lead.Clue)
	}
	slices.SortStableFunc(nums, func(a, b int64) int { return len(held[b]) - len(held[a]) })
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
	return leads, nil
}
