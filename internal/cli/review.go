package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"bowhead/internal/engine"
)

func (a *app) reviewCommand() *cobra.Command {
	var req engine.ReviewRequest
	cmd := &cobra.Command{
		Use:   "review",
		Short: "List conflicts, agents' writes to approve, and notes that may be out of date",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return run(cmd.Context(), a, engine.Service.Review, req, showReview)
		},
	}
	cmd.Flags().BoolVar(&req.AllProjects, "all-projects", false, "look in every project")
	cmd.AddCommand(
		a.decideCommand("approve", "Accept agents' writes, offered rules and models' replacements", "Approved %s.", true),
		a.decideCommand("reject", "Turn down agents' writes, offered rules and models' replacements", "Rejected %s.", false),
		a.settleCommand(),
	)
	return cmd
}

func (a *app) decideCommand(name, short, what string, approve bool) *cobra.Command {
	return &cobra.Command{
		Use:               name + " ID...",
		Short:             short,
		Args:              cobra.MinimumNArgs(1),
		ValidArgsFunction: a.completeIDs(),
		RunE: func(cmd *cobra.Command, ids []string) error {
			return run(cmd.Context(), a, engine.Service.Decide, engine.DecideRequest{IDs: ids, Approve: approve}, func(p *printer, decided engine.Entries) {
				changed(what)(p, decided)
				for _, e := range decided.Entries {
					for _, other := range e.Conflicts {
						p.line("%s may conflict with %s; `bowhead review` shows both.", e.ID, other)
					}
				}
			})
		},
	}
}

func (a *app) settleCommand() *cobra.Command {
	var both bool
	cmd := &cobra.Command{
		Use:               "settle KEEP OTHER",
		Short:             "End a conflict: the note KEEP supersedes the note OTHER",
		Args:              cobra.ExactArgs(2),
		ValidArgsFunction: a.completeIDs(),
		RunE: func(cmd *cobra.Command, ids []string) error {
			req := engine.SettleRequest{Keep: ids[0], Other: ids[1], Both: both}
			return run(cmd.Context(), a, engine.Service.Settle, req, changed("Settled the conflict between %s."))
		},
	}
	cmd.Flags().BoolVar(&both, "both", false, "both hold, so only remove the link")
	return cmd
}

func showReview(p *printer, review engine.Review) {
	var conflicts []engine.Entry
	for _, conflict := range review.Conflicts {
		conflict.Earlier.Notices = nil
		conflicts = append(conflicts, conflict.Earlier, conflict.Later)
	}
	for i, e := range review.Writes {
		review.Writes[i].Notices = []string{askedFor(e)}
	}
	var replaced []engine.Entry
	for _, pair := range review.Replaced {
		pair.Earlier.Notices = []string{"Replaced by " + pair.Later.ID + ": " + pair.Later.Content}
		replaced = append(replaced, pair.Earlier)
	}
	section := func(title string, entries []engine.Entry) {
		if len(entries) > 0 {
			p.line("%s", title)
			p.entries(entries, false)
			p.line("")
		}
	}
	section("Possible conflicts (bowhead review settle KEEP OTHER [--both]):", conflicts)
	section("Agents' writes (bowhead review approve|reject ID):", review.Writes)
	section("Corrections that you made in two sessions; make them rules? (bowhead review approve|reject ID):", review.Offers)
	section("Judged by a model to be replaced (bowhead review approve|reject ID):", replaced)
	section("Rules from abandoned branches; keep them? (bowhead review approve|reject ID):", review.Abandoned)
	section("Cited files have changed (bowhead confirm|edit|mark outdated ID):", review.Changed)
	section("Fading (bowhead confirm|pin ID):", review.Fading)
	if len(slices.Concat(conflicts, review.Writes, review.Offers, replaced, review.Abandoned, review.Changed, review.Fading)) == 0 {
		p.line("Nothing needs a decision.")
	}
	for _, project := range review.Unchecked {
		p.line("The files of %s cannot be checked from here, for %s.", project.Project, counted(project.Notes, "note", "notes"))
	}
}

func askedFor(e engine.Entry) string {
	if !e.Review.Held {
		return "In effect."
	}
	var asked []string
	if e.Review.Global {
		asked = append(asked, "to be global")
	}
	if e.Review.Level != "" {
		asked = append(asked, "for level "+string(e.Review.Level))
	}
	if e.Review.Pinned {
		asked = append(asked, "to be pinned")
	}
	if len(e.Review.Supersedes) > 0 {
		asked = append(asked, "to replace "+strings.Join(e.Review.Supersedes, " and "))
	}
	return "Held. It asks " + strings.Join(asked, ", ") + "."
}
