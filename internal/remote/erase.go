package remote

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"slices"

	"bowhead/internal/engine"
	"bowhead/internal/memory"
)

// Erase also gives up the refused writes on this machine that hold what is erased. Those that
// were waiting have been delivered first, so the server erases them.
func (c *Client) Erase(ctx context.Context, caller engine.Caller, req engine.EraseRequest) (result engine.Erased, err error) {
	r, redacted, err := prepare(c, "Erase", caller, req)
	if err == nil && len(redacted) > 0 {
		// What would be sent in its place matches every note from which a secret was removed.
		err = memory.Errorf(memory.Invalid, "that looks like a secret, and no secret is sent to the server; erase by id, or match other words of the note")
	}
	if err == nil {
		err = c.call(ctx, r, &result)
	}
	if err != nil || req.DryRun {
		return result, err
	}
	writes, err := c.Queue()
	for _, write := range writes {
		if write.Refused != "" && write.selectedBy(caller, req) {
			err = errors.Join(err, c.Drop(write.ID))
		}
	}
	return result, err
}

func (w Queued) selectedBy(caller engine.Caller, req engine.EraseRequest) bool {
	holds := func(text string) bool {
		quoted, _ := json.Marshal(text)
		return bytes.Contains(bytes.ToLower(w.Request), bytes.ToLower(quoted[1:len(quoted)-1]))
	}
	here := w.Caller.Project == caller.Project && (caller.Project != "" || slices.Equal(w.Caller.Place.Marks, caller.Place.Marks))
	switch {
	case len(req.IDs) > 0:
		return slices.ContainsFunc(req.IDs, func(id string) bool { return bytes.Contains(w.Request, []byte(`"`+id+`"`)) })
	case req.Session != "" && w.Caller.Session != req.Session, req.Session == "" && !req.AllProjects && !here:
		return false
	}
	return holds(req.Matching) && (req.Tag == "" || w.tagged(req.Tag))
}

func (w Queued) tagged(tag string) bool {
	note, err := decode[engine.RememberRequest](w.Request)
	return err == nil && slices.Contains(note.Tags, tag)
}
