package cli

import (
	"context"
	"errors"
	"os"
	"runtime/debug"
	"strings"
	"sync/atomic"
	"time"

	"github.com/spf13/cobra"

	"bowhead/internal/agent"
	"bowhead/internal/agent/known"
	"bowhead/internal/capture"
	"bowhead/internal/engine"
	"bowhead/internal/hook"
	"bowhead/internal/memory"
	"bowhead/internal/problem"
	"bowhead/internal/project"
)

const (
	// hookBudget is the longest that a hook may hold up its host.
	hookBudget = 3 * time.Second
	// heldBudget is what it may still spend on its recall record, once it knows that an erase or a restore has the store.
	heldBudget = 200 * time.Millisecond
)

func (a *app) hookCommand() *cobra.Command {
	var name string
	cmd := &cobra.Command{
		Use:   "hook",
		Short: "Answer one of an agent's hook events",
		Long: "Answer the hook event on standard input. `bowhead setup` installs it in each agent.\n" +
			"It always exits with 0, since another code could block the user's prompt; `bowhead status` shows a failure.",
		Args: cobra.NoArgs,
		// The root's set-up can fail, and would do so with an exit code.
		PersistentPreRun: func(*cobra.Command, []string) {},
		Run: func(cmd *cobra.Command, _ []string) {
			// A hook exits before its garbage matters.
			debug.SetGCPercent(400)
			from, _ := known.Named(name)
			var held atomic.Bool
			// Waiting for a lock cannot be cancelled, and the store is safe against an exit at any moment.
			watchdog := time.AfterFunc(hookBudget, func() {
				if !held.Load() {
					a.reportHookFailure(from, errors.New("it took too long, so the turn went on without it; what it heard is stored later"))
					a.leaveSpool()
				}
				os.Exit(0)
			})
			defer watchdog.Stop()
			err := a.hook(cmd.Context(), from)
			if errors.Is(err, capture.ErrSpoolHeld) {
				err = nil
				held.Store(true)
				a.syncSpool()
				watchdog.Reset(heldBudget)
			}
			a.reportHookFailure(from, errors.Join(err, a.close()))
		},
	}
	cmd.Flags().StringVar(&name, "agent", "claude", "the `name` of the agent that sends the event, as in bowhead setup NAME")
	return cmd
}

func (a *app) hook(ctx context.Context, from agent.Agent) error {
	if err := a.start(); err != nil {
		return err
	}
	if from.Decode == nil {
		return errors.New("--agent names no agent that has hooks; `bowhead setup` installs the right command")
	}
	event, err := hook.Read(from, a.input(), os.Getenv)
	if err != nil || event.Kind == agent.Ignored {
		return err
	}
	a.dir, a.hurried = event.Dir, true
	handler := hook.Handler{Open: a.service, Out: a.stdout}
	if _, mistake := a.settings.Load(); mistake != nil {
		if !a.settings.Tolerate() {
			return errors.Join(mistake, hook.Notify(a.stdout, event, "Bowhead remembers nothing until its settings are corrected. "+mistake.Error()))
		}
		a.reportHookFailure(from, mistake)
		handler.Notice = "Bowhead is passing over a mistake in its settings. " + mistake.Error()
	}
	caller, err := a.caller(ctx)
	if err != nil {
		return err
	}
	caller.Agent = from.Name
	if event.Shell != "" && event.Shell != event.Dir {
		caller.Shell, err = a.locator.Locate(ctx, event.Shell)
		if err != nil {
			return err
		}
		caller.Place = project.Follow(caller.Place, caller.Shell)
	}
	handler.Caller = caller
	if current, err := a.settings.Load(); err == nil && (!current.Enabled || caller.WhyOff(current.Preferences) != "") {
		handler.OffAt = time.Now()
	}
	login, err := a.currentLogin()
	if err != nil {
		return err
	}
	// A server's client has its queue.
	if login.URL == "" {
		handler.Spool = func(caller engine.Caller, req engine.CaptureRequest) error {
			return capture.Spool(a.homeConfig(), caller, req)
		}
	}
	left, err := handler.Handle(ctx, event)
	switch {
	case errors.Is(err, memory.Damaged):
		a.syncSpool()
	case left && !errors.Is(err, capture.ErrSpoolHeld):
		a.leaveSpool()
	}
	if err != nil {
		return err
	}
	switch event.Kind {
	case agent.Prompted:
		return hook.NoteHeard(a.env.Home, from.Name)
	case agent.Answered:
		return a.startWorker()
	}
	return nil
}

// leaveSpool hands what this hook could not store to a process that nobody waits for.
func (a *app) leaveSpool() {
	a.syncSpool()
	// If that does not start, the next hook tries again.
	_ = a.startTidy()
}

func (a *app) syncSpool() {
	if folder, err := a.homeConfig().Spool(); err == nil {
		folder.Sync()
	}
}

func (a *app) reportHookFailure(from agent.Agent, err error) {
	if err != nil {
		a.warn("bowhead: %v", err)
		problem.Report(a.env.Home, time.Now(), strings.TrimSpace(from.Title+" hook"), err)
	}
}
