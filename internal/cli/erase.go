package cli

import (
	"context"
	"fmt"
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"bowhead/internal/engine"
	"bowhead/internal/memory"
)

const outOfReach = "DSH's own session logs, exports and copies made outside Bowhead are beyond its reach."

func (a *app) eraseCommand() *cobra.Command {
	var req engine.EraseRequest
	var yes bool
	cmd := &cobra.Command{
		Use:   "erase [ID...]",
		Short: "Remove memories for good, from every file",
		Long: `Remove memories for good, with all their versions, the turns that they came from and the recall
records that name them: from the database, the index and every backup. Nothing undoes this.
` + outOfReach,
		Example: `  bowhead erase 01k3x9
  bowhead erase --matching "Project Heron" --all-projects --dry-run
  bowhead erase --project shop --whole-project`,
		ValidArgsFunction: a.completeIDs(),
		RunE: func(cmd *cobra.Command, ids []string) (err error) {
			req.IDs = ids
			req.Matching, err = a.text([]string{req.Matching}, memory.MaxQuery)
			if err != nil {
				return err
			}
			if !yes && !req.DryRun {
				preview := req
				preview.DryRun = true
				planned, err := ask(cmd.Context(), a, engine.Service.Erase, preview)
				if err != nil {
					return err
				}
				if err := a.agree(cmd.Context(), func(p *printer) { showErased(p, planned) }, "Erase for good, from the backups too?"); err != nil {
					return err
				}
			}
			return run(cmd.Context(), a, engine.Service.Erase, req, showErased)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&req.Tag, "tag", "", "erase the notes with this tag")
	flags.StringVar(&req.Matching, "matching", "", "erase what holds this `text`, in any letter case; - reads it from standard input")
	flags.StringVar(&req.Session, "session", "", "erase what this session said and wrote")
	flags.BoolVar(&req.AllProjects, "all-projects", false, "look for --tag and --matching in every project")
	flags.BoolVar(&req.WholeProject, "whole-project", false, "erase this project, or the one that --project names, and all that it holds")
	flags.BoolVar(&req.DryRun, "dry-run", false, "show what would go, and change nothing")
	flags.BoolVarP(&yes, "yes", "y", false, "do not ask")
	return cmd
}

func showErased(p *printer, e engine.Erased) {
	what := fmt.Sprintf("%s, %s and %s", counted(e.Notes, "note", "notes"), counted(e.Turns, "turn", "turns"),
		counted(e.Records, "recall record", "recall records"))
	if e.Project != "" {
		what = "project " + e.Project + ", with " + what
	}
	switch {
	case e.DryRun:
		p.entries(e.Entries, false)
		p.line("This would erase %s.", what)
	case e.Count+e.Records+e.Backups+e.Queued == 0 && e.Project == "":
		p.line("Nothing matched, so nothing was erased.")
	default:
		p.line("Erased %s, and cleaned %s.\n%s", what, counted(e.Backups, "backup", "backups"), outOfReach)
	}
	if e.Queued > 0 {
		p.line("That includes what is in %s for a team server.", counted(e.Queued, "write that waits", "writes that wait"))
	}
	if e.Elsewhere > 0 {
		p.line("Other projects hold %d more; --all-projects includes them.", e.Elsewhere)
	}
	showUnreached(p, e.Scrubbed)
}

func showUnreached(p *printer, s engine.Scrubbed) {
	for _, path := range s.Unreached {
		p.line("%s is damaged and may still hold the text; delete it once you no longer need it.", path)
	}
}

// agree shows what is about to happen and asks the person at the terminal. Without one it refuses.
func (a *app) agree(ctx context.Context, show func(*printer), question string) error {
	var p printer
	p.width, _, _ = term.GetSize(int(os.Stderr.Fd()))
	show(&p)
	fmt.Fprint(a.stderr, p.text.String())
	if !onTerminal(a.stdin) {
		return memory.Errorf(memory.Invalid, "nothing was changed, since there is no terminal to ask at; add --yes to go ahead")
	}
	if !a.answersYes(ctx, question) {
		return memory.Errorf(memory.Invalid, "nothing was changed")
	}
	return nil
}
