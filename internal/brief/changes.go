package brief

import (
	"maps"
	"slices"
	"time"

	"bowhead/internal/block"
	"bowhead/internal/gate"
	"bowhead/internal/memory"
	"bowhead/internal/recall"
)

// notesInView returns the notes that the model has been shown or has saved, latest first. One that
// has since been deleted, as a merge that was undone is, comes as a trashed note with only an id.
func notesInView(tx *gate.Tx, v *view) ([]*memory.Memory, error) {
	if v.notes != nil {
		return v.notes, nil
	}
	ids := slices.Concat(slices.Collect(maps.Keys(v.shown)), slices.Collect(maps.Keys(v.retired)))
	found, err := tx.GetAll(ids...)
	if err != nil {
		return nil, err
	}
	removed, err := tx.Removed(slices.DeleteFunc(ids, func(id string) bool { return found[id] != nil })...)
	if err != nil {
		return nil, err
	}
	for id, removal := range removed {
		if !removal.IsTurn {
			found[id] = &memory.Memory{ID: id, Status: memory.StatusTrashed, StatedAt: removal.CreatedAt}
		}
	}
	if tx.Caller().Session != "" {
		filter := tx.Here()
		filter.Session, filter.Levels = tx.Caller().Session, memory.NoteLevels()
		filter.Statuses = []memory.Status{memory.StatusSuperseded, memory.StatusTrashed}
		saved, err := tx.List(filter)
		if err != nil {
			return nil, err
		}
		for _, m := range saved {
			if v.sees(m) && (m.Status == memory.StatusSuperseded || m.Cause == memory.CauseRejected) {
				found[m.ID] = m
			}
		}
	}
	maps.DeleteFunc(found, func(_ string, m *memory.Memory) bool { return m.IsTurn() })
	v.notes = append([]*memory.Memory{}, slices.SortedFunc(maps.Values(found), memory.LatestBy(tx.Now()))...)
	return v.notes, nil
}

// toldRetired reports whether the last that the model heard of a note is that it no longer holds.
func (v *view) toldRetired(id string) bool {
	at, told := v.retired[id]
	return told && !v.shown[id].After(at)
}

func holds(m *memory.Memory) bool { return m != nil && m.Status == memory.StatusActive }

// changesInView gives what now holds in the place of each note in view that has been superseded or
// edited, and the notes that hold again though the model was told otherwise.
func changesInView(tx *gate.Tx, v *view) (part, error) {
	notes, err := notesInView(tx, v)
	if err != nil {
		return part{}, err
	}
	var entries []recall.Entry
	var retires [][]string
	// What no longer holds comes first, so that its notice names it.
	for _, superseded := range []bool{true, false} {
		for _, old := range notes {
			if (old.Status == memory.StatusSuperseded) != superseded {
				continue
			}
			current, err := recall.CurrentVersion(tx, old, time.Time{})
			if err != nil {
				return part{}, err
			}
			notice := changeNotice(v, old, current)
			if notice == "" {
				continue
			}
			at := slices.IndexFunc(entries, func(e recall.Entry) bool { return e.ID == current.ID })
			if at < 0 {
				entry, err := recall.EntryOf(tx, current)
				if err != nil {
					return part{}, err
				}
				at, entries, retires = len(entries), append(entries, entry), append(retires, nil)
			} else if !superseded {
				continue
			}
			entries[at].Notices = append(entries[at].Notices, notice)
			if superseded {
				retires[at] = append(retires[at], old.ID)
			}
		}
	}
	p := newPart("Changed since you saw it", tx.Settings().HitTokens/2, tx.Settings().HitTokens/2, entries)
	p.retires = retires
	return p, nil
}

// changeNotice is empty if the model needs no word of the note that holds for old.
func changeNotice(v *view, old, current *memory.Memory) string {
	switch {
	case !holds(current):
	case current == old && v.toldRetired(old.ID):
		return "Holds again, whatever was said of it above."
	case current == old && !v.sees(old):
		return "Replaces its wording above."
	case current == old, v.toldRetired(old.ID):
	case !v.sees(current), old.Cause != "" && !v.shown[current.ID].After(old.SupersededAt), v.toldRetired(current.ID):
		// The model may have both before it, and have been told that the other wins.
		return "Replaces " + old.ID + " above, which no longer holds."
	}
	return ""
}

// retractionsInView names the notes in view that have been forgotten, deleted or marked outdated.
func retractionsInView(tx *gate.Tx, v *view) (part, error) {
	notes, err := notesInView(tx, v)
	p := part{Section: block.Section{Title: "No longer holds"}}
	for _, m := range notes {
		if (m.Status == memory.StatusTrashed || m.Verdict == memory.VerdictOutdated) && !v.toldRetired(m.ID) {
			p.Items, p.retires = append(p.Items, block.Item{Text: "Disregard " + m.ID + " above."}), append(p.retires, []string{m.ID})
		}
	}
	return p, err
}
