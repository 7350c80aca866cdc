package gemini

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"bowhead/internal/agent"
)

// afterSummary is what Gemini CLI has the model say after a compaction's summary.
const afterSummary = "Got it. Thanks for the additional context!"

func history(m agent.Machine) []string {
	projects, _ := os.ReadDir(filepath.Join(folder(m), "tmp")) // With none there is no history.
	var chats []string
	for _, project := range projects {
		chats = append(chats, filepath.Join(folder(m), "tmp", project.Name(), "chats"))
	}
	return chats
}

// message is written again each time that it changes.
type message struct {
	ID      string              `json:"id"`
	At      time.Time           `json:"timestamp"`
	Type    string              `json:"type"`
	Content agent.Content[part] `json:"content"`
	Calls   []struct {
		ID      string    `json:"id"`
		At      time.Time `json:"timestamp"`
		Tool    string    `json:"name"`
		Args    arguments `json:"args"`
		Status  string    `json:"status"`
		Display display   `json:"resultDisplay"`
		Result  []part    `json:"result"`
	} `json:"toolCalls"`
}

type part struct {
	Text     string `json:"text"`
	Thought  bool   `json:"thought"`
	Response *struct {
		Response struct {
			Output string `json:"output"`
		} `json:"response"`
	} `json:"functionResponse"`
}

func (m message) text() string {
	var text strings.Builder
	text.WriteString(m.Content.Plain)
	for _, p := range m.Content.Parts {
		if p.Response != nil {
			return ""
		}
		if !p.Thought {
			text.WriteString(p.Text)
		}
	}
	return text.String()
}

// typed returns the user's words, if the message has any.
func (m message) typed() string {
	text := m.text()
	// Gemini CLI nudges a model that stalls or loops.
	if text == "Please continue." || strings.HasPrefix(text, "System: Please continue.") || strings.HasPrefix(text, "System: Potential loop detected.") {
		return ""
	}
	return words(text)
}

// row is a line of a transcript: its header, a message or a change. An older transcript is one header with all the messages.
type row struct {
	message
	Session  string    `json:"sessionId"`
	Hash     string    `json:"projectHash"`
	Kind     string    `json:"kind"`
	Messages []message `json:"messages"`

	Set *struct {
		Messages []message `json:"messages"`
	} `json:"$set"`
	Patch  *struct{} `json:"$patch"`
	Rewind string    `json:"$rewindTo"`
}

func open(_ context.Context, path string) ([]agent.Transcript, error) {
	var header row
	whole := filepath.Ext(path) == ".json" && strings.HasPrefix(filepath.Base(path), "session-")
	head := agent.Head(path)
	if whole {
		head = slices.Values([][]byte{agent.Tail(path, agent.MaxRow)})
	}
	for data := range head {
		if agent.Unmarshal(data, &header) == nil {
			break
		}
	}
	if header.Session == "" || header.Hash == "" {
		return nil, nil
	}
	session, chats, subagent := header.Session, filepath.Dir(path), header.Kind == "subagent"
	if subagent && filepath.Base(chats) != "chats" {
		session, chats = filepath.Base(chats), filepath.Dir(chats)
	}
	newReader := func(log *agent.Log) func([]byte) bool {
		log.Dir = strings.TrimSpace(string(agent.Tail(filepath.Join(chats, "..", ".project_root"), 4<<10)))
		return (&reader{log: log, seen: map[string]bool{}}).read
	}
	transcripts, err := agent.Rows(path, session, subagent, newReader)
	if whole && err == nil {
		transcripts[0].Read = func(_ context.Context, log *agent.Log) error {
			if !newReader(log)(agent.Tail(path, agent.MaxRow)) {
				log.Skipped++
			}
			return nil
		}
	}
	return transcripts, err
}

type reader struct {
	log  *agent.Log
	seen map[string]bool
	// copying is true from a compaction's summary until the messages that it kept have been written again, under new ids.
	copying bool
}

func (t *reader) read(data []byte) bool {
	var r row
	if agent.Unmarshal(data, &r) != nil {
		return false
	}
	if r.ID != "" {
		return t.message(r.message)
	}
	t.copying = false
	if r.Set != nil && len(t.log.Steps) == 0 {
		r.Messages = r.Set.Messages
	}
	for _, m := range r.Messages {
		if !t.message(m) {
			t.log.Skipped++
		}
	}
	return r.Session != "" || r.Set != nil || r.Patch != nil || r.Rewind != ""
}

func (t *reader) message(m message) bool {
	step := agent.Step{Key: m.ID, At: m.At}
	switch {
	case m.At.IsZero():
		return false
	case t.copying:
	case m.Type == "user":
		if text := m.text(); !strings.Contains(text, "<state_snapshot>") && m.typed() != "" && t.isNew(m.ID) {
			t.log.Prompted(step, m.typed())
		}
	case m.Type == "gemini" && m.text() == afterSummary:
		t.copying = true
	case m.Type == "gemini":
		if m.text() != "" && t.isNew(m.ID) {
			t.log.Said(step, m.text())
		}
		t.calls(m)
	default:
		return m.Type == "info" || m.Type == "warning" || m.Type == "error"
	}
	return true
}

func (t *reader) calls(m message) {
	for _, call := range m.Calls {
		if call.Status != "success" || !t.isNew(m.ID+call.ID) {
			continue
		}
		var output string
		if len(call.Result) > 0 && call.Result[0].Response != nil {
			output = call.Result[0].Response.Response.Output
		}
		step := agent.Step{Key: m.ID + call.ID, At: m.At, Shell: agent.Resolve(t.log.Dir, call.Args.Dir)}
		if call.At.After(m.At) {
			step.At = call.At
		}
		t.log.Called(step, calls(t.log.Dir, call.Tool, call.Args, output, call.Display))
	}
}

func (t *reader) isNew(id string) bool {
	seen := t.seen[id]
	t.seen[id] = true
	return !seen
}
