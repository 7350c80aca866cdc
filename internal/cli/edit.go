package cli

import (
	"context"

	"github.com/spf13/cobra"

	"bowhead/internal/engine"
	"bowhead/internal/memory"
)

func (a *app) update(ctx context.Context, ids []string, patch engine.Patch, what string) error {
	return run(ctx, a, engine.Service.Update, engine.UpdateRequest{IDs: ids, Patch: patch}, func(p *printer, updated engine.Updated) {
		changed(what)(p, updated.Entries)
		p.redacted(updated.Redacted)
	})
}

func (a *app) editCommand() *cobra.Command {
	var to memory.Memory
	var global bool
	cmd := &cobra.Command{
		Use:   "edit ID [TEXT]",
		Short: "Change a note's text or fields",
		Long: `Change a note. It keeps its id, and its old text stays in the history. "-" reads the text from
standard input. A list flag replaces the whole list, and an empty value clears it.`,
		Example:           `  bowhead edit 01kd7 "The region is eu-west-2." --tag infra`,
		Args:              cobra.MinimumNArgs(1),
		ValidArgsFunction: a.completeIDs(),
		RunE: func(cmd *cobra.Command, args []string) error {
			patch := engine.Patch{
				Level: to.Level, Status: to.Status, Global: ifGiven(cmd, "global", global),
				Title: ifGiven(cmd, "title", to.Title), Tags: ifGiven(cmd, "tag", to.Tags),
				Keywords: ifGiven(cmd, "keyword", to.Keywords), Labels: ifGiven(cmd, "label", to.Labels),
				Importance: ifGiven(cmd, "importance", to.Importance), Subcategory: ifGiven(cmd, "subcategory", to.Subcategory),
				Goal: ifGiven(cmd, "goal", to.Goal), Key: ifGiven(cmd, "key", to.Key),
			}
			if len(args) > 1 {
				content, err := a.text(args[1:], memory.MaxNote)
				if err != nil {
					return err
				}
				patch.Content = &content
			}
			return a.update(cmd.Context(), args[:1], patch, "Changed %s.")
		},
	}
	flags := cmd.Flags()
	flags.StringVar((*string)(&to.Level), "level", "", "soul, user, rules, project, fact, lesson or topic")
	flags.StringVar((*string)(&to.Status), "status", "", "active, stale (finished) or archived")
	flags.BoolVar(&global, "global", false, "move it to the global scope; --global=false moves it to this project")
	flags.StringVar(&to.Title, "title", "", "a short name")
	flags.StringArrayVar(&to.Tags, "tag", nil, "a tag (repeatable)")
	flags.StringArrayVar(&to.Keywords, "keyword", nil, "another word to find it by (repeatable)")
	flags.StringArrayVar(&to.Labels, "label", nil, "a group inside the project (repeatable)")
	flags.IntVar(&to.Importance, "importance", 0, "0 to 4")
	flags.StringVar(&to.Subcategory, "subcategory", "", "overview, structure, decisions, quotes, ops or todo")
	flags.StringVar(&to.Goal, "goal", "", "a topic's goal")
	flags.StringVar(&to.Key, "key", "", "name of the fact")
	completeWith(cmd, "level", choices(memory.NoteLevels()...))
	completeWith(cmd, "status", choices(memory.StatusActive, memory.StatusStale, memory.StatusArchived))
	return cmd
}

// patchCommand returns a command that applies one fixed patch to the notes that it is given.
func (a *app) patchCommand(name, short, what string, patch engine.Patch) *cobra.Command {
	return &cobra.Command{
		Use:               name + " ID...",
		Short:             short,
		Args:              cobra.MinimumNArgs(1),
		ValidArgsFunction: a.completeIDs(),
		RunE:              func(cmd *cobra.Command, ids []string) error { return a.update(cmd.Context(), ids, patch, what) },
	}
}

func (a *app) pinCommand() *cobra.Command {
	return a.patchCommand("pin", "Keep notes from fading, and open every session with them", "Pinned %s.", engine.Patch{Pinned: new(true)})
}

func (a *app) unpinCommand() *cobra.Command {
	return a.patchCommand("unpin", "Let pinned notes fade again", "Unpinned %s.", engine.Patch{Pinned: new(false)})
}

func (a *app) confirmCommand() *cobra.Command {
	return a.patchCommand("confirm", "Say that notes still hold, which makes them fresh", "Confirmed %s.",
		engine.Patch{Verdict: memory.VerdictConfirmed})
}

func (a *app) markCommand() *cobra.Command {
	return parent("mark", "Mark notes wrong or outdated",
		a.patchCommand("wrong", "Move notes that were never true to the trash", "Moved %s to the trash.",
			engine.Patch{Verdict: memory.VerdictWrong}),
		a.patchCommand("outdated", "Stop injecting notes that no longer hold; a search still finds them, marked", "Marked %s outdated.",
			engine.Patch{Verdict: memory.VerdictOutdated}),
	)
}
