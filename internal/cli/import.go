package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"bowhead/internal/engine"
	"bowhead/internal/importer"
	"bowhead/internal/transcripts"
	"bowhead/internal/transfer"
)

// importJob is stores and notes, which are checked whole first, and then agents' transcripts.
type importJob struct {
	importer.Job
	transcripts []*transcripts.Source
	passedOver  []string
}

func (a *app) importCommand() *cobra.Command {
	var job importJob
	var global, here, found bool
	cmd := &cobra.Command{
		Use:   "import PATH... | --found",
		Short: "Bring in an export, another memory tool's store, Markdown notes or agents' past sessions",
		Long: "Bring in files or folders: Bowhead's JSON Lines, the stores of vault, meow, fish, engram, mem0 and the\n" +
			"MCP reference server, or Markdown such as CLAUDE.md and Cursor's rules. - reads standard input.\n" +
			"The source is never changed, importing twice adds nothing, and a damaged file imports nothing.\n" +
			"The transcripts of Claude Code, Codex, Gemini CLI and OpenCode come in as sessions, less any damaged row.",
		Args: func(_ *cobra.Command, paths []string) error {
			if len(paths) == 0 && !found {
				return errors.New("nothing to import was named; give a file or a folder, or --found")
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, paths []string) error {
			// Whoever waits for an import can wait for its backup.
			a.patient = true
			if global {
				job.Into = importer.ToGlobal
			} else if here || a.project != "" {
				job.Into = importer.ToProject
			}
			if found {
				if err := a.addFound(cmd.Context(), &job); err != nil {
					return err
				}
			}
			for _, path := range paths {
				if err := a.addPath(cmd.Context(), &job, path); err != nil {
					return err
				}
			}
			return a.runImport(cmd.Context(), job)
		},
	}
	cmd.Flags().BoolVar(&job.DryRun, "dry-run", false, "only report what would be imported")
	cmd.Flags().BoolVar(&found, "found", false, "import what other memory tools and agents keep on this machine")
	cmd.Flags().BoolVar(&global, "global", false, "make everything global, wherever it was before")
	cmd.Flags().BoolVar(&here, "here", false, "put everything in this project, wherever it was before")
	cmd.MarkFlagsMutuallyExclusive("global", "here")
	return cmd
}

func (a *app) importOptions(ctx context.Context) (importer.Options, error) {
	options, err := importer.LocalOptions(ctx, a.locator, cmp.Or(a.dir, "."), a.env.Now)
	if a.project != "" { // This folder's files are not that project's own.
		options.Here.Root = ""
	}
	return options, err
}

func (a *app) addPath(ctx context.Context, job *importJob, path string) error {
	options, err := a.importOptions(ctx)
	if err != nil {
		return err
	}
	if path == "-" {
		source, err := importer.Read(ctx, "standard input", a.stdin, options)
		job.Sources = append(job.Sources, source)
		return err
	}
	past, err := transcripts.Open(ctx, path)
	job.transcripts = append(job.transcripts, past...)
	taken := map[string]bool{}
	for _, source := range past {
		for _, file := range source.Files {
			taken[file] = true
		}
	}
	if taken[path] || err != nil {
		return err
	}
	if len(taken) > 0 {
		options.Taken = func(file string) bool { return taken[file] }
	}
	sources, passedOver, err := importer.Open(ctx, path, options)
	job.Sources, job.passedOver = append(job.Sources, sources...), append(job.passedOver, passedOver...)
	return err
}

func (a *app) importTarget() importer.Target {
	return transfer.ImportBatches(func(ctx context.Context, batch engine.ImportRequest) (engine.Imported, error) {
		return ask(ctx, a, engine.Service.Import, batch)
	})
}

// importAll reports what was stored, even after a failure.
func (a *app) importAll(ctx context.Context, job importJob) (*importer.Report, error) {
	entries := a.newBar("Importing", false)
	job.Target, job.Progress = a.importTarget(), func(done, total int) { entries.show(int64(done), int64(total)) }
	report, err := job.Run(ctx)
	entries.end()
	if len(job.transcripts) == 0 || err != nil {
		return report, err
	}
	service, caller, err := a.reach(ctx)
	if err != nil {
		return report, err
	}
	bytes := a.newBar("Reading transcripts", true)
	defer bytes.end()
	return report, transcripts.Job{
		Sources: job.transcripts, Service: service, Caller: caller, Locator: a.locator, Into: job.Into, DryRun: job.DryRun,
		Progress: bytes.show, LeftOut: func(err error) { a.warn("Left out: %v", err) },
	}.Run(ctx, report)
}

func (a *app) runImport(ctx context.Context, job importJob) error {
	report, err := a.importAll(ctx, job)
	if err != nil {
		if report.Imported > 0 && !job.DryRun {
			a.warn("Stopped after %s. The same command imports the rest.", counted(report.Imported, "memory", "memories"))
		}
		return err
	}
	if report.Imported > 0 && !job.DryRun {
		// The index is built and saved now, so that no prompt waits for it. A search does the same if this fails.
		_, _ = ask(ctx, a, engine.Service.Prepare, engine.None{})
	}
	report.PassedOver = job.passedOver
	a.warnOfCaps(report)
	return a.print(report, func(p *printer) { showImport(p, report) })
}

// warnOfCaps speaks up while there is time, since upkeep trims a little with each later write.
func (a *app) warnOfCaps(report *importer.Report) {
	current, err := a.settings.Load()
	if err != nil {
		return
	}
	if report.Imported-report.Turns > current.MaxNotes {
		a.warn("A project keeps %d active notes, and the coldest go to the archive. `bowhead settings set maxNotes N` raises that.", current.MaxNotes)
	}
	if report.Turns > current.MaxTurns {
		a.warn("A project keeps %d turns, and the oldest are dropped. `bowhead settings set maxTurns N` raises that.", current.MaxTurns)
	}
}

// onTerminal reports whether a standard stream is a person's terminal.
func onTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

func showImport(p *printer, report *importer.Report) {
	verb := "Imported"
	if report.DryRun {
		verb = "Would import"
	}
	for _, source := range report.Sources {
		var updated string
		if source.Updated > 0 {
			updated = fmt.Sprintf(" %d changed,", source.Updated)
		}
		p.line("%s (%s): %d new,%s %d skipped", source.Path, source.Format, source.Imported, updated, source.Skipped)
		if len(source.Oversize) > 0 {
			p.line("  past a limit: %s", strings.Join(source.Oversize, "; "))
		}
		if len(source.UnknownFields) > 0 {
			p.line("  unknown fields, ignored: %s", strings.Join(source.UnknownFields, ", "))
		}
	}
	for _, path := range report.PassedOver {
		p.line("%s: in no known format, passed over", path)
	}
	var from string
	if report.Sessions > 0 {
		from = ", with turns from " + counted(report.Sessions, "past session", "past sessions")
	}
	p.line("%s %s and %s%s.", verb, counted(report.Imported-report.Turns, "note", "notes"), counted(report.Turns, "turn", "turns"), from)
	detail := func(count int, what string) {
		if count > 0 {
			p.line("  %d %s", count, what)
		}
	}
	detail(report.Global, "global")
	for _, name := range slices.Sorted(maps.Keys(report.Projects)) {
		detail(report.Projects[name], "in project "+name)
	}
	detail(report.Renamed, "under a new id, as theirs was taken")
	detail(report.Redacted, "with a secret redacted")
	detail(report.Updated, "already here, and changed as in the source")
	detail(report.Retired, "archived, as no longer in the source")
	for _, reason := range slices.Sorted(maps.Keys(report.Reasons)) {
		detail(report.Reasons[reason], "skipped: "+reason.Explain())
	}
}
