package cli

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"time"

	"github.com/spf13/cobra"

	"bowhead/internal/hook"
	"bowhead/internal/problem"
)

// hookBudget is the longest that a hook may hold up its host.
const hookBudget = 3 * time.Second

func (a *app) hookCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "hook",
		Short: "Answer one of Claude Code's hook events",
		Long: "Answer the Claude Code hook event on standard input. `bowhead setup claude` installs it.\n" +
			"It always exits with 0, since another code could block the user's prompt; `bowhead status` shows a failure.",
		Args: cobra.NoArgs,
		// The root's set-up can fail, and would do so with an exit code.
		PersistentPreRun: func(*cobra.Command, []string) {},
		Run: func(cmd *cobra.Command, _ []string) {
			// Waiting for a lock cannot be cancelled, and the store is safe against an exit at any moment.
			watchdog := time.AfterFunc(hookBudget, func() {
				a.reportHookFailure(errors.New("it took too long, so the turn went on without it"))
				os.Exit(0)
			})
			defer watchdog.Stop()
			a.reportHookFailure(errors.Join(a.hook(cmd.Context()), a.close()))
		},
	}
}

func (a *app) hook(ctx context.Context) error {
	if err := a.start(); err != nil {
		return err
	}
	event, err := hook.Read(a.input())
	if err != nil {
		return err
	}
	a.dir, a.delegate = event.Dir, func() error { return a.detach("tidy") }
	e, caller, err := a.reach(ctx)
	if err != nil {
		return err
	}
	if err := hook.Handle(ctx, e, caller, event, a.stdout); err != nil || event.Name != "Stop" {
		return err
	}
	return a.startWorker()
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

func (a *app) reportHookFailure(err error) {
	if err != nil {
		a.warn("bowhead: %v", err)
		problem.Report(a.env.Home, time.Now(), "Claude Code hook", err)
	}
}
