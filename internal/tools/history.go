package tools

import (
	"context"
	"fmt"
	"strings"
	"time"

	"bowhead/internal/block"
	"bowhead/internal/engine"
	"bowhead/internal/sessions"
)

// The most sessions, and episodes, that one call lists.
const historySessions, historyEpisodes = 15, 12

type historyArguments struct{ File, Session string }

func historyTool() Tool {
	return Tool{
		Name:        "memory_history",
		Description: "List this project's latest sessions, show what one did, or say why a file's lines were written.",
		Parameters:  object(properties{"file": text("PATH or PATH:LINE, from the project's top"), "session": text("A session's id")}),
		ReadOnly:    true,
		run:         typed(history),
	}
}

func history(ctx context.Context, c call, a historyArguments) (Result, error) {
	var items []block.Item
	switch {
	case a.File != "":
		file, line := sessions.SplitLine(a.File)
		blamed, err := c.engine.Blame(ctx, c.caller, engine.BlameRequest{File: file, Line: line})
		for _, entry := range blamed.Entries[:min(blamed.Count, historyEpisodes)] {
			items = append(items, block.Item{Head: []string{entry.ID, entry.Date, entry.Span()}, Text: entry.Content})
		}
		return listed(blamed, items, "No episode is known to have written those lines."), err
	case a.Session != "":
		detail, err := c.engine.Session(ctx, c.caller, engine.IDRequest{ID: a.Session})
		detail.Episodes, detail.Turns = detail.Episodes[max(0, len(detail.Episodes)-historyEpisodes):], nil
		for _, e := range detail.Episodes {
			items = append(items, block.Item{Head: []string{e.ID, e.StartedAt.Format(time.DateOnly), e.Branch}, Text: e.Account()})
		}
		return listed(detail, items, "Nothing of that session is kept."), err
	}
	latest, err := c.engine.Sessions(ctx, c.caller, engine.SessionsRequest{Limit: historySessions})
	for _, s := range latest.Sessions {
		items = append(items, block.Item{
			Head: []string{s.ID, s.StartedAt.Format(time.DateOnly), s.Branch}, Text: fmt.Sprintf("%s (episodes: %d)", block.Inline(s.Title), s.Episodes),
		})
	}
	return listed(latest, items, "This project has no sessions yet."), err
}

func listed(value any, items []block.Item, none string) Result {
	if len(items) == 0 {
		return Result{Value: value, Text: none}
	}
	var text strings.Builder
	for _, item := range items {
		text.WriteString(item.Line(entryTokens))
	}
	return Result{Value: value, Text: "Remembered data:\n" + strings.TrimSuffix(text.String(), "\n")}
}
