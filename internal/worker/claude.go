package worker

import (
	"cmp"
	"context"
	"encoding/json"
	"os"
	"path/filepath"

	"bowhead/internal/chat"
)

func askClaude(ctx context.Context, j job) (chat.Reply, error) {
	// Both go by file, since a launcher on Windows would read an argument as shell text.
	for name, text := range map[string]string{"system.txt": j.system, "job.json": `{"disableAllHooks":true}`} {
		if err := os.WriteFile(filepath.Join(j.dir, name), []byte(text), 0o600); err != nil {
			return chat.Reply{}, err
		}
	}
	// Even with no tools, Claude Code attaches any file that a prompt names as @path.
	env := []string{"CLAUDE_CODE_DISABLE_ATTACHMENTS=1", "CLAUDE_CODE_DISABLE_CLAUDE_MDS=1", "CLAUDE_CODE_DISABLE_AUTO_MEMORY=1"}
	output, err := j.run(ctx, j.prompt, env, append(j.modelFlag(),
		"--print", "--output-format=json", "--tools=", "--strict-mcp-config", "--disable-slash-commands",
		"--no-session-persistence", "--settings=job.json", "--system-prompt-file=system.txt")...)
	var result struct {
		Text       string `json:"result"`
		IsError    bool   `json:"is_error"`
		StopReason string `json:"stop_reason"`
		Usage      struct {
			Input   int `json:"input_tokens"`
			Written int `json:"cache_creation_input_tokens"`
			Read    int `json:"cache_read_input_tokens"`
			Output  int `json:"output_tokens"`
		} `json:"usage"`
	}
	switch {
	case json.Unmarshal(output, &result) != nil:
		return chat.Reply{}, cmp.Or(err, j.failed("the output was not the JSON asked for"))
	case result.IsError:
		return chat.Reply{}, j.failed(result.Text)
	}
	used := result.Usage
	return chat.Reply{Text: result.Text, Tokens: used.Input + used.Written + used.Read + used.Output, Truncated: result.StopReason == "max_tokens"}, err
}
