// Package hook answers agents' hook events. It injects with a prompt, after a compaction, a read
// and a failure, and captures prompts, answers, edits and commands.
package hook

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strings"
	"time"

	"bowhead/internal/agent"
	"bowhead/internal/engine"
	"bowhead/internal/episode"
	"bowhead/internal/memory"
)

// Read decodes one of an agent's events. Its kind is Ignored unless there is something to do.
func Read(from agent.Agent, input io.Reader, getenv func(string) string) (agent.Event, error) {
	// A decoder stops at the event's end, so an agent may leave the pipe open.
	var data json.RawMessage
	var event agent.Event
	err := json.NewDecoder(io.LimitReader(input, memory.MaxRequest)).Decode(&data)
	if err == nil {
		event, err = from.Decode(data, getenv)
	}
	if err != nil || event.Name == "" || event.Kind != agent.Ignored && (event.Session == "" || event.Dir == "") {
		return event, memory.Errorf(memory.Invalid, "standard input is not a %s hook event of at most %d bytes; `bowhead setup %s` installs this hook",
			from.Title, memory.MaxRequest, from.Name)
	}
	if !matters(event) {
		event.Kind = agent.Ignored
	}
	return event, nil
}

func matters(event agent.Event) bool {
	switch event.Kind {
	case agent.Called:
		// What a subagent reads is not in its parent's view, so it is shown nothing.
		return len(event.Calls) > 0 && (!event.Subagent || slices.ContainsFunc(event.Calls, leavesTrace))
	case agent.Prompted:
		return !event.Subagent && strings.TrimSpace(event.Text) != ""
	}
	// A subagent's task is a model's words, and its result reaches the user through the parent.
	return !event.Subagent
}

func leavesTrace(call episode.Call) bool { return call.Kind != episode.Read }

func mayRemind(call episode.Call) bool { return call.Kind == episode.Read || call.Failed }

// Handler answers the events of one caller.
type Handler struct {
	Service engine.Service
	Caller  engine.Caller
	// OffAt is now if the settings switch memory off for the caller, and otherwise zero.
	OffAt time.Time
	// Out takes the reply, if there is one.
	Out io.Writer
}

// Handle does what an event calls for.
func (h *Handler) Handle(ctx context.Context, event agent.Event) error {
	h.Caller.Writer, h.Caller.Session, h.Caller.Witnessed = memory.WriterAgent, event.Session, true
	switch event.Kind {
	case agent.Prompted:
		// The block goes first, so that it is out even if the capture has to wait for another writer.
		err := h.inject(ctx, event, engine.ContextRequest{Prompt: event.Text, Compacted: event.AfterCompaction})
		return errors.Join(err, h.capture(ctx, nil, engine.CapturedTurn{Speaker: memory.SpeakerUser, Text: event.Text}))
	case agent.Called:
		return h.called(ctx, event)
	case agent.Answered:
		return h.capture(ctx, &engine.TurnEnd{}, engine.CapturedTurn{Speaker: memory.SpeakerAssistant, Text: event.Text})
	case agent.Closed:
		return h.capture(ctx, &engine.TurnEnd{Aborted: true})
	case agent.Compacted:
		return h.inject(ctx, event, engine.ContextRequest{Compacted: true})
	}
	return nil
}

// called traces a subagent's calls as its parent's, whose session the event names.
func (h *Handler) called(ctx context.Context, event agent.Event) error {
	var err error
	if !event.Subagent && slices.ContainsFunc(event.Calls, mayRemind) {
		err = h.inject(ctx, event, engine.ContextRequest{Calls: event.Calls})
	}
	if slices.ContainsFunc(event.Calls, leavesTrace) {
		err = errors.Join(err, h.capture(ctx, nil, engine.CapturedTurn{Speaker: memory.SpeakerAssistant, Calls: event.Calls}))
	}
	return err
}

// capture is the one way by which any agent's hook stores anything.
func (h *Handler) capture(ctx context.Context, end *engine.TurnEnd, turns ...engine.CapturedTurn) error {
	if !h.OffAt.IsZero() && len(turns) > 0 {
		// An import numbers a transcript's turns by their times, so this keeps it from bringing them in later.
		turns[0].Position = h.OffAt.UnixMilli()
	}
	_, err := h.Service.Capture(ctx, h.Caller, engine.CaptureRequest{Turns: turns, End: end})
	return err
}

// reply has the form that every agent reads.
type reply struct {
	Specific struct {
		Event   string `json:"hookEventName"`
		Context string `json:"additionalContext"`
	} `json:"hookSpecificOutput"`
}

func (h *Handler) inject(ctx context.Context, event agent.Event, req engine.ContextRequest) error {
	injection, err := h.Service.Context(ctx, h.Caller, req)
	if err != nil || injection.Text == "" {
		return err
	}
	var r reply
	r.Specific.Event, r.Specific.Context = event.Name, injection.Text
	return json.NewEncoder(h.Out).Encode(r)
}
