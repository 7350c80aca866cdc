package gate

import (
	"slices"
	"strings"

	"bowhead/internal/memory"
	"bowhead/internal/set"
)

// Redacted lists the kinds of secret that were removed from a write, so that its writer can be told.
type Redacted []string

// Redact returns text as it may be stored: valid UTF-8, without NUL, which PostgreSQL refuses, and without secrets.
func (tx *Tx) Redact(text string) string { return tx.RedactNoting(text, nil) }

// RedactNoting is Redact, and adds the kinds of secret that it removes to redacted, unless that is nil.
func (tx *Tx) RedactNoting(text string, redacted *Redacted) string {
	if text == "" {
		return ""
	}
	text = strings.ReplaceAll(strings.ToValidUTF8(text, "\uFFFD"), "\x00", "\uFFFD")
	text, kinds := tx.redactor.Redact(text)
	if redacted != nil {
		*redacted = set.Union(*redacted, kinds)
	}
	return text
}

// RedactMemory is RedactNoting for every text of m.
func (tx *Tx) RedactMemory(m *memory.Memory, redacted *Redacted) {
	for _, field := range []*string{&m.Content, &m.Title, &m.Goal, &m.Key, &m.Subcategory, &m.Speaker} {
		*field = tx.RedactNoting(*field, redacted)
	}
	if t := m.Trace.Clone(); t != nil {
		texts := []*string{&t.Branch, &t.Agent, &t.Title, &t.Card, &t.Handover}
		for i := range t.Steps {
			texts = append(texts, &t.Steps[i].File, &t.Steps[i].Command, &t.Steps[i].Error)
		}
		for _, text := range texts {
			*text = tx.RedactNoting(*text, redacted)
		}
		m.Trace = t
	}
	for _, list := range []*[]string{&m.Tags, &m.Keywords, &m.Labels} {
		cleaned := []string{}
		for _, value := range *list {
			if value = tx.RedactNoting(strings.TrimSpace(value), redacted); value != "" && !slices.Contains(cleaned, value) {
				cleaned = append(cleaned, value)
			}
		}
		*list = cleaned
	}
}

// CleanPlace returns a place with no secret in its name or its marks.
func (tx *Tx) CleanPlace(place memory.Place) memory.Place {
	place.Name = tx.Redact(place.Name)
	place.Marks = slices.Clone(place.Marks)
	for i, mark := range place.Marks {
		place.Marks[i] = memory.Mark(tx.Redact(string(mark)))
	}
	return place
}

// CleanProject returns a project with no secret in its name or its marks.
func (tx *Tx) CleanProject(p memory.Project) memory.Project {
	place := tx.CleanPlace(memory.Place{Name: p.Name, Marks: p.Marks})
	p.Name, p.Marks = place.Name, place.Marks
	return p
}
