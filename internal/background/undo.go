package background

import (
	"cmp"
	"context"
	"slices"
	"time"

	"bowhead/internal/gate"
	"bowhead/internal/memory"
	"bowhead/internal/notebook"
	"bowhead/internal/store"
)

// UndoDream takes back all that a dream, a selection or a reflection did, and stops it if it is
// still under way. A change whose notes have been edited, pinned, replaced or forgotten since stays, and is marked so.
func (room *Room) UndoDream(ctx context.Context, caller gate.Caller, req gate.IDRequest) (Reports, error) {
	return gate.Write(ctx, room.gate, caller, func(tx *gate.Tx) (Reports, error) {
		report, err := getReport(tx, req.ID)
		if err = cmp.Or(tx.RequirePerson("undo a dream"), err); err != nil {
			return Reports{}, err
		}
		switch {
		case report.DryRun:
			return Reports{}, memory.Errorf(memory.Invalid, "%s was a dry run, which changed nothing", report.ID)
		case report.State == memory.ReportUndone:
			return Reports{}, memory.Errorf(memory.Invalid, "%s has been undone already", report.ID)
		}
		for i, change := range slices.Backward(report.Changes) {
			undone, err := undo(tx, change)
			if err != nil {
				return Reports{}, err
			}
			report.Changes[i].Stayed = !undone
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
	case change.Action == memory.ChangeConfirm:
		return false, nil
	case change.Action == memory.ChangeLink, change.Action == memory.ChangeSeparate:
		return true, setLink(tx, note.ID, change.Others[0], change.Action == memory.ChangeSeparate)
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
			old.Status, old.SupersededBy, old.SupersededAt = memory.StatusActive, "", time.Time{}
			if err := tx.Save(store.ActionUndo, old); err != nil {
				return false, err
			}
		}
	}
	switch change.Action {
	case memory.ChangeMerge:
		// In the trash it would keep its sources' turns from being recalled.
		if err := tx.Remove(store.ActionDrop, note); err != nil {
			return false, err
		}
	case memory.ChangeAdd:
		if err := notebook.Trash(tx, note); err != nil {
			return false, err
		}
	}
	for _, pair := range change.Unlinked {
		if err := setLink(tx, pair[0], pair[1], true); err != nil {
			return false, err
		}
	}
	return true, nil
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
