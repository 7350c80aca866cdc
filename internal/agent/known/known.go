// Package known lists the agents that connect through MCP and hooks. DSH has a plugin instead.
package known

import (
	"bowhead/internal/agent"
	"bowhead/internal/agent/claude"
	"bowhead/internal/agent/codex"
	"bowhead/internal/agent/cursor"
	"bowhead/internal/agent/gemini"
	"bowhead/internal/agent/opencode"
)

// Agents returns them all.
func Agents() []agent.Agent {
	return []agent.Agent{claude.Agent(), codex.Agent(), gemini.Agent(), opencode.Agent(), cursor.Agent()}
}

// Named returns the agent with this name.
func Named(name string) (agent.Agent, bool) {
	for _, a := range Agents() {
		if a.Name == name {
			return a, true
		}
	}
	return agent.Agent{}, false
}
