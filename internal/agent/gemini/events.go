package gemini

import (
	"bytes"
	"strings"

	"bowhead/internal/agent"
)

// tailBytes is how far back in a transcript a compaction is looked for.
const tailBytes = 8 << 20

type event struct {
	Name       string `json:"hook_event_name"`
	Session    string `json:"session_id"`
	Transcript string `json:"transcript_path"`
	Dir        string `json:"cwd"`
	Prompt     string `json:"prompt"`
	Answer     string `json:"prompt_response"`

	Tool   string    `json:"tool_name"`
	Args   arguments `json:"tool_input"`
	Result struct {
		Output  string  `json:"llmContent"`
		Display display `json:"returnDisplay"`
		Error   any     `json:"error"`
	} `json:"tool_response"`
}

func decode(data []byte, _ func(string) string) (agent.Event, error) {
	var e event
	if err := agent.Unmarshal(data, &e); err != nil {
		return agent.Event{}, err
	}
	event := agent.Event{Name: e.Name, Session: e.Session, Dir: e.Dir, Shell: agent.Resolve(e.Dir, e.Args.Dir)}
	switch {
	case e.Name == "BeforeAgent":
		event.Kind, event.Text = agent.Prompted, words(e.Prompt)
		event.AfterCompaction = compactedSinceLastPrompt(agent.Tail(e.Transcript, tailBytes))
	case e.Name == "AfterTool" && e.Result.Error == nil:
		event.Kind, event.Calls = agent.Called, calls(e.Dir, e.Tool, e.Args, e.Result.Output, e.Result.Display)
	case e.Name == "AfterAgent":
		event.Kind, event.Text = agent.Answered, strings.TrimPrefix(e.Answer, "[no response text]")
	case e.Name == "SessionEnd":
		event.Kind = agent.Closed
	}
	return event, nil
}

// words is agent.Words, less the files that Gemini CLI appends for each @path.
func words(prompt string) string {
	prompt, _, _ = strings.Cut(prompt, "\n--- Content from referenced files ---")
	return agent.Words(prompt, "hook_context")
}

// compactedSinceLastPrompt reads a transcript's end, since no event follows a compaction.
func compactedSinceLastPrompt(tail []byte) bool {
	at := bytes.LastIndex(tail, []byte(`"type":"gemini","content":[{"text":"`+afterSummary+`"}]`))
	if at < 0 {
		return false
	}
	// The rows that were kept are written again, and a patch then removes the old ones.
	_, since, _ := bytes.Cut(tail[at:], []byte("\n{\"$"))
	first := true
	for line := range bytes.Lines(since) {
		var m message
		if !bytes.Contains(line, []byte(`"type":"user"`)) || agent.Unmarshal(line, &m) != nil || m.Type != "user" {
			continue
		}
		// The first is the request that caused the compaction, and its hook had run by then.
		if !first && m.typed() != "" {
			return false
		}
		first = false
	}
	return true
}
