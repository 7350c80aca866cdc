package gate

import (
	"time"

	"bowhead/internal/memory"
	"bowhead/internal/settings"
)

// Caller says who asks, and from where.
type Caller struct {
	// Account is the signed-in user of a team server, and empty on a local store.
	Account string `json:"-"`
	// Receipt, unless empty, names one write of that account, which is then done at most once.
	Receipt string `json:"-"`
	// QueuedAt is when a write that has waited on a client's disk was made.
	QueuedAt time.Time `json:"queued_at,omitzero"`
	// Writer is WriterUser for a person and WriterAgent for a model's tool call.
	Writer memory.Writer `json:"writer"`

	Place memory.Place `json:"place"`
	// Shell is the place of the folder that the agent has gone to, if it has left Place. The session
	// keeps its project, and memory is off while either is excluded.
	Shell memory.Place `json:"-"`
	// Project is the id or the name of a known project, or "global", to use in place of Place.
	// Like every field here it comes from a person or a host, never from a tool's arguments.
	Project string `json:"project,omitempty"`

	// Agent names the host: dsh, claude, codex, gemini, opencode or cursor.
	Agent   string `json:"agent,omitempty"`
	Session string `json:"session,omitempty"`
	// Parent is the session that Session was forked from or, for a subagent, was started by.
	Parent     string `json:"parent,omitempty"`
	SeedLength int64  `json:"seed_length,omitempty"`
	Subagent   bool   `json:"subagent,omitempty"`
	// Witnessed is true where Bowhead captures the conversation, and so can check an agent's
	// write against what the user said.
	Witnessed bool `json:"witnessed,omitempty"`

	// Preferences replace those of the settings file, unless nil.
	Preferences *settings.Preferences `json:"preferences,omitempty"`
}

// None is the request or the result of an operation that has none.
type None struct{}

// SessionOff is why memory is off in a session that was switched off.
const SessionOff = "memory is off in this session; the user can switch it on with /memory on"

// WhyOff returns why the settings switch memory off for the caller, or "". A session's own switch is in the store.
func (c Caller) WhyOff(preferences settings.Preferences) string {
	switch {
	case (c.Place.Excluded || c.Shell.Excluded) && c.Project == "":
		return "this project is excluded from memory; take it out of `exclude` in the settings to change that"
	case !preferences.Enabled && (c.Writer.IsModel() || c.Session != ""):
		return "memory is switched off; set `enabled` to true in the settings to change that"
	}
	return ""
}

// IDsRequest names memories by their ids, or the starts of them.
type IDsRequest struct {
	IDs []string `json:"ids"`
}

// IDRequest names one memory by its id, or the start of it.
type IDRequest struct {
	ID string `json:"id"`
}
