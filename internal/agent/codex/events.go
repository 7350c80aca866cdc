package codex

import (
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"os"
	"slices"

	"bowhead/internal/agent"
	"bowhead/internal/episode"
	"bowhead/internal/memory"
)

// tailBytes is how far back a command's row is looked for. Codex keeps 1 MiB of its output at most.
const tailBytes = 2 << 20

type event struct {
	Name       string `json:"hook_event_name"`
	Session    string `json:"session_id"`
	Transcript string `json:"transcript_path"`
	// Dir is, in a tool's event, the folder that the tool ran in.
	Dir      string `json:"cwd"`
	Subagent string `json:"agent_id"`
	Source   string `json:"source"`
	Prompt   string `json:"prompt"`
	Answer   string `json:"last_assistant_message"`

	Tool  string `json:"tool_name"`
	Call  string `json:"tool_use_id"`
	Input struct {
		Command string `json:"command"`
	} `json:"tool_input"`
}

func decode(data []byte, _ func(string) string) (agent.Event, error) {
	var e event
	if err := agent.Unmarshal(data, &e); err != nil {
		return agent.Event{}, err
	}
	event := agent.Event{Name: e.Name, Session: e.Session, Dir: cmp.Or(startedIn(e.Transcript), e.Dir), Shell: e.Dir, Subagent: e.Subagent != ""}
	switch {
	case e.Name == "SessionStart" && e.Source == "compact":
		event.Kind = agent.Compacted
	case e.Name == "UserPromptSubmit":
		event.Kind, event.Text = agent.Prompted, words(e.Prompt)
	case e.Name == "PostToolUse" && e.Tool == "apply_patch":
		event.Kind, event.Calls = agent.Called, agent.Patch(e.Dir, e.Input.Command)
	case e.Name == "PostToolUse" && e.Tool == "Bash":
		event.Kind, event.Calls = agent.Called, e.command()
	case e.Name == "Stop":
		event.Kind, event.Text = agent.Answered, e.Answer
	case e.Name == "SessionEnd":
		event.Kind = agent.Closed
	}
	return event, nil
}

// startedIn returns the session's own folder, which only the first row of its transcript has.
func startedIn(transcript string) string {
	file, err := os.Open(transcript)
	if err != nil {
		return ""
	}
	defer file.Close()
	var first struct {
		Payload struct {
			Dir string `json:"cwd"`
		} `json:"payload"`
	}
	_ = json.NewDecoder(io.LimitReader(file, memory.MaxImportLine)).Decode(&first) // The event's folder will do.
	return first.Payload.Dir
}

// command looks the command up in the transcript, since the event does not say whether it failed.
// One that is not there is no call: taken for a success, it would pass for the fix of an error.
func (e event) command() []episode.Call {
	id := []byte(`"id":"` + e.Call + `"`)
	for _, line := range slices.Backward(bytes.Split(agent.Tail(e.Transcript, tailBytes), []byte("\n"))) {
		var r row
		if bytes.Contains(line, id) && agent.Unmarshal(line, &r) == nil && r.Payload.Item.ID == e.Call {
			return r.Payload.Item.calls(e.Dir)
		}
	}
	return nil
}
