package engine

import (
	"reflect"
	"testing"
	"time"

	"bowhead/internal/memory"
)

func TestUndoingADecisionPutsEveryNoteBack(t *testing.T) {
	k := newKit(t)
	old := do(k, k.Remember, k.user, RememberRequest{Content: "Always squash.", Level: memory.LevelRules, Key: "merge", Tags: []string{"git"}, Pinned: true}).ID
	k.say("s", "Tidy the receipts.")
	held := do(k, k.Remember, k.agent("s"), RememberRequest{Content: "Always rebase.", Supersedes: []string{old}}).ID
	earlier, later := k.remember("Rate limits are 60 requests a minute."), k.remember("Rate limits are 120 requests a minute.")
	state := func() (notes []memory.Memory) {
		for _, id := range []string{old, held, earlier, later} {
			m := k.show(id).Memory
			m.UpdatedAt, m.ChangedAt = time.Time{}, time.Time{}
			notes = append(notes, m)
		}
		return notes
	}
	before := state()
	for i, c := range []struct {
		id     string
		decide func()
	}{
		{held, func() { do(k, k.Decide, k.user, DecideRequest{IDs: []string{held}, Approve: true}) }},
		{held, func() { do(k, k.Decide, k.user, DecideRequest{IDs: []string{held}}) }},
		{later, func() { do(k, k.Settle, k.user, SettleRequest{Keep: earlier, Other: later}) }},
		{later, func() { do(k, k.Settle, k.user, SettleRequest{Keep: earlier, Other: later, Both: true}) }},
	} {
		c.decide()
		decided := state()
		do(k, k.UndoDecision, k.user, IDRequest{ID: c.id})
		if after := state(); reflect.DeepEqual(decided, before) || !reflect.DeepEqual(after, before) {
			t.Errorf("decision %d: after the undo the notes are\n%+v, want\n%+v", i, after, before)
		}
		refused(k, memory.NotFound, k.UndoDecision, k.user, IDRequest{ID: c.id})
	}
	do(k, k.Decide, k.user, DecideRequest{IDs: []string{held}, Approve: true})
	do(k, k.Update, k.user, UpdateRequest{IDs: []string{held}, Patch: Patch{Title: new("Merging")}})
	refused(k, memory.Changed, k.UndoDecision, k.user, IDRequest{ID: old})
}
