package claude

import (
	"cmp"
	"strings"

	"bowhead/internal/agent"
	"bowhead/internal/episode"
)

// input holds the arguments of the tools that leave a trace.
type input struct {
	replacement
	Edits    []replacement `json:"edits"`
	Path     string        `json:"file_path"`
	Content  string        `json:"content"`
	Notebook string        `json:"notebook_path"`
	Cell     string        `json:"new_source"`
	Command  string        `json:"command"`
}

type replacement struct {
	Old string `json:"old_string"`
	New string `json:"new_string"`
}

// result holds what those tools return, to a hook and in a transcript alike.
type result struct {
	File struct {
		Content string `json:"content"`
	} `json:"file"`
	Hunks []struct {
		Lines []string `json:"lines"`
	} `json:"structuredPatch"`
	Interrupted bool   `json:"interrupted"`
	Background  string `json:"backgroundTaskId"`
}

// calls describes a tool call that worked.
func calls(dir, tool string, in input, out result) []episode.Call {
	switch tool {
	case "Read":
		return agent.Read(dir, in.Path, out.File.Content)
	case "Edit", "MultiEdit", "Write", "NotebookEdit":
		return edit(dir, in, out)
	case "Bash", "PowerShell":
		// A command that has not run to its end has not passed.
		if !out.Interrupted && out.Background == "" {
			return agent.Command(in.Command, false, "")
		}
	}
	return nil
}

func edit(dir string, in input, out result) []episode.Call {
	path := cmp.Or(in.Path, in.Notebook)
	if len(out.Hunks) > 0 {
		var lines []string
		for _, hunk := range out.Hunks {
			lines = append(lines, hunk.Lines...)
		}
		return agent.Diff(dir, path, strings.Join(lines, "\n"))
	}
	written, replaced := []string{cmp.Or(in.New, in.Content, in.Cell)}, []string{in.Old}
	for _, part := range in.Edits {
		written, replaced = append(written, part.New), append(replaced, part.Old)
	}
	return agent.Edit(dir, path, strings.Join(written, "\n"), strings.Join(replaced, "\n"))
}

// failure describes a tool call that ended with an error.
func failure(tool string, in input, output string) []episode.Call {
	if tool != "Bash" && tool != "PowerShell" {
		return nil
	}
	return agent.Command(in.Command, true, output)
}
