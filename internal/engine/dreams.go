package engine

import (
	"cmp"
	"context"
	"slices"
	"time"

	"bowhead/internal/dream"
	"bowhead/internal/memory"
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
func (e *Engine) Dream(ctx context.Context, caller Caller, req DreamRequest) (Reports, error) {
	return write(ctx, e, caller, func(g *gate) (Reports, error) {
		if err := cmp.Or(g.requireOn(), checkID("the session id", req.Session)); err != nil {
			return Reports{}, err
		}
		sessions, err := g.dreamers(req)
		var reports []*memory.Report
		for _, session := range sessions {
			report, errQueue := g.queueDream(session, req.DryRun, true)
			if err = cmp.Or(err, errQueue); report != nil {
				reports = append(reports, report)
			}
		}
		if err != nil {
			return Reports{}, err
		}
		return g.reports(reports)
	})
}

func (g *gate) dreamers(req DreamRequest) ([]*memory.Session, error) {
	if req.Session != "" {
		session, err := g.tx.Session(g.caller.Account, req.Session)
		if err = cmp.Or(g.requirePerson("make another session dream"), err); session == nil && err == nil {
			err = memory.Errorf(memory.NotFound, "no session has the id %q; `bowhead show` gives a note's session", req.Session)
		}
		if err != nil {
			return nil, err
		}
		return []*memory.Session{session}, nil
	}
	own, err := g.loadSession()
	if err != nil || own != nil && !own.LastTurnAt.IsZero() {
		return slices.DeleteFunc([]*memory.Session{own}, func(s *memory.Session) bool { return s == nil }), err
	}
	scope := cmp.Or(g.project.ID, memory.Global)
	if own != nil {
		// Bowhead sees no conversation of this session, so all that it knows holds as of now.
		return []*memory.Session{{ID: own.ID, Scope: scope}}, nil
	}
	sessions, err := g.tx.Sessions(g.caller.Account, []memory.Scope{scope}, recentSessions, 0)
	sessions = slices.DeleteFunc(sessions, func(s *memory.Session) bool { return !s.LastTurnAt.After(s.DreamAt) })
	return append(sessions, &memory.Session{Scope: scope}), err
}

// queueDream returns the report of the session's dream, new or already waiting, or nil if it needs none.
func (g *gate) queueDream(session *memory.Session, dryRun, urgent bool) (*memory.Report, error) {
	job := &memory.Job{
		Kind: memory.WriterDream, Author: g.caller.Account, Session: session.ID, Scope: cmp.Or(session.Scope, memory.Global),
		CreatedAt: g.now, DreamAt: cmp.Or(session.LastTurnAt, g.now), DryRun: dryRun,
	}
	worker, why, err := g.workOn(job)
	if err != nil || why != "" {
		return nil, err
	}
	notes, errNotes := worker.dreamNotes(job)
	queued, errJobs := g.tx.SessionJobs(job.Author, job.Session)
	if err := cmp.Or(errNotes, errJobs); err != nil {
		return nil, err
	}
	due := g.now
	if urgent {
		due = time.UnixMilli(1)
	}
	var notesToCome bool
	for _, other := range queued {
		sameDream := other.Kind == job.Kind && other.Scope == job.Scope && other.DryRun == dryRun && (job.Session == "" || other.DreamAt.Equal(job.DreamAt))
		feeds := other.Kind != job.Kind && !dryRun
		if (sameDream || feeds) && other.Lease == nil && (urgent || other.Claims == 0) {
			other.DueAt = due
			err = cmp.Or(err, g.tx.SaveJob(other))
		}
		if notesToCome = notesToCome || feeds; sameDream {
			job = other
		}
	}
	if job.ID == "" && (len(notes) > 0 || notesToCome) {
		job.DueAt = due
		err = cmp.Or(err, g.enqueue(job))
	}
	if !dryRun && !session.LastTurnAt.IsZero() {
		session.DreamAt = session.LastTurnAt
		err = cmp.Or(err, g.tx.SaveSession(session))
	}
	if err != nil || job.ID == "" {
		return nil, err
	}
	report, err := g.reportOf(job)
	if err != nil {
		return nil, err
	}
	return report, g.tx.SaveReport(report)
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
func (e *Engine) Tick(ctx context.Context, caller Caller, req TickRequest) (Ticked, error) {
	checkedState := "dreams_checked_at:" + caller.Account
	due, err := read(ctx, e, caller, func(g *gate) (bool, error) {
		var checked time.Time
		err := cmp.Or(g.requirePerson("start the night's dreams"), g.tx.State(checkedState, &checked))
		return g.settings.Enabled && g.settings.Dream.Enabled && g.now.Sub(checked).Abs().Minutes() >= float64(g.settings.Dream.CheckMinutes), err
	})
	if err != nil || !due {
		return Ticked{}, err
	}
	return write(ctx, e, caller, func(g *gate) (result Ticked, err error) {
		sessions, err := g.sleepers(req)
		for _, session := range sessions {
			report, errQueue := g.queueDream(session, false, false)
			if err = cmp.Or(err, errQueue); report != nil {
				result.Queued++
			}
		}
		return result, cmp.Or(err, g.tx.SetState(checkedState, g.now))
	})
}

// sleepers notes which sessions are live, and returns those whose dream is due.
func (g *gate) sleepers(req TickRequest) ([]*memory.Session, error) {
	sessions, err := g.tx.Sessions(g.caller.Account, nil, recentSessions, 0)
	config, zoned := g.settings.Dream, g.settings.Preferences
	zoned.TimeZone = cmp.Or(config.TimeZone, zoned.TimeZone)
	night := dream.Night{Start: config.WindowStart, End: config.WindowEnd, Zone: zoned.Location(), Idle: time.Duration(config.IdleMinutes) * time.Minute}
	return slices.DeleteFunc(sessions, func(s *memory.Session) bool {
		if !s.LastTurnAt.After(s.DreamAt) || slices.Contains(req.Archived, s.ID) {
			return true
		}
		live := slices.IndexFunc(req.Live, func(l LiveSession) bool { return l.ID == s.ID })
		if live >= 0 {
			s.LiveAt = g.now
			err = cmp.Or(err, g.tx.SaveSession(s))
		}
		abandoned := config.LiveHours > 0 && g.now.Sub(latest(s.LiveAt, s.LastTurnAt)).Hours() > float64(config.LiveHours)
		return abandoned || live >= 0 && req.Live[live].Busy || !night.Due(s.LastTurnAt, g.now)
	}), err
}

// DreamsRequest pages through the caller's reports.
type DreamsRequest struct {
	// ID, or the start of one, selects a report in any project.
	ID string `json:"id,omitempty"`
	// Kinds defaults to all: dream, selection and reflection.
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
	Memories map[string]Entry `json:"memories"`
}

// Dreams lists what the caller's dreams, selections and reflections did.
func (e *Engine) Dreams(ctx context.Context, caller Caller, req DreamsRequest) (Reports, error) {
	return read(ctx, e, caller, func(g *gate) (Reports, error) {
		listed, err := g.listFilter(ListRequest{AllProjects: req.AllProjects, Limit: req.Limit, Offset: req.Offset})
		if err = cmp.Or(g.requirePerson("list dreams"), err); err != nil {
			return Reports{}, err
		}
		for _, kind := range req.Kinds {
			if !kind.IsModel() || kind == memory.WriterAgent {
				return Reports{}, memory.Errorf(memory.Invalid, "unknown kind %.24q; use dream, selection or reflection", kind)
			}
		}
		found := make([]*memory.Report, 1)
		if req.ID != "" {
			found[0], err = g.getReport(req.ID)
		} else {
			found, err = g.tx.Reports(store.ReportFilter{
				Author: g.caller.Account, Scopes: listed.Scopes, Kinds: slices.Compact(slices.Sorted(slices.Values(req.Kinds))),
				Limit: cmp.Or(req.Limit, 20), Offset: req.Offset,
			})
		}
		if err != nil {
			return Reports{}, err
		}
		return g.reports(found)
	})
}

func (g *gate) getReport(id string) (*memory.Report, error) {
	if err := checkID("the id", id); err != nil {
		return nil, err
	}
	found, err := g.tx.Reports(store.ReportFilter{Author: g.caller.Account, IDPrefix: id, Limit: 2})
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

func (g *gate) reports(found []*memory.Report) (Reports, error) {
	result := Reports{Reports: []Report{}, Memories: map[string]Entry{}}
	for _, r := range found {
		var ids []string
		for _, change := range r.Changes {
			ids = slices.Concat(ids, change.Others, []string{change.Note, change.Turn})
		}
		named, errNamed := g.getAll(ids...)
		project, err := g.projectName(r.Scope)
		for id, m := range named {
			entry, errEntry := g.entry(m)
			result.Memories[id], err = entry, cmp.Or(err, errEntry)
		}
		if err = cmp.Or(errNamed, err); err != nil {
			return result, err
		}
		report := Report{Report: *r, Project: project, Notes: len(r.Seen)}
		report.Seen = nil
		result.Reports = append(result.Reports, report)
	}
	return result, nil
}
