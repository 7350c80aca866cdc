package opencode

import (
	"bowhead/internal/agent"
)

// event is what the plugin sends. Its parts have the form that OpenCode's database has.
type event struct {
	part
	Name     string `json:"name"`
	Session  string `json:"session"`
	Subagent bool   `json:"subagent"`
	Dir      string `json:"directory"`
	Parts    []part `json:"parts"`
}

func decode(data []byte, _ func(string) string) (agent.Event, error) {
	var e event
	if err := agent.Unmarshal(data, &e); err != nil {
		return agent.Event{}, err
	}
	event := agent.Event{Name: e.Name, Session: e.Session, Dir: e.Dir, Shell: e.shell(e.Dir), Subagent: e.Subagent}
	switch e.Name {
	case "prompt":
		event.Kind, event.Text = agent.Prompted, words(e.Parts)
	case "tool":
		event.Kind, event.Calls = agent.Called, e.calls(e.Dir)
	case "answer":
		event.Kind, event.Text = agent.Answered, e.Text
	case "compacted":
		event.Kind = agent.Compacted
	}
	return event, nil
}
