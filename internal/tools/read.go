package tools

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"bowhead/internal/engine"
	"bowhead/internal/memory"
)

const notFound = "No memory has that id."

type readArguments struct{ ID string }

type readValue struct {
	Found bool `json:"found"`
	*readFields
}

// readFields are meow's, whose times are Unix milliseconds.
type readFields struct {
	ID           string        `json:"id"`
	Level        memory.Level  `json:"level"`
	Title        string        `json:"title"`
	Content      string        `json:"content"`
	Importance   int           `json:"importance"`
	Status       memory.Status `json:"status"`
	Tags         []string      `json:"tags"`
	Keywords     []string      `json:"keywords"`
	Project      string        `json:"project"`
	Subcategory  string        `json:"subcategory"`
	Goal         string        `json:"goal"`
	Corrected    bool          `json:"corrected"`
	CreatedAt    int64         `json:"created_at"`
	UpdatedAt    int64         `json:"updated_at"`
	SupersededBy string        `json:"superseded_by,omitempty"`
	Notices      []string      `json:"notices,omitempty"`
	Surroundings []turn        `json:"surroundings,omitempty"`
}

type turn struct {
	ID      string `json:"id"`
	Speaker string `json:"speaker"`
	Content string `json:"content"`
}

func readTool() Tool {
	return Tool{
		Name:        "memory_read",
		Description: "Read one memory in full. A turn comes with the turns around it.",
		Parameters:  object(properties{"id": text("An id, or the start of one")}, "id"),
		ReadOnly:    true,
		run:         typed(read),
	}
}

func read(ctx context.Context, c call, a readArguments) (Result, error) {
	detail, err := c.engine.Show(ctx, c.caller, engine.IDRequest{ID: a.ID})
	if errors.Is(err, memory.NotFound) {
		return Result{Value: readValue{}, Text: notFound}, nil
	}
	if err != nil {
		return Result{}, err
	}
	fields := &readFields{
		ID: detail.ID, Level: detail.Level, Title: detail.Title, Content: detail.Content, Importance: detail.Importance,
		Status: detail.Status, Tags: detail.Tags, Keywords: orEmpty(detail.Keywords), Project: projectField(detail.Entry),
		Subcategory: detail.Subcategory, Goal: detail.Goal, Corrected: detail.Corrected, CreatedAt: detail.CreatedAt.UnixMilli(),
		UpdatedAt: detail.UpdatedAt.UnixMilli(), SupersededBy: detail.SupersededBy, Notices: detail.Notices,
	}
	item := detail.Item()
	for _, extra := range [][2]string{
		{"Title", detail.Title}, {"Goal", detail.Goal}, {"Tags", strings.Join(detail.Tags, ", ")}, {"Replaced by", detail.SupersededBy},
	} {
		if extra[1] != "" {
			item.Notices = append(slices.Clone(item.Notices), fmt.Sprintf("%s: %s", extra[0], extra[1]))
		}
	}
	text := "Remembered data:\n" + strings.TrimSuffix(item.Line(0), "\n")
	if detail.IsTurn() && len(detail.Surroundings) > 1 {
		for _, e := range detail.Surroundings {
			fields.Surroundings = append(fields.Surroundings, turn{ID: e.ID, Speaker: e.Speaker, Content: e.Content})
		}
		text += "\nThe conversation around it:\n" + lines(detail.Surroundings, entryTokens)
	}
	return Result{Value: readValue{Found: true, readFields: fields}, Text: text}, nil
}
