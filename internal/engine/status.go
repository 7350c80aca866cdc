package engine

import (
	"context"
	"fmt"

	"bowhead/internal/background"
	"bowhead/internal/care"
	"bowhead/internal/gate"
	"bowhead/internal/memory"
	"bowhead/internal/problem"
	"bowhead/internal/store"
	"bowhead/internal/team"
)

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
	GlobalNotes int `json:"global_notes"`
	Turns       int `json:"turns"`
	// OverLimit counts the turns, in every project, that the next write drops because of maxTurns. It is for an operator.
	OverLimit  int         `json:"over_limit,omitempty"`
	Background Background  `json:"background"`
	Model      ModelStatus `json:"model"`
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

// Status reports on the store, the caller's project and its session.
func (e *Engine) Status(ctx context.Context, caller Caller, _ None) (Status, error) {
	return gate.Read(ctx, e.gate, caller, func(tx *gate.Tx) (Status, error) {
		status := Status{Format: store.Format, Project: tx.Project(), Notes: map[memory.Status]int{}}
		if err := addStanding(tx, &status); err != nil {
			return status, err
		}
		if tx.RequireOperator("see the server's paths and failures") != nil && tx.Caller().Account != "" {
			status.Home, status.Problem = "", nil
		}
		why, err := tx.WhyOff()
		if err != nil {
			return status, err
		}
		status.Switched = Switched{On: why == "", WhyOff: why}
		counts, err := tx.Counts(tx.Here())
		if err != nil {
			return status, err
		}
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
		status.Background, err = background.StateOf(tx)
		if err != nil {
			return status, err
		}
		status.Model, err = tx.ModelStatus()
		return status, err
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
func addStanding(tx *gate.Tx, status *Status) error {
	operator, err := tx.IsOperator()
	if err != nil {
		return err
	}
	if operator {
		status.Home, status.Problem = tx.Home(), problem.Last(tx.Home(), tx.Now())
		status.OverLimit, err = care.OverLimit(tx)
		if err != nil {
			return err
		}
	}
	offers, err := team.OffersFor(tx)
	status.Account, status.Role, status.Offers = tx.Caller().Account, tx.Role(tx.Project().ID), offers
	return err
}
