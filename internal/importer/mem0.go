package importer

import (
	"strings"
	"time"

	"bowhead/internal/memory"
)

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
