package gemini

import (
	"cmp"
	"strings"

	"bowhead/internal/agent"
	"bowhead/internal/episode"
)

// arguments are those of the tools that leave a trace.
type arguments struct {
	Path       string `json:"file_path"`
	Content    string `json:"content"`
	Old        string `json:"old_string"`
	New        string `json:"new_string"`
	Command    string `json:"command"`
	Dir        string `json:"dir_path"`
	Background bool   `json:"is_background"`
}

// display is what the user was shown of an edit.
type display struct {
	Diff string `json:"fileDiff"`
}

// calls describes a tool call that ran, given what the model was told of it.
func calls(dir, tool string, args arguments, output string, shown display) []episode.Call {
	switch tool {
	case "read_file":
		if _, lines, cut := strings.Cut(output, "--- FILE CONTENT (truncated) ---\n"); cut {
			output = lines
		}
		return agent.Read(dir, args.Path, output)
	case "write_file", "replace":
		if shown.Diff != "" {
			return agent.Diff(dir, args.Path, shown.Diff)
		}
		return agent.Edit(dir, args.Path, cmp.Or(args.New, args.Content), args.Old)
	case "run_shell_command":
		// A command that was cancelled or left running has no such part.
		if _, report, ended := strings.Cut(output, "Output: "); ended && !args.Background && !strings.Contains(output, "Command was cancelled") {
			return command(args.Command, report)
		}
	}
	return nil
}

// command reads the lines that follow a command's output, from the last.
func command(line, report string) []episode.Call {
	if end := strings.LastIndex(report, "\n</untrusted_context>"); end >= 0 {
		report = report[:end]
	}
	report = strings.TrimSpace(agent.Without(report, "<hook_context>", "</hook_context>"))
	var failed bool
	for {
		at := strings.LastIndexByte(report, '\n')
		label, value, _ := strings.Cut(report[at+1:], ": ")
		switch {
		case at < 0:
			return agent.Command(line, failed, report)
		case label == "Exit Code" || label == "Signal":
			failed = failed || value != "0" && value != "(none)"
		case label != "Process Group PGID" && label != "Background PIDs":
			return agent.Command(line, failed, report)
		}
		report = report[:at]
	}
}
