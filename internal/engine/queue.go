package engine

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"bowhead/internal/backup"
	"bowhead/internal/block"
	"bowhead/internal/dream"
	"bowhead/internal/memory"
)

// The queue of background work. Whoever has a model claims a job, asks the model, and finishes or
// releases the job. The engine writes the prompt and judges the reply, so a worker holds no policy.

const (
	// leaseTime outlasts a worker's three minutes for one call.
	leaseTime = 5 * time.Minute
	// maxAttempts bounds the calls that fail or are never heard of again, and maxTries those
	// together with the ones that a host gave back as it exited.
	maxAttempts = 4
	maxTries    = 20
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
func (e *Engine) Claim(ctx context.Context, caller Caller, _ None) (Claimed, error) {
	caller.Receipt = ""
	for {
		var claimed Claimed
		// Looking takes no lock, and most claims find nothing.
		next, err := read(ctx, e, caller, func(g *gate) (next *call, err error) {
			next, claimed.OverBudget, err = g.nextCall()
			return next, err
		})
		switch {
		case err != nil || next == nil:
			return claimed, err
		case next.needless:
			err = e.finishWithoutModel(ctx, caller, next.job.ID)
		default:
			claimed.Work, err = write(ctx, e, caller, func(g *gate) (*Work, error) { return g.lease(next) })
		}
		if err != nil || claimed.Work != nil {
			return Claimed{Work: claimed.Work}, err
		}
	}
}

func (g *gate) nextCall() (next *call, overBudget bool, err error) {
	if err := g.requirePerson("claim background work"); err != nil || !g.settings.Enabled {
		return nil, false, err
	}
	jobs, errJobs := g.tx.DueJobs(g.caller.Account, g.now, claimCandidates)
	if len(jobs) == 0 {
		return nil, false, errJobs
	}
	left, err := g.tokensLeft()
	if err = cmp.Or(errJobs, err); err != nil {
		return nil, false, err
	}
	for _, job := range jobs {
		if wait, err := g.awaitsNotes(job); err != nil {
			return nil, false, err
		} else if wait {
			continue
		}
		next, err := g.callFor(job)
		if err != nil || next.needless || next.lease.Reserved <= left {
			return next, false, err
		}
		overBudget = true
	}
	return nil, overBudget, nil
}

// awaitsNotes reports whether job is a dream whose session is about to gain notes.
func (g *gate) awaitsNotes(job *memory.Job) (bool, error) {
	if job.Kind != memory.WriterDream || job.DryRun {
		return false, nil
	}
	others, err := g.tx.SessionJobs(job.Author, job.Session)
	return slices.ContainsFunc(others, func(other *memory.Job) bool {
		return other.Kind != memory.WriterDream && (other.Lease != nil || !other.DueAt.After(g.now))
	}), err
}

func (g *gate) callFor(job *memory.Job) (*call, error) {
	c := &call{job: job, needless: true}
	worker, why, err := g.workOn(job)
	if err != nil || why != "" || job.Plain {
		return c, err
	}
	var turns, notes []*memory.Memory
	switch job.Kind {
	case memory.WriterDream:
		if notes, err = worker.nextRound(job); err != nil || !worthAsking(notes) {
			return c, err
		}
		turns, err = worker.roundTurns(job, notes)
		c.prompt = dream.Round(promptTurns(turns), promptNotes(notes))
	case memory.WriterReflection:
		turns, err = worker.activeTurns(job.Turns)
		turns = fitTurns(turns, failedFirst)
		c.prompt = dream.Reflection(promptTurns(turns))
	default:
		turns, err = worker.activeTurns(job.Turns)
		turns = fitTurns(withoutTraces(turns), userFirst)
		c.prompt = dream.Selection(promptTurns(turns))
	}
	// Patterns may have been added since the text was stored.
	c.prompt.Prompt = g.redact(c.prompt.Prompt, nil)
	tokens := block.Tokens(c.prompt.System) + block.Tokens(c.prompt.Prompt)
	// Tokenisers differ, so the reservation leaves a quarter more room than the estimate.
	c.lease = memory.Lease{Turns: idsOf(turns), Notes: idsOf(notes), PromptTokens: tokens, Reserved: tokens + tokens/4 + c.prompt.MaxTokens}
	c.needless = len(turns)+len(notes) == 0
	return c, err
}

// workOn returns the gate through which a job reads and writes: its own session and project, as
// its own kind of writer. If the job is to be given up, it says why.
func (g *gate) workOn(job *memory.Job) (worker *gate, why string, err error) {
	worker = new(*g)
	worker.session, worker.project = nil, memory.Project{}
	worker.caller = Caller{Account: g.caller.Account, Writer: job.Kind, Project: string(job.Scope), Session: job.Session, Witnessed: true}
	if job.Scope == g.project.ID {
		// Only from inside the project can cited files be seen.
		worker.project, worker.caller.Place = g.project, g.caller.Place
	} else if job.Scope != memory.Global {
		if worker.project, err = g.namedProject(string(job.Scope)); memory.CodeOf(err) == memory.NotFound {
			return worker, "its project is gone", nil
		} else if err != nil {
			return worker, "", err
		}
	}
	off, err := worker.whyOff()
	switch {
	case off != "":
		why = "memory was switched off"
	case job.Kind == memory.WriterReflection && !g.settings.Reflect,
		job.Kind == memory.WriterSelection && !job.Plain && g.settings.SelectTurns == 0:
		why = "it was switched off in the settings"
	case job.Scope != memory.Global && !job.Plain && !g.hasRole(job.Scope, memory.RoleWriter):
		why = "it takes the project's writer role"
	case g.now.Sub(job.CreatedAt) > jobLifetime:
		why = noModelInTime
	case job.Lease != nil && job.DueAt.After(g.now):
	case job.Attempts >= maxAttempts || job.Tries >= maxTries:
		why = "the model never answered"
	}
	return worker, why, err
}

const noModelInTime = "no model took it up in 14 days"

// lease returns nil if another process has got in between, or has spent the budget.
func (g *gate) lease(c *call) (*Work, error) {
	job, errJob := g.tx.Job(g.caller.Account, c.job.ID)
	left, errLeft := g.tokensLeft()
	if err := cmp.Or(errJob, errLeft); err != nil || job == nil {
		return nil, err
	}
	if job.Claims != c.job.Claims || len(job.Turns) != len(c.job.Turns) || job.DueAt.After(g.now) || c.lease.Reserved > left {
		return nil, nil
	}
	if job.Kind == memory.WriterDream && !job.DryRun && job.Claims == 0 {
		if err := g.backUpFirst(backup.Dream); err != nil {
			return nil, err
		}
	}
	job.Lease, job.DueAt = &c.lease, g.now.Add(leaseTime)
	job.Lease.At, job.Lease.Day = g.now, g.today()
	job.Claims, job.Tries, job.Attempts = job.Claims+1, job.Tries+1, job.Attempts+1
	work := &Work{ID: leaseID(job), Kind: job.Kind, Session: job.Session, Prompt: c.prompt}
	return work, cmp.Or(g.tx.SaveJob(job), g.tx.AddSpend(job.Author, memory.Spend{Day: job.Lease.Day, Tokens: job.Lease.Reserved, Calls: 1}))
}

func leaseID(job *memory.Job) string { return fmt.Sprintf("%s.%d", job.ID, job.Claims) }

// enqueue stores a new job of the caller's, and gives up those that have waited too long.
func (g *gate) enqueue(job *memory.Job) error {
	job.ID, job.Author, job.CreatedAt, job.DueAt = memory.NewID(g.now), g.caller.Account, g.now, cmp.Or(job.DueAt, g.now)
	if err := g.tx.SaveJob(job); err != nil || g.engine.replaying() {
		return err
	}
	expired, err := g.tx.JobsBefore(job.Author, g.now.Add(-jobLifetime))
	for _, old := range expired {
		err = cmp.Or(err, g.giveUp(old, noModelInTime))
	}
	return err
}

func (g *gate) today() string { return g.now.In(g.zone()).Format(time.DateOnly) }

func (g *gate) tokensLeft() (int, error) {
	spends, err := g.tx.Spends(g.caller.Account, g.today(), g.today())
	if len(spends) == 0 {
		return g.settings.DailyTokens, err
	}
	return g.settings.DailyTokens - spends[0].Tokens, err
}

// spendDays is how far back status shows the spend.
const spendDays = 30

// Background is the state of the caller's selections, reflections and dreams, in all projects.
type Background struct {
	Waiting int `json:"waiting"`
	// TokensToday includes what calls under way have reserved.
	TokensToday int `json:"tokens_today"`
	DailyTokens int `json:"daily_tokens"`
	// Days are those of the last 30 that had a call, oldest first.
	Days []memory.Spend `json:"days"`
}

func (b Background) String() string {
	return fmt.Sprintf("%d of %d tokens spent today; %d waiting", b.TokensToday, b.DailyTokens, b.Waiting)
}

func (g *gate) background() (Background, error) {
	waiting, errJobs := g.tx.CountJobs(g.caller.Account)
	days, errDays := g.tx.Spends(g.caller.Account, g.now.In(g.zone()).AddDate(0, 0, 1-spendDays).Format(time.DateOnly), g.today())
	b := Background{Waiting: waiting, DailyTokens: g.settings.DailyTokens, Days: days}
	if n := len(days); n > 0 && days[n-1].Day == g.today() {
		b.TokensToday = days[n-1].Tokens
	}
	return b, cmp.Or(errJobs, errDays)
}
