package memory

import "time"

// Job is background work in the queue. It holds ids and no memory's text, so erasing leaves nothing in it.
type Job struct {
	ID        string    `json:"-"`
	Author    string    `json:"-"`
	Session   string    `json:"-"`
	Scope     Scope     `json:"-"`
	CreatedAt time.Time `json:"-"`
	// DueAt is when it may next be claimed: the end of its lease, or of its wait.
	DueAt time.Time `json:"-"`

	// Kind is WriterSelection, WriterReflection, WriterComparison or WriterDream.
	Kind Writer `json:"kind"`
	// Plain marks a selection of what the user plainly asked to have kept, which takes no model.
	Plain bool `json:"plain,omitempty"`
	// Turns are what a selection or a reflection reads.
	Turns []string `json:"turns,omitempty"`
	// Exchanges counts the user's prompts since a selection began to gather turns.
	Exchanges int `json:"exchanges,omitempty"`
	// Site is where those turns were said, and Root the work tree in which to find the files that they cite.
	Site Site   `json:"site,omitzero"`
	Root string `json:"root,omitempty"`
	// Pairs are the notes that a comparison has yet to judge, the earlier of each first.
	Pairs [][2]string `json:"pairs,omitempty"`

	// DreamAt is the last turn that a dream knows of.
	DreamAt time.Time `json:"dream_at,omitzero"`
	DryRun  bool      `json:"dry_run,omitempty"`

	// Claims numbers the leases. Tries counts those of the present call, and Attempts those of them that were not released.
	Claims   int    `json:"claims,omitempty"`
	Tries    int    `json:"tries,omitempty"`
	Attempts int    `json:"attempts,omitempty"`
	Lease    *Lease `json:"lease,omitempty"`
}

// Lease is a call to a model that is under way.
type Lease struct {
	At time.Time `json:"at"`
	// Turns and Notes are the ids of what the prompt holds, in its order.
	Turns []string `json:"turns,omitempty"`
	Notes []string `json:"notes,omitempty"`
	// Episodes are the ids of their first turns.
	Episodes []string `json:"episodes,omitempty"`
	// Reserved is the most that the call can cost, which stands in Day's spend until it is settled.
	Reserved     int    `json:"reserved"`
	PromptTokens int    `json:"prompt_tokens"`
	Day          string `json:"day"`
	// Context is the size that the call was fitted to, if any. Thinking is true if it left room to think.
	Context  int  `json:"context,omitempty"`
	Thinking bool `json:"thinking,omitempty"`
}

// Spend is what background work cost on one day.
type Spend struct {
	Day    string `json:"day"`
	Tokens int    `json:"tokens"`
	Calls  int    `json:"calls"`
}

// ReportState is how far the work of a report has got.
type ReportState string

// The states.
const (
	ReportWaiting ReportState = "waiting"
	ReportDone    ReportState = "done"
	ReportFailed  ReportState = "failed"
	ReportUndone  ReportState = "undone"
)

// Report says what a dream, a selection or a reflection did. It holds ids and never text.
type Report struct {
	ID      string      `json:"id"`
	Kind    Writer      `json:"kind"`
	State   ReportState `json:"state"`
	Author  string      `json:"author,omitempty"`
	Session string      `json:"session,omitempty"`
	Scope   Scope       `json:"scope"`
	At      time.Time   `json:"at"`
	// DreamAt is the last turn that a dream knew of.
	DreamAt time.Time `json:"dream_at,omitzero"`
	// DryRun is true if Changes were only proposed and checked.
	DryRun bool `json:"dry_run,omitempty"`
	// Calls counts the model's usable replies, and Tokens what all calls cost.
	Calls   int      `json:"calls"`
	Tokens  int      `json:"tokens"`
	Changes []Change `json:"changes"`
	// Refused counts the proposals that were turned down, by reason.
	Refused map[string]int `json:"refused,omitempty"`
	// Failure says why the last call failed, or why the work was given up.
	Failure string `json:"failure,omitempty"`
	// Seen holds the notes that a dream has been through, each with the dream_at that it had before.
	Seen map[string]time.Time `json:"seen,omitempty"`
}

// ChangeAction is what a change did.
type ChangeAction string

// The actions. Each speaks of a change's Note and its Others.
const (
	// ChangeAdd stored Note, which superseded Others.
	ChangeAdd ChangeAction = "add"
	// ChangeConfirm found Note said again.
	ChangeConfirm ChangeAction = "confirm"
	// ChangeMerge superseded Others by Note, which says all that they said.
	ChangeMerge ChangeAction = "merge"
	// ChangeSettle superseded Others by Note, which contradicts them.
	ChangeSettle ChangeAction = "settle"
	// ChangeLink marked Note and Others as a possible conflict, and ChangeSeparate removed that mark.
	ChangeLink     ChangeAction = "link"
	ChangeSeparate ChangeAction = "separate"
	// ChangeClose made Note, a finished topic or todo, stale.
	ChangeClose ChangeAction = "close"
	// ChangeCard gave a card or a handover to the episode that begins with the turn Note.
	ChangeCard ChangeAction = "card"
)

// Change is one thing that background work did.
type Change struct {
	Action ChangeAction `json:"action"`
	// Note is empty for a new note of a dry run.
	Note   string   `json:"note,omitempty"`
	Others []string `json:"others,omitempty"`
	// Turn is the turn that was given as evidence.
	Turn string `json:"turn,omitempty"`
	// Created is true if Note did not exist before.
	Created bool `json:"created,omitempty"`
	// At is when it was made, and Unlinked are the pairs whose possible conflict it ended.
	At       time.Time   `json:"at"`
	Unlinked [][2]string `json:"unlinked,omitempty"`
	// Stayed is true if an undo left it, because its notes had changed since.
	Stayed bool `json:"stayed,omitempty"`
}
