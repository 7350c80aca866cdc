package cli

import (
	"cmp"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"bowhead/internal/engine"
	"bowhead/internal/memory"
)

func (a *app) contextCommand() *cobra.Command {
	var req engine.ContextRequest
	var session string
	cmd := &cobra.Command{
		Use:               "context PROMPT",
		Short:             "Show what an agent would be shown with a prompt",
		Args:              cobra.MinimumNArgs(1),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			req.Prompt, err = a.text(args, memory.MaxRequest)
			if err != nil {
				return err
			}
			e, caller, err := a.reach(cmd.Context())
			if err != nil {
				return err
			}
			caller.Session = session
			injection, err := e.Context(cmd.Context(), caller, req)
			if err != nil {
				return err
			}
			return a.print(injection, func(p *printer) {
				if injection.Text == "" {
					a.warn("Nothing would be shown.")
					return
				}
				p.line("%s", injection.Text)
			})
		},
	}
	cmd.Flags().StringVar(&session, "session", "", "continue this session, which is shown nothing twice (default: a new one)")
	cmd.Flags().BoolVar(&req.Compacted, "compacted", false, "the session has just been compacted")
	cmd.Flags().BoolVar(&req.Peek, "peek", false, "leave no recall record")
	return cmd
}

func (a *app) recordsCommand() *cobra.Command {
	var req engine.RecordsRequest
	cmd := &cobra.Command{
		Use:   "records",
		Short: "Show what models were shown, and why",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return run(cmd.Context(), a, engine.Service.Records, req, showRecords)
		},
	}
	cmd.Flags().StringVar(&req.Session, "session", "", "only this session's")
	cmd.Flags().IntVar(&req.Limit, "limit", 5, "most records, newest first")
	cmd.Flags().BoolVar(&req.AllProjects, "all-projects", false, "those of every project")
	return cmd
}

func showRecords(p *printer, result engine.Records) {
	if len(result.Records) == 0 {
		p.line("Nothing has been recalled here yet.")
	}
	for i, r := range result.Records {
		if i > 0 {
			p.line("")
		}
		p.line("%s  %s  %s shown  %s", r.At.Local().Format(time.DateTime), r.Kind, counted(len(r.Shown), "memory", "memories"), r.Session)
		rows := [][]string{{"Query: " + r.Query}}
		for _, hit := range r.Hits {
			score := fmt.Sprintf("%.2f/%.2f", hit.Score.Total, hit.Score.Relevance)
			rows = append(rows, []string{string(cmp.Or(hit.Missed, "shown")), hit.ID, score, result.Memories[hit.ID].Content})
		}
		p.table(rows)
	}
}
