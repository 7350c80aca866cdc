package background

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"bowhead/internal/dream"
	"bowhead/internal/gate"
	"bowhead/internal/meaning"
	"bowhead/internal/memory"
	"bowhead/internal/notebook"
	"bowhead/internal/recall"
	"bowhead/internal/search"
	"bowhead/internal/set"
	"bowhead/internal/statement"
	"bowhead/internal/store"
)

const (
	// exchangeTurns bounds the turns of one exchange that background work reads, and gatheredTurns those of one selection.
	exchangeTurns = 60
	gatheredTurns = 240
	// SelectAfterQuiet is when a session that stops short of selectTurns, as a headless one does, gets its selection.
	SelectAfterQuiet = 30 * time.Minute

	maxSelected = 8
	maxLessons  = 3
	// maxPickBytes bounds a note that a model words. A longer one is a summary.
	maxPickBytes = 800
)

// QueueAfter queues the work that the end of an exchange calls for. It returns the job of keeping
// what the user plainly asked for, if they did.
func QueueAfter(tx *gate.Tx, session *memory.Session, end TurnEnd) (asked *memory.Job, err error) {
	filter := sessionTurns(tx, session.ID)
	filter.FromPosition, filter.Limit = session.Ended+1, exchangeTurns
	turns, err := tx.List(filter)
	if err != nil || len(turns) == 0 {
		return nil, err
	}
	slices.Reverse(turns)
	newJob := func(kind memory.Writer, turns []string) *memory.Job {
		return &memory.Job{Kind: kind, Session: session.ID, Scope: session.Scope, Turns: turns}
	}
	steps := slices.DeleteFunc(slices.Clone(end.Steps), func(tool string) bool { return strings.Contains(tool, "memory_") })
	if tx.Settings().Reflect && !end.Aborted && len(steps) >= max(tx.Settings().ReflectTurns, 1) {
		if err := enqueue(tx, newJob(memory.WriterReflection, memory.IDs(turns))); err != nil {
			return nil, err
		}
	}
	saved := slices.ContainsFunc(end.Steps, func(tool string) bool { return strings.HasSuffix(tool, "memory_remember") })
	userSaid := func(says func(string) bool) bool {
		return !saved && slices.ContainsFunc(turns, func(m *memory.Memory) bool { return m.Speaker == memory.SpeakerUser && says(m.Content) })
	}
	if userSaid(func(text string) bool { return len(statement.Lastings(text)) > 0 }) {
		asked = newJob(memory.WriterSelection, memory.IDs(turns))
		asked.Plain = true
		if err := enqueue(tx, asked); err != nil {
			return nil, err
		}
	}
	// "Go ahead" says nothing, but the work that follows it may.
	if !userSaid(statement.Substantial) && (saved || len(steps) == 0) {
		turns = nil
	}
	return asked, gather(tx, newJob(memory.WriterSelection, memory.IDs(turns)))
}

// sessionTurns selects a session's active turns, latest first.
func sessionTurns(tx *gate.Tx, session string) store.Filter {
	filter := tx.Here()
	filter.Levels, filter.Statuses = []memory.Level{memory.LevelTurn}, []memory.Status{memory.StatusActive}
	filter.Session, filter.Order = session, store.LatestTurnFirst
	return filter
}

// gather adds an exchange to its session's next selection, which is due after selectTurns of them.
func gather(tx *gate.Tx, exchange *memory.Job) error {
	jobs, err := tx.SessionJobs(tx.Caller().Account, exchange.Session)
	if err != nil || tx.Settings().SelectTurns == 0 {
		return err
	}
	job := exchange
	if i := slices.IndexFunc(jobs, func(j *memory.Job) bool {
		return j.Kind == memory.WriterSelection && !j.Plain && j.Claims == 0 && j.Scope == exchange.Scope && j.DueAt.After(tx.Now())
	}); i >= 0 {
		job = jobs[i]
		job.Turns = append(job.Turns, exchange.Turns...)
	}
	job.Exchanges, job.DueAt = job.Exchanges+1, tx.Now().Add(SelectAfterQuiet)
	if job.Exchanges >= tx.Settings().SelectTurns || len(job.Turns) >= gatheredTurns {
		job.DueAt = tx.Now()
	}
	switch {
	case len(job.Turns) == 0:
		return nil
	case job.ID == "":
		return enqueue(tx, job)
	}
	return tx.SaveJob(job)
}

// pick is a note that selection or reflection wants kept, or the reason why not.
type pick struct {
	draft   *notebook.Draft
	refusal Refusal
}

// plainPicks returns what the user plainly asked to have kept, in their own words.
func plainPicks(tx *gate.Tx, job *memory.Job) ([]pick, error) {
	turns, err := activeTurns(tx, job.Turns)
	var picks []pick
	for _, turn := range turns {
		if turn.Speaker != memory.SpeakerUser {
			continue
		}
		for _, lasting := range statement.Lastings(turn.Content) {
			if len(picks) == exchangeTurns {
				return append(picks, pick{refusal: RefusedTooMany}), err
			}
			p, errPick := pickFrom(tx, turn, lasting.Text, lasting.Level)
			picks, err = append(picks, p), cmp.Or(err, errPick)
		}
	}
	return picks, err
}

// checkPicks checks a model's proposals against the turns that it was shown.
func checkPicks(tx *gate.Tx, job *memory.Job, proposals []dream.Proposal) ([]pick, error) {
	turns, err := activeByIndex(tx, job.Lease.Turns)
	check, room := checkSelected, maxSelected
	if job.Kind == memory.WriterReflection {
		check, room = checkLesson, maxLessons
	}
	var picks []pick
	for _, proposal := range proposals {
		proposal.Content = tx.Redact(proposal.Content)
		var p pick
		turn, level := atIndex(turns, proposal.Turn), memory.LevelFact
		switch {
		case proposal.Content == "":
			p.refusal = RefusedPassing
		case room == 0 || len(proposal.Content) > maxPickBytes:
			p.refusal = RefusedTooMany
		case turn == nil:
			p.refusal = RefusedUnknown
		default:
			level, p.refusal = check(turns, turn, proposal)
		}
		if p.refusal == "" && err == nil {
			p, err = pickFrom(tx, turn, proposal.Content, level)
			room--
		}
		picks = append(picks, p)
	}
	return picks, err
}

// checkSelected returns the level that the cited turn warrants. Only the user's own words make a
// rule or a note about the user, whatever level the model asks for.
func checkSelected(_ []*memory.Memory, turn *memory.Memory, p dream.Proposal) (memory.Level, Refusal) {
	text, fromUser := spoken(turn), turn.Speaker == memory.SpeakerUser
	switch asked := memory.Level(p.Level); {
	case !statement.Supports(text, p.Content):
		return "", RefusedUnsupported
	case statement.Passing(text, p.Content), !fromUser && statement.Progress(text, p.Content):
		return "", RefusedPassing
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
func checkLesson(turns []*memory.Memory, turn *memory.Memory, p dream.Proposal) (memory.Level, Refusal) {
	var run strings.Builder
	for _, shown := range turns {
		if shown != nil {
			run.WriteString(memory.Cut(shown.Content, promptTurnBytes) + "\n")
		}
	}
	switch {
	case !statement.Grounded(run.String(), p.Content) || statement.Overlap(turn.Content, p.Content) == 0:
		return "", RefusedUnsupported
	case statement.Passing("", p.Content):
		return "", RefusedPassing
	}
	return memory.LevelLesson, ""
}

// pickFrom drafts a note as of the turn that it comes from. It needs a read transaction.
func pickFrom(tx *gate.Tx, turn *memory.Memory, content string, level memory.Level) (pick, error) {
	if !level.GlobalByDefault() && tx.Project().ID != "" && !tx.HasRole(tx.Project().ID, memory.RoleWriter) {
		return pick{refusal: RefusedForbidden}, nil
	}
	// The cited turn is the only support that counts, so the draft need not look for another.
	d, err := notebook.NewDraft(tx.Unwitnessed(), notebook.RememberRequest{Content: content, Level: level})
	if memory.CodeOf(err) == memory.TooLarge {
		return pick{refusal: RefusedTooMany}, nil
	} else if err != nil {
		return pick{}, err
	}
	d.Note.Turn, d.SaidAt, d.SparesPinned = turn.ID, turn.StatedAt, true
	d.Supported = turn.Speaker == memory.SpeakerUser && tx.Caller().Writer == memory.WriterSelection
	// A new version of a rule stays a rule.
	d.LevelGiven = level.Standing()
	if withdrawn, err := withdrawnSince(tx, d.Note, turn.StatedAt); withdrawn || err != nil {
		return pick{refusal: RefusedWithdrawn}, err
	}
	return pick{draft: d}, nil
}

// withdrawnSince reports whether what a note says has been forgotten, superseded or marked outdated after a time.
func withdrawnSince(tx *gate.Tx, note *memory.Memory, at time.Time) (bool, error) {
	matches, err := tx.Similar(tx.Shelves(tx.Scopes(), false), note, meaning.Embedding{}, recall.SimilarCandidates, func(m search.Meta) bool {
		return memory.Retired(m.Status) || m.Status == memory.StatusStale
	})
	return slices.ContainsFunc(matches, func(old gate.Match) bool {
		retiredAt := cmp.Or(old.TrashedAt, old.SupersededAt, old.UpdatedAt)
		return retiredAt.After(at) && statement.States(note.Content, old.Content) && statement.Relate(old.Content, note.Content) == statement.Unrelated
	}), err
}

// keepPicks stores picks in the order in which they were said, so that a later one can change an earlier.
func keepPicks(tx *gate.Tx, picks []pick, report *memory.Report) error {
	var drafts []*notebook.Draft
	for _, p := range picks {
		if p.draft == nil {
			p.refusal.addTo(report)
		} else {
			drafts = append(drafts, p.draft)
		}
	}
	slices.SortStableFunc(drafts, func(a, b *notebook.Draft) int { return a.SaidAt.Compare(b.SaidAt) })
	var kept []string
	for _, d := range drafts {
		d.Rivals = set.Union(d.Rivals, kept)
		if why, err := needless(tx, d); err != nil {
			return err
		} else if why != "" {
			why.addTo(report)
			continue
		}
		result, err := notebook.Keep(tx, d)
		if err != nil {
			return err
		}
		change := memory.Change{Action: memory.ChangeAdd, Note: result.ID, Others: result.Superseded, Turn: d.Note.Turn, Created: true, At: tx.Now()}
		if result.Merged {
			change.Action, change.Created = memory.ChangeConfirm, false
		}
		kept, report.Changes = append(kept, result.ID), append(report.Changes, change)
	}
	return nil
}

// needless says why a draft is not to be stored after all. An exact repeat of an older note is, since it confirms that.
func needless(tx *gate.Tx, d *notebook.Draft) (Refusal, error) {
	found, err := activeByIndex(tx, append([]string{d.Note.Turn}, d.Rivals...))
	if err != nil || found[0] == nil {
		return RefusedWithdrawn, err
	}
	for _, rival := range found[1:] {
		if rival == nil {
			continue
		}
		repeat := statement.Fingerprint(rival.Content) == statement.Fingerprint(d.Note.Content)
		sameOccasion := !rival.LastSaid().Before(d.SaidAt)
		switch {
		case d.Note.Level.Standing() && !memory.Protected(rival), d.Global && rival.Scope != memory.Global && !sameOccasion:
		case repeat && (rival.Pinned || sameOccasion), !repeat && saysAll(rival.Content, d.Note.Content):
			return RefusedKnown, nil
		}
	}
	return "", nil
}

// saysAll reports whether a text says all that a note says, in nearly its words.
func saysAll(text, note string) bool {
	const nearlyAll = 0.85
	return statement.Overlap(text, note) >= nearlyAll && statement.Supports(text, note) && statement.Relate(text, note) == statement.Unrelated
}

// TurnEnd marks where the assistant handed back to the user.
type TurnEnd struct {
	Position int64 `json:"position,omitempty"`
	Aborted  bool  `json:"aborted,omitempty"`
	// Steps are the names of the tools that were called since the user's prompt, in order.
	Steps []string `json:"steps,omitempty"`
}
