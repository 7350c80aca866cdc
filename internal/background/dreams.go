package background

import (
	"cmp"
	"context"
	"slices"
	"time"

	"bowhead/internal/gate"
	"bowhead/internal/memory"
)

// recentSessions bounds how many sessions, the last active first, are looked at for a dream.
const recentSessions = 200

// DreamRequest asks for a dream now.
type DreamRequest struct {
	// Session defaults to the caller's. With neither, the project's sessions that have not dreamt
	// since their last turn do, and so do its notes that were saved outside any session.
	Session string `json:"session,omitempty"`
	// DryRun has the model's proposals checked and reported, and changes no memory.
	DryRun bool `json:"dry_run,omitempty"`
}

// Dream queues dreams ahead of other work, and returns their reports, which wait for a model.
// It returns none if there is nothing to consolidate.
func (room *Room) Dream(ctx context.Context, caller gate.Caller, req DreamRequest) (Reports, error) {
	return gate.Write(ctx, room.gate, caller, func(tx *gate.Tx) (Reports, error) {
		if err := tx.RequireOn(); err != nil {
			return Reports{}, err
		}
		if err := memory.CheckID("the session id", req.Session); err != nil {
			return Reports{}, err
		}
		sessions, err := dreamers(tx, req)
		if err != nil {
			return Reports{}, err
		}
		var reports []*memory.Report
		for _, session := range sessions {
			report, err := queueDream(tx, session, req.DryRun, true)
			if err != nil {
				return Reports{}, err
			}
			if report != nil {
				reports = append(reports, report)
			}
		}
		return reportsOf(tx, reports)
	})
}

func dreamers(tx *gate.Tx, req DreamRequest) ([]*memory.Session, error) {
	if req.Session != "" {
		if err := tx.RequirePerson("make another session dream"); err != nil {
			return nil, err
		}
		session, err := tx.Session(tx.Caller().Account, req.Session)
		if session == nil && err == nil {
			err = memory.Errorf(memory.NotFound, "no session has the id %q; `bowhead show` gives a note's session", req.Session)
		}
		if err != nil {
			return nil, err
		}
		return []*memory.Session{session}, nil
	}
	own, err := tx.OwnSession()
	if err != nil || own != nil && !own.LastTurnAt.IsZero() {
		return slices.DeleteFunc([]*memory.Session{own}, func(s *memory.Session) bool { return s == nil }), err
	}
	scope := cmp.Or(tx.Project().ID, memory.Global)
	if own != nil {
		// Bowhead sees no conversation of this session, so all that it knows holds as of now.
		return []*memory.Session{{ID: own.ID, Scope: scope}}, nil
	}
	sessions, err := tx.Sessions(tx.Caller().Account, []memory.Scope{scope}, recentSessions, 0)
	sessions = slices.DeleteFunc(sessions, func(s *memory.Session) bool { return !s.LastTurnAt.After(s.DreamAt) })
	return append(sessions, &memory.Session{Scope: scope}), err
}

// queueDream returns the report of the session's dream, new or already waiting, or nil if it needs none.
func queueDream(tx *gate.Tx, session *memory.Session, dryRun, urgent bool) (*memory.Report, error) {
	job := &memory.Job{
		Kind: memory.WriterDream, Author: tx.Caller().Account, Session: session.ID, Scope: cmp.Or(session.Scope, memory.Global),
		CreatedAt: tx.Now(), DreamAt: cmp.Or(session.LastTurnAt, tx.Now()), DryRun: dryRun,
	}
	worker, why, err := workOn(tx, job)
	if err != nil || why != "" {
		return nil, err
	}
	notes, err := dreamNotes(worker, job)
	if err != nil {
		return nil, err
	}
	queued, err := tx.SessionJobs(job.Author, job.Session)
	if err != nil {
		return nil, err
	}
	due := tx.Now()
	if urgent {
		due = time.UnixMilli(1)
	}
	var notesToCome bool
	for _, other := range queued {
		sameDream := other.Kind == job.Kind && other.Scope == job.Scope && other.DryRun == dryRun && (job.Session == "" || other.DreamAt.Equal(job.DreamAt))
		feeds := addsNotes(other) && !dryRun
		if (sameDream || feeds) && other.Lease == nil && (urgent || other.Claims == 0) {
			other.DueAt = due
			if err := tx.SaveJob(other); err != nil {
				return nil, err
			}
		}
		notesToCome = notesToCome || feeds
		if sameDream {
			job = other
		}
	}
	if job.ID == "" && (len(notes) > 0 || notesToCome) {
		job.DueAt = due
		if err := enqueue(tx, job); err != nil {
			return nil, err
		}
	}
	if !dryRun && !session.LastTurnAt.IsZero() {
		session.DreamAt = session.LastTurnAt
		if err := tx.SaveSession(session); err != nil {
			return nil, err
		}
	}
	if job.ID == "" {
		return nil, nil
	}
	report, err := reportOf(tx, job)
	if err != nil {
		return nil, err
	}
	return report, tx.SaveReport(report)
}
