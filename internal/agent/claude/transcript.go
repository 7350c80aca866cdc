package claude

import (
	"cmp"
	"context"
	"encoding/json"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"bowhead/internal/agent"
)

func history(m agent.Machine) []string { return []string{filepath.Join(folder(m), "projects")} }

// row is a line of a transcript. Only those of the conversation have an id.
type row struct {
	Type     string    `json:"type"`
	ID       string    `json:"uuid"`
	Session  string    `json:"sessionId"`
	At       time.Time `json:"timestamp"`
	Shell    string    `json:"cwd"`
	Branch   string    `json:"gitBranch"`
	Subagent bool      `json:"isSidechain"`

	Message struct {
		Role    string               `json:"role"`
		Model   string               `json:"model"`
		Content agent.Content[block] `json:"content"`
	} `json:"message"`
	Result  result `json:"toolUseResult"`
	Failure bool   `json:"isApiErrorMessage"`
	// These mark a user's row that the user did not write.
	Meta    bool   `json:"isMeta"`
	Summary bool   `json:"isCompactSummary"`
	Origin  origin `json:"origin"`

	GivenTitle string `json:"customTitle"`
	ModelTitle string `json:"aiTitle"`

	// Attachment holds, among much else, what the user typed while the agent was at work.
	Attachment struct {
		Type   string               `json:"type"`
		Mode   string               `json:"commandMode"`
		Meta   bool                 `json:"isMeta"`
		Origin origin               `json:"origin"`
		Prompt agent.Content[block] `json:"prompt"`
	} `json:"attachment"`
}

type origin struct {
	Kind string `json:"kind"`
}

func (o origin) isUser() bool { return o.Kind == "" || o.Kind == "human" }

type block struct {
	Type string `json:"type"`
	Text string `json:"text"`

	ID    string `json:"id"`
	Tool  string `json:"name"`
	Input input  `json:"input"`

	Answers string          `json:"tool_use_id"`
	Failed  bool            `json:"is_error"`
	Output  json.RawMessage `json:"content"`
}

func textOf(content agent.Content[block]) string {
	texts := []string{content.Plain}
	for _, b := range content.Parts {
		if b.Type == "text" {
			texts = append(texts, b.Text)
		}
	}
	return strings.TrimSpace(strings.Join(texts, "\n"))
}

func open(_ context.Context, path string) ([]agent.Transcript, error) {
	var first row
	for data := range agent.Head(path) {
		var r row
		if agent.Unmarshal(data, &r) != nil || r.Session == "" {
			continue
		}
		if r.Message.Role != "" || isBookkeeping(r.Type) {
			first = r
		}
		if first.ID != "" || first.Message.Role != "" {
			break
		}
	}
	if first.Session == "" {
		return nil, nil
	}
	// A resumed session may open with rows of the one before it.
	if name := strings.TrimSuffix(filepath.Base(path), ".jsonl"); !first.Subagent && len(name) == 36 && strings.Count(name, "-") == 4 {
		first.Session = name
	}
	return agent.Rows(path, first.Session, first.Subagent, func(log *agent.Log) func([]byte) bool {
		return (&reader{log: log, project: filepath.Base(filepath.Dir(path)), running: map[string]block{}, seen: map[string]bool{}}).read
	})
}

type reader struct {
	log *agent.Log
	// project is the name of the transcript's folder.
	project    string
	givenTitle string
	running    map[string]block
	seen       map[string]bool
	// command is a slash command, which is a prompt only if the model answers it.
	command *agent.Step
}

func (t *reader) read(data []byte) bool {
	var r row
	if agent.Unmarshal(data, &r) != nil {
		return false
	}
	if r.Type != "user" && r.Type != "assistant" && r.Attachment.Type != "queued_command" {
		t.givenTitle = cmp.Or(r.GivenTitle, t.givenTitle)
		t.log.Title = cmp.Or(t.givenTitle, r.ModelTitle, t.log.Title)
		return isBookkeeping(r.Type)
	}
	if r.At.IsZero() {
		return false
	}
	if t.seen[r.ID] {
		return true
	}
	t.seen[r.ID] = r.ID != ""
	if t.log.Dir == "" {
		t.log.Dir = projectFolder(r.Shell, t.project)
	}
	step := agent.Step{Key: r.ID, At: r.At, Shell: r.Shell}
	if r.Branch != "HEAD" {
		step.Branch = r.Branch
	}
	switch queued := r.Attachment; {
	case r.Type == "assistant":
		t.assistant(step, r)
	case r.Type == "user":
		t.user(step, r)
	case !r.Subagent && !queued.Meta && queued.Origin.isUser() && (queued.Mode == "" || queued.Mode == "prompt"):
		t.log.Prompted(step, words(textOf(queued.Prompt)))
	}
	return true
}

func (t *reader) assistant(step agent.Step, r row) {
	// Claude Code writes its own errors as the assistant's.
	if r.Message.Model == "<synthetic>" || r.Failure {
		return
	}
	if t.command != nil {
		t.log.Prompted(*t.command, t.command.Text)
		t.command = nil
	}
	if !r.Subagent {
		t.log.Said(step, textOf(r.Message.Content))
	}
	for _, b := range r.Message.Content.Parts {
		if b.Type == "tool_use" {
			t.running[b.ID] = b
		}
	}
}

func (t *reader) user(step agent.Step, r row) {
	if slices.ContainsFunc(r.Message.Content.Parts, func(b block) bool { return b.Type == "tool_result" }) {
		t.results(step, r)
		return
	}
	if r.Subagent || r.Meta || r.Summary {
		return
	}
	text := textOf(r.Message.Content)
	t.command = nil
	switch {
	case !r.Origin.isUser():
		t.log.Prompted(step, "")
	case strings.HasPrefix(text, "<command-"):
		step.Text = strings.TrimSpace(inside(text, "command-name") + " " + inside(text, "command-args"))
		t.command = &step
	default:
		t.log.Prompted(step, words(text))
	}
}

func (t *reader) results(step agent.Step, r row) {
	for _, b := range r.Message.Content.Parts {
		call := t.running[b.Answers]
		delete(t.running, b.Answers)
		step.Key = r.ID + b.Answers
		if !b.Failed {
			t.log.Called(step, calls(r.Shell, call.Tool, call.Input, r.Result))
			continue
		}
		// A command that the user refused is an error too, but has no exit code.
		var output agent.Content[block]
		if json.Unmarshal(b.Output, &output) == nil && strings.HasPrefix(textOf(output), "Exit code") {
			t.log.Called(step, failure(call.Tool, call.Input, textOf(output)))
		}
	}
}

func inside(text, element string) string {
	_, text, _ = strings.Cut(text, "<"+element+">")
	text, _, _ = strings.Cut(text, "</"+element+">")
	return text
}

// projectFolder returns the folder around the shell's that a transcript's folder is named after, or else the shell's.
func projectFolder(shell, name string) string {
	punctuation := regexp.MustCompile(`[^a-zA-Z0-9]`)
	for dir := shell; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if punctuation.ReplaceAllString(dir, "-") == name {
			return dir
		}
	}
	return shell
}

// isBookkeeping reports whether rows of a type are known to hold nothing of the conversation.
func isBookkeeping(kind string) bool {
	switch kind {
	case "attachment", "system", "progress", "summary", "queue-operation", "last-prompt", "mode", "permission-mode", "tag", "pr-link",
		"custom-title", "ai-title", "cost-state", "call-started", "tools-used", "atis-latch", "worktree-state":
		return true
	}
	return strings.HasPrefix(kind, "api-request") || strings.HasPrefix(kind, "file-history") || strings.HasPrefix(kind, "agent-")
}
