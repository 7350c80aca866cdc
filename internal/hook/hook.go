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
	// Open is called once what the event says is safe, since it can take long or fail.
	Open   func(context.Context) (engine.Service, error)
	Caller engine.Caller
	// OffAt is now if the settings switch memory off for the caller, and otherwise zero.
	OffAt time.Time
	// Spool, unless nil, puts a request on disk for the engine that Open returns.
	Spool func(engine.Caller, engine.CaptureRequest) error
	// Notice, unless empty, is shown to the user with a prompt.
	Notice string
	// Out takes the reply, if there is one.
	Out io.Writer
}

// Handle does what an event calls for, and reports whether it has left anything in the spool.
func (h *Handler) Handle(ctx context.Context, event agent.Event) (left bool, err error) {
	h.Caller.Writer, h.Caller.Session, h.Caller.Witnessed = memory.WriterAgent, event.Session, true
	heard := captureOf(event)
	if !h.OffAt.IsZero() && heard != nil && len(heard.Turns) > 0 {
		// An import numbers a transcript's turns by their times, so this keeps it from bringing them in later.
		heard.Turns[0].Position = h.OffAt.UnixMilli()
	}
	spooled := heard != nil && h.Spool != nil && h.Spool(h.Caller, *heard) == nil
	service, err := h.Open(ctx)
	if err != nil {
		return spooled, errors.Join(err, Notify(h.Out, event, cannotStore+err.Error()))
	}
	// The block goes first, so that it is out even if the capture has to wait for another writer.
	var injection engine.Injection
	if asked := contextOf(event); asked != nil {
		injection, err = service.Context(ctx, h.Caller, *asked)
	}
	notice := h.Notice
	if e, local := service.(*engine.Engine); local && event.Kind == agent.Prompted {
		if refusal := e.Writable(); refusal != nil {
			notice = cannotStore + refusal.Error()
		}
	}
	err = errors.Join(err, h.reply(event, injection.Text, notice))
	var errCapture error
	if e, local := service.(*engine.Engine); spooled && local {
		left, errCapture = e.FoldSession(ctx, event.Session)
	} else if heard != nil {
		_, errCapture = service.Capture(ctx, h.Caller, *heard)
	}
	return left || spooled && errCapture != nil, errors.Join(err, errCapture)
}

// captureOf returns what is to be kept of an event, or nil. A subagent's calls are traced as its parent's, whose session the event names.
func captureOf(event agent.Event) *engine.CaptureRequest {
	switch event.Kind {
	case agent.Prompted:
		return &engine.CaptureRequest{Turns: []engine.CapturedTurn{{Speaker: memory.SpeakerUser, Text: event.Text}}}
	case agent.Called:
		if slices.ContainsFunc(event.Calls, leavesTrace) {
			return &engine.CaptureRequest{Turns: []engine.CapturedTurn{{Speaker: memory.SpeakerAssistant, Calls: event.Calls}}}
		}
	case agent.Answered:
		return &engine.CaptureRequest{Turns: []engine.CapturedTurn{{Speaker: memory.SpeakerAssistant, Text: event.Text}}, End: &engine.TurnEnd{}}
	case agent.Closed:
		return &engine.CaptureRequest{End: &engine.TurnEnd{Aborted: true}}
	}
	return nil
}

// contextOf returns the request for the block that an event may get, or nil.
func contextOf(event agent.Event) *engine.ContextRequest {
	switch event.Kind {
	case agent.Prompted:
		return &engine.ContextRequest{Prompt: event.Text, Compacted: event.AfterCompaction}
	case agent.Called:
		if !event.Subagent && slices.ContainsFunc(event.Calls, mayRemind) {
			return &engine.ContextRequest{Calls: event.Calls}
		}
	case agent.Compacted:
		return &engine.ContextRequest{Compacted: true}
	}
	return nil
}

// reply has the form that every agent reads.
type reply struct {
	// Notice is for the user, and the model does not see it.
	Notice   string `json:"systemMessage,omitempty"`
	Specific struct {
		Event   string `json:"hookEventName"`
		Context string `json:"additionalContext"`
	} `json:"hookSpecificOutput,omitzero"`
}

// cannotStore begins the notice of a failure that will not pass by itself.
const cannotStore = "Bowhead cannot store this session: "

func (h *Handler) reply(event agent.Event, block, notice string) error {
	if block == "" {
		return Notify(h.Out, event, notice)
	}
	var r reply
	r.Specific.Event, r.Specific.Context = event.Name, block
	if event.Kind == agent.Prompted {
		r.Notice = notice
	}
	return json.NewEncoder(h.Out).Encode(r)
}

// Notify answers a prompt with a message to the user alone, unless that is empty. Other events are too many for one.
func Notify(out io.Writer, event agent.Event, notice string) error {
	if notice == "" || event.Kind != agent.Prompted {
		return nil
	}
	return json.NewEncoder(out).Encode(reply{Notice: notice})
}
