package memory

import (
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

// maxLinks bounds the ids, accounts and files that one imported memory names.
const maxLinks = 1000

// Times points to each of m's times.
func (m *Memory) Times() []*time.Time {
	return []*time.Time{&m.CreatedAt, &m.UpdatedAt, &m.StatedAt, &m.ConfirmedAt, &m.UsedAt, &m.DreamAt, &m.SupersededAt, &m.TrashedAt}
}

// CheckLinks checks the fields that Bowhead sets itself, except in an import.
func (m *Memory) CheckLinks() error {
	names := slices.Concat([]string{m.ID, m.Session, m.SupersededBy, m.Turn, m.Origin, m.Author}, m.Conflicts, m.Editors, m.Backers)
	if m.Review != nil {
		if names = append(names, m.Review.Supersedes...); m.Review.Level != "" && !slices.Contains(NoteLevels(), m.Review.Level) {
			return Errorf(Invalid, "the review asks for the unknown level %.24q; correct or remove it", m.Review.Level)
		}
	}
	for _, file := range m.Files {
		if names = append(names, file.Digest); len(file.Path) > MaxField {
			return Errorf(TooLarge, "a file's path is over the limit of %d bytes; remove it", MaxField)
		}
	}
	if len(names) > maxLinks {
		return Errorf(TooLarge, "it names over %d other memories, accounts and files; drop some", maxLinks)
	}
	for _, name := range names {
		if len(name) > MaxName {
			return Errorf(TooLarge, "an id, origin or author is over the limit of %d bytes; shorten it", MaxName)
		}
		if !utf8.ValidString(name) || strings.ContainsFunc(name, unicode.IsControl) {
			return Errorf(Invalid, "an id, session, origin or author holds a control character; remove it")
		}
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
	return (&Memory{ID: string(p.ID)}).CheckLinks()
}
