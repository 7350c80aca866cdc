package engine

import (
	"cmp"
	"context"
	"slices"
	"time"

	"bowhead/internal/memory"
	"bowhead/internal/store"
)

// UndoDream takes back all that a dream, a selection or a reflection did, and stops it if it is
// still under way. A change whose notes have been edited, pinned, replaced or forgotten since stays, and is marked so.
func (e *Engine) UndoDream(ctx context.Context, caller Caller, req IDRequest) (Reports, error) {
	return write(ctx, e, caller, func(g *gate) (Reports, error) {
		report, err := g.getReport(req.ID)
		if err = cmp.Or(g.requirePerson("undo a dream"), err); err != nil {
			return Reports{}, err
		}
		switch {
		case report.DryRun:
			return Reports{}, memory.Errorf(memory.Invalid, "%s was a dry run, which changed nothing", report.ID)
		case report.State == memory.ReportUndone:
			return Reports{}, memory.Errorf(memory.Invalid, "%s has been undone already", report.ID)
		}
		for i, change := range slices.Backward(report.Changes) {
			undone, err := g.undo(change)
			if err != nil {
				return Reports{}, err
			}
			report.Changes[i].Stayed = !undone
		}
		report.State = memory.ReportUndone
		if err := cmp.Or(g.unmarkDreamt(report), g.tx.DeleteJob(report.ID), g.tx.SaveReport(report)); err != nil {
			return Reports{}, err
		}
		return g.reports([]*memory.Report{report})
	})
}

func (g *gate) undo(change memory.Change) (undone bool, err error) {
	found, err := g.getAll(append([]string{change.Note}, change.Others...)...)
	note := found[change.Note]
	if err != nil || note == nil || note.StatedAt.After(change.At) {
		return false, err
	}
	switch {
	case change.Action == memory.ChangeConfirm:
		return false, nil
	case change.Action == memory.ChangeLink, change.Action == memory.ChangeSeparate:
		return true, g.setLink(note.ID, change.Others[0], change.Action == memory.ChangeSeparate)
	case change.Action == memory.ChangeClose:
		if note.Status != memory.StatusStale || note.Verdict == memory.VerdictOutdated {
			return false, nil
		}
		note.Status = memory.StatusActive
		err = g.save(store.ActionUndo, note, nil)
	case note.Status == memory.StatusTrashed, note.Status == memory.StatusSuperseded && len(change.Others) > 0,
		change.Created && (note.Pinned || note.ConfirmedAt.After(change.At)):
		return false, nil
	}
	for _, id := range change.Others {
		if old := found[id]; old != nil && old.Status == memory.StatusSuperseded && old.SupersededBy == note.ID {
			old.Status, old.SupersededBy, old.SupersededAt = memory.StatusActive, "", time.Time{}
			err = cmp.Or(err, g.save(store.ActionUndo, old, nil))
		}
	}
	switch change.Action {
	case memory.ChangeMerge:
		// In the trash it would keep its sources' turns from being recalled.
		err = cmp.Or(err, g.remove(store.ActionDrop, note))
	case memory.ChangeAdd:
		err = cmp.Or(err, g.trash(note))
	}
	for _, pair := range change.Unlinked {
		err = cmp.Or(err, g.setLink(pair[0], pair[1], true))
	}
	return true, err
}

func (g *gate) unmarkDreamt(report *memory.Report) error {
	for id, before := range report.Seen {
		found, err := g.getAll(id)
		if m := found[id]; m != nil && m.DreamAt.Equal(report.DreamAt) && !m.DreamAt.Equal(before) {
			m.DreamAt = before
			err = g.save(store.ActionUndo, m, nil)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
