package background

import (
	"context"
	"errors"
	"math"
	"strings"
	"time"

	"bowhead/internal/block"
	"bowhead/internal/dream"
	"bowhead/internal/gate"
	"bowhead/internal/memory"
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
	// Tokens is the call's cost, and PromptTokens the prompt's share of it. Each is 0 if it is unknown.
	Tokens       int  `json:"tokens,omitempty"`
	PromptTokens int  `json:"prompt_tokens,omitempty"`
	Truncated    bool `json:"truncated,omitempty"`
	// Thought is true if the model spent tokens on thinking.
	Thought bool `json:"thought,omitempty"`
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
	// Refitted is true if the call ran into a limit of the model, and is due again in a form that suits it.
	Refitted bool `json:"refitted,omitempty"`
}

// judgedReply is a reply with all that can be worked out before the write lock is taken.
type judgedReply struct {
	kind      memory.Writer
	failure   error
	proposals []dream.Proposal
	picks     []pick
	// changesNotes is true if a dream is about to change notes.
	changesNotes bool
}

// Finish judges a model's reply and applies what holds up, all in one transaction.
// A failed call or a useless reply changes no memory, and is tried again later.
func (room *Room) Finish(ctx context.Context, caller gate.Caller, req FinishRequest) (Finished, error) {
	judged, err := gate.Read(ctx, room.gate, caller, func(tx *gate.Tx) (*judgedReply, error) { return judgeReply(tx, req) })
	if err != nil || judged == nil {
		return Finished{Late: err == nil}, err
	}
	result, err := gate.Write(ctx, room.gate, caller, func(tx *gate.Tx) (Finished, error) { return finish(tx, req, judged) })
	// On a team server the problem would be shown to every account. Each has its own reports.
	if result.Failure != "" && caller.Account == "" {
		room.gate.ReportProblem(string(judged.kind), errors.New(result.Failure))
	}
	return result, err
}

// leased returns the job that has this lease, or nil.
func leased(tx *gate.Tx, lease string) (*memory.Job, error) {
	if err := tx.RequirePerson("finish background work"); err != nil {
		return nil, err
	}
	if err := memory.CheckID("the id", lease); err != nil {
		return nil, err
	}
	id, _, _ := strings.Cut(lease, ".")
	job, err := tx.Job(tx.Caller().Account, id)
	if job == nil || job.Lease == nil || leaseID(job) != lease {
		return nil, err
	}
	return job, err
}

func judgeReply(tx *gate.Tx, req FinishRequest) (*judgedReply, error) {
	job, err := leased(tx, req.ID)
	if job == nil || err != nil {
		return nil, err
	}
	judged := &judgedReply{kind: job.Kind, failure: limitMet(job.Lease, req)}
	switch {
	case judged.failure != nil:
	case req.Error != "":
		judged.failure = errCallFailed
	case req.Truncated:
		judged.failure = dream.ErrTruncated
	case job.Kind == memory.WriterDream:
		judged.proposals, judged.failure = dream.ParseActions(req.Reply)
		judged.changesNotes = len(judged.proposals) > 0 && !job.DryRun
	case job.Kind == memory.WriterComparison:
		judged.proposals, judged.failure = dream.ParseComparison(req.Reply)
	default:
		judged.proposals, judged.failure = dream.ParseNotes(req.Reply)
		worker, why, err := workOn(tx, job)
		if err == nil && why == "" {
			judged.picks, err = checkPicks(worker, job, judged.proposals)
		}
		return judged, err
	}
	return judged, nil
}

func finish(tx *gate.Tx, req FinishRequest, judged *judgedReply) (Finished, error) {
	job, err := leased(tx, req.ID)
	if job == nil || err != nil {
		return Finished{Late: true}, err
	}
	worker, why, err := workOn(tx, job)
	if err != nil {
		return Finished{}, err
	}
	report, err := reportOf(tx, job)
	if err != nil {
		return Finished{}, err
	}
	lease, cost := job.Lease, costOf(job.Lease, req)
	if err := endLease(tx, job, cost); err != nil {
		return Finished{}, err
	}
	if why != "" {
		return Finished{}, giveUp(tx, job, why)
	}
	report.Tokens += cost
	if limit := limitMet(lease, req); limit != nil {
		refitted, err := learn(tx, lease, req, limit)
		if err != nil {
			return Finished{}, err
		}
		if refitted {
			job.Attempts--
			if err := tx.SaveJob(job); err != nil {
				return Finished{}, err
			}
			return Finished{Refitted: true}, tx.SaveReport(report)
		}
		job.Attempts = MaxAttempts
	}
	if judged.failure != nil {
		failure := judged.failure.Error()
		if req.Error != "" {
			failure += ": " + block.Shorten(block.Inline(tx.Redact(memory.Cut(req.Error, memory.MaxQuery))), maxErrorLength)
		}
		// The report gets none of the provider's words, which may quote the prompt.
		report.Failure = judged.failure.Error()
		return Finished{Failure: failure}, retry(tx, job, report, req.RetryAfterSeconds)
	}
	before := len(report.Changes)
	report.Calls, report.Failure = report.Calls+1, ""
	switch job.Kind {
	case memory.WriterDream:
		err = finishRound(worker, job, lease, judged.proposals, report)
	case memory.WriterComparison:
		err = finishComparison(worker, job, lease, judged.proposals, report)
	default:
		if err = keepPicks(worker, judged.picks, report); err == nil {
			err = conclude(tx, job, report)
		}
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
func endLease(tx *gate.Tx, job *memory.Job, cost int) error {
	lease := job.Lease
	job.Lease, job.DueAt = nil, job.CreatedAt
	return tx.AddSpend(job.Author, job.Scope, memory.Spend{Day: lease.Day, Tokens: cost - lease.Reserved})
}

func retry(tx *gate.Tx, job *memory.Job, report *memory.Report, afterSeconds int) error {
	if job.Attempts >= MaxAttempts {
		report.State = memory.ReportFailed
		return conclude(tx, job, report)
	}
	asked := time.Duration(min(afterSeconds, int(maxRetryWait.Seconds()))) * time.Second
	job.DueAt = tx.Now().Add(max(firstRetry*time.Duration(math.Pow10(job.Attempts-1)), asked))
	if err := tx.SaveJob(job); err != nil {
		return err
	}
	return tx.SaveReport(report)
}

// Release gives back a job whose call was cut short by an exit. It is due again at once.
func (room *Room) Release(ctx context.Context, caller gate.Caller, req gate.IDRequest) (gate.None, error) {
	return gate.Write(ctx, room.gate, caller, func(tx *gate.Tx) (gate.None, error) {
		job, err := leased(tx, req.ID)
		if job == nil || err != nil {
			return gate.None{}, err
		}
		job.Attempts--
		if err := endLease(tx, job, job.Lease.PromptTokens); err != nil {
			return gate.None{}, err
		}
		return gate.None{}, tx.SaveJob(job)
	})
}

// giveUp ends a job. Only a dream, or work that has been tried, is worth a report of that.
func giveUp(tx *gate.Tx, job *memory.Job, why string) error {
	report, err := reportOf(tx, job)
	if err != nil {
		return err
	}
	if job.Kind == memory.WriterDream || job.Claims > 0 {
		report.State, report.Failure = memory.ReportFailed, why
	}
	return conclude(tx, job, report)
}

// conclude takes a job out of the queue, and keeps its report if that has anything to tell.
func conclude(tx *gate.Tx, job *memory.Job, report *memory.Report) error {
	if err := tx.DeleteJob(job.ID); err != nil {
		return err
	}
	if report.State == memory.ReportWaiting {
		report.State = memory.ReportDone
	}
	if report.State == memory.ReportDone && job.Kind != memory.WriterDream && len(report.Changes)+len(report.Refused) == 0 {
		return tx.DeleteReport(report.ID)
	}
	report.At = tx.Now()
	if err := tx.SaveReport(report); err != nil || tx.Replaying() {
		return err
	}
	return tx.TrimReports(job.Author, maxReports)
}

// FinishWithoutModel takes a job's next step where that needs no call: it keeps what the user
// plainly asked for, passes a round with nothing to decide, or gives the job up.
func FinishWithoutModel(ctx context.Context, g *gate.Gate, caller gate.Caller, id string) error {
	picks, err := gate.Read(ctx, g, caller, func(tx *gate.Tx) ([]pick, error) {
		job, err := tx.Job(caller.Account, id)
		if job == nil || err != nil || !job.Plain {
			return nil, err
		}
		worker, why, err := workOn(tx, job)
		if err != nil || why != "" {
			return nil, err
		}
		return plainPicks(worker, job)
	})
	if err != nil {
		return err
	}
	_, err = gate.Write(ctx, g, caller, func(tx *gate.Tx) (gate.None, error) {
		job, err := tx.Job(caller.Account, id)
		if job == nil || err != nil || job.Lease != nil && job.DueAt.After(tx.Now()) {
			return gate.None{}, err
		}
		worker, why, err := workOn(tx, job)
		if err != nil {
			return gate.None{}, err
		}
		report, err := reportOf(tx, job)
		switch {
		case err != nil:
			return gate.None{}, err
		case why != "":
			return gate.None{}, giveUp(tx, job, why)
		case job.Kind == memory.WriterDream:
			return gate.None{}, passRounds(worker, job, report)
		}
		if err := keepPicks(worker, picks, report); err != nil {
			return gate.None{}, err
		}
		return gate.None{}, conclude(tx, job, report)
	})
	return err
}
