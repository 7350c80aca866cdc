package care

import (
	"encoding/json"
	"slices"
	"strings"

	"bowhead/internal/capture"
	"bowhead/internal/gate"
	"bowhead/internal/memory"
	"bowhead/internal/notebook"
	"bowhead/internal/queue"
)

// EraseQueued takes what a request selects out of the writes that wait in a home for any team server,
// and returns how many writes held some of it. The next login would send them.
func EraseQueued(home string, caller gate.Caller, req EraseRequest) (int, error) {
	return queueEraser{req: req, named: caller.Project, marks: caller.Place.Marks}.run(home)
}

type queueEraser struct {
	req EraseRequest
	// named and marks are the two ways in which a write names the request's project.
	named string
	marks []memory.Mark
	// quotes are of the notes that the store loses.
	quotes quotes
}

func (e queueEraser) run(home string) (held int, err error) {
	err = queue.Amend(home, func(w *queue.Write) (keep bool) {
		before := w.Request
		if keep = e.amend(w); !keep || !slices.Equal(before, w.Request) {
			held++
		}
		if e.req.DryRun {
			w.Request = before
		}
		return keep || e.req.DryRun
	})
	return held, err
}

func (e queueEraser) amend(w *queue.Write) (keep bool) {
	var captured capture.CaptureRequest
	switch {
	case w.Operation == "Switch":
		// It holds no text, and keeps later turns off the record.
		return true
	case w.Operation != "Capture" || json.Unmarshal(w.Request, &captured) != nil:
		return !e.selects(w, w.Request)
	}
	// The other turns stay, and so does every position.
	var changed bool
	for i, turn := range captured.Turns {
		if said := []any{turn.Text, turn.Tools, turn.Calls, turn.Branch}; (turn.Text != "" || len(turn.Tools)+len(turn.Calls) > 0) && e.selects(w, said) {
			turn.Text, turn.Tools, turn.Calls, turn.Branch = "", nil, nil, ""
			captured.Turns[i], changed = turn, true
		}
	}
	if captured.Title != "" && (changed || e.selects(w, captured.Title)) {
		captured.Title, changed = "", true
	}
	if changed {
		w.Request, _ = json.Marshal(captured)
	}
	return true
}

// selects judges a part of a write's request.
func (e queueEraser) selects(w *queue.Write, part any) bool {
	var note notebook.RememberRequest
	if w.Operation == "Remember" {
		_ = json.Unmarshal(w.Request, &note) // What cannot be read has no tag.
	}
	var decoded any
	encoded, _ := json.Marshal(part)
	_ = json.Unmarshal(encoded, &decoded)
	texts := stringsIn(decoded)
	here := e.named != "" && w.Caller.Project == e.named ||
		slices.ContainsFunc(w.Caller.Place.Marks, func(mark memory.Mark) bool { return slices.Contains(e.marks, mark) })
	quoting := func(text string) bool {
		return e.quotes.in(text, func(note *memory.Memory) bool { return here || e.req.AllProjects || note.Scope == memory.Global })
	}
	switch req := e.req; {
	case slices.ContainsFunc(texts, quoting):
		return true
	case len(req.IDs) > 0:
		return slices.ContainsFunc(texts, func(text string) bool { return slices.Contains(req.IDs, text) }) && w.Operation != "Forget"
	case req.WholeProject:
		return here
	case req.Session != "" && w.Caller.Session != req.Session, req.Tag != "" && !slices.Contains(note.Tags, req.Tag):
		return false
	case req.Session == "" && !req.AllProjects && !here && !isGlobal(note):
		return false
	}
	return slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(fold(text), fold(e.req.Matching)) })
}

func isGlobal(note notebook.RememberRequest) bool {
	if note.Global != nil {
		return *note.Global
	}
	return note.Level.GlobalByDefault()
}

func stringsIn(value any) (texts []string) {
	switch value := value.(type) {
	case string:
		return []string{value}
	case []any:
		for _, item := range value {
			texts = append(texts, stringsIn(item)...)
		}
	case map[string]any:
		for _, item := range value {
			texts = append(texts, stringsIn(item)...)
		}
	}
	return texts
}
