package rpc

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"bowhead/internal/block"
	"bowhead/internal/engine"
	"bowhead/internal/memory"
	"bowhead/internal/version"
)

// excerptTokens is how much of a memory or a prompt /memory why quotes.
const excerptTokens = 40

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

// why explains the session's last recall record.
func why(ctx context.Context, e engine.Service, caller engine.Caller, _ engine.None) (a answer, err error) {
	found, err := e.Records(ctx, caller, engine.RecordsRequest{Session: caller.Session, Limit: 1})
	if err != nil || len(found.Records) == 0 {
		return answer{"Nothing has been recalled in this session yet."}, err
	}
	record := found.Records[0]
	a.line("Last recall (%s), %s", record.Kind, localTime(caller, record.At))
	if record.Query != "" {
		a.line("Query: %s", excerpt(record.Query))
	}
	for _, hit := range record.Hits {
		outcome := "shown"
		if record.Undelivered {
			outcome = "chosen"
		}
		if hit.Missed != "" {
			outcome = "left out (" + strings.ReplaceAll(string(hit.Missed), "_", " ") + ")"
		}
		s := hit.Score
		a.line("- %s %s: %s", hit.ID, outcome, excerpt(found.Memories[hit.ID].Content))
		a.line("  relevance %.2f; score %.2f = (words %.2f + context %.2f + meaning %.2f + date %.2f) × prior %.2f × freshness %.2f",
			s.Relevance, s.Total, s.Words, s.Context, s.Meaning, s.Date, s.Prior, s.Freshness)
	}
	if len(record.Hits) == 0 && record.Query != "" {
		a.line("No memory matched.")
	}
	if record.Undelivered {
		a.line("\nNot delivered: DSH had stopped waiting, so the model never got this block. If that is common, raise waitMs.\n%s", record.Text)
	} else if record.Text != "" {
		a.line("\nThe model was given about %d tokens:\n%s", record.Tokens, record.Text)
	}
	return a, nil
}

func excerpt(text string) string { return block.Inline(block.Excerpt(text, nil, excerptTokens)) }

func localTime(caller engine.Caller, at time.Time) string {
	return at.In(caller.Preferences.Location()).Format(time.DateTime)
}
