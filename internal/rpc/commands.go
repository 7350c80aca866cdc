package rpc

import (
	"context"
	"errors"
	"fmt"

	"bowhead/internal/block"
	"bowhead/internal/engine"
	"bowhead/internal/memory"
	"bowhead/internal/version"
)

// answer is what a slash command shows the user.
type answer struct {
	Text string `json:"text"`
}

func (a *answer) line(format string, args ...any) {
	if a.Text != "" {
		a.Text += "\n"
	}
	a.Text += fmt.Sprintf(format, args...)
}

func (a *answer) state(s engine.Switched) {
	if s.On {
		a.line("Memory is on.")
	} else {
		a.line("Memory is off: %s.", s.WhyOff)
	}
}

func switchMemory(ctx context.Context, e engine.Service, caller engine.Caller, req engine.SwitchRequest) (a answer, err error) {
	switched, err := e.Switch(ctx, caller, req)
	if errors.Is(err, engine.ErrQueued) {
		a.line("The server is away, so the switch is queued. It applies before anything that you say from now on.")
		return a, nil
	}
	if req.On {
		a.state(switched)
	} else {
		a.line("Memory is off in this session: nothing is injected or captured, and the memory tools refuse. /memory on undoes this.")
	}
	return a, err
}

func status(ctx context.Context, e engine.Service, caller engine.Caller, _ engine.None) (a answer, err error) {
	s, err := e.Status(ctx, caller, engine.None{})
	if err != nil {
		return a, err
	}
	a.state(s.Switched)
	a.line("Project: %s", block.Inline(s.Project.Name))
	a.line("Notes: %d active, %d of them global", s.Notes[memory.StatusActive], s.GlobalNotes)
	a.line("Turns: %d", s.Turns)
	a.line("Recall: %s", s.Model)
	a.line("Background: %s", s.Background)
	a.line("Store: %s (Bowhead %s)", s.Home, version.Number)
	for _, field := range s.Team() {
		if field[1] != "" {
			a.line("%s: %s", field[0], block.Inline(field[1]))
		}
	}
	if s.Problem != nil {
		a.line("Last problem in the background: %s  %s", localTime(caller, s.Problem.At), s.Problem.Message)
	}
	return a, nil
}
