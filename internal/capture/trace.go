package capture

import (
	"cmp"
	"crypto/rand"
	"slices"

	"bowhead/internal/episode"
	"bowhead/internal/gate"
	"bowhead/internal/memory"
	"bowhead/internal/store"
)

// tracer keeps the trace of the user's latest turn. It saves that turn once, however many calls a request brings.
type tracer struct {
	tx *gate.Tx
	// request is the user's latest turn. It is looked up when it is first needed.
	request        *memory.Memory
	known, changed bool
}

// begin closes the last trace, and starts one on a turn that is not yet saved.
func (t *tracer) begin(request *memory.Memory, branch string) error {
	err := t.save()
	request.Trace = &memory.Trace{Branch: branch, Agent: t.tx.Caller().Agent, Pasted: episode.Signatures(episode.PastedError(request.Content))}
	t.request, t.known, t.changed = request, true, true
	return err
}

// skip closes the last trace before a turn of the user's that is not kept, so that its calls join no other.
func (t *tracer) skip() error {
	err := t.save()
	t.request, t.known = nil, true
	return err
}

// add traces the calls that the agent made on a branch.
func (t *tracer) add(calls []episode.Call, branch string) error {
	calls = slices.DeleteFunc(slices.Clone(calls), func(c episode.Call) bool { return c.Kind == episode.Read })
	if len(calls) == 0 {
		return nil
	}
	if !t.known {
		latest, err := t.tx.UserTurns(1)
		t.known = true
		if len(latest) == 0 {
			return err
		}
		t.request = latest[0]
	}
	if t.request == nil {
		return nil
	}
	trace := cmp.Or(t.request.Trace, &memory.Trace{})
	calls = episode.Reduce(calls, t.tx.Caller().Place.Root, t.tx.Redact)
	edits := slices.ContainsFunc(calls, func(c episode.Call) bool { return c.Kind == episode.Edit })
	// Work belongs to the branch that it was done on, but going back to the trunk does not make it the trunk's.
	if branch != "" && (episode.IsTrunk(trace.Branch) || edits && !episode.IsTrunk(branch)) {
		trace.Branch = branch
	}
	if edits && trace.Salt == "" {
		salts, err := t.tx.Salts(t.request.Scope)
		if err != nil {
			return err
		}
		trace.Salt = append(salts, rand.Text())[0]
	}
	episode.Extend(trace, calls)
	t.request.Trace, t.changed = trace, t.changed || len(calls) > 0
	return nil
}

func (t *tracer) save() error {
	if !t.changed {
		return nil
	}
	t.changed = false
	return t.tx.Save(store.ActionCapture, t.request)
}

// keepTitle puts the host's title on the session's first turn, so that it is erased with the words that it is made from.
func keepTitle(tx *gate.Tx, session *memory.Session, title string) error {
	first, err := tx.List(store.Filter{
		Account: tx.Caller().Account, Session: session.ID, Levels: []memory.Level{memory.LevelTurn}, Order: store.InConversation, Limit: 1,
	})
	if len(first) == 0 {
		return err
	}
	trace := cmp.Or(first[0].Trace, &memory.Trace{})
	if title = memory.Cut(tx.Redact(title), memory.MaxName); trace.Title == title || !tx.MayRead(first[0]) {
		return nil
	}
	trace.Title, first[0].Trace = title, trace
	return tx.Save(store.ActionCapture, first[0])
}
