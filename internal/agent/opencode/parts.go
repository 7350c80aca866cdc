package opencode

import (
	"cmp"
	"encoding/json"
	"strings"

	"bowhead/internal/agent"
	"bowhead/internal/episode"
)

// part is a piece of a message: a text or a tool call.
type part struct {
	Type string `json:"type"`
	Text string `json:"text"`
	// Synthetic marks what OpenCode or a plugin wrote, and Ignored what only the user is shown.
	Synthetic bool `json:"synthetic"`
	Ignored   bool `json:"ignored"`

	Tool  string `json:"tool"`
	State struct {
		Status string `json:"status"`
		Input  struct {
			Path    string `json:"filePath"`
			Content string `json:"content"`
			Old     string `json:"oldString"`
			New     string `json:"newString"`
			Patch   string `json:"patchText"`
			Command string `json:"command"`
			Dir     string `json:"workdir"`
		} `json:"input"`
		Output   string `json:"output"`
		Metadata struct {
			Diff string `json:"diff"`
			// Exit is empty if the command was stopped.
			Exit json.Number `json:"exit"`
		} `json:"metadata"`
	} `json:"state"`
}

// words returns what the user typed of a message.
func words(parts []part) string {
	var texts []string
	for _, p := range parts {
		if p.Type == "text" && !p.Synthetic && !p.Ignored {
			texts = append(texts, p.Text)
		}
	}
	return agent.Words(strings.Join(texts, "\n"), "system-reminder")
}

// shell returns the folder that a call worked in.
func (p part) shell(dir string) string { return agent.Resolve(dir, p.State.Input.Dir) }

// calls describes a tool call that ran.
func (p part) calls(dir string) []episode.Call {
	in, meta := p.State.Input, p.State.Metadata
	switch {
	case p.Tool == "read":
		return agent.Read(dir, in.Path, unnumbered(p.State.Output))
	case p.Tool == "edit" && meta.Diff != "":
		return agent.Diff(dir, in.Path, meta.Diff)
	case p.Tool == "edit" || p.Tool == "write":
		return agent.Edit(dir, in.Path, cmp.Or(in.New, in.Content), in.Old)
	case p.Tool == "apply_patch":
		return agent.Patch(dir, in.Patch)
	case p.Tool == "bash":
		return agent.Exited(in.Command, meta.Exit, p.State.Output)
	}
	return nil
}

// unnumbered returns the lines of a file from a read's output, where each follows its number.
func unnumbered(output string) string {
	var lines strings.Builder
	for line := range strings.Lines(output) {
		if rest := strings.TrimLeft(line, "0123456789"); rest != line && strings.HasPrefix(rest, ": ") {
			lines.WriteString(rest[2:])
		}
	}
	return lines.String()
}
