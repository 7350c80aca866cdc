package rpc

import (
	"context"

	"bowhead/internal/engine"
)

// job is a call that the plugin makes to the host's model.
type job struct {
	ID        string `json:"id"`
	Session   string `json:"session"`
	System    string `json:"system"`
	Prompt    string `json:"prompt"`
	MaxTokens int    `json:"maxTokens"`
}

type claimed struct {
	Job *job `json:"job,omitempty"`
}

func claim(ctx context.Context, e engine.Service, caller engine.Caller, _ engine.None) (claimed, error) {
	result, err := e.Claim(ctx, caller, engine.None{})
	if w := result.Work; w != nil {
		return claimed{&job{w.ID, w.Session, w.System, w.Prompt.Prompt, w.MaxTokens}}, err
	}
	return claimed{}, err
}

func finish(ctx context.Context, e engine.Service, caller engine.Caller, req engine.FinishRequest) (engine.Finished, error) {
	return e.Finish(ctx, caller, req)
}

func release(ctx context.Context, e engine.Service, caller engine.Caller, req engine.IDRequest) (engine.None, error) {
	return e.Release(ctx, caller, req)
}

func tick(ctx context.Context, e engine.Service, caller engine.Caller, req engine.TickRequest) (engine.Ticked, error) {
	return e.Tick(ctx, caller, req)
}

// dream answers /dream. The plugin then drains the queue.
func dream(ctx context.Context, e engine.Service, caller engine.Caller, _ engine.None) (a answer, err error) {
	queued, err := e.Dream(ctx, caller, engine.DreamRequest{})
	if err != nil || len(queued.Reports) == 0 {
		return answer{"This session has no notes to consolidate."}, err
	}
	id := queued.Reports[0].ID
	a.line("Dreaming in the background. `bowhead dream show %s` gives its report, and `bowhead dream undo %s` takes it back.", id, id)
	s, err := e.Status(ctx, caller, engine.None{})
	a.line("Budget: %s", s.Background)
	return a, err
}
