package eval

import (
	"context"
	"errors"
	"os"
	"slices"
	"time"
	"unicode/utf8"

	"bowhead/internal/engine"
	"bowhead/internal/episode"
	"bowhead/internal/memory"
	"bowhead/internal/settings"
)

// Event is one line of a recording of sessions.
type Event struct {
	At      time.Time `json:"at"`
	Session string    `json:"session"`
	Branch  string    `json:"branch"`
	// Kind is prompt, answer, compact, read, edit or command.
	Kind string `json:"kind"`
	// Text is what was said, the lines read or written, or the output of a failed command.
	Text     string `json:"text"`
	Path     string `json:"path"`
	Replaced string `json:"replaced"`
	Command  string `json:"command"`
	Failed   bool   `json:"failed"`
	// Related are earlier sessions that this one has to do with. They may be given on any of its events.
	Related []string `json:"related"`
}

// ReadEvents reads a recording.
func ReadEvents(path string) ([]Event, error) {
	if info, err := os.Stat(path); err != nil || info.IsDir() {
		return nil, memory.Errorf(memory.Invalid, "%s is no file; name a recording of sessions, as `bowhead eval --help` describes", path)
	}
	return readLines(path, func(e Event) string {
		switch {
		case e.Session == "" || e.At.IsZero():
			return "lacks its session or its time; give both"
		case !slices.Contains([]string{"prompt", "answer", "compact", "read", "edit", "command"}, e.Kind):
			return "has an unknown kind; give prompt, answer, compact, read, edit or command"
		}
		return ""
	})
}

// Replay is what a model would have been shown over a recording.
type Replay struct {
	Prompts int `json:"prompts"`
	// TokensPerPrompt counts four characters as a token, and leaves out the blocks after compactions.
	TokensPerPrompt float64 `json:"tokens_per_prompt"`
	// Quoted counts the entries from other sessions, and Related those of them that the recording marks as related.
	Quoted  int     `json:"quoted"`
	Related int     `json:"related"`
	Blocks  []Block `json:"blocks"`
}

// Block is one injection.
type Block struct {
	// Event is the place of the event that it answers, from 1.
	Event  int               `json:"event"`
	Moment memory.RecordKind `json:"moment"`
	Text   string            `json:"text"`
	// Sessions are those that its entries come from.
	Sessions []string `json:"sessions"`
}

// Play replays events in a store of its own, as an agent's hooks would. progress is told of each.
func Play(ctx context.Context, events []Event, env settings.Environment, model settings.Embedding, progress func(done int)) (replay Replay, err error) {
	e, err := openScratch(ctx, env, model, len(events))
	if err != nil {
		return replay, err
	}
	defer func() { err = errors.Join(err, e.Close()) }()
	related := map[string][]string{}
	for _, event := range events {
		related[event.Session] = append(related[event.Session], event.Related...)
	}
	replay.Blocks = []Block{}
	for i, event := range events {
		progress(i)
		e.now.Store(&event.At)
		injection, err := play(ctx, e.Engine, event)
		if err != nil {
			return replay, err
		}
		if event.Kind == "prompt" {
			replay.Prompts++
		}
		if injection.Text != "" {
			replay.add(i+1, event, injection, related[event.Session])
		}
	}
	replay.TokensPerPrompt /= float64(max(replay.Prompts, 1))
	return replay, nil
}

func (r *Replay) add(place int, event Event, injection engine.Injection, related []string) {
	block := Block{Event: place, Moment: injection.Record.Kind, Text: injection.Text, Sessions: []string{}}
	for _, entry := range injection.Entries {
		block.Sessions = append(block.Sessions, entry.Session)
		if entry.Session == event.Session || memory.Protected(&entry.Memory) {
			continue
		}
		r.Quoted++
		if slices.Contains(related, entry.Session) {
			r.Related++
		}
	}
	r.Blocks = append(r.Blocks, block)
	if block.Moment != memory.RecordCompaction {
		r.TokensPerPrompt += float64(utf8.RuneCountInString(block.Text)) / 4
	}
}

func play(ctx context.Context, e *engine.Engine, event Event) (engine.Injection, error) {
	caller := scratchCaller("recording")
	caller.Writer, caller.Witnessed, caller.Session, caller.Place.Branch = memory.WriterAgent, true, event.Session, event.Branch
	turn := engine.CapturedTurn{Speaker: memory.SpeakerAssistant}
	var ask engine.ContextRequest
	var end *engine.TurnEnd
	switch event.Kind {
	case "prompt":
		ask.Prompt, turn.Speaker, turn.Text = event.Text, memory.SpeakerUser, event.Text
	case "answer":
		turn.Text, end = event.Text, &engine.TurnEnd{}
	case "compact":
		ask.Compacted = true
	default:
		turn.Calls = []episode.Call{{
			Kind: episode.CallKind(event.Kind), Path: event.Path, Command: event.Command, Failed: event.Failed, Text: event.Text, Replaced: event.Replaced,
		}}
		ask.Calls = turn.Calls
	}
	var injection engine.Injection
	var err error
	if end == nil {
		injection, err = e.Context(ctx, caller, ask)
	}
	if err != nil || event.Kind == "compact" || event.Kind == string(episode.Read) {
		return injection, err
	}
	if _, err := e.Capture(ctx, caller, engine.CaptureRequest{Turns: []engine.CapturedTurn{turn}, End: end}); err != nil || end == nil {
		return injection, err
	}
	_, err = e.Index(ctx, engine.Caller{Place: caller.Place}, engine.IndexRequest{})
	return injection, err
}
