package codex

import (
	"cmp"
	"context"
	"encoding/json"
	"net/url"
	"path/filepath"
	"strings"
	"time"

	"bowhead/internal/agent"
)

func history(m agent.Machine) []string {
	return []string{filepath.Join(folder(m), "sessions"), filepath.Join(folder(m), "archived_sessions")}
}

// row is a line of a transcript. Its payload's fields depend on its type.
type row struct {
	At      time.Time `json:"timestamp"`
	Type    string    `json:"type"`
	Payload struct {
		Type string `json:"type"`

		// Thread is the session's id or, in a subagent's transcript, the subagent's.
		Thread  string `json:"id"`
		Session string `json:"session_id"`
		Dir     string `json:"cwd"`
		Git     struct {
			Branch string `json:"branch"`
			Remote string `json:"repository_url"`
		} `json:"git"`
		Source struct {
			Subagent json.RawMessage `json:"subagent"`
		} `json:"source"`

		Item item `json:"item"`

		// Transcripts with no items have the rest.
		Message string `json:"message"`
		toolCall
		Output string `json:"output"`

		// Transcripts with no events have only the model's messages.
		Role    string `json:"role"`
		Content []struct {
			Text string `json:"text"`
		} `json:"content"`
	} `json:"payload"`
}

func open(_ context.Context, path string) ([]agent.Transcript, error) {
	var first row
	var hasEvents bool
	for data := range agent.Head(path) {
		var r row
		if agent.Unmarshal(data, &r) != nil {
			continue
		}
		if first.Type == "" {
			first = r
		}
		if hasEvents = r.Type == "event_msg"; hasEvents || first.Type != "session_meta" {
			break
		}
	}
	if first.Type != "session_meta" || first.Payload.Thread == "" {
		return nil, nil
	}
	meta := first.Payload
	var source struct {
		Spawn struct {
			Parent string `json:"parent_thread_id"`
		} `json:"thread_spawn"`
	}
	_ = json.Unmarshal(meta.Source.Subagent, &source) // Codex's own helpers have a word here.
	session := meta.Thread
	if meta.Source.Subagent != nil {
		session = cmp.Or(meta.Session, source.Spawn.Parent, meta.Thread)
	}
	return agent.Rows(path, session, meta.Source.Subagent != nil, func(log *agent.Log) func([]byte) bool {
		log.Dir, log.Remote = meta.Dir, meta.Git.Remote
		return (&reader{log: log, dir: meta.Dir, branch: meta.Git.Branch, hasEvents: hasEvents, running: map[string]toolCall{}}).read
	})
}

type reader struct {
	log         *agent.Log
	dir, branch string
	hasEvents   bool
	running     map[string]toolCall
}

// read takes the user's words from events, if there are any. Among the rows for the model, Codex's own context has the user's role too.
func (t *reader) read(data []byte) bool {
	var r row
	if agent.Unmarshal(data, &r) != nil || r.At.IsZero() {
		return false
	}
	p, step := r.Payload, agent.Step{At: r.At, Branch: t.branch, Shell: t.dir}
	switch r.Type + " " + p.Type {
	case "turn_context ":
		t.dir = cmp.Or(p.Dir, t.dir)
	case "event_msg item_completed":
		t.item(step, p.Item)
	case "event_msg user_message":
		t.log.Prompted(step, words(p.Message))
	case "event_msg agent_message":
		t.log.Said(step, p.Message)
	case "response_item message":
		if !t.hasEvents {
			t.message(step, r)
		}
	case "response_item function_call", "response_item custom_tool_call":
		t.running[p.Call] = p.toolCall
	case "response_item function_call_output", "response_item custom_tool_call_output":
		step.Key = p.Call
		calls, dir := t.running[p.Call].calls(t.dir, p.Output)
		step.Shell = dir
		t.log.Called(step, calls)
		delete(t.running, p.Call)
	default:
		switch r.Type {
		case "session_meta", "event_msg", "response_item", "compacted", "world_state", "token_usage_record":
		default:
			return false
		}
	}
	return true
}

func (t *reader) message(step agent.Step, r row) {
	var texts []string
	for _, part := range r.Payload.Content {
		if !strings.HasPrefix(part.Text, "# AGENTS.md") {
			texts = append(texts, part.Text)
		}
	}
	switch text := strings.Join(texts, "\n"); r.Payload.Role {
	case "user":
		t.log.Prompted(step, words(text))
	case "assistant":
		t.log.Said(step, text)
	}
}

func (t *reader) item(step agent.Step, it item) {
	var texts []string
	for _, part := range it.Content {
		texts = append(texts, part.Text)
	}
	switch it.Type {
	case "UserMessage":
		t.log.Prompted(step, words(strings.Join(texts, "\n")))
	case "AgentMessage":
		t.log.Said(step, strings.Join(texts, "\n"))
	case "CommandExecution", "FileChange":
		delete(t.running, it.ID)
		step.Key, step.Shell = it.ID, cmp.Or(folderOf(it.Dir), t.dir)
		t.log.Called(step, it.calls(step.Shell))
	}
}

// folderOf reads a file URL, or a path.
func folderOf(dir string) string {
	parsed, err := url.Parse(dir)
	if err != nil || parsed.Scheme != "file" {
		return dir
	}
	if onDrive := strings.TrimPrefix(parsed.Path, "/"); filepath.VolumeName(onDrive) != "" {
		return filepath.FromSlash(onDrive)
	}
	return parsed.Path
}
