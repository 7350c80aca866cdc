package cli

import (
	"context"

	"bowhead/internal/engine"
	"bowhead/internal/importer"
	"bowhead/internal/transcripts"
	"bowhead/internal/web"
)

// foundForPage lists what `import --found` would read, for a person in dir.
func (a *app) foundForPage(ctx context.Context, dir string) ([]web.Found, error) {
	stores, err := a.findFrom(ctx, dir)
	if err != nil {
		return nil, err
	}
	var all []web.Found
	for _, store := range stores {
		if store.Err != nil {
			all = append(all, web.Found{Path: store.Path, Problem: store.Err.Error()})
		} else {
			all = append(all, web.Found{Path: store.Path, Format: store.Source.Format, Entries: store.Entries, Source: store.Source})
		}
	}
	machine, err := a.machine(ctx)
	if err != nil {
		return nil, err
	}
	past, err := transcripts.Find(ctx, machine)
	if err != nil {
		all = append(all, web.Found{Problem: err.Error()})
	}
	for _, source := range past {
		all = append(all, a.foundTranscripts(source))
	}
	return all, ctx.Err()
}

func (a *app) foundTranscripts(source *transcripts.Source) web.Found {
	sessions := map[string]bool{}
	for _, t := range source.Transcripts {
		sessions[t.Session] = true
	}
	return web.Found{
		Path: source.Path, Format: importer.Format(source.Agent.Name), Sessions: len(sessions),
		Capture: func(ctx context.Context, service engine.Service, caller engine.Caller, job importer.Job, report *importer.Report) error {
			return transcripts.Job{
				Sources: []*transcripts.Source{source}, Service: service, Caller: caller, Locator: a.locator, Into: job.Into, DryRun: job.DryRun,
				LeftOut: func(err error) { report.PassedOver = append(report.PassedOver, err.Error()) },
			}.Run(ctx, report)
		},
	}
}
