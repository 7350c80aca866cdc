package capture

import (
	"cmp"
	"context"
	"strconv"
	"strings"
	"time"

	"bowhead/internal/background"
	"bowhead/internal/block"
	"bowhead/internal/gate"
	"bowhead/internal/memory"
	"bowhead/internal/store"
)

const (
	// maxTraceText bounds a traced command, path or error.
	maxTraceText  = 300
	maxTraceCalls = 40
)

// CapturedTurn is what the user or the assistant said at one point of a session.
type CapturedTurn struct {
	// Position is the host's number for the event, above 0 and rising. With 0 the turn follows the last one.
	Position int64      `json:"position,omitempty"`
	Speaker  string     `json:"speaker"`
	Text     string     `json:"text"`
	Tools    []ToolCall `json:"tools,omitempty"`
	// At defaults to now.
	At time.Time `json:"at,omitzero"`
}

// ToolCall is one of the assistant's calls. Its output is never kept.
type ToolCall struct {
	Name string `json:"name"`
	// Arguments is a JSON object, as text.
	Arguments string `json:"arguments,omitempty"`
	// Subject is what the call worked on, such as a command or a path. It defaults to what Arguments say.
	Subject string `json:"subject,omitempty"`
	Error   string `json:"error,omitempty"`
}

// CaptureRequest is the next part of the caller's session.
type CaptureRequest struct {
	Turns []CapturedTurn      `json:"turns"`
	End   *background.TurnEnd `json:"end,omitempty"`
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
	var asked *memory.Job
	result, err := gate.Write(ctx, room.gate, caller, func(tx *gate.Tx) (result Captured, err error) {
		session, err := tx.RequireSession()
		if err != nil {
			return result, err
		}
		why, err := tx.WhyOff()
		if err != nil {
			return result, err
		}
		// A subagent's task is a model's words, and its work reaches the user through the parent.
		keeping := why == "" && !tx.Caller().Subagent
		for _, turn := range req.Turns {
			if !advance(session, &turn.Position) || !keeping {
				continue
			}
			stored, err := captureTurn(tx, session, turn)
			if err != nil {
				return result, err
			}
			if stored != nil {
				result.Stored++
			}
		}
		if req.End != nil {
			end := *req.End
			if advance(session, &end.Position) {
				if keeping {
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

// captureTurn stores one turn. It returns nil if the turn holds nothing.
func captureTurn(tx *gate.Tx, session *memory.Session, turn CapturedTurn) (*memory.Memory, error) {
	writer := memory.WriterUser
	switch turn.Speaker {
	case memory.SpeakerUser:
	case memory.SpeakerAssistant:
		writer = memory.WriterAgent
	default:
		return nil, memory.Errorf(memory.Invalid, "a turn's speaker is %.24q; use user or assistant", turn.Speaker)
	}
	// Secrets go before the cut, which could leave half of one unrecognisable.
	text := strings.TrimSpace(tx.Redact(block.Strip(turn.Text)) + "\n" + traceOf(tx, turn.Tools))
	if text == "" {
		return nil, nil
	}
	scope, err := tx.OwnScope()
	if err != nil {
		return nil, err
	}
	at := cmp.Or(turn.At, tx.Now()).UTC().Truncate(time.Millisecond)
	session.Scope, session.LastTurnAt = scope, memory.Latest(session.LastTurnAt, at)
	m := &memory.Memory{
		ID:      memory.DerivedID(at, tx.Caller().Account, session.ID, strconv.FormatInt(turn.Position, 10)),
		Content: memory.Cut(text, memory.MaxTurn), Level: memory.LevelTurn, Status: memory.StatusActive, Scope: scope, Importance: 1,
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
	return m, tx.Save(store.ActionCapture, m)
}

// traceOf writes a line for each call: the tool, what it worked on, and how it failed.
func traceOf(tx *gate.Tx, calls []ToolCall) string {
	short := func(text string) string {
		return strings.Join(strings.Fields(memory.Cut(tx.Redact(text), maxTraceText)), " ")
	}
	var lines []string
	for _, call := range TracedPart(calls) {
		line := strings.TrimSpace("[" + short(call.Name) + "] " + short(call.Subject))
		if call.Error != "" {
			line += memory.TraceFailed + short(call.Error)
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}
