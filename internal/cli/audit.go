package cli

import (
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"bowhead/internal/care"
	"bowhead/internal/engine"
	"bowhead/internal/memory"
)

func (a *app) auditCommand() *cobra.Command {
	var req engine.AuditRequest
	var writers []string
	var since, until string
	cmd := &cobra.Command{
		Use:   "audit",
		Short: "List who changed what, and when",
		Long:  "List the log of changes, newest first, deletions included.\nThe log holds no text: the last column shows each memory as it is now.",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			req.Writers = named[memory.Writer](writers)
			req.Since, err = a.parseTime("since", since, false)
			if err != nil {
				return err
			}
			req.Until, err = a.parseTime("until", until, true)
			if err != nil {
				return err
			}
			return run(cmd.Context(), a, engine.Service.Audit, req, showAudit)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&req.ID, "id", "", "only changes to this memory, even one that is gone")
	flags.StringVar(&req.Session, "session", "", "only changes by this session")
	flags.StringSliceVar(&req.Actions, "action", nil, "only these actions, such as forget,erase,drop")
	flags.StringSliceVar(&writers, "writer", nil, "only these writers, such as user,agent,dream")
	flags.StringVar(&req.Author, "author", "", "only changes by this `account` of a team server")
	flags.StringVar(&since, "since", "", "only changes from this day or `time` on")
	flags.StringVar(&until, "until", "", "only changes up to this day or `time`")
	flags.BoolVar(&req.AllProjects, "all-projects", false, "list every project")
	flags.IntVar(&req.Limit, "limit", 50, "most entries, up to 1000")
	flags.IntVar(&req.Offset, "offset", 0, "entries to skip")
	completeWith(cmd, "action", choices(care.AuditActions()...))
	completeWith(cmd, "writer", choices(memory.Writers()...))
	cmd.AddCommand(a.verifyCommand(), &cobra.Command{
		Use:   "head",
		Short: "Print the log's head, to keep somewhere else",
		Long:  "Print the log's head. Keep it where this machine cannot change it;\n`bowhead audit verify --head HEAD` then shows whether the log up to there was rewritten.",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return run(cmd.Context(), a, engine.Service.AuditHead, engine.None{}, func(p *printer, h engine.AuditHead) { p.line("%s", h.Head) })
		},
	})
	return cmd
}

func showAudit(p *printer, audit engine.Audit) {
	if audit.Count == 0 {
		p.line("No changes to show; --all-projects lists those of other projects too.")
		return
	}
	rows := [][]string{{"ENTRY", "TIME", "ACTION", "BY", "SESSION", "PROJECT", "SUBJECT", "NOW READS"}}
	for _, e := range audit.Entries {
		rows = append(rows, []string{
			strconv.FormatInt(e.Seq, 10), e.At.Local().Format(time.DateTime), e.Action,
			strings.TrimSpace(string(e.Writer) + " " + e.Author), e.Session, e.Project, e.Subject, e.Content,
		})
	}
	p.table(rows)
	if audit.Count < audit.Total {
		p.line("%d of %d; --limit and --offset list more.", audit.Count, audit.Total)
	}
}

func (a *app) verifyCommand() *cobra.Command {
	var req engine.VerifyRequest
	cmd := &cobra.Command{
		Use:   "verify",
		Short: "Check the log, and every memory against it",
		Long: `Find an edited, removed or reordered entry, and a memory changed behind the log's back.
Someone who can write to the store can also rewrite the whole log to fit; only --head shows that.
The exit code is 6 if the check fails.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			req.Head, err = a.text([]string{req.Head}, memory.MaxName)
			if err != nil {
				return err
			}
			if cmd.Flags().Changed("head") && strings.TrimSpace(req.Head) == "" {
				return memory.Errorf(memory.Invalid, "--head is empty; give what `bowhead audit head` printed")
			}
			result, err := ask(cmd.Context(), a, engine.Service.Verify, req)
			if err != nil {
				return err
			}
			err = a.print(result, func(p *printer) {
				for _, fault := range result.Faults {
					p.line("%s", fault.Message)
				}
				if result.Intact {
					p.line("The log is intact: %s, %s.\nHead: %s", counted(int(result.Entries), "entry", "entries"),
						counted(result.Memories, "memory", "memories"), result.Head)
				}
			})
			if err == nil && !result.Intact {
				err = memory.Errorf(memory.Damaged, "the check found %s; `bowhead backup list` shows the copies to go back to",
					counted(result.FaultCount, "fault", "faults"))
			}
			return err
		},
	}
	cmd.Flags().StringVar(&req.Head, "head", "", "an earlier `head` that the log must still hold; - reads it from standard input")
	return cmd
}
