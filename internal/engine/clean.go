package engine

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"bowhead/internal/memory"
)

// Redacted lists the kinds of secret that were removed from a write, so that its writer can be told.
type Redacted []string

// redact returns text as it may be stored: valid UTF-8, without NUL, which PostgreSQL refuses, and without secrets.
func (g *gate) redact(text string, redacted *Redacted) string {
	if text == "" {
		return ""
	}
	text = strings.ReplaceAll(strings.ToValidUTF8(text, "\uFFFD"), "\x00", "\uFFFD")
	text, kinds := g.redactor.Redact(text)
	if redacted != nil {
		*redacted = union(*redacted, kinds)
	}
	return text
}

func (g *gate) redactMemory(m *memory.Memory, redacted *Redacted) {
	for _, field := range []*string{&m.Content, &m.Title, &m.Goal, &m.Key, &m.Subcategory, &m.Speaker} {
		*field = g.redact(*field, redacted)
	}
	for _, list := range []*[]string{&m.Tags, &m.Keywords, &m.Labels} {
		cleaned := []string{}
		for _, value := range *list {
			if value = g.redact(strings.TrimSpace(value), redacted); value != "" && !slices.Contains(cleaned, value) {
				cleaned = append(cleaned, value)
			}
		}
		*list = cleaned
	}
}

func (g *gate) cleanPlace(place memory.Place) memory.Place {
	place.Name = g.redact(place.Name, nil)
	place.Marks = slices.Clone(place.Marks)
	for i, mark := range place.Marks {
		place.Marks[i] = memory.Mark(g.redact(string(mark), nil))
	}
	return place
}

// checkMemory refuses a memory that is empty or past a limit.
func checkMemory(m *memory.Memory) error {
	if strings.TrimSpace(m.Content) == "" {
		return memory.Errorf(memory.Invalid, "the content is empty; give the text to remember")
	}
	if m.Importance < 0 || m.Importance > memory.MaxImportance {
		return memory.Errorf(memory.Invalid, "the importance is %d; give 0 to %d, usually 1 to 4", m.Importance, memory.MaxImportance)
	}
	sizes := []error{
		checkSize("the content", m.Content, memory.MaxNote),
		checkSize("the title", m.Title, memory.MaxField),
		checkSize("the goal", m.Goal, memory.MaxField),
		checkSize("the key", m.Key, memory.MaxField),
		checkSize("the subcategory", m.Subcategory, memory.MaxName),
		checkSize("the speaker", m.Speaker, memory.MaxName),
		checkID("the id", m.ID),
		checkID("the session id", m.Session),
		checkNames("tag", m.Tags),
		checkNames("keyword", m.Keywords),
		checkNames("label", m.Labels),
	}
	return cmp.Or(sizes...)
}

func checkSize(what, text string, limit int) error {
	if len(text) > limit {
		return memory.Errorf(memory.TooLarge, "%s is over the limit of %d bytes; shorten or split it", what, limit)
	}
	return nil
}

func checkNames(what string, names []string) error {
	if len(names) > memory.MaxTags {
		return memory.Errorf(memory.TooLarge, "there are %d %ss; give at most %d", len(names), what, memory.MaxTags)
	}
	for _, name := range names {
		if err := checkSize("a "+what, name, memory.MaxName); err != nil {
			return err
		}
	}
	return nil
}

// checkID holds ids to plain text, since they are printed and logged as they are.
func checkID(what, id string) error {
	if err := checkSize(what, id, memory.MaxName); err != nil {
		return err
	}
	if !utf8.ValidString(id) || strings.ContainsFunc(id, unicode.IsControl) {
		return memory.Errorf(memory.Invalid, "%s holds a control character; remove it", what)
	}
	return nil
}

// cut shortens text to limit bytes by leaving out its middle: people put what they want before
// or after what they paste.
func cut(text string, limit int) string {
	const mark = "\n[… cut …]\n"
	if len(text) <= limit {
		return text
	}
	half := (limit - len(mark)) / 2
	return strings.ToValidUTF8(text[:half], "") + mark + strings.ToValidUTF8(text[len(text)-half:], "")
}

// union appends to list those of more that it lacks.
func union[S ~[]T, T comparable](list S, more []T) S {
	for _, value := range more {
		if !slices.Contains(list, value) {
			list = append(list, value)
		}
	}
	return list
}

func without[T comparable](list []T, value T) []T {
	return slices.DeleteFunc(slices.Clone(list), func(v T) bool { return v == value })
}
