package known

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"bowhead/internal/agent"
	"bowhead/internal/memory"
	"bowhead/internal/setup"
)

// machine is a user's home that holds some settings files, with a project inside it.
type machine struct {
	t    *testing.T
	home string
}

func newMachine(t *testing.T, files map[string]string) machine {
	t.Helper()
	m := machine{t, t.TempDir()}
	for name, text := range files {
		path := filepath.Join(m.home, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o700)); err != nil {
			t.Fatal(err)
		}
	}
	return m
}

func noVariables(string) string { return "" }

func (m machine) user() agent.Machine {
	return agent.Machine{Home: m.home, Project: filepath.Join(m.home, "shop"), Getenv: noVariables}
}

func (m machine) files(name string) []setup.File {
	a, ok := Named(name)
	if !ok {
		m.t.Fatalf("no agent is called %s", name)
	}
	return a.Files(m.user())
}

func (m machine) read(name string) string {
	m.t.Helper()
	text, err := os.ReadFile(filepath.Join(m.home, name))
	if err != nil {
		m.t.Fatal(err)
	}
	return string(text)
}

func TestConnectingAndUndoingLeavesTheUsersSettings(t *testing.T) {
	for name, files := range map[string]map[string]string{
		"claude": {
			".claude.json": "{\n  \"userID\": 12345678901234567890,\n  \"mcpServers\": {\n    \"docs\": {\"command\": \"docs\"}\n  }\n}\n",
			".claude/settings.json": "\uFEFF{\r\n  \"model\": \"a\",\r\n  \"hooks\": {\"Stop\": [{\"hooks\": " +
				"[{\"type\": \"command\", \"command\": \"say bowhead hook done && true\"}]}]}\r\n}\r\n",
		},
		"codex": {
			".codex/config.toml": "# 模型\r\nmodel = 'a'\r\n\r\n[mcp_servers]\r\n[mcp_servers.docs] # mine\r\ncommand = \"docs\"\r\n",
			".codex/hooks.json":  `{"hooks": {"PostToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "lint"}]}]}}`,
		},
		"gemini": {".gemini/settings.json": "{\n  // Mine.\n  \"ui\": {\"theme\": \"Dracula\"}\n}\n"},
		"cursor": {"shop/.cursor/mcp.json": "{\n  // Mine.\n  \"mcpServers\": {\n    \"docs\": {\"url\": \"http://localhost:1/mcp\"}\n  }\n}\n"},
	} {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t, files)
			for _, step := range []struct {
				binary  string
				changes int
			}{{"/old/bowhead", len(files)}, {"/new place/bowhead", len(files)}, {"/new place/bowhead", 0}} {
				if changed, err := setup.Apply(m.files(name), &setup.Launch{Binary: step.binary}); err != nil || len(changed) != step.changes {
					t.Fatalf("connecting %s changed %v, %v", step.binary, changed, err)
				}
			}
			for file := range files {
				if text := m.read(file); strings.Contains(text, "/old/") || !strings.Contains(text, "/new place/bowhead") {
					t.Errorf("%s is now:\n%s", file, text)
				}
			}
			if _, err := setup.Apply(m.files(name), nil); err != nil {
				t.Fatal(err)
			}
			for file, want := range files {
				if got := m.read(file); got != want {
					t.Errorf("%s is now %q, want %q", file, got, want)
				}
			}
		})
	}
}

func TestAnUpgradeKeepsWhatTheUserSetOnTheServer(t *testing.T) {
	m := newMachine(t, map[string]string{
		".codex/config.toml":    "[mcp_servers.bowhead]\ncommand = 'gone'\n[mcp_servers.bowhead.env]\nTZ = 'UTC'\n\n# Last.\n[tui]\ntheme = 'x'",
		"shop/.cursor/mcp.json": `{"mcpServers": {"bowhead": {"command": "gone", "env": {"TZ": "UTC"}}}}`,
	})
	for name, file := range map[string]string{"codex": ".codex/config.toml", "cursor": "shop/.cursor/mcp.json"} {
		_, err := setup.Apply(m.files(name), &setup.Launch{Binary: "/bin/bowhead", Home: "/data"})
		if text := m.read(file); err != nil || !strings.Contains(text, "UTC") || !strings.Contains(text, "/data") || strings.Contains(text, "gone") {
			t.Errorf("%s is now:\n%s\n%v", file, text, err)
		}
	}
}

func TestAFileThatCannotBeEditedSafelyIsLeftAlone(t *testing.T) {
	for _, c := range []struct{ agent, file, text string }{
		{"claude", ".claude/settings.json", `{"hooks": `},
		{"claude", ".claude/settings.json", `{"hooks": {"Stop": "x"}}`},
		{"opencode", ".config/opencode/plugins/bowhead.js", "export const Mine = async () => ({})"},
		{"codex", ".codex/config.toml", "model = "},
		{"codex", ".codex/config.toml", "mcp_servers = {docs = {command = 'docs'}}\n"},
	} {
		m := newMachine(t, map[string]string{c.file: c.text, ".claude.json": "{}"})
		_, err := setup.Apply(m.files(c.agent), &setup.Launch{Binary: "/bin/bowhead"})
		if !errors.Is(err, memory.Invalid) || m.read(c.file) != c.text || m.read(".claude.json") != "{}" {
			t.Errorf("%q gave %v", c.text, err)
		}
	}
}

func TestOpenCodesPluginComesAndGoes(t *testing.T) {
	const config, plugin, mine = ".config/opencode/opencode.jsonc", ".config/opencode/plugins/bowhead.js", "{\n  // Mine.\n  \"theme\": \"a\"\n}\n"
	m := newMachine(t, map[string]string{config: mine})
	if _, err := setup.Apply(m.files("opencode"), &setup.Launch{Binary: `C:\it's\bowhead.exe`}); err != nil {
		t.Fatal(err)
	}
	if !strings.Contains(m.read(plugin), `["C:\\it's\\bowhead.exe","hook","--agent","opencode"]`) || !strings.Contains(m.read(config), `"local"`) {
		t.Errorf("the files are now:\n%s\n%s", m.read(config), m.read(plugin))
	}
	_, err := setup.Apply(m.files("opencode"), nil)
	if _, errPlugin := os.Stat(filepath.Join(m.home, plugin)); err != nil || errPlugin == nil || m.read(config) != mine {
		t.Errorf("undoing gave %v, and left %q and the plugin: %v", err, m.read(config), errPlugin)
	}
}

func TestSettingsThatTheAgentLaidOutAnewAreStillCurrent(t *testing.T) {
	m, launch := newMachine(t, nil), &setup.Launch{Binary: "/bin/renamed"}
	changed, err := setup.Apply(m.files("claude"), launch)
	if err != nil || len(changed) != 2 {
		t.Fatal(changed, err)
	}
	for _, path := range changed {
		var indented bytes.Buffer
		if text, err := os.ReadFile(path); err != nil || json.Indent(&indented, text, "", "  ") != nil || os.WriteFile(path, indented.Bytes(), 0o600) != nil {
			t.Fatalf("could not indent %s", path)
		}
	}
	if changes, err := setup.Plan(m.files("claude"), launch); err != nil || len(changes) > 0 {
		t.Errorf("setup would change %v, %v", changes, err)
	}
}

func TestTheHookCommandSurvivesAnyPath(t *testing.T) {
	const name = `it's $HOME "x"/bowhead`
	m := newMachine(t, map[string]string{name: "#!/bin/sh\nprintf '%s|' \"$@\"\n"})
	launch := &setup.Launch{Binary: filepath.Join(m.home, name), Home: "/a b/`c`"}
	hook := setup.ShellHook(launch, 1, "hook")
	if out, err := exec.Command("sh", "-c", hook.Command).Output(); err != nil || string(out) != "hook|--home|/a b/`c`|" {
		t.Fatalf("%s printed %q, %v", hook.Command, out, err)
	}
	for _, launch := range []*setup.Launch{launch, nil} {
		if changed, err := setup.Apply(m.files("claude"), launch); err != nil || len(changed) != 2 {
			t.Fatalf("%v changed %v, %v", launch, changed, err)
		}
	}
}
