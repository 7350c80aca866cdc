package tools

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"bowhead/internal/block"
	"bowhead/internal/engine"
	"bowhead/internal/memory"
)

const (
	overviewTokens = 6000
	// overviewNotes bounds what is read to fill those tokens.
	overviewNotes = 2000
	finishedTodos = 5
	todo          = "todo"
	finished      = "finished"
)

type projectArguments struct{ Project string }

type projectValue struct {
	Project string `json:"project"`
	Text    string `json:"text"`
}

func projectTool() Tool {
	return Tool{
		Name:        "memory_project",
		Description: "Overview of this project: its rules, project notes by subcategory, and todos.",
		Parameters:  object(properties{"project": text(`A label to narrow it to, or "global"`)}),
		ReadOnly:    true,
		run:         typed(overview),
	}
}

func overview(ctx context.Context, c call, a projectArguments) (Result, error) {
	page, err := c.engine.List(ctx, c.caller, engine.ListRequest{
		Levels:   []memory.Level{memory.LevelRules, memory.LevelProject},
		Statuses: []memory.Status{memory.StatusActive, memory.StatusStale}, Limit: overviewNotes,
	})
	if err != nil {
		return Result{}, err
	}
	entries := page.Entries.Entries
	slices.SortStableFunc(entries, func(a, b engine.Entry) int { return b.UpdatedAt.Compare(a.UpdatedAt) })
	titles := []string{string(memory.LevelRules), engine.TeammatesHeading, "overview", "structure", "decisions", "quotes", "ops", "other", todo, finished}
	sections := make([]block.Section, len(titles))
	for i, title := range titles {
		sections[i] = block.Section{Title: title, Share: overviewTokens / len(titles), ItemTokens: entryTokens}
	}
	for _, e := range entries {
		title := cmp.Or(e.Subcategory, "other")
		switch {
		case !inOverview(e, strings.TrimSpace(a.Project)):
			continue
		case e.Status == memory.StatusStale:
			title = finished
		case e.Level == memory.LevelRules && e.Teammate:
			title = engine.TeammatesHeading
		case e.Level == memory.LevelRules:
			title = string(memory.LevelRules)
		case !slices.Contains(titles[2:], title):
			title = "other"
		}
		if section := &sections[slices.Index(titles, title)]; title != finished || len(section.Items) < finishedTodos {
			section.Items = append(section.Items, e.Item())
		}
	}
	text := cmp.Or(block.Render("overview", overviewTokens, sections).Text, "No rules or project notes yet; memory_recall searches the rest.")
	return Result{Value: projectValue{Project: a.Project, Text: text}, Text: text}, nil
}

func inOverview(e engine.Entry, project string) bool {
	switch {
	case e.Status == memory.StatusStale && e.Subcategory != todo:
		return false
	case memory.NamesGlobal(project):
		return e.Scope == memory.Global
	}
	return project == "" || e.FitsLabel(project)
}
