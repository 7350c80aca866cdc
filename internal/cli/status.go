package cli

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"bowhead/internal/engine"
	"bowhead/internal/memory"
)

func (a *app) statusCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "status",
		Short: "Show the state of the store and of this project",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			service, caller, err := a.reach(cmd.Context())
			if err != nil {
				return err
			}
			status, err := service.Status(cmd.Context(), caller, engine.None{})
			if err != nil {
				return err
			}
			here := statusHere{status, caller.Place.ExcludedBy}
			return a.print(here, func(p *printer) { showStatus(p, here) })
		},
	}
}

// statusHere adds what only this machine knows.
type statusHere struct {
	engine.Status
	// ExcludedBy is the rule in `exclude` that fits the folder.
	ExcludedBy string `json:"excluded_by,omitempty"`
}

func showStatus(p *printer, s statusHere) {
	notes := []string{fmt.Sprintf("%d active (%d global)", s.Notes[memory.StatusActive], s.GlobalNotes)}
	for _, status := range memory.Statuses()[1:] {
		if s.Notes[status] > 0 {
			notes = append(notes, fmt.Sprintf("%d %s", s.Notes[status], status))
		}
	}
	var problem string
	if s.Problem != nil {
		problem = s.Problem.At.Local().Format(time.DateTime) + " " + s.Problem.Message
	}
	p.fields(append([][2]string{
		{"Store", s.Home},
		{"Project", s.Project.Name + " " + string(s.Project.ID)},
		{"Memory", cmp.Or(s.WhyOff, "on")},
		{"Excluded by", s.ExcludedBy},
		{"Notes", strings.Join(notes, ", ")},
		{"Turns", strconv.Itoa(s.Turns)},
		{"Background", s.Background.String()},
		{"Recall", s.Model.String()},
		{"Last problem", problem},
	}, s.Team()...)...)
}
