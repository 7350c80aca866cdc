// Package memory is Bowhead's vocabulary: notes and turns, their levels, statuses and scopes,
// freshness, limits and errors. It imports no other package of the project.
package memory

import (
	"slices"
	"strings"
	"time"
)

// Memory is a note or a turn. Its JSON form is public: exports, commands and routes all use it.
type Memory struct {
	// Num is the row's number in one store. It keys the search index and is never exported.
	Num int64 `json:"-"`

	ID      string `json:"id"`
	Content string `json:"content"`
	Level   Level  `json:"level"`
	Status  Status `json:"status"`
	Scope   Scope  `json:"scope"`

	Title    string   `json:"title,omitempty"`
	Tags     []string `json:"tags"`
	Keywords []string `json:"keywords,omitempty"`
	// Labels group notes inside one scope. Tools call them "project".
	Labels      []string `json:"labels,omitempty"`
	Importance  int      `json:"importance"`
	Subcategory string   `json:"subcategory,omitempty"`
	Goal        string   `json:"goal,omitempty"`
	// Corrected marks a lesson that came from the user's correction.
	Corrected bool `json:"corrected,omitempty"`
	Pinned    bool `json:"pinned,omitempty"`
	// Key names a fact: a later note with the same key in the same scope supersedes this one.
	Key string `json:"key,omitempty"`
	// Site is where in its project a note was said.
	Site

	Source
	// Editors are the accounts besides Author that changed a shared note's headings, level, pin or status.
	Editors []string `json:"editors,omitempty"`
	// Backers are the accounts besides Author that have said the same themselves.
	Backers []string `json:"backers,omitempty"`
	// Speaker is who said a turn: SpeakerUser, SpeakerAssistant, or a name in an imported conversation.
	Speaker string `json:"speaker,omitempty"`
	// Position orders the turns of one session.
	Position int64 `json:"position,omitempty"`
	// Trace is what came of a user's turn. Other memories have none.
	Trace *Trace `json:"trace,omitempty"`

	CreatedAt time.Time `json:"created_at"`
	UpdatedAt time.Time `json:"updated_at"`
	// ChangedAt is the last change of substance, if upkeep such as a dream's mark has moved UpdatedAt since.
	ChangedAt time.Time `json:"changed_at,omitzero"`
	// StatedAt is when the present wording was said. An edit moves it; CreatedAt stays.
	StatedAt time.Time `json:"stated_at"`
	// ConfirmedAt is when it was last said again or confirmed.
	ConfirmedAt time.Time `json:"confirmed_at,omitzero"`
	// UsedAt is the last explicit recall or confirmation, from which freshness decays.
	UsedAt time.Time `json:"used_at"`
	Uses   int       `json:"uses,omitempty"`
	// DreamAt is the last turn that the latest dream over this note knew of.
	DreamAt time.Time `json:"dream_at,omitzero"`

	SupersededBy string    `json:"superseded_by,omitempty"`
	SupersededAt time.Time `json:"superseded_at,omitzero"`
	// Conflicts are notes that may contradict this one. Both sides hold the link.
	Conflicts []string `json:"conflicts,omitempty"`
	// Close are later notes that are similar enough to change this one, and that nobody has judged yet.
	Close []string `json:"close,omitempty"`
	// Decided are the notes that a person has ruled on beside this one. Background work leaves such a pair alone.
	Decided []string `json:"decided,omitempty"`
	Verdict Verdict  `json:"verdict,omitempty"`
	// Cause is why the note was retired, where that bears on bringing it back.
	Cause Cause `json:"cause,omitempty"`

	TrashedAt time.Time `json:"trashed_at,omitzero"`
	// TrashedFrom is the status that a restore brings back.
	TrashedFrom Status `json:"trashed_from,omitempty"`

	Files  []File  `json:"files,omitempty"`
	Review *Review `json:"review,omitempty"`
}

// The speakers of a captured conversation.
const (
	SpeakerUser      = "user"
	SpeakerAssistant = "assistant"
)

// Source says where a memory came from.
type Source struct {
	Writer Writer `json:"writer"`
	// Author is the account that wrote it on a team server, and empty in a local store.
	Author  string `json:"author,omitempty"`
	Session string `json:"session,omitempty"`
	// Turn is the id of the turn that a note came from.
	Turn string `json:"turn,omitempty"`
	// Origin is the format that an imported memory came in, such as "vault".
	Origin string `json:"origin,omitempty"`
	// Documents are the Markdown files that held this wording when they were last imported.
	Documents []string `json:"documents,omitempty"`
}

// Site is a part of a project. An empty field stands for all of the project.
type Site struct {
	Branch string `json:"branch,omitempty"`
	// Package is a folder with a manifest of its own, relative to the project's root and with forward slashes.
	Package string `json:"package,omitempty"`
	// Adopted is true for a rule that holds on every branch, since its own was merged or a person kept it.
	Adopted bool `json:"adopted,omitempty"`
}

// OffBranch reports whether s is bound to a branch other than this one.
func (s Site) OffBranch(branch string) bool {
	return s.Branch != "" && s.Branch != branch && !s.Adopted
}

// Shared returns the part of the project that holds both s and other.
func (s Site) Shared(other Site) Site {
	if s.Branch != other.Branch {
		s.Branch = ""
	}
	if s.Package != other.Package {
		s.Package = ""
	}
	return s
}

// Cause is how a note came to be superseded or trashed.
type Cause string

// The causes. An ordinary new version, and forgetting, leave none.
const (
	// CauseSettled is the losing side of a conflict.
	CauseSettled Cause = "settled"
	// CauseCompared is a model's judgement that a later note replaces it.
	CauseCompared Cause = "compared"
	CauseMerged   Cause = "merged"
	// CauseRejected is a model's write that a person turned down.
	CauseRejected Cause = "rejected"
)

// ParseCause reads a cause in any letter case.
func ParseCause(name string) (Cause, error) {
	return parseName("cause", name, []Cause{CauseSettled, CauseCompared, CauseMerged, CauseRejected})
}

// File is the state of a project's file when a note cited it.
type File struct {
	// Path is relative to the project's root, with forward slashes.
	Path   string `json:"path"`
	Digest string `json:"digest"`
}

// Review marks a change that a person should look at.
type Review struct {
	// Offered is true for a correction that the user made twice, which waits in the archive to become a rule.
	Offered bool `json:"offered,omitempty"`
	// Replaced is true for a note that a model judged to be replaced.
	Replaced bool `json:"replaced,omitempty"`
	// Held is true when the write was kept as an ordinary note of the project in place of what
	// the other fields ask for, and false when it took effect and is only listed.
	Held   bool  `json:"held,omitempty"`
	Level  Level `json:"level,omitempty"`
	Global bool  `json:"global,omitempty"`
	Pinned bool  `json:"pinned,omitempty"`
	// Supersedes are the protected notes that the write would replace.
	Supersedes []string `json:"supersedes,omitempty"`
}

// IsTurn reports whether m is a verbatim turn rather than a note.
func (m *Memory) IsTurn() bool { return m.Level == LevelTurn }

// FitsLabel reports whether m has this label, in any letter case, or none at all.
func (m *Memory) FitsLabel(label string) bool {
	return len(m.Labels) == 0 || slices.ContainsFunc(m.Labels, func(own string) bool { return strings.EqualFold(own, label) })
}

// LastSaid is when m was last known to hold. Of two notes in conflict, the later wins.
func (m *Memory) LastSaid() time.Time {
	if m.ConfirmedAt.After(m.StatedAt) {
		return m.ConfirmedAt
	}
	return m.StatedAt
}

// LastChange is when someone last changed m. Of two stores' copies of it, the later wins.
func (m *Memory) LastChange() time.Time {
	if m.ChangedAt.IsZero() {
		return Latest(m.UpdatedAt, m.LastSaid())
	}
	return Latest(m.ChangedAt, m.LastSaid())
}

// Touch records an update that is only upkeep, and so leaves LastChange as it is.
func (m *Memory) Touch(at time.Time) {
	if m.ChangedAt.IsZero() {
		m.ChangedAt = m.UpdatedAt
	}
	m.UpdatedAt = at
}

// SaidBy is LastSaid, or zero if that is after now: a date from a wrong clock outranks nothing.
func (m *Memory) SaidBy(now time.Time) time.Time {
	for _, at := range []time.Time{m.LastSaid(), m.StatedAt} {
		if !at.After(now) {
			return at
		}
	}
	return time.Time{}
}

// Portable is a memory on its way into or out of a store: one line of an export.
// An importer leaves zero whatever its format lacks, and the engine fills it in.
// With no Project, no Place and a Scope that is not Global, it lands in the caller's project,
// unless Scope is empty and its level is global by default.
type Portable struct {
	Memory
	// Project is the project that an exported memory belonged to.
	Project *Project `json:"project,omitempty"`
	// Place is the workspace that another plugin's store belonged to.
	Place *Place `json:"place,omitempty"`
	// Repeat counts the identical turns before this one in its source, which tells apart those without ids.
	Repeat int `json:"repeat,omitempty"`
	// Bare is a Markdown item's text without its headings.
	Bare string `json:"bare,omitempty"`
}
