package transcripts

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"time"

	"bowhead/internal/agent"
	"bowhead/internal/engine"
	"bowhead/internal/episode"
	"bowhead/internal/importer"
	"bowhead/internal/memory"
	"bowhead/internal/project"
)

// session is the transcripts of one session: its own and its subagents'.
type session struct {
	id          string
	agent       string
	transcripts []agent.Transcript
	report      *importer.SourceReport
	// heardAt is when the store first heard of it, or zero.
	heardAt time.Time
}

// conversation is a session as it was read.
type conversation struct {
	place *place
	title string
	turns []turn
	// unreadable counts rows.
	unreadable int
	err        error
}

// turn is a step, ready to be captured.
type turn struct {
	engine.CapturedTurn
	// identity is equal for a step and its copy in a fork. It is zero if the agent gives no key.
	identity identity
	excluded bool
}

type identity [16]byte

// read holds no code and no bulk output beyond one row's.
func (r *run) read(ctx context.Context, s *session) (c conversation) {
	for _, transcript := range s.transcripts {
		var log agent.Log
		// in returns where a step was taken, and whether that is excluded.
		in := func(step *agent.Step) (*place, bool) {
			if c.place == nil {
				c.place = r.places.of(ctx, log.Dir, log.Remote)
			}
			if step.Shell == "" || step.Shell == log.Dir && !transcript.Subagent {
				return c.place, c.place.Excluded
			}
			shell := r.places.of(ctx, step.Shell, "")
			// Where it cannot be told whether a folder is excluded, nothing is kept.
			excluded := c.place.Excluded || shell.Excluded || shell.err != nil
			if project.Follow(c.place.Place, shell.Place).Root == c.place.Root {
				return c.place, excluded
			}
			return shell, excluded
		}
		log.Reduce = func(step *agent.Step) {
			if step.Calls != nil {
				where, _ := in(step)
				step.Calls = episode.Reduce(step.Calls, where.Root, r.redact)
			}
		}
		c.err = transcript.Read(ctx, &log)
		if c.err != nil {
			return c
		}
		c.unreadable += log.Skipped
		var latest time.Time
		for _, step := range log.Steps {
			if len(step.Calls) == 0 && (step.Text == "" || transcript.Subagent) {
				continue
			}
			where, excluded := in(&step)
			// The order of the rows holds, whatever the clock did.
			latest = memory.Latest(latest, step.At)
			c.turns = append(c.turns, turn{identity: identityOf(step), excluded: excluded, CapturedTurn: engine.CapturedTurn{
				Speaker: step.Speaker, Text: step.Text, Calls: step.Calls, At: latest,
				Branch: cmp.Or(step.Branch, where.checkouts.BranchAt(step.At)),
			}})
		}
		if !transcript.Subagent {
			c.title = cmp.Or(log.Title, c.title)
		}
	}
	slices.SortStableFunc(c.turns, func(a, b turn) int { return a.At.Compare(b.At) })
	var position int64
	var excluded bool
	for i := range c.turns {
		t := &c.turns[i]
		// A position that is the turn's time is the same in every run, and follows any that the hooks gave.
		position = max(position+1, t.At.UnixMilli())
		if t.Speaker == memory.SpeakerUser {
			excluded = t.excluded
		}
		// An answer never comes without its question.
		t.Position, t.excluded = position, t.excluded || excluded
	}
	if c.place != nil {
		c.err = c.place.err
	}
	return c
}

func identityOf(step agent.Step) identity {
	if step.Key == "" {
		return identity{}
	}
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %d %s", step.Key, step.At.UnixMilli(), step.Text))
	return identity(sum[:len(identity{})])
}

// said counts the turns that have words.
func said(turns []turn) (count int) {
	for _, t := range turns {
		if t.Text != "" {
			count++
		}
	}
	return count
}
