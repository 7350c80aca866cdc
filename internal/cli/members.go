package cli

import (
	"cmp"
	"strings"

	"github.com/spf13/cobra"

	"bowhead/internal/engine"
	"bowhead/internal/memory"
)

func (a *app) memberCommand() *cobra.Command {
	list := &cobra.Command{
		Use: "list", Short: "List the project's members", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return run(cmd.Context(), a, engine.Service.Members, engine.MembersRequest{}, showMembers)
		},
	}
	var role string
	add := &cobra.Command{
		Use: "add USER", Short: "Share the project with a user, or change their role", Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			req := engine.SetMemberRequest{Account: args[0], Role: cmp.Or(role, string(memory.RoleWriter))}
			return run(cmd.Context(), a, engine.Service.SetMember, req, func(p *printer, result engine.Members) {
				showMembers(p, result)
				p.line("A new member runs `bowhead project join %s` in their own copy.", result.Project.ID)
			})
		},
	}
	add.Flags().StringVar(&role, "role", "", "reader, writer or admin (default writer)")
	remove := &cobra.Command{
		Use: "remove USER", Short: "Take a user out of the project; their notes stay", Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return run(cmd.Context(), a, engine.Service.SetMember, engine.SetMemberRequest{Account: args[0]}, showMembers)
		},
	}
	return parent("member", "Share a project on a team server", list, add, remove)
}

func showMembers(p *printer, result engine.Members) {
	p.line("Project %s (%s)", result.Project.Name, result.Project.ID)
	rows := [][]string{{"USER", "ROLE"}}
	for _, member := range result.Members {
		rows = append(rows, []string{member.Account, string(member.Role)})
	}
	p.table(rows)
}

func (a *app) joinCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "join [PROJECT]",
		Short:             "Make this folder part of a project that is shared with you",
		Long:              "Make this folder part of a project that is shared with you: by default, the one with the same Git remote.",
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: a.completeProjects,
		RunE: func(cmd *cobra.Command, args []string) error {
			req := engine.MembersRequest{Project: strings.Join(args, "")}
			return run(cmd.Context(), a, engine.Service.Join, req, func(p *printer, joined engine.Joined) {
				p.line("This folder belongs to %s (%s), where you are %s.", joined.Project.Name, joined.Project.ID, cmp.Or(joined.Role, memory.RoleAdmin))
				if joined.Earlier != nil {
					p.line("Your earlier notes stay private in %s. To share them: bowhead project merge %[1]s %s", joined.Earlier.ID, joined.Project.ID)
				}
			})
		},
	}
}
