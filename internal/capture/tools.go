package capture

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"bowhead/internal/episode"
	"bowhead/internal/gate"
	"bowhead/internal/memory"
)

const (
	// maxTraceText bounds a traced command, path or error.
	maxTraceText  = 300
	maxTraceCalls = 40
)

// ToolCall is one of the assistant's calls, to be written as a line of its turn. Its output is never kept.
type ToolCall struct {
	Name string `json:"name"`
	// Arguments is a JSON object, as text.
	Arguments string `json:"arguments,omitempty"`
	// Subject is what the call worked on, such as a command or a path. It defaults to what Arguments say.
	Subject string `json:"subject,omitempty"`
	Error   string `json:"error,omitempty"`
}

// TracedPart returns calls with only what Capture keeps of them. Their other arguments can hold whole files.
func TracedPart(calls []ToolCall) []ToolCall {
	var traced []ToolCall
	for _, call := range calls[:min(len(calls), maxTraceCalls)] {
		// A call to a memory tool is not traced: its text would outlive a note that is forgotten.
		if !IsMemoryTool(call.Name) {
			traced = append(traced, ToolCall{Name: call.Name, Subject: cmp.Or(call.Subject, callSubject(call.Arguments)), Error: call.Error})
		}
	}
	return traced
}

// IsMemoryTool reports whether a tool is one of Bowhead's, under whatever prefix a host gives an MCP server's tools.
func IsMemoryTool(name string) bool {
	prefix, verb, found := strings.Cut(name, "memory_")
	return found && (prefix == "" || strings.Contains(prefix, "bowhead")) &&
		slices.Contains([]string{"remember", "recall", "forget", "search", "find_similar", "read", "update", "project", "dream", "history"}, verb)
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

// toolLines writes a line for each call: the tool, what it worked on, and how it failed.
func toolLines(tx *gate.Tx, calls []ToolCall) string {
	short := func(text string) string {
		return strings.Join(strings.Fields(memory.Cut(tx.Redact(text), maxTraceText)), " ")
	}
	var lines []string
	for _, call := range TracedPart(calls) {
		line := strings.TrimSpace("[" + short(call.Name) + "] " + short(call.Subject))
		if call.Error != "" {
			line += memory.TraceFailed + short(cmp.Or(episode.Telling(tx.Redact(call.Error)), call.Error))
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}
