package cli

import (
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"bowhead/internal/engine"
	"bowhead/internal/memory"
)

func (a *app) projectCommand() *cobra.Command {
	list := &cobra.Command{
		Use:   "list",
		Short: "List the projects",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return run(cmd.Context(), a, engine.Service.Projects, engine.None{}, showProjects)
		},
	}
	rename := &cobra.Command{
		Use:               "rename PROJECT NAME",
		Short:             "Change what a project is called",
		Args:              cobra.ExactArgs(2),
		ValidArgsFunction: a.completeProjects,
		RunE: func(cmd *cobra.Command, args []string) error {
			req := engine.RenameRequest{Project: args[0], Name: args[1]}
			return run(cmd.Context(), a, engine.Service.RenameProject, req, func(p *printer, renamed memory.Project) {
				p.line("%s is now called %s.", renamed.ID, renamed.Name)
			})
		},
	}
	merge := &cobra.Command{
		Use:               "merge FROM INTO",
		Short:             "Make two projects one",
		Long:              "Move all of FROM's memories to INTO, which FROM's folders then belong to.",
		Args:              cobra.ExactArgs(2),
		ValidArgsFunction: a.completeProjects,
		RunE: func(cmd *cobra.Command, args []string) error {
			return run(cmd.Context(), a, engine.Service.MergeProjects, engine.MergeRequest{From: args[0], Into: args[1]}, showMoved)
		},
	}
	cmd := parent("project", "List, rename and merge projects, and move notes between them", list, rename, merge, a.moveCommand(), a.joinCommand())
	cmd.RunE = list.RunE
	return cmd
}

func (a *app) moveCommand() *cobra.Command {
	var to string
	cmd := &cobra.Command{
		Use:               "move ID...",
		Short:             "Move notes, with their versions, to another project",
		Args:              cobra.MinimumNArgs(1),
		ValidArgsFunction: a.completeIDs(),
		RunE: func(cmd *cobra.Command, ids []string) error {
			return run(cmd.Context(), a, engine.Service.Move, engine.MoveRequest{IDs: ids, To: to}, showMoved)
		},
	}
	cmd.Flags().StringVar(&to, "to", "", "a project's name or id, or global (default: the working directory's project)")
	completeWith(cmd, "to", a.completeProjects)
	return cmd
}

func showMoved(p *printer, result engine.Moved) {
	p.line("Moved %s.", counted(result.Moved, "memory", "memories"))
}

func showProjects(p *printer, listed engine.Projects) {
	if len(listed.Projects) == 0 {
		p.line("No project has a memory yet.")
		return
	}
	rows := [][]string{{"ID", "NAME", "NOTES", "TURNS", "KNOWN BY"}}
	for _, project := range listed.Projects {
		name := project.Name
		if project.Current {
			name += " (here)"
		}
		var marks []string
		for _, mark := range project.Marks {
			marks = append(marks, string(mark))
		}
		rows = append(rows, []string{string(project.ID), name, strconv.Itoa(project.Notes), strconv.Itoa(project.Turns), strings.Join(marks, " ")})
	}
	p.table(rows)
}
