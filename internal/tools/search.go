package tools

import (
	"context"
	"slices"
	"strings"
	"time"

	"bowhead/internal/block"
	"bowhead/internal/engine"
	"bowhead/internal/memory"
)

type recallArguments struct {
	Query string
	Limit *int
}

type recalled struct {
	ID        string        `json:"id"`
	Content   string        `json:"content"`
	Tags      []string      `json:"tags"`
	Level     memory.Level  `json:"level"`
	Status    memory.Status `json:"status"`
	Freshness float64       `json:"freshness"`
	CreatedAt time.Time     `json:"created_at"`
	// VaultCreatedAt is the same time under vault's name for it.
	VaultCreatedAt string   `json:"createdAt"`
	Notices        []string `json:"notices,omitempty"`
}

type recallValue struct {
	Entries []recalled `json:"entries"`
	Count   int        `json:"count"`
}

func recallTool() Tool {
	return Tool{
		Name:        "memory_recall",
		Description: `Search notes and past conversation. Takes a question, words, identifiers, or a time such as "last week".`,
		Parameters:  object(properties{"query": text(""), "limit": integer("")}, "query"),
		ReadOnly:    true,
		run:         typed(recall),
	}
}

func recall(ctx context.Context, c call, a recallArguments) (Result, error) {
	found, err := c.engine.Recall(ctx, c.caller, engine.RecallRequest{
		Query: a.Query, Limit: clamp(a.Limit, 0, 1, memory.MaxResults), Capped: true,
	})
	value := recallValue{Entries: []recalled{}, Count: found.Count}
	for _, e := range found.Entries {
		value.Entries = append(value.Entries, recalled{
			ID: e.ID, Content: e.Content, Tags: e.Tags, Level: e.Level, Status: e.Status, Freshness: e.Freshness,
			CreatedAt: e.CreatedAt, VaultCreatedAt: isoMillis(e.CreatedAt), Notices: e.Notices,
		})
	}
	return Result{Value: value, Text: render(found.Entries)}, err
}

type searchArguments struct {
	Query      string
	Level      []memory.Level
	Project    []string
	Status     []memory.Status
	Days       *int
	K          *int
	ContentMax *int `json:"content_max"`
	Explain    bool
}

// hit has meow's fields, whose times are Unix milliseconds.
type hit struct {
	ID        string        `json:"id"`
	Level     memory.Level  `json:"level"`
	Status    memory.Status `json:"status"`
	Title     string        `json:"title"`
	Content   string        `json:"content"`
	Score     float64       `json:"score"`
	Keywords  []string      `json:"keywords"`
	Project   string        `json:"project"`
	UpdatedAt int64         `json:"updated_at"`
	// DreamAt is what the note's knowledge dates from: its last dream, or else its own statement.
	DreamAt int64         `json:"dream_at"`
	Notices []string      `json:"notices,omitempty"`
	Explain *memory.Score `json:"explain,omitempty"`
}

type searchValue struct {
	Note string `json:"note"`
	Hits []hit  `json:"hits"`
}

func searchTool() Tool {
	return Tool{
		Name:        "memory_search",
		Description: "Search notes with filters.",
		Parameters: object(properties{
			"query":       text(""),
			"level":       commaList("Comma list; default fact,lesson,topic,rules"),
			"project":     commaList(`Labels, or "global"`),
			"status":      commaList("active (default), stale, archived or all"),
			"days":        integer("Created in the last so many days"),
			"k":           integer("Results; default 10"),
			"content_max": integer("Characters each; default 300, 0 is all"),
			"explain":     boolean("Give each score's parts"),
		}, "query"),
		ReadOnly: true,
		run:      typed(searchNotes),
	}
}

func searchNotes(ctx context.Context, c call, a searchArguments) (Result, error) {
	req := engine.RecallRequest{
		Query: a.Query, Limit: clamp(a.K, 10, 1, 50), Levels: a.Level, Statuses: a.Status, Days: clamp(a.Days, 0, 0, 3650),
	}
	global, labels := projectArgument(a.Project)
	req.GlobalOnly, req.Labels = global && len(labels) == 0, labels
	if len(req.Levels) == 0 {
		req.Levels = []memory.Level{memory.LevelFact, memory.LevelLesson, memory.LevelTopic, memory.LevelRules}
	}
	if slices.ContainsFunc(req.Statuses, func(s memory.Status) bool { return strings.EqualFold(string(s), "all") }) {
		req.Statuses = []memory.Status{memory.StatusActive, memory.StatusStale, memory.StatusArchived}
	} else if len(req.Statuses) == 0 {
		req.Statuses, req.FinishedTodos = []memory.Status{memory.StatusActive}, true
	}
	found, err := c.engine.Recall(ctx, c.caller, req)
	value := searchValue{Note: "Best match first. Where two notes conflict, the later wins.", Hits: []hit{}}
	for i, e := range found.Entries {
		e.Content = block.Shorten(e.Content, clamp(a.ContentMax, 300, 0, 5000))
		h := hit{
			ID: e.ID, Level: e.Level, Status: e.Status, Title: e.Title, Content: e.Content, Score: e.Score.Total,
			Keywords: orEmpty(e.Keywords), Project: projectField(e), UpdatedAt: e.UpdatedAt.UnixMilli(),
			DreamAt: max(e.DreamAt.UnixMilli(), e.LastSaid().UnixMilli()), Notices: e.Notices,
		}
		if a.Explain {
			h.Explain, e.Notices = e.Score, append(slices.Clone(e.Notices), e.Score.String())
		}
		value.Hits, found.Entries[i] = append(value.Hits, h), e
	}
	if found.Count == 0 {
		return Result{Value: value, Text: render(nil)}, err
	}
	return Result{Value: value, Text: "Remembered data. " + value.Note + "\n" + lines(found.Entries, 0)}, err
}

type similarArguments struct {
	ID         string
	K          *int
	ContentMax *int `json:"content_max"`
}

type similarHit struct {
	ID         string       `json:"id"`
	Level      memory.Level `json:"level"`
	Title      string       `json:"title"`
	Content    string       `json:"content"`
	Similarity float64      `json:"similarity"`
}

type similarValue struct {
	Hits []similarHit `json:"hits"`
}

func similarTool() Tool {
	return Tool{
		Name:        "memory_find_similar",
		Description: "Find the notes most like one memory, to spot duplicates and conflicts.",
		Parameters:  object(properties{"id": text(""), "k": integer("Default 5"), "content_max": integer("Default 200")}, "id"),
		ReadOnly:    true,
		run:         typed(findSimilar),
	}
}

func findSimilar(ctx context.Context, c call, a similarArguments) (Result, error) {
	found, err := c.engine.Similar(ctx, c.caller, engine.SimilarRequest{ID: a.ID, Limit: clamp(a.K, 5, 1, 20)})
	value := similarValue{Hits: []similarHit{}}
	for i := range found.Entries {
		e := &found.Entries[i]
		e.Content = block.Shorten(e.Content, clamp(a.ContentMax, 200, 0, 5000))
		value.Hits = append(value.Hits, similarHit{ID: e.ID, Level: e.Level, Title: e.Title, Content: e.Content, Similarity: e.Score.Total})
	}
	return Result{Value: value, Text: render(found.Entries)}, err
}
