package background

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"bowhead/internal/backup"
	"bowhead/internal/block"
	"bowhead/internal/dream"
	"bowhead/internal/gate"
	"bowhead/internal/memory"
)

// The queue of background work. Whoever has a model claims a job, asks the model, and finishes or
// releases the job. The engine writes the prompt and judges the reply, so a worker holds no policy.

const (
	// LeaseTime outlasts a worker's three minutes for one call.
	LeaseTime = 5 * time.Minute
	// MaxAttempts bounds a job's calls that fail or are never heard of again.
	MaxAttempts = 4
	// MaxTries also counts the calls that a host gave back as it exited.
	MaxTries = 20
	// jobLifetime bounds the queue of a user who has no model.
	jobLifetime = 14 * 24 * time.Hour
	// claimCandidates is how many due jobs one claim looks through for one that can run.
	claimCandidates = 16
)

// Work is a claimed job: one call to a model.
type Work struct {
	// ID names this lease of the job.
	ID      string        `json:"id"`
	Kind    memory.Writer `json:"kind"`
	Session string        `json:"session"`
	dream.Prompt
}

// Claimed holds no Work if nothing is due, or if the day's budget has no room for it.
type Claimed struct {
	Work       *Work `json:"work,omitempty"`
	OverBudget bool  `json:"over_budget,omitempty"`
}

// call is what a job would ask a model now.
type call struct {
	job    *memory.Job
	prompt dream.Prompt
	lease  memory.Lease
	// needless is true if the job's next step takes no model.
	needless bool
}

// Claim leases the caller's next job, in any project, and reserves its cost from the day's budget.
func (room *Room) Claim(ctx context.Context, caller gate.Caller, _ gate.None) (Claimed, error) {
	caller.Receipt = ""
	for {
		var claimed Claimed
		// Looking takes no lock, and most claims find nothing.
		next, err := gate.Read(ctx, room.gate, caller, func(tx *gate.Tx) (next *call, err error) {
			next, claimed.OverBudget, err = nextCall(tx)
			return next, err
		})
		switch {
		case err != nil || next == nil:
			return claimed, err
		case next.needless:
			err = FinishWithoutModel(ctx, room.gate, caller, next.job.ID)
		default:
			claimed.Work, err = gate.Write(ctx, room.gate, caller, func(tx *gate.Tx) (*Work, error) { return takeLease(tx, next) })
		}
		if err != nil || claimed.Work != nil {
			return Claimed{Work: claimed.Work}, err
		}
	}
}

func nextCall(tx *gate.Tx) (next *call, overBudget bool, err error) {
	if err := tx.RequirePerson("claim background work"); err != nil || !tx.Settings().Enabled {
		return nil, false, err
	}
	jobs, err := tx.DueJobs(tx.Caller().Account, tx.Now(), claimCandidates)
	if len(jobs) == 0 || err != nil {
		return nil, false, err
	}
	left, err := tokensLeft(tx)
	if err != nil {
		return nil, false, err
	}
	for _, job := range jobs {
		if wait, err := awaitsNotes(tx, job); err != nil {
			return nil, false, err
		} else if wait {
			continue
		}
		next, err := callFor(tx, job)
		if err != nil || next.needless || next.lease.Reserved <= left {
			return next, false, err
		}
		overBudget = true
	}
	return nil, overBudget, nil
}

// awaitsNotes reports whether job is a dream whose session is about to gain notes.
func awaitsNotes(tx *gate.Tx, job *memory.Job) (bool, error) {
	if job.Kind != memory.WriterDream || job.DryRun {
		return false, nil
	}
	others, err := tx.SessionJobs(job.Author, job.Session)
	return slices.ContainsFunc(others, func(other *memory.Job) bool {
		return addsNotes(other) && (other.Lease != nil || !other.DueAt.After(tx.Now()))
	}), err
}

func addsNotes(job *memory.Job) bool {
	return job.Kind == memory.WriterSelection || job.Kind == memory.WriterReflection
}

func callFor(tx *gate.Tx, job *memory.Job) (*call, error) {
	c := &call{job: job, needless: true}
	worker, why, err := workOn(tx, job)
	if err != nil || why != "" || job.Plain {
		return c, err
	}
	model, err := fitOf(tx)
	if err != nil {
		return c, err
	}
	c.prompt, err = promptFor(worker, job, model, &c.lease)
	if err != nil {
		return c, err
	}
	// Patterns may have been added since the text was stored.
	c.prompt.Prompt = tx.Redact(c.prompt.Prompt)
	tokens := block.Tokens(c.prompt.System) + block.Tokens(c.prompt.Prompt)
	// Tokenisers differ, so the reservation leaves a quarter more room than the estimate.
	most := tokens + tokens/4
	c.prompt.MaxTokens = model.replyTokens(c.prompt.MaxTokens, most)
	c.lease.PromptTokens, c.lease.Reserved = tokens, most+c.prompt.MaxTokens
	c.lease.Context, c.lease.Thinking = model.Context, model.Thinks
	c.needless = len(c.lease.Turns)+len(c.lease.Notes) == 0
	return c, nil
}

// promptFor writes a job's next prompt, and notes on the lease what it holds.
func promptFor(tx *gate.Tx, job *memory.Job, model fit, lease *memory.Lease) (dream.Prompt, error) {
	switch job.Kind {
	case memory.WriterDream:
		notes, err := nextRound(tx, job)
		if err != nil || !worthAsking(notes) {
			return dream.Prompt{}, err
		}
		turns, err := roundTurns(tx, job, notes, model.turnTokens(notes))
		lease.Turns, lease.Notes = memory.IDs(turns), memory.IDs(notes)
		return dream.Round(promptTurns(turns), promptNotes(notes)), err
	case memory.WriterComparison:
		pairs, err := showPairs(tx, job, model.turnTokens(nil), lease)
		return dream.Comparison(pairs), err
	case memory.WriterReflection:
		turns, err := showEpisodes(tx, job, model.turnTokens(nil), lease)
		return dream.Reflection(turns), err
	}
	turns, err := showEpisodes(tx, job, model.turnTokens(nil), lease)
	return dream.Selection(turns), err
}

// workOn returns the transaction through which a job reads and writes: its own session and project, as
// its own kind of writer. If the job is to be given up, it says why.
func workOn(tx *gate.Tx, job *memory.Job) (worker *gate.Tx, why string, err error) {
	worker, err = tx.ForJob(job)
	if memory.CodeOf(err) == memory.NotFound {
		return worker, "its project is gone", nil
	} else if err != nil {
		return worker, "", err
	}
	off, err := worker.WhyOff()
	switch {
	case off != "":
		why = "memory was switched off"
	case job.Kind == memory.WriterReflection && !tx.Settings().Reflect,
		job.Kind == memory.WriterComparison && !tx.Settings().Dream.Enabled,
		job.Kind == memory.WriterSelection && !job.Plain && tx.Settings().SelectTurns == 0:
		why = "it was switched off in the settings"
	case job.Scope != memory.Global && !job.Plain && !tx.HasRole(job.Scope, memory.RoleWriter):
		why = "it takes the project's writer role"
	case tx.Now().Sub(job.CreatedAt) > jobLifetime:
		why = noModelInTime
	case job.Lease != nil && job.DueAt.After(tx.Now()):
	case job.Attempts >= MaxAttempts || job.Tries >= MaxTries:
		why = "the model never answered"
	}
	return worker, why, err
}

const noModelInTime = "no model took it up in 14 days"

// takeLease returns nil if another process has got in between, or has spent the budget.
func takeLease(tx *gate.Tx, c *call) (*Work, error) {
	job, err := tx.Job(tx.Caller().Account, c.job.ID)
	if err != nil || job == nil {
		return nil, err
	}
	left, err := tokensLeft(tx)
	if err != nil {
		return nil, err
	}
	if job.Claims != c.job.Claims || len(job.Turns) != len(c.job.Turns) || job.DueAt.After(tx.Now()) || c.lease.Reserved > left {
		return nil, nil
	}
	if job.Kind == memory.WriterDream && !job.DryRun && job.Claims == 0 {
		if err := tx.BackUpFirst(backup.Dream); err != nil {
			return nil, err
		}
	}
	job.Lease, job.DueAt = &c.lease, tx.Now().Add(LeaseTime)
	job.Lease.At, job.Lease.Day = tx.Now(), tx.Today()
	job.Claims, job.Tries, job.Attempts = job.Claims+1, job.Tries+1, job.Attempts+1
	work := &Work{ID: leaseID(job), Kind: job.Kind, Session: job.Session, Prompt: c.prompt}
	if err := tx.SaveJob(job); err != nil {
		return nil, err
	}
	return work, tx.AddSpend(job.Author, job.Scope, memory.Spend{Day: job.Lease.Day, Tokens: job.Lease.Reserved, Calls: 1})
}

func leaseID(job *memory.Job) string { return fmt.Sprintf("%s.%d", job.ID, job.Claims) }

// enqueue stores a new job of the caller's, and gives up those that have waited too long.
func enqueue(tx *gate.Tx, job *memory.Job) error {
	job.ID, job.Author, job.CreatedAt, job.DueAt = memory.NewID(tx.Now()), tx.Caller().Account, tx.Now(), cmp.Or(job.DueAt, tx.Now())
	if err := tx.SaveJob(job); err != nil || tx.Replaying() {
		return err
	}
	expired, err := tx.JobsBefore(job.Author, tx.Now().Add(-jobLifetime))
	if err != nil {
		return err
	}
	for _, old := range expired {
		if err := giveUp(tx, old, noModelInTime); err != nil {
			return err
		}
	}
	return nil
}
