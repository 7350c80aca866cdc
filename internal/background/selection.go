package background

import (
	"slices"
	"strings"
	"time"

	"bowhead/internal/gate"
	"bowhead/internal/memory"
	"bowhead/internal/notebook"
	"bowhead/internal/statement"
	"bowhead/internal/store"
)

const (
	// exchangeTurns bounds the turns of one exchange that background work reads, and gatheredTurns those of one selection.
	exchangeTurns = 60
	gatheredTurns = 240
	// SelectAfterQuiet is when a session that stops short of selectTurns, as a headless one does, gets its selection.
	SelectAfterQuiet = 30 * time.Minute
)

// QueueAfter queues the work that the end of an exchange calls for. It returns the job of keeping
// what the user plainly asked for or corrected, if they did.
func QueueAfter(tx *gate.Tx, session *memory.Session, end TurnEnd) (asked *memory.Job, err error) {
	filter := sessionTurns(tx, session.ID)
	filter.FromPosition, filter.Limit = session.Ended+1, exchangeTurns
	turns, err := tx.List(filter)
	if err != nil || len(turns) == 0 {
		return nil, err
	}
	if session.Ended == 0 {
		if err := notebook.AdoptMergedRules(tx); err != nil {
			return nil, err
		}
	}
	slices.Reverse(turns)
	here := tx.Standpoint()
	newJob := func(kind memory.Writer, turns []string) *memory.Job {
		return &memory.Job{Kind: kind, Session: session.ID, Scope: session.Scope, Turns: turns, Site: here.Site(), Root: here.Root}
	}
	steps := stepsOf(end, turns)
	if tx.Settings().Reflect && !end.Aborted && steps >= max(tx.Settings().ReflectTurns, 1) {
		if err := enqueue(tx, newJob(memory.WriterReflection, memory.IDs(turns))); err != nil {
			return nil, err
		}
	}
	saved := slices.ContainsFunc(end.Steps, func(tool string) bool { return strings.HasSuffix(tool, "memory_remember") })
	userSaid := func(says func(string) bool) bool {
		return !saved && slices.ContainsFunc(turns, func(m *memory.Memory) bool { return m.Speaker == memory.SpeakerUser && says(m.Content) })
	}
	if userSaid(func(text string) bool { return len(statement.Lastings(text))+len(statement.Corrections(text)) > 0 }) {
		asked = newJob(memory.WriterSelection, memory.IDs(turns))
		asked.Plain = true
		if err := enqueue(tx, asked); err != nil {
			return nil, err
		}
	}
	// "Go ahead" says nothing, but the work that follows it may.
	if !userSaid(statement.Substantial) && (saved || steps == 0) {
		turns = nil
	}
	return asked, gather(tx, newJob(memory.WriterSelection, memory.IDs(turns)))
}

// stepsOf counts an exchange's tool calls. A host that does not name them has left the edits and commands in the trace.
func stepsOf(end TurnEnd, turns []*memory.Memory) int {
	steps := len(slices.DeleteFunc(slices.Clone(end.Steps), func(tool string) bool { return strings.Contains(tool, "memory_") }))
	for _, turn := range turns {
		if len(end.Steps) == 0 && turn.Trace != nil {
			steps += len(turn.Trace.Steps)
		}
	}
	return steps
}

// sessionTurns selects a session's active turns, latest first.
func sessionTurns(tx *gate.Tx, session string) store.Filter {
	filter := tx.Here()
	filter.Levels, filter.Statuses = []memory.Level{memory.LevelTurn}, []memory.Status{memory.StatusActive}
	filter.Session, filter.Order = session, store.LatestTurnFirst
	return filter
}

// gather adds an exchange to its session's next selection, which is due after selectTurns of them.
func gather(tx *gate.Tx, exchange *memory.Job) error {
	jobs, err := tx.SessionJobs(tx.Caller().Account, exchange.Session)
	if err != nil || tx.Settings().SelectTurns == 0 {
		return err
	}
	job := exchange
	if i := slices.IndexFunc(jobs, func(j *memory.Job) bool {
		return j.Kind == memory.WriterSelection && !j.Plain && j.Claims == 0 && j.Scope == exchange.Scope && j.Site == exchange.Site && j.DueAt.After(tx.Now())
	}); i >= 0 {
		job = jobs[i]
		job.Turns = append(job.Turns, exchange.Turns...)
	}
	job.Exchanges, job.DueAt = job.Exchanges+1, tx.Now().Add(SelectAfterQuiet)
	if job.Exchanges >= tx.Settings().SelectTurns || len(job.Turns) >= gatheredTurns {
		job.DueAt = tx.Now()
	}
	switch {
	case len(job.Turns) == 0:
		return nil
	case job.ID == "":
		return enqueue(tx, job)
	}
	return tx.SaveJob(job)
}

// TurnEnd marks where the assistant handed back to the user.
type TurnEnd struct {
	Position int64 `json:"position,omitempty"`
	Aborted  bool  `json:"aborted,omitempty"`
	// Steps are the names of the tools that were called since the user's prompt, in order.
	Steps []string `json:"steps,omitempty"`
}
