package cli

import (
	"cmp"
	"path/filepath"
	"strconv"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"bowhead/internal/backup"
	"bowhead/internal/care"
	"bowhead/internal/engine"
)

// homeConfig is for the commands that must work when the store does not open.
func (a *app) homeConfig() engine.Config {
	return engine.Config{Environment: a.env, Settings: a.settings}
}

func (a *app) backupCommand() *cobra.Command {
	list := func(cmd *cobra.Command, _ []string) error {
		if err := a.requireOwnStore(); err != nil {
			return err
		}
		result, err := care.ListBackups(cmd.Context(), a.homeConfig())
		if err != nil {
			return err
		}
		return a.print(result, func(p *printer) { showBackups(p, result.Backups) })
	}
	cmd := &cobra.Command{
		Use:   "backup",
		Short: "List, make and restore backups",
		Long:  "Bowhead makes a verified backup every day that it is used, and before each migration,\nimport, dream and bulk change. Alone, this command lists them.",
		Args:  cobra.NoArgs,
		RunE:  list,
	}
	cmd.AddCommand(
		&cobra.Command{Use: "list", Short: "List the backups, newest first", Args: cobra.NoArgs, RunE: list},
		&cobra.Command{
			Use: "create", Short: "Make a backup that is never rotated away", Args: cobra.NoArgs,
			RunE: func(cmd *cobra.Command, _ []string) error {
				return run(cmd.Context(), a, (*engine.Engine).BackUp, engine.None{}, func(p *printer, b backup.Backup) {
					p.line("Made backup %d: %s", b.Number, b.Path)
					if b.Reason == backup.Suspect {
						p.line("Its log does not verify; run `bowhead audit verify`.")
					}
				})
			},
		},
		a.restoreBackupCommand(),
	)
	return cmd
}

func showBackups(p *printer, backups []backup.Backup) {
	if len(backups) == 0 {
		p.line("No backups yet. `bowhead backup create` makes one.")
		return
	}
	rows := [][]string{{"NUMBER", "TIME", "REASON", "SIZE", "NOTES", "TURNS"}}
	for _, b := range backups {
		rows = append(rows, []string{
			strconv.Itoa(b.Number), b.At.Local().Format(time.DateTime), string(b.Reason), humanize.Bytes(uint64(b.Bytes)),
			strconv.Itoa(b.Notes), strconv.Itoa(b.Turns),
		})
	}
	p.table(rows)
	p.line("They are in %s.", filepath.Dir(backups[0].Path))
}

func (a *app) restoreBackupCommand() *cobra.Command {
	var req engine.RestoreBackupRequest
	var yes bool
	cmd := &cobra.Command{
		Use:   "restore [NUMBER|FILE]",
		Short: "Bring the store back to a backup",
		Long: `Bring every project back to a backup: by default, the newest that verifies. What has been erased
stays erased. The store as it is now is backed up first. If it is damaged it is set aside, and
whatever is newer than the backup and can still be read is kept. Agents that use Bowhead can go on running.`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := a.requireOwnStore(); err != nil {
				return err
			}
			if len(args) > 0 {
				req.Backup = args[0]
			}
			if !yes && !req.DryRun {
				planned, err := care.RestoreBackup(cmd.Context(), a.homeConfig(), engine.RestoreBackupRequest{Backup: req.Backup, DryRun: true})
				// With a damaged store there is nothing to give up.
				if err == nil && !planned.Damaged {
					err = a.agree(cmd.Context(), func(p *printer) { showRestored(p, planned, true) }, "Undo every change since then?")
				}
				if err != nil {
					return err
				}
				req.Backup = cmp.Or(req.Backup, planned.From.Path)
			}
			result, err := care.RestoreBackup(cmd.Context(), a.homeConfig(), req)
			if err != nil {
				return err
			}
			return a.print(result, func(p *printer) { showRestored(p, result, req.DryRun) })
		},
	}
	cmd.Flags().BoolVar(&req.DryRun, "dry-run", false, "check the backup, and change nothing")
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "do not ask")
	return cmd
}

func showRestored(p *printer, r engine.RestoredBackup, planned bool) {
	from := r.From.Path
	if r.From.Number > 0 {
		from = "backup " + strconv.Itoa(r.From.Number) + ", of " + r.From.At.Local().Format(time.DateTime)
	}
	switch {
	case from == "":
		p.line("There is no backup that verifies, so the store is made anew from what can be read of it.")
	case planned && r.Damaged:
		p.line("This would replace the damaged store with %s, and keep what is newer and can be read.", from)
	case planned:
		p.line("This would bring every project back to %s. That changes %s.", from, counted(r.Changed, "memory", "memories"))
	default:
		p.line("Restored %s.", from)
	}
	if !r.Intact {
		p.line("That backup's log does not verify, so its memories may have been changed outside Bowhead.")
	}
	if r.Undo != nil {
		p.line("That changed %s; `bowhead backup restore %d` undoes it.", counted(r.Changed, "memory", "memories"), r.Undo.Number)
	}
	if r.Aside != "" {
		p.line("The damaged store is now %s. From it, %s salvaged.", r.Aside, counted(r.Salvaged.Salvaged, "newer memory was", "newer memories were"))
	}
	if r.Lost > 0 {
		p.line("At least %s could not be read.", counted(r.Lost, "other", "others"))
	}
}
