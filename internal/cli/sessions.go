package cli

import (
	"cmp"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"bowhead/internal/engine"
	"bowhead/internal/memory"
	"bowhead/internal/sessions"
)

const dayAndMinute = "2006-01-02 15:04"

func (a *app) sessionsCommand() *cobra.Command {
	var req engine.SessionsRequest
	cmd := &cobra.Command{
		Use:   "sessions",
		Short: "List this project's sessions, latest first",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return run(cmd.Context(), a, engine.Service.Sessions, req, showSessions)
		},
	}
	cmd.Flags().BoolVar(&req.AllProjects, "all-projects", false, "those of every project")
	cmd.Flags().IntVar(&req.Limit, "limit", 50, "most sessions")
	cmd.Flags().IntVar(&req.Offset, "offset", 0, "sessions to skip")
	cmd.AddCommand(&cobra.Command{
		Use:               "show ID",
		Short:             "Show a session's episodes, with their files, errors and fixes",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error {
			return run(cmd.Context(), a, engine.Service.Session, engine.IDRequest{ID: args[0]}, showSession)
		},
	})
	return cmd
}

func showSessions(p *printer, result engine.Sessions) {
	if len(result.Sessions) == 0 {
		p.line("No session here yet. `bowhead setup` connects an agent, and `bowhead import --found` brings in past ones.")
		return
	}
	rows := [][]string{{"ID", "STARTED", "AGENT", "BRANCH", "EPISODES", "TITLE"}}
	for _, s := range result.Sessions {
		rows = append(rows, []string{
			s.ID, s.StartedAt.Local().Format(dayAndMinute), cmp.Or(s.Agent, "-"), cmp.Or(s.Branch, "-"), strconv.Itoa(s.Episodes), s.Title,
		})
	}
	p.table(rows)
}

func showSession(p *printer, detail engine.SessionDetail) {
	s := detail.Session
	p.fields([2]string{"Session", s.ID}, [2]string{"Started", s.StartedAt.Local().Format(dayAndMinute)}, [2]string{"Agent", s.Agent})
	for _, e := range detail.Episodes {
		p.line("\n%s", strings.TrimSpace(e.ID+"  "+e.StartedAt.Local().Format(dayAndMinute)+"  "+e.Branch))
		p.line("%s", indented(e.Account()))
	}
}

func indented(text string) string { return "  " + strings.ReplaceAll(text, "\n", "\n  ") }

func (a *app) blameCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "blame FILE[:LINE]",
		Short: "Show the episodes that wrote a file's lines, and why",
		Long: "Show the episodes that wrote the lines which are in FILE now, the latest first. It goes by the lines\n" +
			"themselves, so it follows them through renames, moves and squash merges.",
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			file, line := sessions.SplitLine(args[0])
			if line == 0 && file != args[0] {
				return memory.Errorf(memory.Invalid, "lines count from 1; give a later one, or the file alone")
			}
			file, err := filepath.Abs(file)
			if err != nil {
				return err
			}
			return run(cmd.Context(), a, engine.Service.Blame, engine.BlameRequest{File: file, Line: line}, showBlamed)
		},
	}
}

func showBlamed(p *printer, result engine.Blamed) {
	if result.Count == 0 {
		p.line("No episode is known to have written that. Short lines, and changes made by hand or by a script, leave no trace.")
	}
	for i, entry := range result.Entries {
		if i > 0 {
			p.line("")
		}
		p.line("%s  %s  %s\n%s", entry.ID, entry.Date, entry.Span(), indented(entry.Content))
	}
}
