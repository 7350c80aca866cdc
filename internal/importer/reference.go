package importer

import (
	"strings"

	"bowhead/internal/memory"
)

// referenceEntries reads a line of the MCP reference server's graph, which every project saw.
// Each observation and each relation becomes a note that names its entities.
func referenceEntries(f *record) []Entry {
	note := func(content string, tags ...string) Entry {
		var e Entry
		e.Content, e.Tags, e.Scope, e.Importance = content, tags, memory.Global, defaultImportance
		return foreign(e, Reference)
	}
	if f.has("from") || f.has("relationType") {
		from, relation, to := f.text("from"), f.text("relationType"), f.text("to")
		if from == "" || relation == "" || to == "" {
			f.fail("relation", `needs "from", "to" and "relationType"; complete or remove the line`)
		}
		return []Entry{note(from+" "+strings.ReplaceAll(relation, "_", " ")+" "+to, from, to)}
	}
	name, kind := f.text("name"), f.text("entityType")
	if name == "" {
		f.fail("name", "is missing; every entity needs one")
	}
	tags := []string{name}
	if kind != "" {
		tags = append(tags, kind)
	}
	if text, single := f.fields["observations"].(string); single {
		f.fields["observations"] = []any{text}
	}
	var entries []Entry
	for _, observation := range f.list("observations") {
		entries = append(entries, note(name+": "+observation, tags...))
	}
	if len(entries) == 0 {
		entries = append(entries, note(strings.Join(tags, ": "), tags...))
	}
	return entries
}
