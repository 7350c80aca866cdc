package background

import (
	"cmp"
	"context"
	"slices"
	"time"

	"bowhead/internal/dream"
	"bowhead/internal/gate"
	"bowhead/internal/memory"
	"bowhead/internal/recall"
	"bowhead/internal/store"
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

// LiveSession is a session that has an agent in the host now.
type LiveSession struct {
	ID   string `json:"id"`
	Busy bool   `json:"busy,omitempty"`
}

// TickRequest is what a host knows of its sessions.
type TickRequest struct {
	Live     []LiveSession `json:"live,omitempty"`
	Archived []string      `json:"archived,omitempty"`
}

// Ticked counts the dreams that a tick queued.
type Ticked struct {
	Queued int `json:"queued"`
}

// Tick queues the dreams that the night has made due. It may be called often: it looks once in dream.checkMinutes.
func (room *Room) Tick(ctx context.Context, caller gate.Caller, req TickRequest) (Ticked, error) {
	checkedState := "dreams_checked_at:" + caller.Account
	due, err := gate.Read(ctx, room.gate, caller, func(tx *gate.Tx) (bool, error) {
		var checked time.Time
		if err := tx.RequirePerson("start the night's dreams"); err != nil {
			return false, err
		}
		err := tx.State(checkedState, &checked)
		return tx.Settings().Enabled && tx.Settings().Dream.Enabled && tx.Now().Sub(checked).Abs().Minutes() >= float64(tx.Settings().Dream.CheckMinutes), err
	})
	if err != nil || !due {
		return Ticked{}, err
	}
	return gate.Write(ctx, room.gate, caller, func(tx *gate.Tx) (result Ticked, err error) {
		sessions, err := sleepers(tx, req)
		if err != nil {
			return result, err
		}
		for _, session := range sessions {
			report, err := queueDream(tx, session, false, false)
			if err != nil {
				return result, err
			}
			if report != nil {
				result.Queued++
			}
		}
		return result, tx.SetState(checkedState, tx.Now())
	})
}

// sleepers notes which sessions are live, and returns those whose dream is due.
func sleepers(tx *gate.Tx, req TickRequest) ([]*memory.Session, error) {
	sessions, err := tx.Sessions(tx.Caller().Account, nil, recentSessions, 0)
	config, zoned := tx.Settings().Dream, tx.Settings().Preferences
	zoned.TimeZone = cmp.Or(config.TimeZone, zoned.TimeZone)
	night := dream.Night{Start: config.WindowStart, End: config.WindowEnd, Zone: zoned.Location(), Idle: time.Duration(config.IdleMinutes) * time.Minute}
	return slices.DeleteFunc(sessions, func(s *memory.Session) bool {
		if !s.LastTurnAt.After(s.DreamAt) || slices.Contains(req.Archived, s.ID) {
			return true
		}
		live := slices.IndexFunc(req.Live, func(l LiveSession) bool { return l.ID == s.ID })
		if live >= 0 {
			s.LiveAt = tx.Now()
			if err == nil {
				err = tx.SaveSession(s)
			}
		}
		abandoned := config.LiveHours > 0 && tx.Now().Sub(memory.Latest(s.LiveAt, s.LastTurnAt)).Hours() > float64(config.LiveHours)
		return abandoned || live >= 0 && req.Live[live].Busy || !night.Due(s.LastTurnAt, tx.Now())
	}), err
}

// DreamsRequest pages through the caller's reports.
type DreamsRequest struct {
	// ID, or the start of one, selects a report in any project.
	ID string `json:"id,omitempty"`
	// Kinds defaults to all: dream, selection, reflection and comparison.
	Kinds       []memory.Writer `json:"kinds,omitempty"`
	AllProjects bool            `json:"all_projects,omitempty"`
	// Limit defaults to 20.
	Limit  int `json:"limit,omitempty"`
	Offset int `json:"offset,omitempty"`
}

// Report is what a dream, a selection or a reflection did.
type Report struct {
	memory.Report
	// Project is the name of its project.
	Project string `json:"project"`
	// Notes counts those that a dream has been through.
	Notes int `json:"notes"`
}

// Reports are reports, newest first.
type Reports struct {
	Reports []Report `json:"reports"`
	// Memories holds, by id and as they are now, the notes and turns that the changes name. An erased one is missing.
	Memories map[string]recall.Entry `json:"memories"`
}

// Dreams lists what the caller's dreams, selections and reflections did.
func (room *Room) Dreams(ctx context.Context, caller gate.Caller, req DreamsRequest) (Reports, error) {
	return gate.Read(ctx, room.gate, caller, func(tx *gate.Tx) (Reports, error) {
		if err := tx.RequirePerson("list dreams"); err != nil {
			return Reports{}, err
		}
		listed, err := recall.ListFilter(tx, recall.ListRequest{AllProjects: req.AllProjects, Limit: req.Limit, Offset: req.Offset})
		if err != nil {
			return Reports{}, err
		}
		for _, kind := range req.Kinds {
			if !kind.IsModel() || kind == memory.WriterAgent {
				return Reports{}, memory.Errorf(memory.Invalid, "unknown kind %.24q; use dream, selection, reflection or comparison", kind)
			}
		}
		found := make([]*memory.Report, 1)
		if req.ID != "" {
			found[0], err = getReport(tx, req.ID)
		} else {
			found, err = tx.Reports(store.ReportFilter{
				Author: tx.Caller().Account, Scopes: listed.Scopes, Kinds: slices.Compact(slices.Sorted(slices.Values(req.Kinds))),
				Limit: cmp.Or(req.Limit, 20), Offset: req.Offset,
			})
		}
		if err != nil {
			return Reports{}, err
		}
		return reportsOf(tx, found)
	})
}

func getReport(tx *gate.Tx, id string) (*memory.Report, error) {
	if err := memory.CheckID("the id", id); err != nil {
		return nil, err
	}
	found, err := tx.Reports(store.ReportFilter{Author: tx.Caller().Account, IDPrefix: id, Limit: 2})
	switch {
	case err != nil:
		return nil, err
	case len(found) == 0 || id == "":
		return nil, memory.Errorf(memory.NotFound, "no dream has the id %q; see `bowhead dream list`", id)
	case len(found) > 1:
		return nil, memory.Errorf(memory.Ambiguous, "%q begins several ids, such as %s and %s; give more of it", id, found[0].ID, found[1].ID)
	}
	return found[0], nil
}

func reportsOf(tx *gate.Tx, found []*memory.Report) (Reports, error) {
	result := Reports{Reports: []Report{}, Memories: map[string]recall.Entry{}}
	for _, r := range found {
		var ids []string
		for _, change := range r.Changes {
			ids = slices.Concat(ids, change.Others, []string{change.Note, change.Turn})
		}
		named, err := tx.GetAll(ids...)
		if err != nil {
			return result, err
		}
		for id, m := range named {
			result.Memories[id], err = recall.EntryOf(tx, m)
			if err != nil {
				return result, err
			}
		}
		project, err := tx.ProjectName(r.Scope)
		if err != nil {
			return result, err
		}
		report := Report{Report: *r, Project: project, Notes: len(r.Seen)}
		report.Seen = nil
		result.Reports = append(result.Reports, report)
	}
	return result, nil
}
