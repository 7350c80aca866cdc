package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"bowhead/internal/engine"
)

func (a *app) rescanCommand() *cobra.Command {
	var req engine.RescanRequest
	var yes bool
	cmd := &cobra.Command{
		Use:   "rescan",
		Short: "Redact the secrets in what is already stored",
		Long: "Apply today's detectors and your redactPatterns to every note, version, turn and recall record, in the\n" +
			"store and in every backup. Nothing undoes this.\n" + outOfReach,
		Example: `  bowhead settings set redactPatterns '["ACME-[0-9]{8}"]'
  bowhead rescan --dry-run`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if !yes && !req.DryRun {
				planned, err := ask(cmd.Context(), a, (*engine.Engine).Rescan, engine.RescanRequest{DryRun: true})
				if err != nil {
					return err
				}
				if err := a.agree(cmd.Context(), func(p *printer) { showRescanned(p, planned) }, "Redact for good, in the backups too?"); err != nil {
					return err
				}
			}
			return run(cmd.Context(), a, (*engine.Engine).Rescan, req, showRescanned)
		},
	}
	cmd.Flags().BoolVar(&req.DryRun, "dry-run", false, "show what would be redacted, and change nothing")
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "do not ask")
	return cmd
}

func showRescanned(p *printer, r engine.Rescanned) {
	var rows [][]string
	for _, finding := range r.Findings {
		rows = append(rows, []string{finding.ID, strings.Join(finding.Kinds, ", "), finding.Excerpt})
	}
	p.table(rows)
	what := fmt.Sprintf("%d of %s, %s and %s", r.Count, counted(r.Scanned, "memory", "memories"),
		counted(r.Records, "recall record", "recall records"), counted(r.Projects, "project", "projects"))
	switch {
	case r.DryRun:
		p.line("This would redact %s, and whatever the backups hold.", what)
	case r.Count+r.Records+r.Projects+r.Backups == 0:
		p.line("Found no secret in %s.", counted(r.Scanned, "memory", "memories"))
	default:
		p.line("Redacted %s, and cleaned %s.\n%s", what, counted(r.Backups, "backup", "backups"), outOfReach)
	}
	showUnreached(p, r.Scrubbed)
}
