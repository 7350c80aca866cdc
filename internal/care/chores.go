package care

import (
	"context"
	"time"

	"bowhead/internal/gate"
)

// Chores are the work that no caller waits for. A resident process does them in the background,
// and a command does them once before it exits.

const (
	// choreDelay lets a burst of recalls share one write.
	choreDelay = 200 * time.Millisecond
	// tidyEvery spaces out the upkeep and the snapshots of a busy process.
	tidyEvery = 10 * time.Second
)

// StartChores does a resident process's chores until the gate stops.
func StartChores(g *gate.Gate) { g.Go(New(g).doChores) }

func (room *Room) doChores(ctx context.Context) {
	var tidy <-chan time.Time
	delay := choreDelay
	for {
		select {
		case <-ctx.Done():
			return
		case <-tidy:
			tidy = nil
			room.tidy(ctx, false)
			continue
		case <-room.gate.ChoresDue():
		}
		if tidy == nil {
			// The first round comes early, since a headless host lives for seconds.
			tidy, delay = time.After(delay), tidyEvery
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(choreDelay):
		}
		room.gate.ReportProblem("save recall records", room.gate.Flush(ctx))
	}
}

// Close stops a gate, does a command's chores and closes the store.
func Close(g *gate.Gate) error {
	g.Stop()
	if !g.Config().Resident {
		New(g).tidy(context.Background(), true)
	}
	return g.Close()
}

// Tidy does now what follows a write: an unfinished erase, the daily backup and the upkeep.
func (room *Room) Tidy(ctx context.Context) {
	room.gate.TakeWritten()
	room.afterWrite(ctx, false)
	room.saveSnapshots(ctx)
}

// tidy enforces the caps and saves snapshots. With once it does one batch of upkeep at most.
func (room *Room) tidy(ctx context.Context, once bool) {
	// A process that only reads purges nothing.
	if room.gate.TakeWritten() {
		room.afterWrite(ctx, once)
	}
	room.saveSnapshots(ctx)
}

func (room *Room) afterWrite(ctx context.Context, once bool) {
	g := room.gate
	if delegate := g.Config().Delegate; delegate == nil {
		g.ReportProblem("finish an erase", room.finishScrub(ctx))
		g.ReportProblem("the daily backup", room.backUpDaily(ctx))
	} else if epoch, _ := g.Unscrubbed(ctx); epoch != "" || room.dailyIsDue() {
		g.ReportProblem("start the daily backup", delegate())
	}
	g.ReportProblem("upkeep", room.upkeep(ctx, once))
}

func (room *Room) saveSnapshots(ctx context.Context) {
	room.gate.ReportProblem("save the index", room.gate.Indexes().SaveSnapshots(ctx))
}
