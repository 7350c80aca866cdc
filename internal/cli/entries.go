package cli

import (
	"fmt"
	"slices"

	"bowhead/internal/engine"
	"bowhead/internal/memory"
)

// entries prints a table of memories, with a project column if they come from several.
func (p *printer) entries(entries []engine.Entry, explain bool) {
	if len(entries) == 0 {
		return
	}
	mixed := slices.ContainsFunc(entries, func(e engine.Entry) bool { return e.Scope != entries[0].Scope })
	row := func(id, date, level, project, fresh, content string) []string {
		if mixed {
			return []string{id, date, level, project, fresh, content}
		}
		return []string{id, date, level, fresh, content}
	}
	rows := [][]string{row("ID", "DATE", "LEVEL", "PROJECT", "FRESH", "CONTENT")}
	for _, e := range entries {
		rows = append(rows, row(e.ID, e.Date, string(e.Level), e.Project, freshness(e), summary(e)))
		notices := e.Notices
		if explain && e.Score != nil {
			notices = append(slices.Clone(notices), e.Score.String())
		}
		for _, notice := range notices {
			rows = append(rows, []string{"↳ " + notice})
		}
	}
	p.table(rows)
}

func freshness(e engine.Entry) string {
	if e.Pinned {
		return "pin"
	}
	return fmt.Sprintf("%.0f%%", 100*e.Freshness)
}

func summary(e engine.Entry) string {
	text := e.Content
	if e.Title != "" {
		text = e.Title + ": " + text
	}
	if e.Speaker == memory.SpeakerUser || e.Speaker == memory.SpeakerAssistant {
		text = e.Speaker + ": " + text
	}
	if e.Status != memory.StatusActive {
		text = "(" + string(e.Status) + ") " + text
	}
	return text
}

// changed returns a way to print the memories that a command changed.
func changed(what string) func(*printer, engine.Entries) {
	return func(p *printer, result engine.Entries) {
		if result.Count == 0 {
			p.line("Nothing needed changing.")
			return
		}
		p.line(what, counted(result.Count, "memory", "memories"))
		p.entries(result.Entries, false)
	}
}
