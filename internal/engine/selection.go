package engine

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"bowhead/internal/dream"
	"bowhead/internal/memory"
	"bowhead/internal/search"
	"bowhead/internal/statement"
	"bowhead/internal/store"
)

const (
	// exchangeTurns bounds the turns of one exchange that background work reads, and gatheredTurns those of one selection.
	exchangeTurns = 60
	gatheredTurns = 240
	// selectAfterQuiet is when a session that stops short of selectTurns, as a headless one does, gets its selection.
	selectAfterQuiet = 30 * time.Minute

	maxSelected = 8
	maxLessons  = 3
	// maxPickBytes bounds a note that a model words. A longer one is a summary.
	maxPickBytes = 800
)

// queueAfter queues the work that the end of an exchange calls for. It returns the job of keeping
// what the user plainly asked for, if they did.
func (g *gate) queueAfter(session *memory.Session, end TurnEnd) (asked *memory.Job, err error) {
	filter := g.sessionTurns(session.ID)
	filter.FromPosition, filter.Limit = session.Ended+1, exchangeTurns
	turns, err := g.tx.List(filter)
	if err != nil || len(turns) == 0 {
		return nil, err
	}
	slices.Reverse(turns)
	newJob := func(kind memory.Writer, turns []string) *memory.Job {
		return &memory.Job{Kind: kind, Session: session.ID, Scope: session.Scope, Turns: turns}
	}
	steps := slices.DeleteFunc(slices.Clone(end.Steps), func(tool string) bool { return strings.Contains(tool, "memory_") })
	if g.settings.Reflect && !end.Aborted && len(steps) >= max(g.settings.ReflectTurns, 1) {
		if err := g.enqueue(newJob(memory.WriterReflection, idsOf(turns))); err != nil {
			return nil, err
		}
	}
	saved := slices.ContainsFunc(end.Steps, func(tool string) bool { return strings.HasSuffix(tool, "memory_remember") })
	userSaid := func(says func(string) bool) bool {
		return !saved && slices.ContainsFunc(turns, func(m *memory.Memory) bool { return m.Speaker == memory.SpeakerUser && says(m.Content) })
	}
	if userSaid(func(text string) bool { return len(statement.Lastings(text)) > 0 }) {
		asked = newJob(memory.WriterSelection, idsOf(turns))
		asked.Plain = true
		if err := g.enqueue(asked); err != nil {
			return nil, err
		}
	}
	// "Go ahead" says nothing, but the work that follows it may.
	if !userSaid(statement.Substantial) && (saved || len(steps) == 0) {
		turns = nil
	}
	return asked, g.gather(newJob(memory.WriterSelection, idsOf(turns)))
}

// sessionTurns selects a session's active turns, latest first.
func (g *gate) sessionTurns(session string) store.Filter {
	filter := g.here()
	filter.Levels, filter.Statuses = []memory.Level{memory.LevelTurn}, []memory.Status{memory.StatusActive}
	filter.Session, filter.Order = session, store.LatestTurnFirst
	return filter
}

// gather adds an exchange to its session's next selection, which is due after selectTurns of them.
func (g *gate) gather(exchange *memory.Job) error {
	jobs, err := g.tx.SessionJobs(g.caller.Account, exchange.Session)
	if err != nil || g.settings.SelectTurns == 0 {
		return err
	}
	job := exchange
	if i := slices.IndexFunc(jobs, func(j *memory.Job) bool {
		return j.Kind == memory.WriterSelection && !j.Plain && j.Claims == 0 && j.Scope == exchange.Scope && j.DueAt.After(g.now)
	}); i >= 0 {
		job = jobs[i]
		job.Turns = append(job.Turns, exchange.Turns...)
	}
	job.Exchanges, job.DueAt = job.Exchanges+1, g.now.Add(selectAfterQuiet)
	if job.Exchanges >= g.settings.SelectTurns || len(job.Turns) >= gatheredTurns {
		job.DueAt = g.now
	}
	switch {
	case len(job.Turns) == 0:
		return nil
	case job.ID == "":
		return g.enqueue(job)
	}
	return g.tx.SaveJob(job)
}

// pick is a note that selection or reflection wants kept, or the reason why not.
type pick struct {
	draft   *draft
	refusal refusal
}

// plainPicks returns what the user plainly asked to have kept, in their own words.
func (g *gate) plainPicks(job *memory.Job) ([]pick, error) {
	turns, err := g.activeTurns(job.Turns)
	var picks []pick
	for _, turn := range turns {
		if turn.Speaker != memory.SpeakerUser {
			continue
		}
		for _, lasting := range statement.Lastings(turn.Content) {
			if len(picks) == exchangeTurns {
				return append(picks, pick{refusal: refusedTooMany}), err
			}
			p, errPick := g.pickFrom(turn, lasting.Text, lasting.Level)
			picks, err = append(picks, p), cmp.Or(err, errPick)
		}
	}
	return picks, err
}

// picks checks a model's proposals against the turns that it was shown.
func (g *gate) picks(job *memory.Job, proposals []dream.Proposal) ([]pick, error) {
	turns, err := g.activeByIndex(job.Lease.Turns)
	check, room := checkSelected, maxSelected
	if job.Kind == memory.WriterReflection {
		check, room = checkLesson, maxLessons
	}
	var picks []pick
	for _, proposal := range proposals {
		proposal.Content = g.redact(proposal.Content, nil)
		var p pick
		turn, level := atIndex(turns, proposal.Turn), memory.LevelFact
		switch {
		case proposal.Content == "":
			p.refusal = refusedPassing
		case room == 0 || len(proposal.Content) > maxPickBytes:
			p.refusal = refusedTooMany
		case turn == nil:
			p.refusal = refusedUnknown
		default:
			level, p.refusal = check(turns, turn, proposal)
		}
		if p.refusal == "" && err == nil {
			p, err = g.pickFrom(turn, proposal.Content, level)
			room--
		}
		picks = append(picks, p)
	}
	return picks, err
}

// checkSelected returns the level that the cited turn warrants. Only the user's own words make a
// rule or a note about the user, whatever level the model asks for.
func checkSelected(_ []*memory.Memory, turn *memory.Memory, p dream.Proposal) (memory.Level, refusal) {
	text, fromUser := spoken(turn), turn.Speaker == memory.SpeakerUser
	switch asked := memory.Level(p.Level); {
	case !statement.Supports(text, p.Content):
		return "", refusedUnsupported
	case statement.Passing(text, p.Content), !fromUser && statement.Progress(text, p.Content):
		return "", refusedPassing
	case fromUser && asked.GlobalByDefault() && statement.Personal(text, p.Content):
		return memory.LevelUser, ""
	case fromUser && asked.Standing() && statement.Standing(text, p.Content):
		return memory.LevelRules, ""
	case asked == memory.LevelProject || asked == memory.LevelTopic:
		return asked, ""
	}
	return memory.LevelFact, ""
}

// checkLesson holds a lesson to the whole run, since no one turn states a conclusion.
func checkLesson(turns []*memory.Memory, turn *memory.Memory, p dream.Proposal) (memory.Level, refusal) {
	var run strings.Builder
	for _, shown := range turns {
		if shown != nil {
			run.WriteString(cut(shown.Content, promptTurnBytes) + "\n")
		}
	}
	switch {
	case !statement.Grounded(run.String(), p.Content) || statement.Overlap(turn.Content, p.Content) == 0:
		return "", refusedUnsupported
	case statement.Passing("", p.Content):
		return "", refusedPassing
	}
	return memory.LevelLesson, ""
}

// pickFrom drafts a note as of the turn that it comes from. It needs a read transaction.
func (g *gate) pickFrom(turn *memory.Memory, content string, level memory.Level) (pick, error) {
	if !level.GlobalByDefault() && g.project.ID != "" && !g.hasRole(g.project.ID, memory.RoleWriter) {
		return pick{refusal: refusedForbidden}, nil
	}
	// The cited turn is the only support that counts, so the draft need not look for another.
	drafter := *g
	drafter.caller.Witnessed = false
	d, err := drafter.draft(RememberRequest{Content: content, Level: level})
	if memory.CodeOf(err) == memory.TooLarge {
		return pick{refusal: refusedTooMany}, nil
	} else if err != nil {
		return pick{}, err
	}
	d.note.Turn, d.saidAt, d.sparesPinned = turn.ID, turn.StatedAt, true
	d.supported = turn.Speaker == memory.SpeakerUser && g.caller.Writer == memory.WriterSelection
	// A new version of a rule stays a rule.
	d.levelGiven = level.Standing()
	if withdrawn, err := g.withdrawnSince(d.note, turn.StatedAt); withdrawn || err != nil {
		return pick{refusal: refusedWithdrawn}, err
	}
	return pick{draft: d}, nil
}

// withdrawnSince reports whether what a note says has been forgotten, superseded or marked outdated after a time.
func (g *gate) withdrawnSince(note *memory.Memory, at time.Time) (bool, error) {
	hits, err := g.similar(g.shelves(g.scopes(), false), note, rivalCandidates, func(m search.Meta) bool {
		return retired(m.Status) || m.Status == memory.StatusStale
	})
	if err != nil {
		return false, err
	}
	matches, err := g.load(hits)
	return slices.ContainsFunc(matches, func(old match) bool {
		retiredAt := cmp.Or(old.TrashedAt, old.SupersededAt, old.UpdatedAt)
		return retiredAt.After(at) && statement.States(note.Content, old.Content) && statement.Relate(old.Content, note.Content) == statement.Unrelated
	}), err
}

// keepPicks stores picks in the order in which they were said, so that a later one can change an earlier.
func (g *gate) keepPicks(picks []pick, report *memory.Report) error {
	var drafts []*draft
	for _, p := range picks {
		if p.draft == nil {
			p.refusal.addTo(report)
		} else {
			drafts = append(drafts, p.draft)
		}
	}
	slices.SortStableFunc(drafts, func(a, b *draft) int { return a.saidAt.Compare(b.saidAt) })
	var kept []string
	for _, d := range drafts {
		d.rivals = union(d.rivals, kept)
		if why, err := g.needless(d); err != nil {
			return err
		} else if why != "" {
			why.addTo(report)
			continue
		}
		result, err := g.remember(d)
		if err != nil {
			return err
		}
		change := memory.Change{Action: memory.ChangeAdd, Note: result.ID, Others: result.Superseded, Turn: d.note.Turn, Created: true, At: g.now}
		if result.Merged {
			change.Action, change.Created = memory.ChangeConfirm, false
		}
		kept, report.Changes = append(kept, result.ID), append(report.Changes, change)
	}
	return nil
}

// needless says why a draft is not to be stored after all. An exact repeat of an older note is, since it confirms that.
func (g *gate) needless(d *draft) (refusal, error) {
	found, err := g.activeByIndex(append([]string{d.note.Turn}, d.rivals...))
	if err != nil || found[0] == nil {
		return refusedWithdrawn, err
	}
	for _, rival := range found[1:] {
		if rival == nil {
			continue
		}
		repeat := statement.Fingerprint(rival.Content) == statement.Fingerprint(d.note.Content)
		sameOccasion := !rival.LastSaid().Before(d.saidAt)
		switch {
		case d.note.Level.Standing() && !protected(rival), d.global && rival.Scope != memory.Global && !sameOccasion:
		case repeat && (rival.Pinned || sameOccasion), !repeat && saysAll(rival.Content, d.note.Content):
			return refusedKnown, nil
		}
	}
	return "", nil
}

// saysAll reports whether a text says all that a note says, in nearly its words.
func saysAll(text, note string) bool {
	const nearlyAll = 0.85
	return statement.Overlap(text, note) >= nearlyAll && statement.Supports(text, note) && statement.Relate(text, note) == statement.Unrelated
}
