package engine

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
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
	GlobalNotes int         `json:"global_notes"`
	Turns       int         `json:"turns"`
	Background  Background  `json:"background"`
	Model       ModelStatus `json:"model"`
	// Problem is the latest failure that nobody was there to see.
	Problem *Problem `json:"problem,omitempty"`

	// Account and Role are the caller's, on a team server.
	Account string      `json:"user,omitempty"`
	Role    memory.Role `json:"role,omitempty"`
	// Offers are shared projects that fit the caller's folder, and that it has not joined.
	Offers []memory.Project `json:"offers,omitempty"`
	// Refused counts the queued writes that the server would not do. A client fills it in.
	Refused int `json:"refused,omitempty"`
}

// Problem is a failure in the background, or one that a host was shielded from.
type Problem struct {
	At      time.Time `json:"at"`
	Message string    `json:"message"`
}

// Status reports on the store, the caller's project and its session.
func (e *Engine) Status(ctx context.Context, caller Caller, _ None) (Status, error) {
	return read(ctx, e, caller, func(g *gate) (Status, error) {
		status := Status{Format: store.Format, Project: g.project, Notes: map[memory.Status]int{}}
		errTeam := g.addStanding(&status)
		if g.requireOperator("see the server's paths and failures") != nil && g.caller.Account != "" {
			status.Home, status.Problem = "", nil
		}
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
		var errModel error
		status.Model, errModel = g.modelStatus()
		return status, cmp.Or(errTeam, errModel, errWhy, errBackground, errCounts)
	})
}

// Team returns what a member of a team server should know, as names and values, some of them empty.
func (s Status) Team() [][2]string {
	fields := [][2]string{{"User", s.Account}, {"Role", string(s.Role)}}
	for _, p := range s.Offers {
		fields = append(fields, [2]string{"Shared with you", fmt.Sprintf("%s; `bowhead project join %s` uses it here", p.Name, p.ID)})
	}
	if s.Refused > 0 {
		fields = append(fields, [2]string{"Refused writes", fmt.Sprintf("%d; see `bowhead queue`", s.Refused)})
	}
	return fields
}

// addStanding says who the caller is here. The server's own folder and failures are for its operators.
func (g *gate) addStanding(status *Status) error {
	operator, errOperator := g.isOperator()
	if operator {
		status.Home, status.Problem = g.engine.config.Home, LastProblem(g.engine.config.Home, g.now)
	}
	offers, errOffers := g.offers()
	status.Account, status.Role, status.Offers = g.caller.Account, g.roles[g.project.ID], offers
	return cmp.Or(errOperator, errOffers)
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

// LastProblem returns the failure that a home keeps, if it is recent.
func LastProblem(home string, now time.Time) *Problem {
	var problem Problem
	data, err := os.ReadFile(problemPath(home))
	if err != nil || json.Unmarshal(data, &problem) != nil || now.Sub(problem.At) > problemLifetime {
		return nil
	}
	return &problem
}
