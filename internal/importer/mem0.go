package importer

import (
	"strings"
	"time"

	"bowhead/internal/memory"
)

func mem0Importer() importer {
	return importer{
		format:     Mem0,
		isObject:   func(f *record) bool { return f.has("memory") || f.has("hash") && f.has("id") && !f.has("text") },
		readObject: func(r *reader, f *record) []Entry { return []Entry{foreign(mem0Entry(f, r.Now), Mem0)} },
		isStore:    func(top *record) bool { return top.has("results") }, readStore: listsUnder("results"),
	}
}

// mem0Entry reads one result of get_all. mem0 knows users and agents, not projects, so it is global.
func mem0Entry(f *record, now time.Time) Entry {
	var e Entry
	e.ID, e.Content, e.Session = f.text("id"), f.verbatim("memory"), f.text("run_id")
	e.Scope, e.Importance = memory.Global, defaultImportance
	e.CreatedAt, e.UpdatedAt = f.time("created_at"), f.time("updated_at")
	e.Labels = append(f.list("user_id"), f.list("agent_id")...)
	e.Tags = f.list("categories")
	// Metadata is free-form, so what cannot be read as tags is left behind.
	metadata := f.object("metadata")
	for _, name := range [...]string{"tags", "category", "categories", "type"} {
		e.Tags = append(e.Tags, metadata.list(name)...)
	}
	if expires := f.time("expiration_date"); !expires.IsZero() && expires.Before(now) {
		e.Status = memory.StatusArchived
	}
	if f.has("deleted_at") || strings.EqualFold(f.text("event"), "delete") {
		e.Skip = Deleted
	}
	return e
}
