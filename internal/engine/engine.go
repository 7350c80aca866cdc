// Package engine opens the store and offers Bowhead's operations to the transports.
//
// Every operation has the form Method(ctx, Caller, Request) (Result, error) with JSON-ready
// requests and results, so each transport only decodes and encodes. The operations live in rooms,
// one package for each job, and a room reaches the store only through the gate.
package engine

import (
	"context"

	"bowhead/internal/background"
	"bowhead/internal/brief"
	"bowhead/internal/capture"
	"bowhead/internal/care"
	"bowhead/internal/gate"
	"bowhead/internal/notebook"
	"bowhead/internal/recall"
	"bowhead/internal/sessions"
	"bowhead/internal/team"
	"bowhead/internal/transfer"
)

// An embedded field is named after its type, so each room needs a name of its own here.
type (
	recallRoom     = recall.Room
	notebookRoom   = notebook.Room
	briefRoom      = brief.Room
	captureRoom    = capture.Room
	sessionsRoom   = sessions.Room
	backgroundRoom = background.Room
	careRoom       = care.Room
	teamRoom       = team.Room
	transferRoom   = transfer.Room
)

// Engine has the operations of every room. It is safe for concurrent use, and many processes may share one store.
type Engine struct {
	gate *gate.Gate
	*recallRoom
	*notebookRoom
	*briefRoom
	*captureRoom
	*sessionsRoom
	*backgroundRoom
	*careRoom
	*teamRoom
	*transferRoom
}

// Open opens the store, creating it if need be.
func Open(ctx context.Context, config Config) (*Engine, error) {
	g, err := gate.Open(ctx, config)
	if err != nil {
		return nil, err
	}
	if config.Resident {
		care.StartChores(g)
	}
	return &Engine{
		gate:           g,
		recallRoom:     recall.New(g),
		notebookRoom:   notebook.New(g),
		briefRoom:      brief.New(g),
		captureRoom:    capture.New(g),
		sessionsRoom:   sessions.New(g),
		backgroundRoom: background.New(g),
		careRoom:       care.New(g),
		teamRoom:       team.New(g),
		transferRoom:   transfer.New(g),
	}, nil
}

// Close writes what is batched, does a bounded amount of upkeep and closes the store.
func (e *Engine) Close() error { return care.Close(e.gate) }

// ReportProblem keeps a failure for Status to show. It ignores nil, and work cut short by an exit.
func (e *Engine) ReportProblem(doing string, err error) { e.gate.ReportProblem(doing, err) }
