package transcripts

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"sync"

	"bowhead/internal/agent"
	"bowhead/internal/engine"
	"bowhead/internal/importer"
	"bowhead/internal/memory"
	"bowhead/internal/project"
	"bowhead/internal/redact"
)

const (
	// A batch is one transaction, which the hooks wait for, and one request to a server.
	maxBatchTurns = 200
	maxBatchBytes = 512 << 10
	// readAhead is how many sessions are read while one is stored.
	readAhead = 2
)

// Job is one import of transcripts.
type Job struct {
	Sources []*Source
	Service engine.Service
	// Caller is the person who imports. Its place counts only if Into is ToProject.
	Caller  engine.Caller
	Locator *project.Locator
	Into    importer.Destination
	DryRun  bool
	// Progress, if set, is told after each session how many bytes are done.
	Progress func(done, total int64)
	// LeftOut is told of each session that cannot be read. The others are still imported.
	LeftOut func(error)
}

type run struct {
	Job
	places   *places
	redactor *redact.Redactor
	seen     map[identity]bool
}

// Run imports what the store has not heard, and adds a part to the report for each source, even after a failure.
func (j Job) Run(ctx context.Context, report *importer.Report) error {
	current, err := j.Locator.Settings.Load()
	if err != nil {
		return err
	}
	r := &run{Job: j, places: &places{settings: current, name: j.Locator.Name, known: map[[2]string]*place{}}, seen: map[identity]bool{}}
	r.redactor, err = redact.New(current.RedactPatterns)
	if err != nil {
		return err
	}
	sessions, parts := group(j.Sources)
	if err = r.order(ctx, sessions); err == nil {
		err = r.importAll(ctx, sessions)
	}
	for _, part := range parts {
		report.Add(part)
	}
	return err
}

// group gathers each session's transcripts, its own first. A subagent's alone has no prompt for its calls to join.
func group(sources []*Source) (sessions []*session, parts []*importer.SourceReport) {
	byID := map[string]*session{}
	for _, source := range sources {
		part := &importer.SourceReport{Path: source.Path, Format: importer.Format(source.Agent.Name)}
		part.Reasons, part.Projects = map[importer.Reason]int{}, map[string]int{}
		parts = append(parts, part)
		for _, t := range source.Transcripts {
			switch {
			case t.Subagent:
				continue
			case memory.CheckID("the session id", t.Session+missedBefore(math.MaxInt64)) != nil:
				skip(part, importer.TooLarge, 1)
				continue
			case byID[t.Session] == nil:
				byID[t.Session] = &session{id: t.Session, agent: source.Agent.Name, report: part}
				sessions = append(sessions, byID[t.Session])
			}
			byID[t.Session].transcripts = append(byID[t.Session].transcripts, t)
		}
	}
	for _, source := range sources {
		for _, t := range source.Transcripts {
			if parent := byID[t.Session]; t.Subagent && parent != nil {
				parent.transcripts = append(parent.transcripts, t)
			}
		}
	}
	return sessions, parts
}

// order puts the sessions that the store knows first, and the oldest first. What a fork repeats then goes to the same session in every run.
func (r *run) order(ctx context.Context, sessions []*session) error {
	for _, s := range sessions {
		heard, err := r.Service.Coverage(ctx, r.callerIn(s.id), engine.None{})
		s.heardAt = heard.From
		if err != nil {
			return err
		}
	}
	slices.SortStableFunc(sessions, func(a, b *session) int {
		switch {
		case a.heardAt.IsZero() && b.heardAt.IsZero():
			return a.transcripts[0].ChangedAt.Compare(b.transcripts[0].ChangedAt)
		case a.heardAt.IsZero() || b.heardAt.IsZero():
			return b.heardAt.Compare(a.heardAt)
		}
		return a.heardAt.Compare(b.heardAt)
	})
	return nil
}

func (r *run) importAll(ctx context.Context, sessions []*session) error {
	var readers sync.WaitGroup
	defer readers.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	read := make([]chan conversation, len(sessions))
	var done, total int64
	for _, s := range sessions {
		total += sizeOf(s.transcripts)
	}
	for i, s := range sessions {
		for next := i; next <= i+readAhead && next < len(sessions); next++ {
			if read[next] == nil {
				read[next] = make(chan conversation, 1)
				readers.Go(func() { read[next] <- r.read(ctx, sessions[next]) })
			}
		}
		switch c := <-read[i]; {
		case ctx.Err() != nil:
			return ctx.Err()
		case c.err != nil:
			r.LeftOut(fmt.Errorf("session %s in %s: %w", s.id, s.report.Path, c.err))
		default:
			if err := r.importSession(ctx, s, c); err != nil {
				return fmt.Errorf("session %s in %s: %w", s.id, s.report.Path, err)
			}
		}
		done += sizeOf(s.transcripts)
		if r.Progress != nil {
			r.Progress(done, total)
		}
	}
	return nil
}

func sizeOf(transcripts []agent.Transcript) (size int64) {
	for _, t := range transcripts {
		size += t.Size
	}
	return size
}

func (r *run) importSession(ctx context.Context, s *session, c conversation) error {
	skip(s.report, importer.Unreadable, c.unreadable)
	turns := slices.DeleteFunc(c.turns, func(t turn) bool {
		reason := r.reasonToSkip(t, c.place)
		if reason != "" && t.Text != "" {
			skip(s.report, reason, 1)
		}
		return reason != ""
	})
	return r.importTurns(ctx, s, c, stretch{"", turns})
}

// importTurns stores what the store has not heard of a whole session, or of a stretch that has become a session of its own.
func (r *run) importTurns(ctx context.Context, s *session, c conversation, whole stretch) error {
	if len(whole.turns) == 0 {
		return nil
	}
	caller := r.callerIn(s.id + whole.suffix)
	heard, err := r.Service.Coverage(ctx, caller, engine.None{})
	if err != nil {
		return err
	}
	if heard.Off {
		skip(s.report, importer.Excluded, said(whole.turns))
		return nil
	}
	caller.Agent = s.agent
	switch r.Into {
	case importer.AsBefore:
		caller.Place = c.place.Place
	case importer.ToProject:
		caller.Place, caller.Project = r.Caller.Place, r.Caller.Project
		caller.Place.Branch = ""
	case importer.ToGlobal:
		caller.Project = string(memory.Global)
	}
	present := said(whole.turns)
	for _, next := range unheard(whole.turns, heard, r.redact) {
		switch {
		case next.suffix == "":
			err = r.capture(ctx, caller, c.title, next.turns, s.report)
		case whole.suffix == "":
			err = r.importTurns(ctx, s, c, next)
		default:
			continue
		}
		if err != nil {
			return err
		}
		present -= said(next.turns)
	}
	skip(s.report, importer.Present, present)
	return nil
}

func (r *run) reasonToSkip(t turn, where *place) importer.Reason {
	repeated := r.seen[t.identity]
	r.seen[t.identity] = t.identity != identity{}
	switch {
	case repeated:
		return importer.Repeated
	case t.excluded, r.Into == importer.ToProject && r.Caller.Place.Excluded && r.Caller.Project == "":
		return importer.Excluded
	case where.foreign && r.Into == importer.AsBefore:
		return importer.Homeless
	}
	return ""
}

// callerIn is the caller that an agent's hook would have been.
func (r *run) callerIn(session string) engine.Caller {
	return engine.Caller{Account: r.Caller.Account, Writer: memory.WriterAgent, Session: session, Witnessed: true}
}

// capture sends no end of a turn, since that would queue work for a model.
func (r *run) capture(ctx context.Context, caller engine.Caller, title string, turns []turn, part *importer.SourceReport) error {
	var imported int
	for len(turns) > 0 {
		req := engine.CaptureRequest{Title: title}
		var size, spoken int
		for ; len(turns) > 0 && len(req.Turns) < maxBatchTurns && size < maxBatchBytes; turns = turns[1:] {
			t := turns[0].CapturedTurn
			if t.Text != "" {
				clean, kinds := r.redactor.Redact(memory.Cut(t.Text, memory.MaxImportLine))
				t.Text, spoken = memory.Cut(clean, memory.MaxTurn), spoken+1
				part.Redacted += min(len(kinds), 1)
			}
			req.Turns, size = append(req.Turns, t), size+weight(t)
		}
		stored := spoken
		if !r.DryRun {
			captured, err := r.Service.Capture(ctx, caller, req)
			if err != nil {
				return err
			}
			if !captured.Queued {
				stored = captured.Stored
			}
		}
		skip(part, importer.Present, spoken-stored)
		if stored > 0 && imported == 0 {
			part.Sessions++
		}
		imported, part.Imported, part.Turns = imported+stored, part.Imported+stored, part.Turns+stored
		if memory.NamesGlobal(caller.Project) {
			part.Global += stored
		} else if stored > 0 {
			part.Projects[cmp.Or(caller.Project, caller.Place.Name)] += stored
		}
	}
	return nil
}

// weight is about the size of a turn as JSON.
func weight(t engine.CapturedTurn) int {
	const clueBytes = 16
	size := len(t.Text)
	for _, call := range t.Calls {
		size += len(call.Path) + len(call.Command) + len(call.Error) + clueBytes*len(call.Lines)
	}
	return size
}

func (r *run) redact(text string) string {
	clean, _ := r.redactor.Redact(text)
	return clean
}

func skip(part *importer.SourceReport, reason importer.Reason, count int) {
	if count > 0 {
		part.Skipped += count
		part.Reasons[reason] += count
	}
}
