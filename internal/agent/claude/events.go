package claude

import (
	"cmp"
	"regexp"
	"strings"

	"bowhead/internal/agent"
	"bowhead/internal/agent/cursor"
)

type event struct {
	cursor.Marks
	Name    string `json:"hook_event_name"`
	Session string `json:"session_id"`
	// Shell follows the shell's cd.
	Shell    string `json:"cwd"`
	Subagent string `json:"agent_id"`
	// Source says why a session starts or, in some versions, who wrote a prompt.
	Source string `json:"source"`
	Prompt string `json:"prompt"`
	Answer string `json:"last_assistant_message"`

	Tool        string `json:"tool_name"`
	Input       input  `json:"tool_input"`
	Result      result `json:"tool_response"`
	Error       string `json:"error"`
	Interrupted bool   `json:"is_interrupt"`
}

func decode(data []byte, getenv func(string) string) (agent.Event, error) {
	var e event
	if err := agent.Unmarshal(data, &e); err != nil {
		return agent.Event{}, err
	}
	if e.FromCursor() {
		return agent.Event{Name: e.Name}, nil
	}
	event := agent.Event{Name: e.Name, Session: e.Session, Dir: cmp.Or(getenv("CLAUDE_PROJECT_DIR"), e.Shell), Shell: e.Shell, Subagent: e.Subagent != ""}
	switch e.Name {
	case "SessionStart":
		if e.Source == "compact" {
			event.Kind = agent.Compacted
		}
	case "UserPromptSubmit":
		if e.Source == "" || e.Source == "user" || e.Source == "sdk" {
			event.Kind, event.Text = agent.Prompted, words(e.Prompt)
		}
	case "PostToolUse":
		event.Kind, event.Calls = agent.Called, calls(e.Shell, e.Tool, e.Input, e.Result)
	case "PostToolUseFailure":
		if !e.Interrupted {
			event.Kind, event.Calls = agent.Called, failure(e.Tool, e.Input, e.Error)
		}
	case "Stop":
		event.Kind, event.Text = agent.Answered, e.Answer
	case "SessionEnd":
		event.Kind = agent.Closed
	}
	return event, nil
}

// words is agent.Words, and also knows the lines with which Claude Code introduces what others said.
func words(prompt string) string {
	text := agent.Words(prompt, "system-reminder", "ide_opened_file", "ide_selection")
	first, _, _ := strings.Cut(text, "\n")
	if first = strings.TrimSpace(first); strings.HasPrefix(first, "[") || strings.HasSuffix(first, ":") {
		const introduction = `^\[.*NOT USER INPUT\]|^\[Request interrupted|^Stop hook feedback:$|` +
			`(session|plugin|coordinator) sent a message( while you were working)?:$`
		if regexp.MustCompile(introduction).MatchString(first) {
			return ""
		}
	}
	return text
}
