package engine

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"bowhead/internal/memory"
	"bowhead/internal/statement"
	"bowhead/internal/store"
)

// rivalCandidates is how many similar notes are read to see whether a new one changes them.
const rivalCandidates = 16

// RememberRequest is a note to keep. Only Content is needed.
type RememberRequest struct {
	Content string `json:"content"`
	// Level defaults to fact.
	Level memory.Level `json:"level,omitempty"`
	// Global overrides the level's default scope.
	Global      *bool    `json:"global,omitempty"`
	Title       string   `json:"title,omitempty"`
	Tags        []string `json:"tags,omitempty"`
	Keywords    []string `json:"keywords,omitempty"`
	Labels      []string `json:"labels,omitempty"`
	Importance  *int     `json:"importance,omitempty"`
	Subcategory string   `json:"subcategory,omitempty"`
	Goal        string   `json:"goal,omitempty"`
	Corrected   bool     `json:"corrected,omitempty"`
	Pinned      bool     `json:"pinned,omitempty"`
	Key         string   `json:"key,omitempty"`
	// Supersedes are the ids of the notes that this one replaces.
	Supersedes []string `json:"supersedes,omitempty"`
}

// Remembered says what became of a note.
type Remembered struct {
	ID string `json:"id"`
	// Merged is true if the note was a repeat, and confirmed the one with this ID.
	Merged     bool     `json:"merged"`
	Superseded []string `json:"superseded"`
	Conflicts  []string `json:"conflicts"`
	Redacted   Redacted `json:"redacted,omitempty"`
	// Held is true if the note awaits approval for the scope, the level or the replacement that was asked for.
	Held  bool  `json:"held,omitempty"`
	Entry Entry `json:"entry"`
	// Related are the notes that Superseded and Conflicts name.
	Related []Entry `json:"related,omitempty"`
	// Count is the number of active notes in the caller's scopes.
	Count int `json:"count"`
}

// draft is a note with all that can be worked out before the write lock is taken.
type draft struct {
	note *memory.Memory
	// global is the scope asked for; note.Scope is set in the write.
	global bool
	// levelGiven is false if the level is only the default, which a repeat must not impose.
	levelGiven bool
	// saidAt backdates the note to the turn that it comes from, so that it replaces nothing said later.
	saidAt     time.Time
	supersedes []string
	// rivals are the notes that the new one may change.
	rivals []string
	// reworded are those that give another figure for what it says.
	reworded []string
	// supported is true if the user's own turns say what the note says.
	supported bool
	// sparesPinned is true for background work, which may at most link a pinned note as a possible conflict.
	sparesPinned bool
	redacted     Redacted
}

// Remember stores a note. A repeat confirms the note that is there; a change supersedes it.
func (e *Engine) Remember(ctx context.Context, caller Caller, req RememberRequest) (Remembered, error) {
	d, err := read(ctx, e, caller, func(g *gate) (*draft, error) { return g.draft(req) })
	if err != nil {
		return Remembered{}, err
	}
	return write(ctx, e, caller, func(g *gate) (Remembered, error) { return g.remember(d) })
}

// draft checks and redacts a request. It needs a read transaction.
func (g *gate) draft(req RememberRequest) (*draft, error) {
	if err := g.requireOn(); err != nil {
		return nil, err
	}
	note, err := req.note()
	if err != nil {
		return nil, err
	}
	note.Source = memory.Source{Writer: g.caller.Writer, Author: g.caller.Account, Session: g.caller.Session}
	d := &draft{note: note, global: *cmp.Or(req.Global, new(note.Level.GlobalByDefault())), levelGiven: req.Level != ""}
	d.saidAt = g.queuedLongAgo()
	g.redactMemory(note, &d.redacted)
	for _, id := range req.Supersedes {
		old, err := g.getNote(id)
		if err != nil {
			return nil, err
		}
		d.supersedes = append(d.supersedes, old.ID)
		// A new version takes the place of the old, unless told otherwise.
		if req.Global == nil && old.Scope == memory.Global {
			d.global = true
		}
	}
	if note.Turn, d.supported, err = g.supportingTurn(note.Content); err != nil {
		return nil, err
	}
	note.Files = g.citedFiles(note.Content)
	if d.reworded, err = g.reworded(note); err != nil {
		return nil, err
	}
	d.rivals, err = g.rivals(note)
	return d, err
}

func (r RememberRequest) note() (*memory.Memory, error) {
	level, err := noteLevel(cmp.Or(r.Level, memory.LevelFact))
	if err != nil {
		return nil, err
	}
	note := &memory.Memory{
		Content: strings.TrimSpace(r.Content), Level: level, Status: memory.StatusActive,
		Title: strings.TrimSpace(r.Title), Tags: r.Tags, Keywords: r.Keywords, Labels: r.Labels,
		Importance: *cmp.Or(r.Importance, new(1)), Subcategory: strings.ToLower(strings.TrimSpace(r.Subcategory)),
		Goal: strings.TrimSpace(r.Goal), Corrected: r.Corrected, Pinned: r.Pinned, Key: normalKey(r.Key),
	}
	return note, cmp.Or(checkMemory(note), checkNames("superseded id", r.Supersedes))
}

func noteLevel(level memory.Level) (memory.Level, error) {
	level, err := memory.ParseLevel(string(level))
	if level == memory.LevelTurn {
		return "", memory.Errorf(memory.Invalid, "turns are captured or imported; give a note a level such as fact")
	}
	return level, err
}

func normalKey(key string) string { return strings.ToLower(strings.TrimSpace(key)) }

// rivals returns the current notes, in the caller's scopes, that are most like note.
func (g *gate) rivals(note *memory.Memory) ([]string, error) {
	matches, err := g.activeAlike(g.scopes(), note, embedding{}, rivalCandidates)
	var ids []string
	for _, m := range matches {
		ids = append(ids, m.ID)
	}
	return ids, err
}

// remember stores a draft. It needs a write transaction.
func (g *gate) remember(d *draft) (Remembered, error) {
	note := new(*d.note)
	note.StatedAt = cmp.Or(d.saidAt, g.now)
	note.ID, note.CreatedAt, note.UsedAt, note.Scope = memory.NewID(g.now), note.StatedAt, note.StatedAt, memory.Global
	if !d.global {
		var err error
		if note.Scope, err = g.ownScope(); err != nil {
			return Remembered{}, err
		}
	}
	repeat, err := g.repeated(note)
	if err != nil {
		return Remembered{}, err
	}
	change, err := g.changeBy(note, repeat, d)
	if err != nil {
		return Remembered{}, err
	}
	if d.sparesPinned {
		change.sparePinned()
	}
	if g.needsSupport(note, repeat, change) && !d.supported {
		if g.caller.Witnessed {
			return g.hold(note, change, d)
		}
		note.Review = &memory.Review{}
	}
	return g.keep(note, repeat, change, d)
}

// keep stores note, or confirms its repeat, and applies what it changes.
func (g *gate) keep(note, repeat *memory.Memory, change change, d *draft) (Remembered, error) {
	action := store.ActionRemember
	if repeat != nil {
		mergeRepeat(repeat, note, d.levelGiven)
		if d.supported || !g.caller.Writer.IsModel() {
			g.back(repeat, note)
			if heldPrivately(repeat.Scope, repeat.Review) {
				repeat.Review = nil
			}
		}
		note, action = repeat, store.ActionConfirm
	} else {
		for _, old := range change.replaces {
			inherit(note, old, d.levelGiven)
		}
	}
	if note.Scope == memory.Global {
		note.Files = nil
	}
	if err := cmp.Or(checkMemory(note), g.apply(note, change)); err != nil {
		return Remembered{}, err
	}
	if err := g.save(action, note, nil); err != nil {
		return Remembered{}, err
	}
	result := Remembered{
		ID: note.ID, Merged: repeat != nil, Superseded: idsOf(change.replaces), Conflicts: idsOf(change.conflicts),
		Redacted: d.redacted, Held: note.Review != nil && note.Review.Held,
	}
	entries, err := g.entries(slices.Concat([]*memory.Memory{note}, change.replaces, change.conflicts))
	if err != nil {
		return result, err
	}
	result.Entry, result.Related = entries.Entries[0], entries.Entries[1:]
	filter := g.here()
	filter.Levels, filter.Statuses = memory.NoteLevels(), []memory.Status{memory.StatusActive}
	result.Count, err = g.count(filter)
	return result, err
}

// repeated returns the note that already makes note's statement in its scope, or nil.
func (g *gate) repeated(note *memory.Memory) (*memory.Memory, error) {
	same, err := g.tx.WithFingerprint(store.ShelfOf(note), statement.Fingerprint(note.Content))
	for _, m := range same {
		otherKey := m.Key != "" && note.Key != "" && m.Key != note.Key
		if !retired(m.Status) && !otherKey && slices.Equal(labelSet(m), labelSet(note)) {
			return m, nil
		}
	}
	return nil, err
}

// retired reports whether a status means that the note no longer holds.
func retired(status memory.Status) bool {
	return status == memory.StatusSuperseded || status == memory.StatusTrashed
}

func labelSet(m *memory.Memory) []string {
	var labels []string
	for _, label := range m.Labels {
		labels = append(labels, strings.ToLower(label))
	}
	slices.Sort(labels)
	return slices.Compact(labels)
}

// mergeRepeat confirms kept, and adds to it what the repeat brings.
func mergeRepeat(kept, repeat *memory.Memory, levelGiven bool) {
	if !repeat.StatedAt.Before(kept.UpdatedAt) || kept.Status == memory.StatusActive {
		confirm(kept, repeat.StatedAt)
	}
	kept.Tags, kept.Keywords = union(kept.Tags, repeat.Tags), union(kept.Keywords, repeat.Keywords)
	kept.Importance = max(kept.Importance, repeat.Importance)
	kept.Pinned, kept.Corrected = kept.Pinned || repeat.Pinned, kept.Corrected || repeat.Corrected
	kept.Title, kept.Goal = cmp.Or(kept.Title, repeat.Title), cmp.Or(kept.Goal, repeat.Goal)
	kept.Key, kept.Subcategory = cmp.Or(kept.Key, repeat.Key), cmp.Or(kept.Subcategory, repeat.Subcategory)
	kept.Review = cmp.Or(repeat.Review, kept.Review)
	if levelGiven && !kept.Level.Standing() {
		kept.Level = repeat.Level
	}
	if len(repeat.Files) > 0 {
		kept.Files = repeat.Files
	}
}

// inherit gives a new version the standing of the one that it replaces.
func inherit(note, old *memory.Memory, levelGiven bool) {
	note.Key, note.Pinned = cmp.Or(note.Key, old.Key), note.Pinned || old.Pinned
	note.Importance = max(note.Importance, old.Importance)
	if len(note.Tags) == 0 {
		note.Tags = old.Tags
	}
	if len(note.Labels) == 0 {
		note.Labels = old.Labels
	}
	if !levelGiven {
		note.Level, note.Subcategory = old.Level, cmp.Or(note.Subcategory, old.Subcategory)
	}
	// A clock that went back must not put the versions out of order.
	note.StatedAt = latest(note.StatedAt, old.StatedAt)
}

func latest(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}
