package cli

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
	"github.com/spf13/cobra"

	"bowhead/internal/engine"
	"bowhead/internal/remote"
)

// tidyCommand does what a hook or a command could not wait for.
func (a *app) tidyCommand() *cobra.Command {
	return &cobra.Command{
		Use: "tidy", Hidden: true, Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			lock := a.tidyLock()
			defer lock.Close()
			if err := lock.Lock(); err != nil {
				return err
			}
			a.patient = true
			service, err := a.service(cmd.Context())
			switch service := service.(type) {
			case *remote.Client:
				err = service.Deliver(cmd.Context())
			case *engine.Engine:
				if err == nil {
					service.Tidy(cmd.Context())
				}
			}
			// Closing writes too, so the lock is held until that is done.
			return errors.Join(err, a.close())
		},
	}
}

func (a *app) tidyLock(options ...flock.Option) *flock.Flock {
	return flock.New(filepath.Join(a.env.Home, "tidy.lock"), options...)
}

// awaitTidy waits a while for the tidy command to end, if it is running.
func (a *app) awaitTidy(ctx context.Context) {
	const longest, pause = 5 * time.Second, 10 * time.Millisecond
	ctx, cancel := context.WithTimeout(ctx, longest)
	defer cancel()
	lock := a.tidyLock(flock.SetFlag(os.O_RDONLY))
	defer lock.Close()
	// With no such file, it has never run.
	_, _ = lock.TryRLockContext(ctx, pause)
}

// delegate returns what an engine calls to have the tidy command run, or nil if this process does such work itself.
func (a *app) delegate() func() error {
	if a.patient || a.resident {
		return nil
	}
	return a.startTidy
}

// startTidy starts the tidy command, unless it is running.
func (a *app) startTidy() error {
	lock := a.tidyLock()
	free, err := lock.TryLock()
	lock.Close()
	if !free {
		return err
	}
	return a.detach("tidy")
}

// detach runs a command in a process that holds none of this one's pipes, so nobody waits for it.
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
