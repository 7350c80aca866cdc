package memory

import "slices"

// TextKind says what becomes of a secret in a text, and whether an erase looks at it.
type TextKind int

// The kinds of text.
const (
	// Prose is whatever somebody wrote. A secret in it is replaced where it stands.
	Prose TextKind = iota
	// Where says where something was said, as a branch does. It is redacted like Prose, but many
	// memories share it whatever they are about, so an erase treats it like a Name.
	Where
	// Name groups memories, as a session or an author does. One that holds a secret gets another
	// that is as distinct, so that its group neither splits nor merges.
	Name
	// Reference is an id or a fingerprint. Bowhead makes them itself, so only an import can bring a secret in one.
	Reference
)

// Text is one field of a memory that holds a string or a list of them.
type Text struct {
	// What names one string in an error, such as "title" or "tag".
	What string
	Kind TextKind
	// Limit bounds each string, in bytes.
	Limit int
	// Exactly one of Value and List is set.
	Value *string
	List  *[]string
	// Most bounds the length of List.
	Most int
}

// Texts is the one list of m's strings. Redaction, the limits, rescan and erase all go by it, and
// a test fails if a string field of Memory is neither here nor one of a fixed set of values.
func (m *Memory) Texts() []Text {
	texts := []Text{
		one("content", Prose, MaxNote, &m.Content),
		one("title", Prose, MaxField, &m.Title),
		one("goal", Prose, MaxField, &m.Goal),
		one("key", Prose, MaxField, &m.Key),
		one("subcategory", Prose, MaxName, &m.Subcategory),
		one("speaker", Prose, MaxName, &m.Speaker),
		list("tag", Prose, MaxName, MaxTags, &m.Tags),
		list("keyword", Prose, MaxName, MaxTags, &m.Keywords),
		list("label", Prose, MaxName, MaxTags, &m.Labels),
		list("document", Where, MaxField, MaxTags, &m.Documents),

		one("branch", Where, MaxField, &m.Branch),
		one("package", Where, MaxField, &m.Package),
		one("session id", Name, MaxName, &m.Session),
		one("origin", Name, MaxName, &m.Origin),
		one("author", Name, MaxName, &m.Author),
		list("editor", Name, MaxName, maxLinks, &m.Editors),
		list("backer", Name, MaxName, maxLinks, &m.Backers),

		one("id", Reference, MaxName, &m.ID),
		one("turn's id", Reference, MaxName, &m.Turn),
		one("successor's id", Reference, MaxName, &m.SupersededBy),
		list("conflict", Reference, MaxName, maxLinks, &m.Conflicts),
		list("close note", Reference, MaxName, maxLinks, &m.Close),
		list("decided note", Reference, MaxName, maxLinks, &m.Decided),
	}
	for i := range m.Files {
		file := &m.Files[i]
		texts = append(texts, one("file's path", Prose, MaxField, &file.Path), one("file's digest", Reference, MaxName, &file.Digest))
	}
	if m.Review != nil {
		texts = append(texts, list("superseded id", Reference, MaxName, maxLinks, &m.Review.Supersedes))
	}
	if t := m.Trace; t != nil {
		texts = append(texts,
			one("trace's branch", Where, MaxField, &t.Branch),
			one("trace's agent", Where, MaxName, &t.Agent),
			one("session's title", Prose, MaxNote, &t.Title),
			one("card", Prose, MaxNote, &t.Card),
			one("handover", Prose, MaxNote, &t.Handover),
			one("trace's salt", Reference, MaxName, &t.Salt),
		)
		for i := range t.Steps {
			step := &t.Steps[i]
			texts = append(texts,
				one("step's file", Prose, MaxNote, &step.File),
				one("step's command", Prose, MaxNote, &step.Command),
				one("step's error", Prose, MaxNote, &step.Error),
			)
		}
	}
	return texts
}

func one(what string, kind TextKind, limit int, value *string) Text {
	return Text{What: what, Kind: kind, Limit: limit, Value: value}
}

func list(what string, kind TextKind, limit, most int, values *[]string) Text {
	return Text{What: what, Kind: kind, Limit: limit, List: values, Most: most}
}

// Values returns the field's strings.
func (t Text) Values() []string {
	if t.List != nil {
		return *t.List
	}
	return []string{*t.Value}
}

// Rewrite passes each of the field's strings through change. A list is replaced and not changed in
// place, since copies of a memory share their lists.
func (t Text) Rewrite(change func(string) string) {
	if t.List == nil {
		*t.Value = change(*t.Value)
		return
	}
	*t.List = slices.Clone(*t.List)
	for i, value := range *t.List {
		(*t.List)[i] = change(value)
	}
}

// Clone returns a copy whose texts can be rewritten without changing m's.
func (m *Memory) Clone() *Memory {
	clone := *m
	clone.Files, clone.Trace = slices.Clone(m.Files), m.Trace.Clone()
	if m.Review != nil {
		clone.Review = new(*m.Review)
	}
	return &clone
}
