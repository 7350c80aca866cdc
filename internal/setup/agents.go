package setup

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/natefinch/atomic"

	"bowhead/internal/memory"
)

// serverName is what other agents call Bowhead's MCP server.
const serverName = "bowhead"

// Launch is how another agent starts Bowhead.
type Launch struct {
	Binary string
	// Home is named on the command line unless it is empty, since agents do not pass on the user's environment.
	Home string
}

func (l *Launch) args(words ...string) []string {
	if l.Home != "" {
		return append(words, "--home", l.Home)
	}
	return words
}

// Agent is a coding agent that reaches Bowhead over MCP.
type Agent struct {
	// Name is the word for it on the command line.
	Name  string
	Title string
	// Folder exists if the agent has been used on this machine.
	Folder string
	files  []settingsFile
}

// settingsFile is one of an agent's files, with the way to put Bowhead in it or, given a nil launch, to take it out.
type settingsFile struct {
	path string
	edit func(text []byte, launch *Launch) ([]byte, error)
}

// Agents returns the agents of a user with this home folder, who stands in this project.
func Agents(home, projectRoot string, getenv func(string) string) []Agent {
	claudeFolder := cmp.Or(getenv("CLAUDE_CONFIG_DIR"), filepath.Join(home, ".claude"))
	codexFolder := cmp.Or(getenv("CODEX_HOME"), filepath.Join(home, ".codex"))
	return []Agent{
		{Name: "claude", Title: "Claude Code", Folder: claudeFolder, files: []settingsFile{
			{filepath.Join(cmp.Or(getenv("CLAUDE_CONFIG_DIR"), home), ".claude.json"), editJSONServers("mcp")},
			{filepath.Join(claudeFolder, "settings.json"), editClaudeHooks},
		}},
		{Name: "codex", Title: "Codex", Folder: codexFolder, files: []settingsFile{
			{filepath.Join(codexFolder, "config.toml"), editCodexServers},
		}},
		// Cursor tells a server its workspace only from the project's own file. From the user's
		// file, every project would share one memory.
		{Name: "cursor", Title: "Cursor", Folder: filepath.Join(home, ".cursor"), files: []settingsFile{
			{filepath.Join(projectRoot, ".cursor", "mcp.json"), editJSONServers("mcp", "--dir", "${workspaceFolder}")},
		}},
	}
}

// Connect adds Bowhead to the agent's settings, or brings it up to date there, and returns the files that it changed.
func (a Agent) Connect(launch Launch) ([]string, error) { return a.apply(&launch) }

// Disconnect undoes Connect, and returns the files that it changed.
func (a Agent) Disconnect() ([]string, error) { return a.apply(nil) }

// apply works out every file's new text before it writes any, so a malformed one changes nothing.
func (a Agent) apply(launch *Launch) ([]string, error) {
	changed := []string{}
	var texts [][]byte
	for _, file := range a.files {
		old, err := os.ReadFile(file.path)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("read %s's settings: %w", a.Title, err)
		}
		body := bytes.TrimPrefix(old, []byte("\uFEFF"))
		if launch == nil && len(body) == 0 {
			continue
		}
		edited, err := file.edit(body, launch)
		if err != nil {
			return nil, memory.Errorf(memory.Invalid, "nothing was changed; correct %s and run this again: %w", file.path, err)
		}
		if !bytes.Equal(edited, body) {
			changed, texts = append(changed, file.path), append(texts, slices.Concat(old[:len(old)-len(body)], edited))
		}
	}
	for i, path := range changed {
		if err := replaceFile(path, texts[i]); err != nil {
			return changed[:i], fmt.Errorf("write %s: %w", path, err)
		}
	}
	return changed, nil
}

// replaceFile writes through a link, since settings are often linked from a repository of dotfiles.
func replaceFile(path string, text []byte) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return atomic.WriteFile(path, bytes.NewReader(text))
}
