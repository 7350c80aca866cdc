package engine

import (
	"cmp"
	"context"
	"errors"
	"math"
	"strings"
	"time"

	"bowhead/internal/block"
	"bowhead/internal/dream"
	"bowhead/internal/memory"
	"bowhead/internal/store"
)

const (
	// firstRetry is the wait after one failure. Each further one is ten times as long, so the attempts outlast an outage.
	firstRetry   = 2 * time.Minute
	maxRetryWait = 24 * time.Hour
	// maxReports bounds the reports of one account.
	maxReports = 2000
	// maxErrorLength bounds, in characters, what status repeats of a provider's error.
	maxErrorLength = 200
)

var errCallFailed = errors.New("the call to the model failed")

// FinishRequest is the outcome of a call to a model.
type FinishRequest struct {
	// ID is the Work's.
	ID    string `json:"id"`
	Reply string `json:"reply"`
	// Tokens is the call's cost, and 0 if that is unknown.
	Tokens    int  `json:"tokens,omitempty"`
	Truncated bool `json:"truncated,omitempty"`
	// Error says why the call failed. Refused adds that the server turned it away, so it cost nothing.
	Error             string `json:"error,omitempty"`
	Refused           bool   `json:"refused,omitempty"`
	RetryAfterSeconds int    `json:"retry_after_seconds,omitempty"`
}

// Finished says what came of a call.
type Finished struct {
	// Late is true if the lease had passed to another worker, so the reply was ignored.
	Late    bool `json:"late,omitempty"`
	Changes int  `json:"changes"`
	// Failure says why the reply was of no use.
	Failure string `json:"failure,omitempty"`
}

// verdict is a reply with all that can be worked out before the write lock is taken.
type verdict struct {
	kind      memory.Writer
	failure   error
	proposals []dream.Proposal
	picks     []pick
	// changesNotes is true if a dream is about to.
	changesNotes bool
}

// Finish judges a model's reply and applies what holds up, all in one transaction.
// A failed call or a useless reply changes no memory, and is tried again later.
func (e *Engine) Finish(ctx context.Context, caller Caller, req FinishRequest) (Finished, error) {
	v, err := read(ctx, e, caller, func(g *gate) (*verdict, error) { return g.judgeReply(req) })
	if err != nil || v == nil {
		return Finished{Late: err == nil}, err
	}
	result, err := write(ctx, e, caller, func(g *gate) (Finished, error) { return g.finish(req, v) })
	// On a team server the problem would be shown to every account. Each has its own reports.
	if result.Failure != "" && caller.Account == "" {
		e.ReportProblem(string(v.kind), errors.New(result.Failure))
	}
	return result, err
}

// leased returns the job that has this lease, or nil.
func (g *gate) leased(lease string) (*memory.Job, error) {
	if err := cmp.Or(g.requirePerson("finish background work"), checkID("the id", lease)); err != nil {
		return nil, err
	}
	id, _, _ := strings.Cut(lease, ".")
	job, err := g.tx.Job(g.caller.Account, id)
	if job == nil || job.Lease == nil || leaseID(job) != lease {
		return nil, err
	}
	return job, err
}

func (g *gate) judgeReply(req FinishRequest) (*verdict, error) {
	job, err := g.leased(req.ID)
	if job == nil || err != nil {
		return nil, err
	}
	v := &verdict{kind: job.Kind}
	switch {
	case req.Error != "":
		v.failure = errCallFailed
	case req.Truncated:
		v.failure = dream.ErrTruncated
	case job.Kind == memory.WriterDream:
		v.proposals, v.failure = dream.ParseActions(req.Reply)
		v.changesNotes = len(v.proposals) > 0 && !job.DryRun
	default:
		v.proposals, v.failure = dream.ParseNotes(req.Reply)
		worker, why, err := g.workOn(job)
		if err == nil && why == "" {
			v.picks, err = worker.picks(job, v.proposals)
		}
		return v, err
	}
	return v, nil
}

func (g *gate) finish(req FinishRequest, v *verdict) (Finished, error) {
	job, err := g.leased(req.ID)
	if job == nil || err != nil {
		return Finished{Late: true}, err
	}
	worker, why, errWorker := g.workOn(job)
	report, errReport := g.reportOf(job)
	lease, cost := job.Lease, costOf(job.Lease, req)
	if err := cmp.Or(errWorker, errReport, g.endLease(job, cost)); err != nil {
		return Finished{}, err
	}
	if why != "" {
		return Finished{}, g.giveUp(job, why)
	}
	report.Tokens += cost
	if v.failure != nil {
		failure := v.failure.Error()
		if req.Error != "" {
			failure += ": " + block.Shorten(block.Inline(g.redact(cut(req.Error, memory.MaxQuery), nil)), maxErrorLength)
		}
		// The report gets none of the provider's words, which may quote the prompt.
		report.Failure = v.failure.Error()
		return Finished{Failure: failure}, g.retry(job, report, req.RetryAfterSeconds)
	}
	before := len(report.Changes)
	report.Calls, report.Failure = report.Calls+1, ""
	if job.Kind == memory.WriterDream {
		err = worker.finishRound(job, lease, v.proposals, report)
	} else {
		err = cmp.Or(worker.keepPicks(v.picks, report), g.conclude(job, report))
	}
	return Finished{Changes: len(report.Changes) - before}, err
}

// costOf estimates what the worker does not know. A call that broke off was probably billed for its prompt.
func costOf(lease *memory.Lease, req FinishRequest) int {
	switch {
	case req.Tokens > 0:
		return min(req.Tokens, math.MaxInt32)
	case req.Refused:
		return 0
	}
	return min(lease.PromptTokens+block.Tokens(req.Reply), lease.Reserved)
}

// endLease puts a call's cost in the place of its reservation. The caller saves or deletes the job.
func (g *gate) endLease(job *memory.Job, cost int) error {
	lease := job.Lease
	job.Lease, job.DueAt = nil, job.CreatedAt
	return g.tx.AddSpend(job.Author, memory.Spend{Day: lease.Day, Tokens: cost - lease.Reserved})
}

func (g *gate) retry(job *memory.Job, report *memory.Report, afterSeconds int) error {
	if job.Attempts >= maxAttempts {
		report.State = memory.ReportFailed
		return g.conclude(job, report)
	}
	asked := time.Duration(min(afterSeconds, int(maxRetryWait.Seconds()))) * time.Second
	job.DueAt = g.now.Add(max(firstRetry*time.Duration(math.Pow10(job.Attempts-1)), asked))
	return cmp.Or(g.tx.SaveJob(job), g.tx.SaveReport(report))
}

// Release gives back a job whose call was cut short by an exit. It is due again at once.
func (e *Engine) Release(ctx context.Context, caller Caller, req IDRequest) (None, error) {
	return write(ctx, e, caller, func(g *gate) (None, error) {
		job, err := g.leased(req.ID)
		if job == nil || err != nil {
			return None{}, err
		}
		job.Attempts--
		return None{}, cmp.Or(g.endLease(job, job.Lease.PromptTokens), g.tx.SaveJob(job))
	})
}

// finishWithoutModel takes a job's next step where that needs no call: it keeps what the user
// plainly asked for, passes a round with nothing to decide, or gives the job up.
func (e *Engine) finishWithoutModel(ctx context.Context, caller Caller, id string) error {
	picks, err := read(ctx, e, caller, func(g *gate) ([]pick, error) {
		job, err := g.tx.Job(caller.Account, id)
		if job == nil || err != nil || !job.Plain {
			return nil, err
		}
		worker, why, err := g.workOn(job)
		if err != nil || why != "" {
			return nil, err
		}
		return worker.plainPicks(job)
	})
	if err != nil {
		return err
	}
	_, err = write(ctx, e, caller, func(g *gate) (None, error) {
		job, err := g.tx.Job(caller.Account, id)
		if job == nil || err != nil || job.Lease != nil && job.DueAt.After(g.now) {
			return None{}, err
		}
		worker, why, errWorker := g.workOn(job)
		report, errReport := g.reportOf(job)
		switch err := cmp.Or(errWorker, errReport); {
		case err != nil:
			return None{}, err
		case why != "":
			return None{}, g.giveUp(job, why)
		case job.Kind == memory.WriterDream:
			return None{}, worker.passRounds(job, report)
		}
		return None{}, cmp.Or(worker.keepPicks(picks, report), g.conclude(job, report))
	})
	return err
}

// reportOf returns a job's report, which may not be stored yet.
func (g *gate) reportOf(job *memory.Job) (*memory.Report, error) {
	found, err := g.tx.Reports(store.ReportFilter{Author: job.Author, IDPrefix: job.ID, Limit: 1})
	if len(found) > 0 || err != nil {
		return cmp.Or(found...), err
	}
	return &memory.Report{
		ID: job.ID, Kind: job.Kind, State: memory.ReportWaiting, Author: job.Author, Session: job.Session, Scope: job.Scope,
		At: g.now, DreamAt: job.DreamAt, DryRun: job.DryRun, Changes: []memory.Change{},
	}, nil
}

// giveUp ends a job. Only a dream, or work that has been tried, is worth a report of that.
func (g *gate) giveUp(job *memory.Job, why string) error {
	report, err := g.reportOf(job)
	if err != nil {
		return err
	}
	if job.Kind == memory.WriterDream || job.Claims > 0 {
		report.State, report.Failure = memory.ReportFailed, why
	}
	return g.conclude(job, report)
}

// conclude takes a job out of the queue, and keeps its report if that has anything to tell.
func (g *gate) conclude(job *memory.Job, report *memory.Report) error {
	if err := g.tx.DeleteJob(job.ID); err != nil {
		return err
	}
	if report.State == memory.ReportWaiting {
		report.State = memory.ReportDone
	}
	if report.State == memory.ReportDone && job.Kind != memory.WriterDream && len(report.Changes)+len(report.Refused) == 0 {
		return g.tx.DeleteReport(report.ID)
	}
	report.At = g.now
	if err := g.tx.SaveReport(report); err != nil || g.engine.replaying() {
		return err
	}
	return g.tx.TrimReports(job.Author, maxReports)
}

// refusal is why a proposal was turned down. Reports count them under these names.
type refusal string

const (
	refusedUnknown     refusal = "names nothing that it was shown"
	refusedUnsupported refusal = "not supported by the conversation"
	refusedPassing     refusal = "not worth keeping"
	refusedKnown       refusal = "already known"
	refusedWithdrawn   refusal = "withdrawn since"
	refusedForbidden   refusal = "not allowed"
	refusedTooMany     refusal = "over the limit"
	refusedDifferent   refusal = "the notes say different things"
	refusedReworded    refusal = "adds or loses something"
	refusedNewer       refusal = "would override something newer"
)

func (r refusal) addTo(report *memory.Report) {
	if report.Refused == nil {
		report.Refused = map[string]int{}
	}
	report.Refused[string(r)]++
}
