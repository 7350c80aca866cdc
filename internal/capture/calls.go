package capture

import (
	"cmp"
	"encoding/json"
	"strings"
)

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
