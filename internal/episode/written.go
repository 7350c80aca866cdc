package episode

import (
	"path/filepath"
	"strings"

	"bowhead/internal/memory"
)

// A host that sends no calls, and any store of format 1, has them as lines at the end of the
// assistant's turn: "[bash] go test → failed: …".

// splitWritten divides an assistant's turn into its words and those lines.
func splitWritten(content string) (words string, calls []string) {
	lines := strings.Split(content, "\n")
	end := len(lines)
	for end > 0 && toolOf(lines[end-1]) != "" {
		end--
	}
	return strings.Join(lines[:end], "\n"), lines[end:]
}

func toolOf(line string) string {
	name, rest, closed := strings.Cut(strings.TrimPrefix(line, "["), "]")
	if !strings.HasPrefix(line, "[") || !closed || len(name) < 2 || strings.Contains(name, " ") || rest != "" && rest[0] != ' ' {
		return ""
	}
	return name
}

// writtenSteps reads the edits and the commands among those lines.
func writtenSteps(content string) []memory.Step {
	if !strings.Contains(content, "[") {
		return nil
	}
	var steps []memory.Step
	_, calls := splitWritten(content)
	for _, line := range calls {
		tool := toolOf(line)
		subject, failure, failed := strings.Cut(strings.TrimSpace(line[len(tool)+2:]), memory.TraceFailed)
		switch tool = strings.ToLower(tool); {
		case subject == "":
		case strings.Contains(tool, "bash") || strings.Contains(tool, "shell") || tool == "pwsh":
			steps = append(steps, memory.Step{Command: subject, Failed: failed, Error: failure, Signatures: Signatures(Telling(failure))})
		case !failed && (tool == "edit" || tool == "write"):
			steps = append(steps, memory.Step{File: filepath.ToSlash(subject)})
		}
	}
	return steps
}
