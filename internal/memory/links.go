package memory

import (
	"slices"
	"time"
)

// maxLinks bounds each list of ids, accounts or files that a memory names.
const maxLinks = 1000

// Times points to each of m's times.
func (m *Memory) Times() []*time.Time {
	return []*time.Time{&m.CreatedAt, &m.UpdatedAt, &m.ChangedAt, &m.StatedAt, &m.ConfirmedAt, &m.UsedAt, &m.DreamAt, &m.SupersededAt, &m.TrashedAt}
}

// CheckImported is Check, and covers the fields that only an import can set. A long turn passes, because it is cut.
func CheckImported(m *Memory) error {
	sized := *m
	if m.IsTurn() {
		sized.Content = Cut(m.Content, MaxTurn)
	}
	if len(m.Files) > maxLinks {
		return Errorf(TooLarge, "it cites %d files; give at most %d", len(m.Files), maxLinks)
	}
	if err := Check(&sized); err != nil {
		return err
	}
	if m.Review != nil && m.Review.Level != "" && !slices.Contains(NoteLevels(), m.Review.Level) {
		return Errorf(Invalid, "the review asks for the unknown level %.24q; correct or remove it", m.Review.Level)
	}
	if m.Position < 0 || m.Uses < 0 {
		return Errorf(Invalid, "the position or the number of uses is negative; give 0 or more")
	}
	for _, at := range m.Times() {
		if year := at.UTC().Year(); year < 1 || year > 9999 {
			return Errorf(Invalid, "a time is in the year %d; correct it", year)
		}
	}
	return nil
}

// Check checks a project that comes with an import. It accepts nil.
func (p *Project) Check() error {
	if p == nil {
		return nil
	}
	if len(p.Name) > MaxName || len(p.Marks) > maxLinks || slices.ContainsFunc(p.Marks, func(mark Mark) bool { return len(mark) > MaxField }) {
		return Errorf(TooLarge, "a project has a name of at most %d bytes, and at most %d marks of %d; shorten it", MaxName, maxLinks, MaxField)
	}
	return CheckID("the project's id", string(p.ID))
}
