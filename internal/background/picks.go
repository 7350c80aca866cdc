package background

import (
	"cmp"
	"slices"

	"bowhead/internal/dream"
	"bowhead/internal/episode"
	"bowhead/internal/gate"
	"bowhead/internal/meaning"
	"bowhead/internal/memory"
	"bowhead/internal/notebook"
	"bowhead/internal/recall"
	"bowhead/internal/search"
	"bowhead/internal/set"
	"bowhead/internal/statement"
)

const (
	maxSelected = 8
	maxLessons  = 3
	// maxPickBytes bounds a note that a model words. A longer one is a summary.
	maxPickBytes = 800
)

// pick is a note or a card that selection or reflection wants kept, or the reason why not.
type pick struct {
	draft *notebook.Draft
	// offer is true if the draft is only to be offered to the user as a rule.
	offer   bool
	card    *card
	refusal Refusal
}

// plainPicks returns what the user plainly asked to have kept, and the corrections that they have made before.
func plainPicks(tx *gate.Tx, job *memory.Job) ([]pick, error) {
	turns, err := activeTurns(tx, job.Turns)
	if err != nil {
		return nil, err
	}
	var picks []pick
	for _, turn := range turns {
		if turn.Speaker != memory.SpeakerUser {
			continue
		}
		lastings := statement.Lastings(turn.Content)
		for _, lasting := range lastings {
			if len(picks) >= exchangeTurns {
				return append(picks, pick{refusal: RefusedTooMany}), nil
			}
			p, err := pickFrom(tx, turn, lasting.Text, lasting.Level, true)
			if err != nil {
				return nil, err
			}
			picks = append(picks, p)
		}
		if len(lastings) == 0 {
			offers, err := repeatedCorrections(tx, turn)
			if err != nil {
				return nil, err
			}
			picks = append(picks, offers...)
		}
	}
	return picks, nil
}

// checkPicks checks a model's proposals against the episodes that it was shown.
func checkPicks(tx *gate.Tx, job *memory.Job, proposals []dream.Proposal) ([]pick, error) {
	episodes, err := episodesOf(tx, job.Lease.Turns)
	if err != nil {
		return nil, err
	}
	room := maxSelected
	if job.Kind == memory.WriterReflection {
		room = maxLessons
	}
	var picks []pick
	for _, proposal := range proposals {
		proposal.Content, proposal.Handover = tx.Redact(proposal.Content), tx.Redact(proposal.Handover)
		var p pick
		switch {
		case proposal.Action == dream.Card:
			p = checkCard(episodes, job.Lease, proposal)
		case proposal.Content == "":
			p.refusal = RefusedPassing
		case room == 0 || len(proposal.Content) > maxPickBytes:
			p.refusal = RefusedTooMany
		default:
			if p, err = checkNote(tx, episodes, proposal); err != nil {
				return nil, err
			}
		}
		if picks = append(picks, p); p.draft != nil {
			room--
		}
	}
	return picks, nil
}

// checkNote leaves the language to the model, and checks its evidence. Only the user's own words
// make a rule or a note about the user.
func checkNote(tx *gate.Tx, episodes []episode.Episode, p dream.Proposal) (pick, error) {
	if len(statement.Pieces(p.Quotes)) == 0 {
		p.Quotes = closeWording(episodes, p.Content)
	}
	found, level := notebook.FindQuotes(episodes, p.Quotes), memory.Level(p.Level)
	if found == nil {
		return pick{refusal: RefusedUnsupported}, nil
	}
	switch {
	case tx.Caller().Writer == memory.WriterReflection:
		level = memory.LevelLesson
	case level.GlobalByDefault() && statement.Personal(found.Said):
		level = memory.LevelUser
	case level == memory.LevelRules, level.Standing() && statement.Standing(found.Said):
		level = memory.LevelRules
	case level != memory.LevelProject && level != memory.LevelTopic && level != memory.LevelLesson:
		level = memory.LevelFact
	}
	vouched := ""
	// A model that was told to keep to the user's words, and has none of them, had something else in mind.
	if found.Said != "" && level != memory.LevelLesson && (statement.Overlap(found.Said, p.Content) > 0 || statement.OtherScript(found.Said, p.Content)) {
		vouched = statement.Vouch(found.Said, p.Content)
	}
	switch {
	case statement.OneTask(found.Said) && level != memory.LevelLesson && level != memory.LevelTopic, !level.Standing() && statement.Passing(p.Content):
		return pick{refusal: RefusedPassing}, nil
	case memory.Level(p.Level).Standing() && level != memory.LevelLesson && vouched == "", !level.Standing() && !found.Grounds(p.Content):
		return pick{refusal: RefusedUnsupported}, nil
	case level.Standing():
		p.Content = vouched
	}
	return pickFrom(tx, found.Turn, p.Content, level, vouched == p.Content)
}

// closeWording returns, as the quote that a model left out, the statement that a note is nearly a copy of.
func closeWording(episodes []episode.Episode, note string) []string {
	for _, speaker := range []string{memory.SpeakerUser, memory.SpeakerAssistant} {
		for _, e := range slices.Backward(episodes) {
			for _, turn := range e.Turns() {
				if turn.Speaker != speaker {
					continue
				}
				if source := statement.Source(spoken(turn), note); source != "" {
					return []string{source}
				}
			}
		}
	}
	return nil
}

// pickFrom drafts a note as of the turn that it comes from. supported says that it is in the user's
// words. It needs a read transaction.
func pickFrom(tx *gate.Tx, turn *memory.Memory, content string, level memory.Level, supported bool) (pick, error) {
	if !level.GlobalByDefault() && tx.Project().ID != "" && !tx.HasRole(tx.Project().ID, memory.RoleWriter) {
		return pick{refusal: RefusedForbidden}, nil
	}
	d, err := notebook.NewDraft(tx, notebook.RememberRequest{Content: content, Level: level})
	if memory.CodeOf(err) == memory.TooLarge {
		return pick{refusal: RefusedTooMany}, nil
	} else if err != nil {
		return pick{}, err
	}
	d.Note.Turn, d.SaidAt, d.SparesPinned, d.Supported = turn.ID, memory.Earliest(turn.StatedAt, tx.Now()), true, supported
	// A new version of a rule stays a rule.
	d.LevelGiven = level.Standing()
	if withdrawn, err := withdrawn(tx, d, turn); withdrawn || err != nil {
		return pick{refusal: RefusedWithdrawn}, err
	}
	return pick{draft: d}, nil
}

// withdrawn reports whether what a draft says has been forgotten, superseded or marked outdated.
// The user may say it anew, but the assistant may only be repeating what it was once shown.
func withdrawn(tx *gate.Tx, d *notebook.Draft, turn *memory.Memory) (bool, error) {
	matches, err := tx.Similar(tx.Shelves(tx.Scopes(), false), d.Note, meaning.Embedding{}, recall.SimilarCandidates, func(m search.Meta) bool {
		return memory.Retired(m.Status) || m.Status == memory.StatusStale
	})
	return slices.ContainsFunc(matches, func(old gate.Match) bool {
		retiredAt := cmp.Or(old.TrashedAt, old.SupersededAt, old.UpdatedAt)
		if turn.Speaker == memory.SpeakerUser && (!retiredAt.After(d.SaidAt) || retiredAt.After(tx.Now())) {
			return false
		}
		return statement.Same(old.Content, d.Note.Content) || statement.Covers(d.Note.Content, old.Content) && !statement.TellsOfChange(d.Note.Content) ||
			statement.Covers(old.Content, d.Note.Content)
	}), err
}

// keepPicks stores picks in the order in which they were said, so that a later one can change an earlier.
func keepPicks(tx *gate.Tx, picks []pick, report *memory.Report) error {
	var drafts []*notebook.Draft
	for _, p := range picks {
		var err error
		switch {
		case p.refusal != "":
			p.refusal.addTo(report)
		case p.card != nil:
			err = keepCard(tx, *p.card, report)
		case p.offer:
			err = notebook.Offer(tx, p.draft)
		default:
			drafts = append(drafts, p.draft)
		}
		if err != nil {
			return err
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

// needless says why a draft is not to be stored after all. The user's exact repeat of an older
// note is, since it confirms that. The assistant's may be an echo of what it was shown.
func needless(tx *gate.Tx, d *notebook.Draft) (Refusal, error) {
	found, err := activeByIndex(tx, append([]string{d.Note.Turn}, d.Rivals...))
	if err != nil || found[0] == nil {
		return RefusedWithdrawn, err
	}
	for _, rival := range found[1:] {
		if rival == nil || rival.Package != "" && d.Note.Package != "" && rival.Package != d.Note.Package {
			continue
		}
		repeat := statement.Same(rival.Content, d.Note.Content)
		sameOccasion := !rival.SaidBy(tx.Now()).Before(d.SaidAt)
		switch {
		case d.Note.Level.Standing() && !memory.Protected(rival), d.Global && rival.Scope != memory.Global && !sameOccasion:
		case repeat && (rival.Pinned || sameOccasion || !d.Supported), !repeat && statement.Covers(rival.Content, d.Note.Content):
			return RefusedKnown, nil
		}
	}
	return "", nil
}
