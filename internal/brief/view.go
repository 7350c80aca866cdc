package brief

import (
	"math"
	"slices"
	"time"

	"bowhead/internal/document"
	"bowhead/internal/gate"
	"bowhead/internal/memory"
	"bowhead/internal/search"
	"bowhead/internal/store"
)

// firstRecords is how many records are read at first. Few stretches between two compactions have more.
const firstRecords = 32

// View is what a host says that its model still sees.
type View struct {
	// Records are the record ids of Bowhead's blocks that are still in the conversation.
	Records []string `json:"records"`
	// Compaction is the host's number for the latest compaction, rising, or 0 before any.
	Compaction int64 `json:"compaction,omitempty"`
	// FirstPosition is that of the first turn that compaction has left in the conversation.
	FirstPosition int64 `json:"first_position,omitempty"`
}

// view is what the model has before it, as far as Bowhead can tell.
type view struct {
	now time.Time
	// due is the kind of block that comes next.
	due        memory.RecordKind
	compaction int64
	// since is when the latest compaction was answered.
	since time.Time
	// firstPosition is 0 if the host does not say, and since then decides which turns are in view.
	firstPosition int64
	spans         []gate.Span
	sessionKeys   []search.SessionKey
	// shown holds when each memory was last put before the model.
	shown map[string]time.Time
	// carded are the memories that blocks have shown, and reads counts the blocks that followed a read.
	carded map[string]bool
	reads  int
	// restorations are the records of the blocks in view that followed a compaction.
	restorations []string
	// retired holds when the model was last told that each note no longer holds.
	retired map[string]time.Time
	// reader knows the instruction files that the agent loads by itself.
	reader document.Reader
	// notes caches notesInView.
	notes []*memory.Memory
}

func viewOf(tx *gate.Tx, req ContextRequest, unwritten []memory.Record) (*view, error) {
	spans, err := tx.Lineage()
	if err != nil {
		return nil, err
	}
	v := &view{
		now: tx.Now(), due: memory.RecordOpening, spans: spans,
		shown: map[string]time.Time{}, carded: map[string]bool{}, retired: map[string]time.Time{},
	}
	v.reader = document.Reader{Agent: tx.Caller().Agent, Account: tx.Caller().Account, Root: tx.Caller().Place.Root}
	for _, s := range spans {
		v.sessionKeys = append(v.sessionKeys, search.KeyOfSession(s.ID))
	}
	records, err := sessionRecords(tx, req.View, unwritten)
	if err != nil {
		return nil, err
	}
	if req.View != nil {
		v.compaction, v.firstPosition = req.View.Compaction, req.View.FirstPosition
	} else {
		for _, r := range records {
			v.compaction = max(v.compaction, r.Compaction)
		}
		if req.Compacted {
			v.compaction++
		}
	}
	if v.compaction > 0 {
		v.due, v.since = memory.RecordCompaction, tx.Now()
	}
	// A block that timed out on its way never arrived, and one that is empty has nothing to arrive.
	arrived := func(r memory.Record) bool {
		if req.View != nil && slices.Contains(req.View.Records, r.ID) {
			return true
		}
		return !r.Undelivered && r.Compaction == v.compaction && (req.View == nil || r.Tokens == 0)
	}
	if i := slices.IndexFunc(records, func(r memory.Record) bool {
		return r.Kind == v.due && r.Compaction == v.compaction && arrived(r)
	}); i >= 0 {
		if v.due == memory.RecordCompaction {
			v.since = records[i].At
		}
		v.due = memory.RecordHits
	}
	for _, r := range records {
		if r.Kind == memory.RecordRecall && v.holdsFrom(r.At) || r.Kind != memory.RecordRecall && arrived(r) {
			v.add(r)
		}
	}
	return v, nil
}

// sessionRecords returns the brief records that may be in view: the session's latest, and any others that the host names.
func sessionRecords(tx *gate.Tx, hostView *View, unwritten []memory.Record) ([]memory.Record, error) {
	if tx.Caller().Session == "" {
		return nil, nil
	}
	records, err := latestRecords(tx, hostView)
	if err != nil {
		return nil, err
	}
	for _, r := range unwritten {
		if r.Author == tx.Caller().Account && r.Session == tx.Caller().Session {
			records = append(records, r)
		}
	}
	if hostView == nil {
		return records, nil
	}
	own := map[string]bool{}
	for _, r := range records {
		own[r.ID] = true
	}
	inherited := slices.DeleteFunc(slices.Clone(hostView.Records), func(id string) bool { return own[id] || memory.CheckID("", id) != nil })
	for ids := range slices.Chunk(inherited, gate.BatchSize) {
		found, err := tx.Records(store.RecordFilter{Author: tx.Caller().Account, IDs: ids, Brief: true})
		if err != nil {
			return nil, err
		}
		records = append(records, found...)
	}
	return records, nil
}

// latestRecords reads the session's records as far back as its last compaction, so that a long session costs no more than a short one.
func latestRecords(tx *gate.Tx, hostView *View) (records []memory.Record, err error) {
	var compaction int64
	if hostView != nil {
		compaction = hostView.Compaction
	}
	filter := store.RecordFilter{Author: tx.Caller().Account, Session: tx.Caller().Session, Brief: true, Telling: true, Limit: firstRecords}
	for ; ; filter.Offset, filter.Limit = len(records), 2*filter.Limit {
		page, err := tx.Records(filter)
		records = append(records, page...)
		if len(page) < filter.Limit || err != nil {
			return records, err
		}
		for _, r := range page {
			if hostView == nil {
				compaction = max(compaction, r.Compaction)
			}
			if r.Kind != memory.RecordRecall && r.Compaction < compaction {
				return records, nil
			}
		}
	}
}

func (v *view) add(r memory.Record) {
	for _, id := range r.Shown {
		v.shown[id] = memory.Latest(v.shown[id], r.At)
		if r.Kind != memory.RecordRecall {
			v.carded[id] = true
		}
	}
	if r.Kind == memory.RecordCompaction {
		v.restorations = append(v.restorations, r.ID)
	}
	if r.Kind == memory.RecordRead {
		v.reads++
	}
	for _, id := range r.Retired {
		v.retired[id] = memory.Latest(v.retired[id], r.At)
	}
}

// holdsFrom reports whether what happened in the session at a time is still in the conversation.
func (v *view) holdsFrom(at time.Time) bool {
	return v.due != memory.RecordCompaction && !at.Before(v.since)
}

// below returns the position at which the conversation left a session, or 0 if it is no part of it.
func (v *view) below(session string) int64 {
	for _, s := range v.spans {
		if s.ID == session {
			return s.Below
		}
	}
	return 0
}

// ownTurn reports whether a turn is part of this conversation.
func (v *view) ownTurn(m search.Meta) bool {
	for i, key := range v.sessionKeys {
		if m.InSession(key) {
			return m.Position < v.spans[i].Below
		}
	}
	return false
}

// dropped reports whether compaction has taken one of this conversation's turns out of view.
func (v *view) dropped(position int64, at time.Time) bool {
	// The session may have begun before its host's positions were times.
	if position < memory.FirstTimePosition && v.firstPosition >= memory.FirstTimePosition {
		position = at.UnixMilli()
	}
	if v.firstPosition > 0 {
		return v.compaction > 0 && position < v.firstPosition
	}
	return v.compaction > 0 && !v.holdsFrom(at)
}

// sees reports whether the model has m's present wording before it.
func (v *view) sees(m *memory.Memory) bool {
	if at, ok := v.shown[m.ID]; ok && (!m.StatedAt.After(at) || m.StatedAt.After(v.now)) || v.reader.Reads(m) {
		return true
	}
	// What the agent saved itself stands in its own tool call.
	return !m.IsTurn() && m.Writer == memory.WriterAgent && v.below(m.Session) == math.MaxInt64 && v.holdsFrom(m.StatedAt)
}
