package cli

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"bowhead/internal/engine"
	"bowhead/internal/memory"
	"bowhead/internal/problem"
	"bowhead/internal/worker"
)

// workEvery is how often a resident process without DSH looks at the queue, which takes two small reads.
const workEvery = 5 * time.Second

func (a *app) workCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "work",
		Short: "Run the selections, reflections and dreams that are due",
		Long: "Run the selections, reflections and dreams that are due, in all projects, through the chat endpoint or the backgroundAgent in the settings.\n" +
			"DSH does this with its own model, and `bowhead mcp` and `bowhead hook` do it when either is set.",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			worked, err := a.work(cmd.Context(), true)
			if err != nil {
				return err
			}
			return errors.Join(a.print(worked, func(p *printer) {
				p.line("%s, %s.", counted(worked.Calls, "call", "calls"), counted(worked.Changes, "change", "changes"))
			}), a.shortfall(worked))
		},
	}
}

// work drains the queue, with the night's dreams if so asked.
func (a *app) work(ctx context.Context, nightly bool) (worker.Worked, error) {
	current, err := a.settings.Load()
	if err != nil {
		return worker.Worked{}, err
	}
	model, err := worker.ModelOf(current)
	if err != nil {
		return worker.Worked{}, err
	}
	service, caller, err := a.reach(ctx)
	if err == nil && nightly {
		_, err = service.Tick(ctx, caller, engine.TickRequest{})
	}
	if err != nil {
		return worker.Worked{}, err
	}
	return worker.Drain(ctx, service, caller, model)
}

// shortfall tells the person of work that is left over.
func (a *app) shortfall(worked worker.Worked) error {
	if worked.OverBudget {
		a.warn("Today's token budget has no room for the rest, which waits. `dailyTokens` in the settings raises it.")
	}
	if worked.Failure != "" {
		return memory.Errorf(memory.Unavailable, "%s; `bowhead dream list` shows what waits for another try", worked.Failure)
	}
	return nil
}

func (a *app) hasModel() bool {
	current, err := a.settings.Load()
	return err == nil && worker.HasModel(current)
}

// workInBackground drains the queue whenever the settings name a model, until stop returns.
func (a *app) workInBackground(ctx context.Context) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	var running sync.WaitGroup
	running.Go(func() {
		for ctx.Err() == nil {
			if a.hasModel() {
				if _, err := a.work(ctx, true); err != nil && ctx.Err() == nil {
					problem.Report(a.env.Home, time.Now(), "background work", err)
				}
			}
			select {
			case <-ctx.Done():
			case <-time.After(workEvery):
			}
		}
	})
	return func() {
		cancel()
		running.Wait()
	}
}

// startWorker leaves the queue to a process of its own, since a hook cannot wait for a model.
func (a *app) startWorker() error {
	current, err := a.settings.Load()
	if err != nil || !worker.HasModel(current) {
		return err
	}
	// Nobody will see the worker's own complaint.
	if _, err := worker.ModelOf(current); err != nil {
		return err
	}
	return a.detach("work")
}
