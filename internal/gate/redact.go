package gate

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"

	"bowhead/internal/memory"
	"bowhead/internal/redact"
	"bowhead/internal/set"
)

// Redacted lists the kinds of secret that were removed from a write, so that its writer can be told.
type Redacted []string

func (r *Redacted) add(kinds []string) {
	if r != nil {
		*r = set.Union(*r, kinds)
	}
}

// Redact returns text as it may be stored: valid UTF-8, without NUL, which PostgreSQL refuses, and without secrets.
func (tx *Tx) Redact(text string) string { return tx.RedactNoting(text, nil) }

// RedactNoting is Redact, and adds the kinds of secret that it removes to redacted, unless that is nil.
func (tx *Tx) RedactNoting(text string, redacted *Redacted) string {
	if text == "" {
		return ""
	}
	text, kinds := tx.redactor.Redact(storable(text))
	redacted.add(kinds)
	return text
}

// RedactMemory is RedactNoting for all the prose of m. Its names and references are the host's and
// Bowhead's own; for those of a file, see RedactForeign.
func (tx *Tx) RedactMemory(m *memory.Memory, redacted *Redacted) {
	*m = *m.Clone()
	// A path with a piece missing names no file, and the note would be reported as out of date.
	m.Files = slices.DeleteFunc(m.Files, func(file memory.File) bool { return tx.RedactNoting(file.Path, redacted) != file.Path })
	for _, text := range m.Texts() {
		if text.Kind == memory.Prose || text.Kind == memory.Where {
			text.Rewrite(func(value string) string { return tx.RedactNoting(value, redacted) })
		}
	}
	m.Tags, m.Keywords, m.Labels = tidy(m.Tags), tidy(m.Keywords), tidy(m.Labels)
}

// tidy trims names, and drops those that are empty or repeated.
func tidy(names []string) []string {
	tidied := []string{}
	for _, name := range names {
		name = strings.TrimSpace(name)
		if name != "" && !slices.Contains(tidied, name) {
			tidied = append(tidied, name)
		}
	}
	return tidied
}

// RedactForeign is RedactMemory for a memory that may have come from a file, where any string can
// hold a secret. The references of a stored memory stay, since the log holds its id for good.
func (tx *Tx) RedactForeign(m *memory.Memory, redacted *Redacted) (err error) {
	tx.RedactMemory(m, redacted)
	for _, text := range m.Texts() {
		switch {
		case text.Kind == memory.Name:
			text.Rewrite(func(name string) string {
				other, kinds := standIn(tx.redactor, name)
				if len(kinds) == 0 || err != nil {
					return name
				}
				var known bool
				known, err = tx.knowsName(m.Author, name)
				if known {
					return name
				}
				redacted.add(kinds)
				return other
			})
		case text.Kind == memory.Reference && m.Num == 0:
			text.Rewrite(func(id string) string {
				// Without the user's patterns: one for random-looking text would match Bowhead's own ids.
				other, kinds := standIn(&redact.Redactor{}, id)
				redacted.add(kinds)
				return other
			})
		}
	}
	return err
}

// knowsName reports whether name is that of an account or of a host's session. Other rows refer to those, so they stay.
func (tx *Tx) knowsName(author, name string) (bool, error) {
	session, err := tx.store.Session(cmp.Or(author, tx.caller.Account), name)
	if session != nil || err != nil {
		return true, err
	}
	accounts, err := tx.store.Accounts(name)
	return len(accounts) > 0, err
}

// The form of a name that takes the place of one with a secret in it. The digits keep such names apart,
// and are too few to work a token out from.
const (
	standInPrefix = "redacted-"
	standInDigits = 8
)

// standIn returns name or, if that holds a secret, another name that is the same each time.
func standIn(redactor *redact.Redactor, name string) (string, []string) {
	if name == "" || strings.HasPrefix(name, standInPrefix) && len(name) == len(standInPrefix)+standInDigits {
		return name, nil
	}
	_, kinds := redactor.Redact(name)
	if len(kinds) == 0 {
		return name, nil
	}
	sum := sha256.Sum256([]byte(name))
	return standInPrefix + hex.EncodeToString(sum[:])[:standInDigits], kinds
}

// RedactPlace returns a place with no secret in its name, its branch or its marks.
func (tx *Tx) RedactPlace(place memory.Place) memory.Place { return redactPlace(tx.redactor, place) }

// Redacted returns the caller as it may be spooled or sent.
func (c Caller) Redacted(redactor *redact.Redactor) Caller {
	c.Place, c.Shell = redactPlace(redactor, c.Place), redactPlace(redactor, c.Shell)
	return c
}

func redactPlace(redactor *redact.Redactor, place memory.Place) memory.Place {
	clean := func(text string) string { return redactor.Clean(storable(text)) }
	place.Name, place.Branch, place.Package = clean(place.Name), clean(place.Branch), clean(place.Package)
	place.Marks = slices.Clone(place.Marks)
	for i, mark := range place.Marks {
		place.Marks[i] = memory.Mark(clean(string(mark)))
	}
	return place
}

func storable(text string) string {
	return strings.ReplaceAll(strings.ToValidUTF8(text, "\uFFFD"), "\x00", "\uFFFD")
}

// RedactProject returns a project with no secret in its name or its marks.
func (tx *Tx) RedactProject(p memory.Project) memory.Project {
	place := tx.RedactPlace(memory.Place{Name: p.Name, Marks: p.Marks})
	p.Name, p.Marks = place.Name, place.Marks
	return p
}
