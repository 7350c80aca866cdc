package codex

import (
	"cmp"
	"encoding/json"
	"strings"

	"bowhead/internal/agent"
	"bowhead/internal/episode"
)

// toolCall is a call as the model made it. Older transcripts have only this and what the model was told.
type toolCall struct {
	Call string `json:"call_id"`
	Tool string `json:"name"`
	// Arguments is a JSON object, and Input the text of a free-form tool.
	Arguments string `json:"arguments"`
	Input     string `json:"input"`
}

// calls describes the call, given what the model was told of it, and returns the folder that it ran in.
func (c toolCall) calls(dir, told string) ([]episode.Call, string) {
	var args struct {
		Line    string                `json:"cmd"`
		Command agent.Content[string] `json:"command"`
		Patch   string                `json:"input"`
		Dir     string                `json:"workdir"`
	}
	if c.Tool == "" || c.Arguments != "" && agent.Unmarshal([]byte(c.Arguments), &args) != nil {
		return nil, dir
	}
	dir = agent.Resolve(dir, args.Dir)
	line := cmp.Or(c.Input, args.Patch, args.Line, args.Command.Plain, commandLine(args.Command.Parts))
	output, failed, ended := outcome(told)
	switch {
	case !ended:
	case c.Tool == "apply_patch" || strings.HasPrefix(line, "apply_patch"):
		if !failed {
			return agent.Patch(dir, strings.TrimPrefix(line, "apply_patch ")), dir
		}
	case c.Tool == "shell" || c.Tool == "shell_command" || c.Tool == "exec_command":
		return agent.Command(line, failed, output), dir
	}
	return nil, dir
}

// outcome reads a tool's result, which is JSON or else a few lines above the output.
func outcome(told string) (output string, failed, ended bool) {
	var result struct {
		Output   string `json:"output"`
		Metadata struct {
			ExitCode *int `json:"exit_code"`
		} `json:"metadata"`
	}
	if json.Unmarshal([]byte(told), &result) == nil && result.Metadata.ExitCode != nil {
		return result.Output, *result.Metadata.ExitCode != 0, true
	}
	header, output, _ := strings.Cut(told, "\nOutput:\n")
	for line := range strings.SplitSeq(header, "\n") {
		for _, label := range [...]string{"Exit code: ", "Process exited with code "} {
			if code, found := strings.CutPrefix(line, label); found {
				return output, code != "0", true
			}
		}
	}
	return "", false, false
}
