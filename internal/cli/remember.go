package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"bowhead/internal/engine"
	"bowhead/internal/memory"
)

func (a *app) rememberCommand() *cobra.Command {
	var req engine.RememberRequest
	var global bool
	var importance int
	cmd := &cobra.Command{
		Use:   "remember TEXT",
		Short: "Keep a note",
		Long: `Keep a note in this project. "-" reads it from standard input.

Saying the same thing again confirms the note that is there. A shared --key, --supersedes, or another
value with a sign of change ("is now", "改成") replaces the earlier version, which stays in the history.`,
		Example: `  bowhead remember "Run the tests with make check."
  bowhead remember --key region "The region is eu-west-1."
  bowhead remember --level user "I prefer short answers."`,
		Args:              cobra.MinimumNArgs(1),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			req.Content, err = a.text(args, memory.MaxNote)
			if err != nil {
				return err
			}
			req.Global, req.Importance = ifGiven(cmd, "global", global), &importance
			return run(cmd.Context(), a, engine.Service.Remember, req, showRemembered)
		},
	}
	flags := cmd.Flags()
	flags.StringArrayVar(&req.Tags, "tag", nil, "a tag, which weighs more than content in a search (repeatable)")
	flags.StringVar((*string)(&req.Level), "level", "", "soul, user, rules, project, fact (the default), lesson or topic")
	flags.StringVar(&req.Key, "key", "", "name of a fact that may change; a later note with this key replaces this one")
	flags.BoolVar(&req.Pinned, "pin", false, "never fade, and open every session")
	flags.BoolVar(&global, "global", false, "keep it for every project (the default for soul and user)")
	flags.StringArrayVar(&req.Supersedes, "supersedes", nil, "id of a note that this one replaces (repeatable)")
	flags.StringVar(&req.Title, "title", "", "a short name")
	flags.StringArrayVar(&req.Keywords, "keyword", nil, "another word to find it by (repeatable)")
	flags.StringArrayVar(&req.Labels, "label", nil, "a group inside the project (repeatable)")
	flags.IntVar(&importance, "importance", 1, "0 to 4")
	flags.StringVar(&req.Subcategory, "subcategory", "", "for level project: overview, structure, decisions, quotes, ops or todo")
	flags.StringVar(&req.Goal, "goal", "", "a topic's goal")
	completeWith(cmd, "level", choices(memory.NoteLevels()...))
	completeWith(cmd, "supersedes", a.completeIDs())
	return cmd
}

// ifGiven returns a flag's value, or nil if the command line does not have the flag.
func ifGiven[T any](cmd *cobra.Command, flag string, value T) *T {
	if cmd.Flags().Changed(flag) {
		return &value
	}
	return nil
}

func showRemembered(p *printer, saved engine.Remembered) {
	if saved.Merged {
		p.line("Already known as %s; confirmed it.", saved.ID)
	} else {
		p.line("Remembered as %s in %s.", saved.ID, saved.Entry.Project)
	}
	for _, other := range saved.Related {
		relation := "May conflict with"
		if slices.Contains(saved.Superseded, other.ID) {
			relation = "Replaces"
		} else if slices.Contains(saved.Close, other.ID) {
			relation = "Is close to"
		}
		p.table([][]string{{relation + " " + other.ID + ":", other.Content}})
	}
	p.redacted(saved.Redacted)
}

func (p *printer) redacted(kinds engine.Redacted) {
	if len(kinds) > 0 {
		p.line("A secret was left out: %s.", strings.Join(kinds, ", "))
	}
}
