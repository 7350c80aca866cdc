// Package claude connects Claude Code.
package claude

import (
	"cmp"
	"path/filepath"
	"runtime"

	"bowhead/internal/agent"
	"bowhead/internal/setup"
)

// Agent describes Claude Code.
func Agent() agent.Agent {
	return agent.Agent{
		Name: "claude", Title: "Claude Code", Gets: "the tools, and hooks that inject and capture",
		NextStep: "Restart it to start using Bowhead.",
		Folder:   folder, Files: files, Decode: decode, History: history, Open: open,
	}
}

func folder(m agent.Machine) string {
	return cmp.Or(m.Getenv("CLAUDE_CONFIG_DIR"), filepath.Join(m.Home, ".claude"))
}

func files(m agent.Machine) []setup.File {
	hooks := setup.Hooks([]setup.Subscription{
		{Event: "SessionStart", Matcher: "compact"},
		{Event: "UserPromptSubmit"},
		{Event: "PostToolUse", Matcher: "Read|Edit|MultiEdit|Write|NotebookEdit|Bash|PowerShell"},
		{Event: "PostToolUseFailure", Matcher: "Bash|PowerShell"},
		{Event: "Stop"},
		{Event: "SessionEnd"},
	}, hook)
	return []setup.File{
		{Path: filepath.Join(cmp.Or(m.Getenv("CLAUDE_CONFIG_DIR"), m.Home), ".claude.json"), Edits: []setup.Edit{setup.StdioServer()}},
		{Path: filepath.Join(folder(m), "settings.json"), Edits: []setup.Edit{hooks}},
	}
}

// hook uses a shell command, which every version of Claude Code runs, except on Windows, where the
// shell may be Bash or PowerShell and no quoting suits both.
func hook(launch *setup.Launch) setup.Hook {
	const seconds = 10
	if runtime.GOOS == "windows" {
		return setup.Hook{Type: "command", Command: launch.Binary, Args: launch.Args("hook"), Timeout: seconds}
	}
	return setup.ShellHook(launch, seconds, "hook")
}
