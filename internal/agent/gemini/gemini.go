// Package gemini connects Gemini CLI.
package gemini

import (
	"cmp"
	"path/filepath"

	"bowhead/internal/agent"
	"bowhead/internal/setup"
)

// Agent describes Gemini CLI.
func Agent() agent.Agent {
	return agent.Agent{
		Name: "gemini", Title: "Gemini CLI", Gets: "the tools, and hooks that inject and capture",
		NextStep: "Restart it to start using Bowhead, in the folders that you have told it to trust.",
		Folder:   folder, Files: files, Decode: decode, History: history, Open: open,
	}
}

func folder(m agent.Machine) string {
	return filepath.Join(cmp.Or(m.Getenv("GEMINI_CLI_HOME"), m.Home), ".gemini")
}

func files(m agent.Machine) []setup.File {
	const milliseconds = 10_000
	hooks := setup.Hooks([]setup.Subscription{
		{Event: "BeforeAgent"},
		{Event: "AfterTool", Matcher: "^(read_file|write_file|replace|run_shell_command)$"},
		{Event: "AfterAgent"},
		{Event: "SessionEnd"},
	}, func(launch *setup.Launch) setup.Hook {
		return setup.ShellHook(launch, milliseconds, "hook", "--agent", "gemini")
	})
	server := setup.Server("mcpServers", func(launch *setup.Launch) map[string]any {
		return map[string]any{"command": launch.Binary, "args": launch.Args("mcp")}
	})
	return []setup.File{{Path: filepath.Join(folder(m), "settings.json"), Edits: []setup.Edit{server, hooks}}}
}
