package rpc

import (
	"context"

	"bowhead/internal/capture"
	"bowhead/internal/engine"
	"bowhead/internal/episode"
)

// call is a read, an edit or a command, with the code or output that episode.Call never decodes.
type call struct {
	episode.Call
	Text     string `json:"text"`
	Replaced string `json:"replaced"`
	// Folder is where it worked, which may be far from the agent's own folder.
	Folder string `json:"folder"`
}

type usedTool struct {
	capture.ToolCall
	Folder string `json:"folder"`
}

type turn struct {
	engine.CapturedTurn
	Tools []usedTool `json:"tools"`
	Calls []call     `json:"calls"`
	// Title is what the host calls the session from this turn on.
	Title string `json:"title"`
}

type turns struct {
	engine.CaptureRequest
	Turns []turn `json:"turns"`
	// Replayed is true if the turns come from a stored log.
	Replayed bool `json:"replayed"`
}

func (s *Server) capture(ctx context.Context, e engine.Service, caller engine.Caller, sent turns) (engine.Captured, error) {
	if sent.Replayed {
		// The log does not name a branch, and today's would be a guess.
		caller.Place.Branch = ""
	}
	req := sent.CaptureRequest
	for _, t := range sent.Turns {
		captured := t.CapturedTurn
		captured.Calls = s.allowedCalls(ctx, t.Calls)
		for _, tool := range t.Tools {
			if s.allows(ctx, tool.Folder) {
				captured.Tools = append(captured.Tools, tool.ToolCall)
			}
		}
		if t.Title != "" {
			req.Title = t.Title
		}
		req.Turns = append(req.Turns, captured)
	}
	return e.Capture(ctx, caller, req)
}

// moment is what has happened since the model's last request.
type moment struct {
	engine.ContextRequest
	Calls []call `json:"calls"`
	// MidTurn is true if the calls are all that is new.
	MidTurn bool `json:"mid_turn"`
}

type injection struct {
	Text   string `json:"text"`
	Record string `json:"record,omitempty"`
}

func (s *Server) inject(ctx context.Context, e engine.Service, caller engine.Caller, now moment) (injection, error) {
	req := now.ContextRequest
	for _, c := range s.allowedCalls(ctx, now.Calls) {
		if c.Kind == episode.Read || c.Failed {
			req.Calls = append(req.Calls, c)
		}
	}
	// Most steps bring no reminder, and need not wait for a team's server.
	if now.MidTurn && len(req.Calls) == 0 {
		return injection{}, nil
	}
	block, err := e.Context(ctx, caller, req)
	if err != nil || block.Record == nil {
		return injection{}, err
	}
	return injection{Text: block.Text, Record: block.Record.ID}, nil
}

func undelivered(ctx context.Context, e engine.Service, caller engine.Caller, req engine.IDRequest) (engine.None, error) {
	return e.Undelivered(ctx, caller, req)
}

func (s *Server) allowedCalls(ctx context.Context, sent []call) []episode.Call {
	var calls []episode.Call
	for _, c := range sent {
		if s.allows(ctx, c.Folder) {
			c.Call.Text, c.Call.Replaced = c.Text, c.Replaced
			calls = append(calls, c.Call)
		}
	}
	return calls
}

// allows reports whether a folder is known not to be excluded from memory.
func (s *Server) allows(ctx context.Context, folder string) bool {
	if current, err := s.Settings.Load(); folder == "" || err == nil && len(current.Exclude) == 0 {
		return true
	}
	place, err := s.Locator.Locate(ctx, folder)
	return err == nil && !place.Excluded
}
