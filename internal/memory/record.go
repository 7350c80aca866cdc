package memory

import "time"

// RecordKind says what a recall record is of.
type RecordKind string

// The kinds of record.
const (
	// RecordOpening is the block that comes with a session's first prompt.
	RecordOpening RecordKind = "opening"
	// RecordHits is the block that comes with a later prompt.
	RecordHits RecordKind = "hits"
	// RecordCompaction is the block that follows a compaction.
	RecordCompaction RecordKind = "compaction"
	// RecordRead and RecordFailure are blocks in mid-turn, after a file was read or a command failed.
	RecordRead    RecordKind = "read"
	RecordFailure RecordKind = "failure"
	// RecordRecall is an explicit search.
	RecordRecall RecordKind = "recall"
)

// OfPrompt reports whether a record of this kind answers a user's prompt.
func (k RecordKind) OfPrompt() bool {
	return k == RecordOpening || k == RecordHits || k == RecordCompaction
}

// Record is a recall record: what was asked, what was shown, and why.
type Record struct {
	ID      string     `json:"id"`
	Kind    RecordKind `json:"kind"`
	At      time.Time  `json:"at"`
	Author  string     `json:"author,omitempty"`
	Session string     `json:"session,omitempty"`
	Scope   Scope      `json:"scope,omitempty"`
	// Compaction is the host's number for the latest compaction before this record, or 0.
	Compaction int64 `json:"compaction,omitempty"`
	// Shown are the ids of the memories that were quoted.
	Shown []string `json:"shown"`
	// Excerpted are the ids of turns from which only an instruction was quoted.
	Excerpted []string `json:"excerpted,omitempty"`
	// Retired are the ids of notes in view that the block said no longer hold.
	Retired []string `json:"retired,omitempty"`

	Query string `json:"query"`
	// Text is the block exactly as it was injected. It is empty when nothing was.
	Text   string        `json:"text,omitempty"`
	Tokens int           `json:"tokens"`
	Hits   []RecordedHit `json:"hits"`
	// Undelivered is true if the host had stopped waiting, so that the model never got Text.
	Undelivered bool `json:"undelivered,omitempty"`
}

// RecordedHit is a memory that matched the query.
type RecordedHit struct {
	ID    string `json:"id"`
	Score Score  `json:"score"`
	// Reason is empty for a match of the query's words or meaning.
	Reason Reason `json:"reason,omitempty"`
	// Missed says why it was not shown, and is empty if it was.
	Missed Miss `json:"missed,omitempty"`
}

// Miss is a reason not to inject a hit.
type Miss string

// The reasons.
const (
	MissWeak   Miss = "weak"
	MissFaded  Miss = "faded"
	MissInView Miss = "in_view"
	MissLimit  Miss = "limit"
	MissBudget Miss = "budget"
	MissNoise  Miss = "noise"
)
