package tools

import (
	"context"

	"bowhead/internal/engine"
)

type dreamValue struct {
	OK   bool   `json:"ok"`
	Note string `json:"note"`
}

func dreamTool() Tool {
	return Tool{
		Name:        "memory_dream",
		Description: "Consolidate this session's notes now, in the background. Only when the user asks.",
		Parameters:  object(properties{}),
		run:         typed(dream),
	}
}

func dream(ctx context.Context, c call, _ struct{}) (Result, error) {
	queued, err := c.engine.Dream(ctx, c.caller, engine.DreamRequest{})
	value := dreamValue{Note: "There are no notes to consolidate."}
	if len(queued.Reports) > 0 {
		value = dreamValue{OK: true, Note: "The dream is queued. It runs in the background on DSH's model or the chat endpoint in the settings; " +
			"`bowhead dream list` shows its report."}
	}
	return Result{Value: value, Text: value.Note}, err
}
