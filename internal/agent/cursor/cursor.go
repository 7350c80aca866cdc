// Package cursor connects Cursor, which gets the tools and no hooks.
package cursor

import (
	"path/filepath"

	"bowhead/internal/agent"
	"bowhead/internal/setup"
)

// Agent describes Cursor.
func Agent() agent.Agent {
	return agent.Agent{
		Name: "cursor", Title: "Cursor", Gets: "the tools, in this project", NextStep: "Restart it to start using Bowhead.",
		Folder: func(m agent.Machine) string { return filepath.Join(m.Home, ".cursor") },
		// Cursor tells a server its workspace only from the project's own file. From the user's
		// file, every project would share one memory.
		Files: func(m agent.Machine) []setup.File {
			server := setup.StdioServer("--dir", "${workspaceFolder}", "--agent", "cursor")
			return []setup.File{{Path: filepath.Join(m.Project, ".cursor", "mcp.json"), Edits: []setup.Edit{server}}}
		},
	}
}

// Marks are the fields by which Cursor's events are known when it runs another agent's hooks.
type Marks struct {
	Conversation string   `json:"conversation_id"`
	Workspaces   []string `json:"workspace_roots"`
}

// FromCursor reports whether an event has them.
func (m Marks) FromCursor() bool { return m.Conversation != "" || m.Workspaces != nil }
