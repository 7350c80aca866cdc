package setup

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"bowhead/internal/memory"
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
		if err := replaceFile(filepath.Join(m.home, name), []byte(text)); err != nil {
			t.Fatal(err)
		}
	}
	return m
}

func (m machine) agent(name string) Agent {
	for _, agent := range Agents(m.home, filepath.Join(m.home, "shop"), func(string) string { return "" }) {
		if agent.Name == name {
			return agent
		}
	}
	m.t.Fatalf("no agent is called %s", name)
	return Agent{}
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
		"codex":  {".codex/config.toml": "# 模型\r\nmodel = 'a'\r\n\r\n[mcp_servers]\r\n[mcp_servers.docs] # mine\r\ncommand = \"docs\"\r\n"},
		"cursor": {"shop/.cursor/mcp.json": "{\n  // Mine.\n  \"mcpServers\": {\n    \"docs\": {\"url\": \"http://localhost:1/mcp\"}\n  }\n}\n"},
	} {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t, files)
			for _, step := range []struct {
				binary  string
				changes int
			}{{"/old/bowhead", len(files)}, {"/new place/bowhead", len(files)}, {"/new place/bowhead", 0}} {
				if changed, err := m.agent(name).Connect(Launch{Binary: step.binary}); err != nil || len(changed) != step.changes {
					t.Fatalf("connecting %s changed %v, %v", step.binary, changed, err)
				}
			}
			for file := range files {
				if text := m.read(file); strings.Contains(text, "/old/") || !strings.Contains(text, "/new place/bowhead") {
					t.Errorf("%s is now:\n%s", file, text)
				}
			}
			if _, err := m.agent(name).Disconnect(); err != nil {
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
		_, err := m.agent(name).Connect(Launch{Binary: "/bin/bowhead", Home: "/data"})
		if text := m.read(file); err != nil || !strings.Contains(text, "UTC") || !strings.Contains(text, "/data") || strings.Contains(text, "gone") {
			t.Errorf("%s is now:\n%s\n%v", file, text, err)
		}
	}
}

func TestAFileThatCannotBeEditedSafelyIsLeftAlone(t *testing.T) {
	for _, c := range []struct{ agent, file, text string }{
		{"claude", ".claude/settings.json", `{"hooks": `},
		{"claude", ".claude/settings.json", `{"hooks": {"Stop": "x"}}`},
		{"codex", ".codex/config.toml", "model = "},
		{"codex", ".codex/config.toml", "mcp_servers = {docs = {command = 'docs'}}\n"},
	} {
		m := newMachine(t, map[string]string{c.file: c.text, ".claude.json": "{}"})
		_, err := m.agent(c.agent).Connect(Launch{Binary: "/bin/bowhead"})
		if !errors.Is(err, memory.Invalid) || m.read(c.file) != c.text || m.read(".claude.json") != "{}" {
			t.Errorf("%q gave %v", c.text, err)
		}
	}
}

func TestTheHookCommandSurvivesAnyPath(t *testing.T) {
	binary := filepath.Join(t.TempDir(), `it's $HOME "x"`, "bowhead")
	if err := errors.Join(replaceFile(binary, []byte("#!/bin/sh\nprintf '%s|' \"$@\"\n")), os.Chmod(binary, 0o700)); err != nil {
		t.Fatal(err)
	}
	hook := newClaudeHook(&Launch{Binary: binary, Home: "/a b/`c`"})
	out, err := exec.Command("sh", "-c", hook.Command).Output()
	if err != nil || string(out) != "hook|--home|/a b/`c`|" || !hook.isOurs() {
		t.Fatalf("%s printed %q, %v", hook.Command, out, err)
	}
}
