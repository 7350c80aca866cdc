// Package opencode connects OpenCode. It has no command hooks, so a small plugin runs `bowhead hook`.
package opencode

import (
	"bytes"
	"cmp"
	_ "embed" // For the plugin.
	"encoding/json"
	"errors"
	"os"
	"path/filepath"

	"bowhead/internal/agent"
	"bowhead/internal/setup"
)

//go:embed plugin.js
var plugin []byte

// Agent describes OpenCode.
func Agent() agent.Agent {
	return agent.Agent{
		Name: "opencode", Title: "OpenCode", Gets: "the tools, and a plugin that injects and captures",
		NextStep: "Restart it to start using Bowhead.",
		Folder:   folder, Files: files, Decode: decode, History: history, Open: open,
	}
}

// folder is the same on every system, macOS and Windows included.
func folder(m agent.Machine) string {
	return filepath.Join(cmp.Or(m.Getenv("XDG_CONFIG_HOME"), filepath.Join(m.Home, ".config")), "opencode")
}

func files(m agent.Machine) []setup.File {
	config := filepath.Join(folder(m), "opencode.json")
	if !exists(config) && exists(config+"c") {
		config += "c"
	}
	server := setup.Server("mcp", func(launch *setup.Launch) map[string]any {
		return map[string]any{"type": "local", "command": append([]string{launch.Binary}, launch.Args("mcp")...)}
	})
	return []setup.File{
		{Path: config, Edits: []setup.Edit{server}},
		{Path: filepath.Join(folder(m), "plugins", "bowhead.js"), Edits: []setup.Edit{editPlugin}},
	}
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func editPlugin(text []byte, launch *setup.Launch) ([]byte, error) {
	foreign := len(text) > 0 && !bytes.HasPrefix(text, []byte("// Written by `bowhead setup opencode`"))
	switch {
	case foreign && launch == nil:
		return text, nil
	case foreign:
		return nil, errors.New("setup did not write it; give it another name")
	case launch == nil:
		return nil, nil
	}
	command, err := json.Marshal(append([]string{launch.Binary}, launch.Args("hook", "--agent", "opencode")...))
	return bytes.Replace(plugin, []byte(`['bowhead', 'hook', '--agent', 'opencode']`), command, 1), err
}
