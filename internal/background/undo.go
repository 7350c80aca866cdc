package background

import (
	"context"
	"slices"

	"bowhead/internal/gate"
	"bowhead/internal/memory"
	"bowhead/internal/notebook"
	"bowhead/internal/store"
)

// UndoDream takes back all that a dream, a selection or a reflection did, and stops it if it is
// still under way. A change whose notes have been edited, pinned, replaced or forgotten since stays, and is marked so.
// It can be undone later, once they are as they were.
func (room *Room) UndoDream(ctx context.Context, caller gate.Caller, req gate.IDRequest) (Reports, error) {
	return gate.Write(ctx, room.gate, caller, func(tx *gate.Tx) (Reports, error) {
		if err := tx.RequirePerson("undo a dream"); err != nil {
			return Reports{}, err
		}
		report, err := getReport(tx, req.ID)
		if err != nil {
			return Reports{}, err
		}
		switch {
		case report.DryRun:
			return Reports{}, memory.Errorf(memory.Invalid, "%s was a dry run, which changed nothing", report.ID)
		case report.State == memory.ReportUndone && !slices.ContainsFunc(report.Changes, func(c memory.Change) bool { return c.Stayed }):
			return Reports{}, memory.Errorf(memory.Invalid, "%s has been undone already", report.ID)
		}
		changed := len(report.Changes) == 0 || report.State == memory.ReportWaiting
		for i, change := range slices.Backward(report.Changes) {
			if report.State == memory.ReportUndone && !change.Stayed {
				continue
			}
			undone, err := undo(tx, change)
			if err != nil {
				return Reports{}, err
			}
			if undone {
				if err := markDecided(tx, change); err != nil {
					return Reports{}, err
				}
			}
			report.Changes[i].Stayed, changed = !undone, changed || undone
		}
		if !changed {
			return reportsOf(tx, []*memory.Report{report})
		}
		report.State = memory.ReportUndone
		if err := unmarkDreamt(tx, report); err != nil {
			return Reports{}, err
		}
		if err := tx.DeleteJob(report.ID); err != nil {
			return Reports{}, err
		}
		if err := tx.SaveReport(report); err != nil {
			return Reports{}, err
		}
		return reportsOf(tx, []*memory.Report{report})
	})
}

func undo(tx *gate.Tx, change memory.Change) (undone bool, err error) {
	found, err := tx.GetAll(append([]string{change.Note}, change.Others...)...)
	note := found[change.Note]
	if err != nil || note == nil || note.StatedAt.After(change.At) {
		return false, err
	}
	switch {
	case change.Action == memory.ChangeCard:
		return true, saveCard(tx, note, card{})
	case change.Action == memory.ChangeConfirm:
		return false, nil
	case change.Action == memory.ChangeLink, change.Action == memory.ChangeSeparate:
		return true, notebook.SetLink(tx, note.ID, change.Others[0], change.Action == memory.ChangeSeparate)
	case change.Action == memory.ChangeClose:
		if note.Status != memory.StatusStale || note.Verdict == memory.VerdictOutdated {
			return false, nil
		}
		note.Status = memory.StatusActive
		if err := tx.Save(store.ActionUndo, note); err != nil {
			return false, err
		}
	case note.Status == memory.StatusTrashed, note.Status == memory.StatusSuperseded && len(change.Others) > 0,
		change.Created && (note.Pinned || note.ConfirmedAt.After(change.At)):
		return false, nil
	}
	for _, id := range change.Others {
		if old := found[id]; old != nil && old.Status == memory.StatusSuperseded && old.SupersededBy == note.ID {
			notebook.Revive(old)
			if err := tx.Save(store.ActionUndo, old); err != nil {
				return false, err
			}
		}
	}
	switch change.Action {
	case memory.ChangeMerge:
		// Trashing the note would hide the turns that state it, which its sources still need.
		if err := tx.Remove(store.ActionDrop, note); err != nil {
			return false, err
		}
	case memory.ChangeAdd:
		note.Cause = memory.CauseRejected
		if err := notebook.Trash(tx, note); err != nil {
			return false, err
		}
	}
	for _, pair := range change.Unlinked {
		if err := notebook.SetLink(tx, pair[0], pair[1], true); err != nil {
			return false, err
		}
	}
	return true, nil
}

// markDecided keeps background work from making a change again that was undone.
func markDecided(tx *gate.Tx, change memory.Change) error {
	if change.Action == memory.ChangeAdd {
		return nil
	}
	ids := append([]string{change.Note}, change.Others...)
	for i, a := range ids {
		for _, b := range ids[:i] {
			if err := notebook.MarkDecided(tx, a, b); err != nil {
				return err
			}
		}
	}
	return nil
}

func unmarkDreamt(tx *gate.Tx, report *memory.Report) error {
	for id, before := range report.Seen {
		found, err := tx.GetAll(id)
		if m := found[id]; m != nil && m.DreamAt.Equal(report.DreamAt) && !m.DreamAt.Equal(before) {
			m.DreamAt = before
			err = tx.Save(store.ActionUndo, m)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
