package cli

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"bowhead/internal/care"
	"bowhead/internal/engine"
	"bowhead/internal/importer"
	"bowhead/internal/memory"
	"bowhead/internal/setup"
	"bowhead/internal/version"
)

func (a *app) doctorCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "doctor",
		Short: "Check the store, the model and the plugin, and say what to do",
		Long: `Check the settings, the store, its log and backups, the embedding model, the DSH plugin, other agents and other
memory plugins. It changes no memory. The exit code is 1 if a check fails; a warning leaves it 0.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			var diagnoses engine.Diagnoses
			if a.examineStore(cmd.Context(), &diagnoses) {
				a.examineStatus(cmd.Context(), &diagnoses)
			}
			examineDSH(&diagnoses)
			a.examineAgents(cmd.Context(), &diagnoses)
			healthy := !slices.ContainsFunc(diagnoses, func(f engine.Diagnosis) bool { return f.Grade == engine.GradeFailed })
			err := a.print(map[string]any{"healthy": healthy, "checks": diagnoses}, func(p *printer) {
				for _, f := range diagnoses {
					p.line("%-7s  %-10s  %s", f.Grade, f.Check, f.Message)
				}
			})
			if err == nil && !healthy {
				err = errors.New("a check failed; its line says what to do")
			}
			return err
		},
	}
}

// examineStore reports whether there is a store, or a server, to ask more of.
func (a *app) examineStore(ctx context.Context, diagnoses *engine.Diagnoses) bool {
	_, errSettings := a.settings.Load()
	login, errLogin := a.currentLogin()
	switch {
	case diagnoses.Failed("settings", errSettings), diagnoses.Failed("server", errLogin):
		return false
	case login.URL == "":
		found, usable := care.Examine(ctx, a.homeConfig())
		*diagnoses = append(*diagnoses, found...)
		return usable
	}
	account, err := ask(ctx, a, engine.Service.Whoami, engine.None{})
	if diagnoses.Failed("server", err) {
		return false
	}
	diagnoses.Add("server", engine.GradeOK, "logged in to %s as %s", login.URL, account.Name)
	return true
}

func (a *app) examineStatus(ctx context.Context, diagnoses *engine.Diagnoses) {
	status, err := ask(ctx, a, engine.Service.Status, engine.None{})
	if diagnoses.Failed("project", err) {
		return
	}
	if !status.On {
		diagnoses.Add("project", engine.GradeWarning, "%s", status.WhyOff)
	}
	if status.Refused > 0 {
		diagnoses.Add("server", engine.GradeWarning, "it refused %s; `bowhead queue` says why", counted(status.Refused, "queued write", "queued writes"))
	}
	if status.Problem != nil {
		diagnoses.Add("background", engine.GradeWarning, "at %s, %s", status.Problem.At.Local().Format(time.DateTime), status.Problem.Message)
	}
	switch model := status.Model; model.State {
	case engine.ModelDamaged, engine.ModelFailing:
		diagnoses.Add("model", engine.GradeFailed, "recall is %s", model)
	case engine.ModelMissing:
		diagnoses.Add("model", engine.GradeWarning, "recall is %s", model)
	default:
		diagnoses.Add("model", engine.GradeOK, "recall is %s", model)
	}
	sources, err := a.foundSources(ctx)
	if len(sources) == 0 && err == nil {
		return
	}
	preview, errRun := importer.Job{Sources: sources, Target: a.importTarget(), DryRun: true}.Run(ctx)
	if err = errors.Join(err, errRun); err != nil {
		diagnoses.Add("rivals", engine.GradeWarning, "could not read other memory plugins' stores: %v", err)
	} else if preview.Imported > 0 {
		diagnoses.Add("rivals", engine.GradeWarning, "other memory plugins' stores hold %s that Bowhead lacks; run: bowhead import --found",
			counted(preview.Imported, "memory", "memories"))
	}
}

func examineDSH(diagnoses *engine.Diagnoses) {
	dsh, err := setup.FindDSH()
	if errors.Is(err, memory.NotFound) {
		diagnoses.Add("plugin", engine.GradeWarning, "%v; other agents do not need it", err)
		return
	}
	if diagnoses.Failed("plugin", err) {
		return
	}
	profiles, err := dsh.Profiles()
	if !diagnoses.Failed("plugin", err) && len(profiles) == 0 {
		diagnoses.Add("plugin", engine.GradeWarning, "not installed in DSH; run: bowhead setup dsh")
	}
	for _, p := range profiles {
		install := "run: bowhead setup dsh --profile " + p.Name
		if p.Name == setup.DesktopProfile {
			install = setup.DesktopAdvice
		}
		switch {
		case !p.Listed:
			diagnoses.Add("plugin", engine.GradeWarning, "not installed in DSH's %s profile; %s", p.Name, install)
		case p.Version == "":
			diagnoses.Add("plugin", engine.GradeFailed, "DSH's %s profile lists it, but its files are missing; %s", p.Name, install)
		case p.Version != version.Number:
			diagnoses.Add("plugin", engine.GradeWarning, "DSH's %s profile has %s, and this is %s; with the newer one, %s", p.Name, p.Version, version.Number, install)
		default:
			diagnoses.Add("plugin", engine.GradeOK, "%s is in DSH's %s profile", p.Version, p.Name)
		}
		for _, rival := range p.Rivals {
			diagnoses.Add("rivals", engine.GradeWarning,
				"%s looks like another memory plugin, and two inject twice and share tool names; import its notes, then run: dsh plugin --profile %s remove %s",
				rival, p.Name, rival)
		}
	}
}
