package cli

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"bowhead/internal/engine"
	"bowhead/internal/memory"
	"bowhead/internal/worker"
)

func (a *app) dreamCommand() *cobra.Command {
	var req engine.DreamRequest
	cmd := &cobra.Command{
		Use:   "dream",
		Short: "Consolidate this project's notes now: merge, settle conflicts, close finished topics",
		Long: "Each session that has not dreamt since its last turn consolidates its own notes, and so do the notes saved outside any session.\n" +
			"It uses the chat endpoint in the settings. Without one, the dreams wait for the next run of DSH.",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return a.dream(cmd.Context(), req) },
	}
	cmd.Flags().BoolVar(&req.DryRun, "dry-run", false, "report what the model proposes, and change no memory")
	cmd.Flags().StringVar(&req.Session, "session", "", "only the session with this `id`, even if it has dreamt")
	cmd.AddCommand(a.dreamListCommand(), &cobra.Command{
		Use:   "show ID",
		Short: "Show what a dream, a selection or a reflection did",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, ids []string) error {
			if ids[0] == "" {
				return memory.Errorf(memory.Invalid, "the id is empty; see `bowhead dream list`")
			}
			return run(cmd.Context(), a, engine.Service.Dreams, engine.DreamsRequest{ID: ids[0]}, showReports)
		},
	}, &cobra.Command{
		Use:   "undo ID",
		Short: "Take back all that a dream, a selection or a reflection did",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, ids []string) error {
			return run(cmd.Context(), a, engine.Service.UndoDream, engine.IDRequest{ID: ids[0]}, showReports)
		},
	})
	return cmd
}

func (a *app) dream(ctx context.Context, req engine.DreamRequest) error {
	result, err := ask(ctx, a, engine.Service.Dream, req)
	var worked worker.Worked
	if err == nil && len(result.Reports) > 0 {
		if a.hasModel() {
			worked, err = a.work(ctx, false)
		} else {
			a.warn("No chat endpoint is set, so this waits for the next run of DSH. `bowhead dream list` shows how it went.")
		}
	}
	if err != nil {
		return err
	}
	for i, queued := range result.Reports {
		now, err := ask(ctx, a, engine.Service.Dreams, engine.DreamsRequest{ID: queued.ID})
		if err != nil {
			return err
		}
		result.Reports[i] = now.Reports[0]
		maps.Copy(result.Memories, now.Memories)
	}
	return errors.Join(a.print(result, func(p *printer) {
		showReports(p, result)
		if len(result.Reports) == 0 {
			p.line("Nothing to consolidate.")
		}
	}), a.shortfall(worked))
}

func (a *app) dreamListCommand() *cobra.Command {
	var req engine.DreamsRequest
	var kinds []string
	cmd := &cobra.Command{
		Use:   "list",
		Short: "List the reports of dreams, selections and reflections, newest first",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			for _, kind := range kinds {
				req.Kinds = append(req.Kinds, memory.Writer(kind))
			}
			return run(cmd.Context(), a, engine.Service.Dreams, req, listReports)
		},
	}
	cmd.Flags().StringSliceVar(&kinds, "kind", nil, "only these kinds: dream, selection, reflection")
	cmd.Flags().BoolVar(&req.AllProjects, "all-projects", false, "look in every project")
	cmd.Flags().IntVar(&req.Limit, "limit", 20, "most reports")
	return cmd
}

func listReports(p *printer, result engine.Reports) {
	if len(result.Reports) == 0 {
		p.line("No reports yet.")
		return
	}
	rows := [][]string{{"ID", "TIME", "KIND", "PROJECT", "CHANGES", "TOKENS", "STATE"}}
	for _, r := range result.Reports {
		rows = append(rows, []string{
			r.ID, r.At.Local().Format(time.DateTime), kindOf(r), r.Project, strconv.Itoa(len(r.Changes)), strconv.Itoa(r.Tokens), stateOf(r),
		})
	}
	p.table(rows)
}

func kindOf(r engine.Report) string {
	if r.DryRun {
		return string(r.Kind) + " (dry run)"
	}
	return string(r.Kind)
}

func stateOf(r engine.Report) string {
	if r.Failure != "" {
		return string(r.State) + ": " + r.Failure
	}
	return string(r.State)
}

func showReports(p *printer, result engine.Reports) {
	for _, r := range result.Reports {
		p.line("%s %s, %s: %s", kindOf(r), r.ID, cmp.Or(r.Session, "notes outside any session"), stateOf(r))
		if r.State != memory.ReportWaiting {
			p.line("%s, %s, %d tokens", counted(len(r.Changes), "change", "changes"), counted(r.Calls, "call", "calls"), r.Tokens)
		}
		var rows [][]string
		row := func(label, id string) {
			text := "(gone)"
			if m, ok := result.Memories[id]; ok {
				text = m.Content
			} else if id == "" {
				text = "(a new note)"
			}
			rows = append(rows, []string{label, id, text})
		}
		for _, change := range r.Changes {
			row(string(change.Action), change.Note)
			relation := "  replaces"
			if change.Action == memory.ChangeLink || change.Action == memory.ChangeSeparate {
				relation = "  and"
			}
			for _, id := range change.Others {
				row(relation, id)
			}
			if change.Stayed {
				rows = append(rows, []string{"↳ Not undone: it was a confirmation, or the note has changed since."})
			}
		}
		p.table(rows)
		for _, reason := range slices.Sorted(maps.Keys(r.Refused)) {
			p.line("Refused %s: %s", counted(r.Refused[reason], "proposal", "proposals"), reason)
		}
	}
}
