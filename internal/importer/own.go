package importer

import (
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/width"

	"bowhead/internal/memory"
)

// defaultImportance is that of a note whose source gives none.
const defaultImportance = 1

// maxUnknownFields bounds the names that a report lists.
const maxUnknownFields = 10

func ownImporter() importer {
	return importer{
		format:   Bowhead,
		isObject: func(f *record) bool { return f.has("content") }, readObject: ownEntries,
		// As `list --json` and `recall --json` print them.
		isStore: func(top *record) bool { return top.has("entries") }, readStore: listsUnder("entries"),
	}
}

func ownEntries(r *reader, f *record) []Entry {
	entry := ownEntry(f)
	for name := range f.fields {
		if len(r.unknownFields) < maxUnknownFields && len(name) <= 40 {
			r.unknownFields[name] = true
		}
	}
	return []Entry{entry}
}

// ownEntry reads a line of Bowhead's format, which an export wrote or a person typed.
func ownEntry(f *record) Entry {
	var e Entry
	e.Content = f.verbatim("content", "text")
	e.ID = f.text("id")
	e.Level = readLevel(f)
	e.Title, e.Goal, e.Key = f.verbatim("title"), f.verbatim("goal"), f.text("key")
	e.Subcategory = f.text("subcategory")
	e.Tags, e.Keywords, e.Labels = f.list("tags", "tag"), f.list("keywords"), f.list("labels")
	e.Importance = int(f.number(defaultImportance, "importance") + 0.5)
	e.Corrected, e.Pinned = f.flag("corrected"), f.flag("pinned", "pin")
	readOwnScope(f, &e)
	readOwnSource(f, &e)
	readOwnHistory(f, &e)
	readExported(f, &e.Memory)

	if e.Skip == "" && strings.TrimSpace(e.Content) == "" {
		f.fail("content", "is missing or empty; every memory needs it")
	}
	f.failWith(memory.CheckImported(&e.Memory))
	return e
}

// readExported reads the remaining fields of a memory, which nobody types, as the export wrote them.
func readExported(f *record, m *memory.Memory) {
	if len(f.fields) == 0 {
		return
	}
	for _, name := range slices.Sorted(maps.Keys(f.fields)) {
		if index, known := exportedFields()[name]; known {
			f.decode(name, reflect.ValueOf(m).Elem().FieldByIndex(index).Addr().Interface())
		}
	}
}

// exportedFields finds the fields of a memory by their folded names in an export.
var exportedFields = sync.OnceValue(func() map[string][]int {
	fields := map[string][]int{}
	for _, field := range reflect.VisibleFields(reflect.TypeFor[memory.Memory]()) {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); fold(name) != "" {
			fields[fold(name)] = field.Index
		}
	}
	return fields
})

// readLevel also takes "Lessons" and "rule".
func readLevel(f *record) memory.Level {
	name := strings.ToLower(f.text("level"))
	if name == "" {
		return ""
	}
	for _, spelling := range [...]string{name + "s", strings.TrimSuffix(name, "s")} {
		if level, err := memory.ParseLevel(spelling); err == nil {
			return level
		}
	}
	level, err := memory.ParseLevel(name)
	f.failWith(err)
	return level
}

func readOwnScope(f *record, e *Entry) {
	e.Scope = memory.Scope(f.text("scope"))
	global := f.flag("global") || memory.NamesGlobal(string(e.Scope))
	if _, exported := f.fields["project"].(map[string]any); exported {
		f.decode("project", &e.Project)
		f.failWith(e.Project.Check())
	} else { // As in the tools, a project's name is a label.
		labels, namesGlobal := f.labels("project")
		e.Labels, global = append(e.Labels, labels...), global || namesGlobal
	}
	if global {
		e.Scope, e.Project = memory.Global, nil
	}
}

func readOwnSource(f *record, e *Entry) {
	e.Writer = memory.Writer(strings.ToLower(f.text("writer")))
	e.Author, e.Origin = f.text("author"), f.text("origin")
	e.Session, e.Turn = f.text("session", "session_id"), f.text("turn")
	e.Position = int64(f.number(0, "position"))
	e.Speaker = f.text("speaker", "role")
	if lower := strings.ToLower(strings.TrimRight(width.Narrow.String(e.Speaker), ".:")); lower == memory.SpeakerUser || lower == memory.SpeakerAssistant {
		e.Speaker = lower
	}
}

func readOwnHistory(f *record, e *Entry) {
	e.CreatedAt = f.time("created_at", "created", "date", "timestamp", "time")
	e.UpdatedAt, e.StatedAt = f.time("updated_at", "updated"), f.time("stated_at")
	e.UsedAt, e.Uses = f.time("used_at"), int(f.number(0, "uses"))
	e.ConfirmedAt, e.DreamAt = f.time("confirmed_at"), f.time("dream_at")
	e.SupersededBy, e.SupersededAt = f.text("superseded_by"), f.time("superseded_at")
	e.Conflicts, e.Close, e.Decided = f.list("conflicts"), f.list("close"), f.list("decided")
	e.Cause, e.Branch, e.Package = readName(f, f.text("cause"), memory.ParseCause), f.text("branch"), f.text("package")
	e.TrashedAt = f.time("trashed_at")
	e.TrashedFrom = readName(f, f.text("trashed_from"), memory.ParseStatus)
	e.Verdict = readName(f, f.text("verdict"), memory.ParseVerdict)
	f.take("freshness") // The commands print it, and it follows from used_at.

	status := f.text("status")
	if deletedAt, deleted := f.time("deleted_at"), f.flag("deleted"); !deletedAt.IsZero() || deleted || strings.EqualFold(status, "deleted") {
		e.Skip = Deleted
		return
	}
	e.Status = readName(f, status, memory.ParseStatus)
	switch {
	case e.Status != "":
	case !e.TrashedAt.IsZero():
		e.Status = memory.StatusTrashed
	case e.SupersededBy != "":
		e.Status = memory.StatusSuperseded
	}
}

func readName[T ~string](f *record, name string, parse func(string) (T, error)) T {
	if name == "" {
		return ""
	}
	value, err := parse(name)
	f.failWith(err)
	return value
}
