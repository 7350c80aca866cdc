package capture

import (
	"cmp"
	"context"
	"strconv"
	"strings"
	"time"

	"bowhead/internal/background"
	"bowhead/internal/block"
	"bowhead/internal/episode"
	"bowhead/internal/gate"
	"bowhead/internal/memory"
	"bowhead/internal/prose"
	"bowhead/internal/store"
)

// CapturedTurn is what the user or the assistant said at one point of a session.
type CapturedTurn struct {
	// Position is the host's number for the event, or its time in milliseconds, above 0 and rising.
	// With 0 the turn follows the last one.
	Position int64      `json:"position,omitempty"`
	Speaker  string     `json:"speaker"`
	Text     string     `json:"text"`
	Tools    []ToolCall `json:"tools,omitempty"`
	// Calls are what the assistant did, with or without Text. They join the trace of the user's latest turn.
	Calls []episode.Call `json:"calls,omitempty"`
	// Branch defaults to the caller's.
	Branch string `json:"branch,omitempty"`
	// At defaults to now.
	At time.Time `json:"at,omitzero"`
}

// CaptureRequest is the next part of the caller's session.
type CaptureRequest struct {
	Turns []CapturedTurn      `json:"turns"`
	End   *background.TurnEnd `json:"end,omitempty"`
	// Title is what the host calls the session, if it has said.
	Title string `json:"title,omitempty"`
	// History comes with the first turns that a host sends again from its log.
	History *History `json:"history,omitempty"`
}

// Captured says how far a session has been captured.
type Captured struct {
	Stored int `json:"stored"`
	// Position is the last one seen. Sending it, or any before it, again changes nothing.
	Position int64 `json:"position"`
	// Queued is true if the turns wait on disk for a server, and the other fields are then 0.
	Queued bool `json:"queued,omitempty"`
}

// Capture keeps turns word for word, less secrets. While memory is off it only notes how far the session has got.
func (room *Room) Capture(ctx context.Context, caller gate.Caller, req CaptureRequest) (Captured, error) {
	return room.capture(ctx, caller, req, false)
}

func (room *Room) capture(ctx context.Context, caller gate.Caller, req CaptureRequest, spooled bool) (Captured, error) {
	var asked *memory.Job
	result, err := gate.Write(ctx, room.gate, caller, func(tx *gate.Tx) (result Captured, err error) {
		session, err := tx.RequireSession()
		if err != nil {
			return result, err
		}
		if len(req.Turns) == 0 && req.End != nil && req.End.Position == 0 && req.Title == "" && session.Ended == session.Captured {
			// Nothing has happened since the assistant last finished, so there is no turn to end.
			return Captured{Position: session.Captured}, nil
		}
		why, err := tx.WhyOff()
		if err != nil {
			return result, err
		}
		if spooled && why == "" {
			if why, err = whyWasOff(tx, session, req); err != nil {
				return result, err
			}
		}
		offRecord, err := tx.OffRecord()
		if err != nil {
			return result, err
		}
		// A subagent's task and result are a model's words. Only its calls are kept, as its parent's.
		keeping := why == "" && !tx.Caller().Subagent
		turns, err := renumber(tx, session, req)
		if err != nil {
			return result, err
		}
		trace, mark := &tracer{tx: tx}, session.Captured
		for _, turn := range turns {
			var stored bool
			isNew := advance(session, &turn.Position)
			if isNew && turn.Speaker == memory.SpeakerUser && !tx.Caller().Subagent {
				offRecord = why != ""
				session.OffRecord = offRecord
			}
			switch {
			case offRecord:
			case why == "" && tx.Caller().Subagent:
				err = trace.add(turn.Calls, branchOf(tx, turn))
			case isNew && keeping:
				stored, err = captureTurn(tx, session, turn, trace)
			}
			if err != nil {
				return result, err
			}
			if stored {
				result.Stored++
			}
		}
		if err := trace.save(); err != nil {
			return result, err
		}
		// A title that comes with turns already seen may be of words that were said while memory was off.
		if keeping && !offRecord && req.Title != "" && (len(req.Turns) == 0 || session.Captured > mark) {
			if err := keepTitle(tx, session, req.Title); err != nil {
				return result, err
			}
		}
		if req.End != nil {
			end := *req.End
			if advance(session, &end.Position) {
				if keeping && !offRecord {
					asked, err = background.QueueAfter(tx, session, end)
				}
				session.Ended = end.Position
				if err != nil {
					return result, err
				}
			}
		}
		result.Position = session.Captured
		return result, tx.SaveSession(session)
	})
	if err == nil && asked != nil {
		// The turns are safe, and the job stays in the queue if this fails.
		caller.Receipt = ""
		room.gate.ReportProblem("keep what the user asked to remember", background.FinishWithoutModel(ctx, room.gate, caller, asked.ID))
	}
	return result, err
}

// advance moves a session's mark to a position, giving it one if it is 0, and reports whether the position is new.
func advance(session *memory.Session, position *int64) bool {
	if *position == 0 {
		*position = max(session.Captured, session.SeedLength-1) + 1
	}
	if *position <= session.Captured || *position < session.SeedLength {
		return false
	}
	session.Captured = *position
	return true
}

func branchOf(tx *gate.Tx, turn CapturedTurn) string {
	return memory.Cut(cmp.Or(turn.Branch, tx.Caller().Place.Branch), memory.MaxName)
}

// captureTurn keeps what one turn says and does, and reports whether it said anything.
func captureTurn(tx *gate.Tx, session *memory.Session, turn CapturedTurn, trace *tracer) (bool, error) {
	turn.At = cmp.Or(turn.At, tx.Now()).UTC().Truncate(time.Millisecond)
	m, err := memoryOf(tx, session, turn)
	if err != nil {
		return false, err
	}
	if m != nil || len(turn.Calls) > 0 {
		session.LastTurnAt = memory.Latest(session.LastTurnAt, turn.At)
		if turn.At.Before(session.CreatedAt) {
			session.CreatedAt = turn.At
		}
	}
	switch {
	case turn.Speaker == memory.SpeakerUser && m == nil:
		return false, trace.skip()
	case turn.Speaker == memory.SpeakerUser:
		return true, trace.begin(m, branchOf(tx, turn))
	}
	if err := trace.add(turn.Calls, branchOf(tx, turn)); m == nil || err != nil {
		return false, err
	}
	// The request goes first, so that rows are numbered as they were said.
	if err := trace.save(); err != nil {
		return false, err
	}
	return true, tx.Save(store.ActionCapture, m)
}

// memoryOf returns a turn as it is stored, or nil if it says nothing or is known already.
func memoryOf(tx *gate.Tx, session *memory.Session, turn CapturedTurn) (*memory.Memory, error) {
	writer := memory.WriterUser
	switch turn.Speaker {
	case memory.SpeakerUser:
	case memory.SpeakerAssistant:
		writer = memory.WriterAgent
	default:
		return nil, memory.Errorf(memory.Invalid, "a turn's speaker is %.24q; use user or assistant", turn.Speaker)
	}
	// Secrets go before the cut, which could leave half of one unrecognisable.
	text := strings.TrimSpace(tx.Redact(block.Strip(turn.Text)) + "\n" + toolLines(tx, turn.Tools))
	if text == "" {
		return nil, nil
	}
	scope, err := tx.OwnScope()
	if err != nil {
		return nil, err
	}
	at := turn.At
	session.Scope = scope
	m := &memory.Memory{
		ID:      memory.DerivedID(at, tx.Caller().Account, session.ID, strconv.FormatInt(turn.Position, 10)),
		Content: prose.Fit(text, memory.MaxTurn), Level: memory.LevelTurn, Status: memory.StatusActive, Scope: scope, Importance: 1,
		Source:  memory.Source{Writer: writer, Author: tx.Caller().Account, Session: session.ID},
		Speaker: turn.Speaker, Position: turn.Position, CreatedAt: at, UpdatedAt: at, StatedAt: at, UsedAt: at,
	}
	// The turn may have come in an export from another machine, or under its local id in an upload.
	localID := memory.DerivedID(at, "", session.ID, strconv.FormatInt(turn.Position, 10))
	if known, err := tx.ByID(m.ID, localID); known[m.ID] != nil || known[localID] != nil && known[localID].Author == m.Author || err != nil {
		return nil, err
	}
	// Or it was erased, and a restore has since set the session's mark back.
	if removed, err := tx.Removed(m.ID); len(removed) > 0 || err != nil {
		return nil, err
	}
	return m, nil
}
