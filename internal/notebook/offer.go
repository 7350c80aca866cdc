package notebook

import (
	"slices"

	"bowhead/internal/gate"
	"bowhead/internal/memory"
	"bowhead/internal/statement"
	"bowhead/internal/store"
)

// comparedRules bounds the rules, the newest first, that are read to weigh an offer or a branch.
const comparedRules = 500

// Offer lists a correction for review as a rule, unless it is one already, or has been offered. Until
// it is approved it stays in the archive, out of use.
func Offer(tx *gate.Tx, d *Draft) error {
	filter := tx.Here()
	filter.Levels = standingLevels()
	filter.Statuses, filter.Limit = memory.Statuses(), comparedRules
	rules, err := tx.List(filter)
	if err != nil || slices.ContainsFunc(rules, func(rule *memory.Memory) bool {
		return statement.SameCorrection(rule.Content, d.Note.Content) || statement.Covers(rule.Content, d.Note.Content)
	}) {
		return err
	}
	note := d.Note
	note.Scope, err = tx.OwnScope()
	if err != nil {
		return err
	}
	note.ID, note.CreatedAt, note.StatedAt, note.UsedAt = memory.NewID(tx.Now()), d.SaidAt, d.SaidAt, d.SaidAt
	// It was said in two sessions, so it is not one branch's.
	note.Status, note.Corrected, note.Branch = memory.StatusArchived, true, ""
	note.Review = &memory.Review{Offered: true, Held: true, Level: memory.LevelRules}
	return tx.Save(store.ActionRemember, note)
}
