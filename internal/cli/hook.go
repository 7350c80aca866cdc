package cli

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"bowhead/internal/agent"
	"bowhead/internal/agent/known"
	"bowhead/internal/hook"
	"bowhead/internal/problem"
	"bowhead/internal/project"
)

// hookBudget is the longest that a hook may hold up its host.
const hookBudget = 3 * time.Second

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
			from, _ := known.Named(name)
			// Waiting for a lock cannot be cancelled, and the store is safe against an exit at any moment.
			watchdog := time.AfterFunc(hookBudget, func() {
				a.reportHookFailure(from, errors.New("it took too long, so the turn went on without it"))
				os.Exit(0)
			})
			defer watchdog.Stop()
			a.reportHookFailure(from, errors.Join(a.hook(cmd.Context(), from), a.close()))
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
	a.dir, a.delegate = event.Dir, func() error { return a.detach("tidy") }
	service, caller, err := a.reach(ctx)
	if err != nil {
		return err
	}
	caller.Agent = from.Name
	if event.Shell != "" && event.Shell != event.Dir {
		if caller.Shell, err = a.locator.Locate(ctx, event.Shell); err != nil {
			return err
		}
		caller.Place = project.Follow(caller.Place, caller.Shell)
	}
	handler := hook.Handler{Service: service, Caller: caller, Out: a.stdout}
	if current, err := a.settings.Load(); err == nil && (!current.Enabled || caller.WhyOff(current.Preferences) != "") {
		handler.OffAt = time.Now()
	}
	if err := handler.Handle(ctx, event); err != nil {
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

// tidyCommand is what a hook starts when a backup is due.
func (a *app) tidyCommand() *cobra.Command {
	return &cobra.Command{
		Use: "tidy", Hidden: true, Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			e, err := a.engine(cmd.Context())
			if err == nil {
				e.Tidy(cmd.Context())
			}
			return err
		},
	}
}

// detach runs a command in a process that holds none of the hook's pipes, so the host does not wait for it.
func (a *app) detach(command string) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	cmd := exec.Command(self, command, "--home", a.env.Home)
	cmd.Dir = a.dir
	if err := cmd.Start(); err != nil {
		return err
	}
	return cmd.Process.Release()
}

func (a *app) reportHookFailure(from agent.Agent, err error) {
	if err != nil {
		a.warn("bowhead: %v", err)
		problem.Report(a.env.Home, time.Now(), strings.TrimSpace(from.Title+" hook"), err)
	}
}
