package cli

import (
	"github.com/spf13/cobra"

	"bowhead/internal/engine"
	"bowhead/internal/memory"
)

func (a *app) forgetCommand() *cobra.Command {
	var tag string
	cmd := &cobra.Command{
		Use:   "forget ID...",
		Short: "Move memories to the trash",
		Long:  "Move memories to the trash, where `bowhead restore` finds them for 30 days.\nTheir text stays on disk until then; `bowhead erase` removes it at once.",
		Args: func(cmd *cobra.Command, args []string) error {
			if tag != "" {
				return cobra.ExactArgs(0)(cmd, args)
			}
			return cobra.MinimumNArgs(1)(cmd, args)
		},
		ValidArgsFunction: a.completeIDs(),
		RunE: func(cmd *cobra.Command, ids []string) error {
			return run(cmd.Context(), a, engine.Service.Forget, engine.ForgetRequest{IDs: ids, Tag: tag},
				changed("Moved %s to the trash; `bowhead restore` undoes that for 30 days."))
		},
	}
	cmd.Flags().StringVar(&tag, "tag", "", "forget every note here with this tag, in place of ids")
	return cmd
}

func (a *app) restoreCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "restore ID...",
		Short:             "Take memories out of the trash or the archive",
		Args:              cobra.MinimumNArgs(1),
		ValidArgsFunction: a.completeIDs(memory.StatusTrashed, memory.StatusArchived),
		RunE: func(cmd *cobra.Command, ids []string) error {
			return run(cmd.Context(), a, engine.Service.Restore, engine.IDsRequest{IDs: ids}, changed("Restored %s."))
		},
	}
}

func (a *app) reinstateCommand() *cobra.Command {
	var rollBack bool
	cmd := &cobra.Command{
		Use:   "reinstate ID...",
		Short: "Make superseded notes active again",
		Long: `Make superseded notes active again.

An earlier version of a fact becomes its current version, in one history. A note that lost a conflict
gets the conflict back. Any other note stands beside the one that replaced it.`,
		Args:              cobra.MinimumNArgs(1),
		ValidArgsFunction: a.completeIDs(memory.StatusSuperseded),
		RunE: func(cmd *cobra.Command, ids []string) error {
			req := engine.ReinstateRequest{IDs: ids, RollBack: ifGiven(cmd, "roll-back", rollBack)}
			return run(cmd.Context(), a, engine.Service.Reinstate, req, changed("Reinstated %s."))
		},
	}
	cmd.Flags().BoolVar(&rollBack, "roll-back", false, "always supersede the current version; with =false, never")
	return cmd
}
