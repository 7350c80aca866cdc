package importer

import (
	"path/filepath"
	"strings"

	"bowhead/internal/memory"
)

func referenceImporter() importer {
	return importer{
		format: Reference,
		isObject: func(f *record) bool {
			return f.has("entityType") || f.has("relationType") || f.fields["type"] == "entity" || f.fields["type"] == "relation"
		},
		readObject: referenceEntries,
		isStore:    func(top *record) bool { return top.has("entities") && top.has("relations") },
		readStore:  listsUnder("entities", "relations"),
		onMachine: func(m Machine, _ Options) []string {
			return []string{m.ReferenceFile, filepath.Join(m.Home, ".dsh-mcp-reference-memory.jsonl")}
		},
	}
}

// referenceEntries reads a line of the MCP reference server's graph, which every project saw.
// Each observation and each relation becomes a note that names its entities.
func referenceEntries(_ *reader, f *record) []Entry {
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
	var entries []Entry
	for _, observation := range observations(f) {
		text, at := observation.text("text", "content"), observation.time("timestamp", "created_at")
		f.failWith(observation.err)
		if text != "" {
			entry := note(name+": "+text, tags...)
			entry.CreatedAt = at
			entries = append(entries, entry)
		}
	}
	if len(entries) == 0 {
		entries = append(entries, note(strings.Join(tags, ": "), tags...))
	}
	return entries
}

// observations returns an entity's observations. The reference server writes texts, and its forks
// write objects that add the time.
func observations(entity *record) (all []*record) {
	name, value := entity.take("observations")
	items, isList := value.([]any)
	if value != nil && !isList {
		entity.fail(name, "is not a list; put it in square brackets")
	}
	for _, item := range items {
		fields, isObject := item.(map[string]any)
		if !isObject {
			fields = map[string]any{"text": item}
		}
		observation := newRecord(fields, entity.zone)
		if len(observation.fields) > 0 && !observation.has("text") && !observation.has("content") {
			entity.fail(name, `holds an object with no "text"; add that or remove the object`)
		}
		all = append(all, observation)
	}
	return all
}
