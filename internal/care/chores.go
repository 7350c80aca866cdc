package care

import (
	"context"
	"errors"
	"time"

	"bowhead/internal/capture"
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

// Tidy does now all that another process may have left undone: the spool, an unfinished erase, the
// daily backup, the upkeep and the snapshots.
func (room *Room) Tidy(ctx context.Context) {
	room.afterWrite(ctx, false)
	room.gate.ReportProblem("save the index", room.gate.RebuildSnapshots(ctx, true))
	// Hooks start no second process while this one is at work.
	room.foldSpool(ctx)
	room.gate.TakeWritten()
}

// tidy enforces the caps and saves snapshots. With once it does one batch of upkeep at most.
func (room *Room) tidy(ctx context.Context, once bool) {
	g := room.gate
	// A process that only reads purges nothing.
	wrote := g.TakeWritten()
	switch {
	case g.Config().Settings.Tolerating():
		// A default in place of the user's maxTurns could drop turns.
	case g.Config().Hurried:
		if wrote && room.hurryAfterWrite(ctx) || g.Indexes().Behind() {
			g.ReportProblem("start the upkeep", g.Config().Delegate())
		}
	case wrote:
		room.afterWrite(ctx, once)
	}
	g.ReportProblem("save the index", g.Indexes().SaveSnapshots(ctx))
}

func (room *Room) afterWrite(ctx context.Context, once bool) {
	g := room.gate
	room.foldSpool(ctx)
	g.ReportProblem("finish an erase", room.finishScrub(ctx))
	g.ReportProblem("upkeep", room.upkeep(ctx, once))
	g.ReportProblem("save the index", g.RebuildSnapshots(ctx, false))
	if delegate := g.Config().Delegate; delegate != nil && room.backupIsSlow() && room.dailyIsDue() {
		g.ReportProblem("start the daily backup", delegate())
	} else {
		g.ReportProblem("the daily backup", room.backUpDaily(ctx))
	}
}

// hurryAfterWrite does what takes a moment however large the store, and reports whether more is due.
func (room *Room) hurryAfterWrite(ctx context.Context) (more bool) {
	err := room.upkeep(ctx, true)
	if errors.Is(err, errHurried) {
		return true
	}
	room.gate.ReportProblem("upkeep", err)
	epoch, _ := room.gate.Unscrubbed(ctx)
	if epoch == "" && !room.backupIsSlow() {
		room.gate.ReportProblem("the daily backup", room.backUpDaily(ctx))
		return false
	}
	return epoch != "" || room.dailyIsDue()
}

func (room *Room) foldSpool(ctx context.Context) {
	room.gate.ReportProblem("store the turns in the spool", room.fold(ctx))
}

// fold stores what hooks have heard, unless an erase or a restore holds it back.
func (room *Room) fold(ctx context.Context) error { return capture.New(room.gate).FoldSpool(ctx) }
