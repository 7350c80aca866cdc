package engine

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/natefinch/atomic"

	"bowhead/internal/memory"
	"bowhead/internal/store"
)

// problemLifetime is how long status goes on showing a failure.
const problemLifetime = 24 * time.Hour

// Status is the state of the store as the caller sees it.
type Status struct {
	Home   string `json:"home"`
	Format int    `json:"format"`
	// Project has no ID until its first memory.
	Project memory.Project `json:"project"`
	Switched
	// Notes counts those of the project and the global ones, by status.
	Notes map[memory.Status]int `json:"notes"`
	// GlobalNotes counts the active ones that are global.
	GlobalNotes int        `json:"global_notes"`
	Turns       int        `json:"turns"`
	Background  Background `json:"background"`
	// Problem is the latest failure that nobody was there to see.
	Problem *Problem `json:"problem,omitempty"`
}

// Problem is a failure in the background, or one that a host was shielded from.
type Problem struct {
	At      time.Time `json:"at"`
	Message string    `json:"message"`
}

// Status reports on the store, the caller's project and its session.
func (e *Engine) Status(ctx context.Context, caller Caller, _ None) (Status, error) {
	return read(ctx, e, caller, func(g *gate) (Status, error) {
		status := Status{Home: e.config.Home, Format: store.Format, Project: g.project, Notes: map[memory.Status]int{}, Problem: e.problem()}
		why, errWhy := g.whyOff()
		status.Switched = Switched{On: why == "", WhyOff: why}
		counts, errCounts := g.tx.Counts(g.here())
		for _, count := range counts {
			if count.Level == memory.LevelTurn {
				status.Turns += count.Total
				continue
			}
			status.Notes[count.Status] += count.Total
			if count.Scope == memory.Global && count.Status == memory.StatusActive {
				status.GlobalNotes += count.Total
			}
		}
		var errBackground error
		status.Background, errBackground = g.background()
		return status, cmp.Or(errWhy, errBackground, errCounts)
	})
}

// The problem is kept in a file of its own, since the store may be what is failing.
func problemPath(home string) string { return filepath.Join(home, "problem.json") }

// ReportProblem keeps a failure for Status to show. It ignores nil, and work cut short by an exit.
func (e *Engine) ReportProblem(doing string, err error) {
	if err == nil || errors.Is(err, context.Canceled) || e.config.Resident && e.life.Err() != nil {
		return
	}
	ReportProblem(e.config.Home, e.now(), doing, err)
}

// ReportProblem keeps a failure in a home whose engine may not have opened.
func ReportProblem(home string, at time.Time, doing string, err error) {
	if data, err := json.Marshal(Problem{At: at, Message: doing + ": " + err.Error()}); err == nil {
		// There is nowhere left to report a failure of this.
		_ = atomic.WriteFile(problemPath(home), bytes.NewReader(data))
	}
}

func (e *Engine) problem() *Problem {
	var problem Problem
	data, err := os.ReadFile(problemPath(e.config.Home))
	if err != nil || json.Unmarshal(data, &problem) != nil || e.now().Sub(problem.At) > problemLifetime {
		return nil
	}
	return &problem
}
