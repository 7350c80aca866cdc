// Package codex connects Codex.
package codex

import (
	"cmp"
	"path/filepath"

	"bowhead/internal/agent"
	"bowhead/internal/setup"
)

// Agent describes Codex.
func Agent() agent.Agent {
	return agent.Agent{
		Name: "codex", Title: "Codex", Gets: "the tools, and hooks that inject and capture",
		// Whether a hook may run is the user's decision, so setup never writes Codex's record of it.
		NextStep: "Restart it, and approve Bowhead's hooks with /hooks; until then Codex skips them.",
		Folder:   folder, Files: files, Decode: decode, History: history, Open: open,
	}
}

func folder(m agent.Machine) string {
	return cmp.Or(m.Getenv("CODEX_HOME"), filepath.Join(m.Home, ".codex"))
}

func files(m agent.Machine) []setup.File {
	const seconds = 10
	hooks := setup.Hooks([]setup.Subscription{
		{Event: "SessionStart", Matcher: "compact"},
		{Event: "UserPromptSubmit"},
		{Event: "PostToolUse", Matcher: "Bash|apply_patch"},
		{Event: "Stop"},
		{Event: "SessionEnd"},
	}, func(launch *setup.Launch) setup.Hook {
		return setup.ShellHook(launch, seconds, "hook", "--agent", "codex")
	})
	return []setup.File{
		{Path: filepath.Join(folder(m), "config.toml"), Edits: []setup.Edit{editServers}},
		{Path: filepath.Join(folder(m), "hooks.json"), Edits: []setup.Edit{hooks}},
	}
}
