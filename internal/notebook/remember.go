package notebook

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"bowhead/internal/gate"
	"bowhead/internal/memory"
	"bowhead/internal/recall"
	"bowhead/internal/statement"
	"bowhead/internal/store"
)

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
	// Quotes are the words of one episode of the caller's conversation that the note rests on.
	Quotes []string `json:"quotes,omitempty"`
}

// Remembered says what became of a note.
type Remembered struct {
	ID string `json:"id"`
	// Merged is true if the note was a repeat, and confirmed the one with this ID.
	Merged     bool     `json:"merged"`
	Superseded []string `json:"superseded"`
	Conflicts  []string `json:"conflicts"`
	// Close are similar enough that the note may change them. Both stay until that is judged.
	Close    []string      `json:"close,omitempty"`
	Redacted gate.Redacted `json:"redacted,omitempty"`
	// Echo is true if an agent only repeated what it had been shown, which confirms nothing.
	Echo bool `json:"echo,omitempty"`
	// Reworded is true if the user's own words were kept in place of the agent's, which said more.
	Reworded bool `json:"reworded,omitempty"`
	// Unquoted is true if the quotes are not in the conversation, or do not bear the note out.
	Unquoted bool `json:"unquoted,omitempty"`
	// Held is true if the note awaits approval for the scope, the level or the replacement that was asked for.
	Held  bool         `json:"held,omitempty"`
	Entry recall.Entry `json:"entry"`
	// Related are the notes that Superseded, Conflicts and Close name.
	Related []recall.Entry `json:"related,omitempty"`
	// Count is the number of active notes in the caller's scopes.
	Count int `json:"count"`
}

// Draft is a note with all that can be worked out before the write lock is taken.
type Draft struct {
	Note *memory.Memory
	// Global is the scope asked for; note.Scope is set in the write.
	Global bool
	// LevelGiven is false if the level is only the default, which a repeat must not impose.
	LevelGiven bool
	// SaidAt backdates the note to the turn that it comes from, so that it replaces nothing said later.
	SaidAt     time.Time
	supersedes []string
	// Rivals are the notes that the new one may change.
	Rivals []string
	// closeInMeaning are those that the embedding model puts close to it.
	closeInMeaning []string
	// comparer has read them.
	comparer statement.Comparer
	// Supported is true if the user's own turns say what the note says.
	Supported          bool
	reworded, unquoted bool
	// rejected is the like note that a person turned down, unless the user has said it since.
	rejected *memory.Memory
	// unwritten are the records of what was shown that are not yet in the store.
	unwritten []memory.Record
	// SparesPinned is true for background work, which may at most link a pinned note as a possible conflict.
	SparesPinned bool
	redacted     gate.Redacted
}

// Remember stores a note. A repeat confirms the note that is there; a change supersedes it.
func (room *Room) Remember(ctx context.Context, caller gate.Caller, req RememberRequest) (Remembered, error) {
	unwritten := room.gate.Unwritten()
	d, err := gate.Read(ctx, room.gate, caller, func(tx *gate.Tx) (*Draft, error) {
		d, err := NewDraft(tx, req)
		if err == nil && tx.Caller().Writer.IsModel() {
			err = d.weigh(tx, req.Quotes)
		}
		return d, err
	})
	if err != nil {
		return Remembered{}, err
	}
	d.unwritten = unwritten
	if d.rejected != nil {
		return Remembered{}, memory.Errorf(memory.Forbidden, "the user rejected this note (%s); leave it unless they say it themselves", d.rejected.ID)
	}
	return gate.Write(ctx, room.gate, caller, func(tx *gate.Tx) (Remembered, error) { return Keep(tx, d) })
}

// NewDraft checks and redacts a request. It needs a read transaction.
func NewDraft(tx *gate.Tx, req RememberRequest) (*Draft, error) {
	if err := tx.RequireOn(); err != nil {
		return nil, err
	}
	note, err := req.note()
	if err != nil {
		return nil, err
	}
	note.Source = memory.Source{Writer: tx.Caller().Writer, Author: tx.Caller().Account, Session: tx.Caller().Session}
	d := &Draft{Note: note, Global: *cmp.Or(req.Global, new(note.Level.GlobalByDefault())), LevelGiven: req.Level != ""}
	d.SaidAt = tx.QueuedLongAgo()
	tx.RedactMemory(note, &d.redacted)
	for _, id := range req.Supersedes {
		old, err := tx.GetNote(id)
		if err != nil {
			return nil, err
		}
		d.supersedes = append(d.supersedes, old.ID)
		// A new version takes the place of the old, unless told otherwise.
		if req.Global == nil && old.Scope == memory.Global {
			d.Global = true
		}
	}
	if !d.Global {
		note.Site = tx.Standpoint().Site()
	}
	note.Files = recall.CitedFiles(tx, note.Content)
	return d, d.findRivals(tx)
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
		Goal: strings.TrimSpace(r.Goal), Corrected: r.Corrected, Pinned: r.Pinned, Key: memory.NormalKey(r.Key),
	}
	if err := memory.Check(note); err != nil {
		return nil, err
	}
	if err := memory.CheckNames("superseded id", r.Supersedes); err != nil {
		return nil, err
	}
	return note, checkQuotes(r.Quotes)
}

func noteLevel(level memory.Level) (memory.Level, error) {
	level, err := memory.ParseLevel(string(level))
	if level == memory.LevelTurn {
		return "", memory.Errorf(memory.Invalid, "turns are captured or imported; give a note a level such as fact")
	}
	return level, err
}

// Keep stores a draft. It needs a write transaction.
func Keep(tx *gate.Tx, d *Draft) (Remembered, error) {
	note := new(*d.Note)
	note.StatedAt = cmp.Or(d.SaidAt, tx.Now())
	note.ID, note.CreatedAt, note.UsedAt, note.Scope = memory.NewID(tx.Now()), note.StatedAt, note.StatedAt, memory.Global
	if !d.Global {
		var err error
		note.Scope, err = tx.OwnScope()
		if err != nil {
			return Remembered{}, err
		}
	}
	repeat, err := repeated(tx, note)
	if err != nil {
		return Remembered{}, err
	}
	change, err := ChangeBy(tx, note, repeat, d)
	if err != nil {
		return Remembered{}, err
	}
	if d.SparesPinned {
		change.sparePinned()
	}
	switch {
	case !needsSupport(tx, note, repeat, change):
	case !d.Supported && tx.Caller().Witnessed:
		return hold(tx, note, change, d)
	case !d.Supported, slices.ContainsFunc(change.Replaces, func(old *memory.Memory) bool {
		// The user's words vouch for the note, and not for the retirement of a rule about something else.
		return memory.Protected(old) && statement.Overlap(old.Content, note.Content) == 0
	}):
		note.Review = &memory.Review{}
	}
	return confirmOrAdd(tx, note, repeat, change, d)
}

// confirmOrAdd stores note, or confirms its repeat, and applies what it changes.
func confirmOrAdd(tx *gate.Tx, note, repeat *memory.Memory, change Change, d *Draft) (Remembered, error) {
	action := store.ActionRemember
	echo, err := d.echoes(tx, repeat)
	if err != nil {
		return Remembered{}, err
	}
	if repeat != nil {
		if !echo {
			confirmRepeat(tx, repeat, note)
		}
		mergeRepeat(repeat, note, d.LevelGiven)
		if d.Supported || !tx.Caller().Writer.IsModel() {
			back(tx, repeat, note)
			if repeat.Review != nil && repeat.Review.Held && memory.Protected(repeat) {
				repeat.Review = nil
			}
		}
		note, action = repeat, store.ActionConfirm
		if echo {
			action = store.ActionUpdate
		}
	} else {
		for _, old := range change.Replaces {
			inherit(tx, note, old, d.LevelGiven)
		}
	}
	if note.Scope == memory.Global {
		note.Files, note.Site = nil, memory.Site{}
	}
	if err := memory.Check(note); err != nil {
		return Remembered{}, err
	}
	if err := Apply(tx, note, change); err != nil {
		return Remembered{}, err
	}
	if err := tx.Save(action, note); err != nil {
		return Remembered{}, err
	}
	result := Remembered{
		ID: note.ID, Merged: repeat != nil, Superseded: memory.IDs(change.Replaces), Conflicts: memory.IDs(change.conflicts),
		Close: memory.IDs(change.close), Echo: echo, Reworded: d.reworded, Unquoted: d.unquoted,
		Redacted: d.redacted, Held: note.Review != nil && note.Review.Held,
	}
	entries, err := recall.EntriesOf(tx, slices.Concat([]*memory.Memory{note}, change.Replaces, change.conflicts, change.close))
	if err != nil {
		return result, err
	}
	result.Entry, result.Related = entries.Entries[0], entries.Entries[1:]
	filter := tx.Here()
	filter.Levels, filter.Statuses = memory.NoteLevels(), []memory.Status{memory.StatusActive}
	result.Count, err = tx.Count(filter)
	return result, err
}

// Check refuses a note that no store would take.
func (r RememberRequest) Check() error {
	_, err := r.note()
	return err
}
