// Package hook answers Claude Code's hook events: it injects with each prompt and after a
// compaction, and captures prompts and answers.
package hook

import (
	"context"
	"encoding/json"
	"errors"
	"io"

	"bowhead/internal/engine"
	"bowhead/internal/memory"
)

// Event is what Claude Code writes to a hook's standard input.
type Event struct {
	Name    string `json:"hook_event_name"`
	Session string `json:"session_id"`
	Dir     string `json:"cwd"`
	// Agent is set inside a subagent.
	Agent string `json:"agent_id"`
	// Source says why a session starts, or who wrote a prompt.
	Source string `json:"source"`
	Prompt string `json:"prompt"`
	Answer string `json:"last_assistant_message"`
}

// Read decodes one event.
func Read(input io.Reader) (Event, error) {
	var event Event
	if json.NewDecoder(io.LimitReader(input, memory.MaxRequest)).Decode(&event) != nil || event.Session == "" || event.Dir == "" {
		return event, memory.Errorf(memory.Invalid,
			"standard input is not a Claude Code hook event of at most %d bytes; `bowhead setup claude` installs this hook", memory.MaxRequest)
	}
	return event, nil
}

type output struct {
	Specific struct {
		Event   string `json:"hookEventName"`
		Context string `json:"additionalContext"`
	} `json:"hookSpecificOutput"`
}

// Handle does what an event calls for, and writes the reply, if there is one, to out.
func Handle(ctx context.Context, e engine.Service, caller engine.Caller, event Event, out io.Writer) error {
	caller.Writer, caller.Session, caller.Witnessed, caller.Subagent = memory.WriterAgent, event.Session, true, event.Agent != ""
	inject := func(req engine.ContextRequest) error {
		injection, err := e.Context(ctx, caller, req)
		if err != nil || injection.Text == "" {
			return err
		}
		var reply output
		reply.Specific.Event, reply.Specific.Context = event.Name, injection.Text
		return json.NewEncoder(out).Encode(reply)
	}
	capture := func(speaker, text string, end *engine.TurnEnd) error {
		_, err := e.Capture(ctx, caller, engine.CaptureRequest{Turns: []engine.CapturedTurn{{Speaker: speaker, Text: text}}, End: end})
		return err
	}
	// Wake-ups and notifications also arrive as prompts, but are not the user's words.
	fromUser := event.Source == "" || event.Source == "user" || event.Source == "sdk"
	switch {
	case caller.Subagent:
	case event.Name == "SessionStart" && event.Source == "compact":
		return inject(engine.ContextRequest{Compacted: true})
	case event.Name == "UserPromptSubmit" && fromUser:
		// The block goes first, so that it is out even if the capture has to wait for another writer.
		return errors.Join(inject(engine.ContextRequest{Prompt: event.Prompt}), capture(memory.SpeakerUser, event.Prompt, nil))
	case event.Name == "Stop":
		return capture(memory.SpeakerAssistant, event.Answer, &engine.TurnEnd{})
	}
	return nil
}
