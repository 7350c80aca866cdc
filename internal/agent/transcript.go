package agent

import (
	"context"
	"slices"
	"strings"
	"time"

	"bowhead/internal/episode"
	"bowhead/internal/memory"
)

// Transcript is an agent's own record of a session, or of one of its subagents.
type Transcript struct {
	// Session is the id that the agent's hooks give it. A subagent's transcript has its parent's.
	Session  string
	Subagent bool
	// Size is in bytes.
	Size      int64
	ChangedAt time.Time
	// Read tells a log what the transcript holds.
	Read func(context.Context, *Log) error
}

// Step is something that was said or done in a session.
type Step struct {
	// Key names the step in every transcript that repeats it. It is empty if the agent gives none.
	Key string
	At  time.Time
	// Branch and Shell, the folder that the agent worked in, are empty if they are not known.
	Branch, Shell string

	// The log sets the rest.
	Speaker, Text string
	Calls         []episode.Call
}

// Log gathers from a transcript what the hooks would have captured: the user's words, the edits
// and commands, and the last answer before each hand-back.
type Log struct {
	// Dir is the folder that the session belongs to. It is set before any step is added.
	Dir string
	// Remote is the Git remote that Dir had then, and Title what the agent calls the session. Either may be empty.
	Remote, Title string
	// Reduce, if set, gets each step as it is added, so that a long session's code is never held at once.
	Reduce func(*Step)

	Steps []Step
	// Skipped counts the rows that were torn, too long or of an unknown kind.
	Skipped int

	// answering is true while the last step is a text that more work may follow.
	answering bool
}

// Prompted adds the user's words. With none it was the agent's own notice, which still ends the answer before it.
func (l *Log) Prompted(step Step, words string) {
	l.answering = false
	if words != "" {
		step.Speaker, step.Text = memory.SpeakerUser, words
		l.add(step)
	}
}

// Said adds a text of the assistant's, which is its answer unless more work follows.
func (l *Log) Said(step Step, text string) {
	if strings.TrimSpace(text) != "" {
		l.goOn()
		step.Speaker, step.Text = memory.SpeakerAssistant, text
		l.add(step)
		l.answering = true
	}
}

// Called adds tool calls. Reads leave no trace.
func (l *Log) Called(step Step, calls []episode.Call) {
	if calls = slices.DeleteFunc(calls, func(c episode.Call) bool { return c.Kind == episode.Read }); len(calls) > 0 {
		l.goOn()
		step.Speaker, step.Calls = memory.SpeakerAssistant, calls
		l.add(step)
	}
}

func (l *Log) add(step Step) {
	if l.Reduce != nil {
		l.Reduce(&step)
	}
	l.Steps = append(l.Steps, step)
}

func (l *Log) goOn() {
	if l.answering {
		l.Steps, l.answering = l.Steps[:len(l.Steps)-1], false
	}
}
