package engine

import (
	"context"
	"sync/atomic"
	"time"
)

const (
	// choreDelay lets a burst of recalls share one write.
	choreDelay = 200 * time.Millisecond
	// tidyEvery spaces out the upkeep and the snapshots of a busy process.
	tidyEvery = 10 * time.Second
)

// chores is the work that no caller waits for. A resident process does it in the background,
// and a command does it once before it exits.
type chores struct {
	wake chan struct{}
	// written is true if this process has written since the last upkeep. One that only reads purges nothing.
	written atomic.Bool
}

func (c *chores) ask() {
	select {
	case c.wake <- struct{}{}:
	default:
	}
}

// wrote is called after every commit.
func (e *Engine) wrote() {
	e.chores.written.Store(true)
	e.chores.ask()
	e.backlog.ask()
}

func (e *Engine) doChores() {
	var tidy <-chan time.Time
	delay := choreDelay
	for {
		select {
		case <-e.life.Done():
			return
		case <-tidy:
			tidy = nil
			e.tidy(e.life, false)
			continue
		case <-e.chores.wake:
		}
		if tidy == nil {
			// The first round comes early, since a headless host lives for seconds.
			tidy, delay = time.After(delay), tidyEvery
		}
		select {
		case <-e.life.Done():
			return
		case <-time.After(choreDelay):
		}
		e.ReportProblem("save recall records", e.flush(e.life))
	}
}

// Tidy does now what follows a write: an unfinished erase, the daily backup and the upkeep.
func (e *Engine) Tidy(ctx context.Context) {
	e.chores.written.Store(true)
	e.tidy(ctx, false)
}

// tidy enforces the caps and saves snapshots. When brief it does one batch of upkeep at most.
func (e *Engine) tidy(ctx context.Context, brief bool) {
	if e.chores.written.Swap(false) {
		if e.config.Delegate == nil {
			e.ReportProblem("finish an erase", e.finishScrub(ctx))
			e.ReportProblem("the daily backup", e.backUpDaily(ctx))
		} else if epoch, _ := unscrubbed(ctx, e.store); epoch != "" || e.dailyIsDue() {
			e.ReportProblem("start the daily backup", e.config.Delegate())
		}
		e.ReportProblem("upkeep", e.upkeep(ctx, brief))
	}
	e.ReportProblem("save the index", e.saveSnapshots(ctx))
}
