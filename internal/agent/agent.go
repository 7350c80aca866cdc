// Package agent says what Bowhead needs to know of a coding agent, and holds what several agents
// have in common. Each agent has a folder below this one, with its setup, hook events, tool calls
// and transcripts. Package known lists them.
package agent

import (
	"context"
	"encoding/json"
	"errors"

	"bowhead/internal/episode"
	"bowhead/internal/setup"
)

// Agent is a coding agent that reaches Bowhead through MCP and hooks.
type Agent struct {
	// Name is the word for it on the command line and in a session's record.
	Name  string
	Title string
	// Gets completes the sentence "Connect Codex: …".
	Gets string
	// NextStep is what the user has to do after setup, before the agent uses Bowhead.
	NextStep string

	// Folder exists if the agent has been used on this machine.
	Folder func(Machine) string
	// Files are the settings that connect it.
	Files func(Machine) []setup.File
	// Decode reads one of its hook events. It is nil if setup gives the agent no hooks.
	Decode func(input []byte, getenv func(string) string) (Event, error)

	// History returns the files and folders that hold its transcripts.
	History func(Machine) []string
	// Open returns the transcripts in a file, or nil if the file is not this agent's.
	Open func(ctx context.Context, path string) ([]Transcript, error)
}

// Machine is where a user stands.
type Machine struct {
	// Home is the user's home folder, and Project the top folder of the current project.
	Home, Project string
	Getenv        func(string) string
}

// EventKind says what happened in a session.
type EventKind int

// The kinds of event.
const (
	// Ignored is an event that calls for nothing.
	Ignored EventKind = iota
	// Prompted means that the user said Text.
	Prompted
	// Called means that the agent made Calls.
	Called
	// Answered means that the agent handed back to the user, with Text as its last words.
	Answered
	// Compacted means that the conversation was just replaced by a summary.
	Compacted
	// Closed means that the user left the session. A turn that was interrupted has no other end.
	Closed
)

// Event is a hook event, whichever agent sent it.
type Event struct {
	Kind EventKind
	// Name is the agent's own name for the event, which the reply repeats.
	Name    string
	Session string
	// Dir is the folder that the session belongs to. Shell is the one that it works in now, if that is known.
	Dir, Shell string
	// Subagent is true if the event comes from a subagent of Session.
	Subagent bool
	// AfterCompaction is true on the first prompt since a compaction that had no event of its own.
	AfterCompaction bool
	Text            string
	Calls           []episode.Call
}

// Unmarshal decodes what an agent wrote. A field of an unexpected type is left empty, since agents
// use one name for different things from one tool or version to the next.
func Unmarshal(data []byte, into any) error {
	err := json.Unmarshal(data, into)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && mismatch.Field != "" {
		return nil
	}
	return err
}
