package engine

import (
	"cmp"
	"encoding/json"
	"errors"
	"strings"

	"bowhead/internal/memory"
	"bowhead/internal/settings"
)

// What a server's client has to know before it sends or queues a request, with no store at hand.

// ErrQueued answers a write that is safe on a client's disk, and will be done once when its server is back.
var ErrQueued = errors.New("the server is away, so this is queued on disk and will be sent when it is back")

// SessionOff is why memory is off in a session that was switched off.
const SessionOff = "memory is off in this session; the user can switch it on with /memory on"

// WhyOff returns why the settings switch memory off for the caller, or "". A session's own switch is in the store.
func (c Caller) WhyOff(preferences settings.Preferences) string {
	switch {
	case c.Place.Excluded && c.Project == "":
		return "this project is excluded from memory; take it out of `exclude` in the settings to change that"
	case !preferences.Enabled && (c.Writer.IsModel() || c.Session != ""):
		return "memory is switched off; set `enabled` to true in the settings to change that"
	}
	return ""
}

// Check refuses a note that no store would take.
func (r RememberRequest) Check() error {
	_, err := r.note()
	return err
}

// Check refuses a change that no note would take.
func (r UpdateRequest) Check() error {
	if r.Patch == (Patch{}) {
		return memory.Errorf(memory.Invalid, "no change was given; name a field to change")
	}
	var errVerdict error
	if r.Verdict != "" {
		_, errVerdict = memory.ParseVerdict(string(r.Verdict))
	}
	return cmp.Or(r.applyTo(&memory.Memory{Content: "any", Level: memory.LevelFact, Status: memory.StatusActive}), errVerdict)
}

// Check refuses a request that names nothing.
func (r ForgetRequest) Check() error {
	if len(r.IDs) == 0 && r.Tag == "" {
		return memory.Errorf(memory.Invalid, "nothing to forget was named; give an id or a tag")
	}
	return nil
}

// TracedPart returns calls with only what Capture keeps of them. Their other arguments can hold whole files.
func TracedPart(calls []ToolCall) []ToolCall {
	var traced []ToolCall
	for _, call := range calls[:min(len(calls), maxTraceCalls)] {
		// What Bowhead was told or asked is stored, and forgotten, in its own right.
		if !strings.Contains(call.Name, "memory_") {
			traced = append(traced, ToolCall{Name: call.Name, Subject: cmp.Or(call.Subject, callSubject(call.Arguments)), Error: call.Error})
		}
	}
	return traced
}

// callSubject picks from a call's arguments what a person would remember it by.
func callSubject(arguments string) string {
	var fields map[string]any
	if json.Unmarshal([]byte(arguments), &fields) != nil {
		return ""
	}
	var parts []string
	for _, name := range []string{"command", "cmd", "pattern", "query", "url", "path", "file_path", "filePath", "file"} {
		if text, ok := fields[name].(string); ok {
			parts = append(parts, text)
		}
	}
	return strings.Join(parts, " ")
}
