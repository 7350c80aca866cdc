package codex

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"bowhead/internal/agent"
	"bowhead/internal/episode"
)

// item is one finished step of a session, as its transcript has it.
type item struct {
	Type    string `json:"type"`
	ID      string `json:"id"`
	Status  string `json:"status"`
	Content []struct {
		Text string `json:"text"`
	} `json:"content"`

	Command []string `json:"command"`
	// Dir is a file URL.
	Dir      string      `json:"cwd"`
	Output   string      `json:"aggregated_output"`
	ExitCode json.Number `json:"exit_code"`
	// Parsed is what Codex makes of the command. It has no tool for reading, and reads with sed or cat.
	Parsed []struct {
		Type string `json:"type"`
		Path string `json:"path"`
	} `json:"parsed_cmd"`

	Changes map[string]struct {
		Type    string `json:"type"`
		Content string `json:"content"`
		Diff    string `json:"unified_diff"`
		MovedTo string `json:"move_path"`
	} `json:"changes"`
}

func (it item) calls(dir string) []episode.Call {
	switch {
	case it.Type == "FileChange" && it.Status == "completed":
		return it.edits(dir)
	case it.Type != "CommandExecution" || it.Status == "declined":
		return nil
	}
	var reads []episode.Call
	for _, part := range it.Parsed {
		if part.Type == "read" {
			reads = append(reads, agent.Read(dir, part.Path, it.Output)...)
		}
	}
	if len(reads) > 0 && len(reads) == len(it.Parsed) {
		if it.ExitCode != "0" {
			return nil
		}
		return reads
	}
	return agent.Exited(commandLine(it.Command), it.ExitCode, it.Output)
}

func (it item) edits(dir string) []episode.Call {
	var calls []episode.Call
	for _, path := range slices.Sorted(maps.Keys(it.Changes)) {
		switch change := it.Changes[path]; {
		case change.Type == "add":
			calls = append(calls, agent.Edit(dir, path, change.Content, "")...)
		case change.Type == "delete":
			calls = append(calls, agent.Edit(dir, path, "", change.Content)...)
		case change.MovedTo != "":
			calls = append(calls, agent.Diff(dir, change.MovedTo, change.Diff)...)
		default:
			calls = append(calls, agent.Diff(dir, path, change.Diff)...)
		}
	}
	return calls
}

// commandLine leaves out the shell that Codex runs a command line in.
func commandLine(argv []string) string {
	if n := len(argv); n >= 3 && slices.Contains([]string{"-lc", "-c", "-Command"}, argv[n-2]) {
		return argv[n-1]
	}
	return strings.Join(argv, " ")
}

// words is agent.Words, less the open files that Codex's editor extension lists before a prompt.
func words(prompt string) string {
	if _, request, found := strings.Cut(prompt, "\n## My request for Codex:"); found {
		prompt = request
	}
	return agent.Words(prompt)
}
