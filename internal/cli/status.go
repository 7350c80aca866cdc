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
			return run(cmd.Context(), a, engine.Service.Status, engine.None{}, showStatus)
		},
	}
}

func showStatus(p *printer, s engine.Status) {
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
		{"Notes", strings.Join(notes, ", ")},
		{"Turns", strconv.Itoa(s.Turns)},
		{"Background", s.Background.String()},
		{"Recall", s.Model.String()},
		{"Last problem", problem},
	}, s.Team()...)...)
}
