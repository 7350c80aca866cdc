package importer

import (
	"context"
	"os"
	"path/filepath"
	"time"

	"bowhead/internal/memory"
	"bowhead/internal/project"
)

// LocalOptions returns the options for a person who stands in dir on this machine. A zero now is the clock's.
func LocalOptions(ctx context.Context, locator *project.Locator, dir string, now time.Time) (Options, error) {
	current, err := locator.Settings.Load()
	if err != nil {
		return Options{}, err
	}
	here, err := locator.Locate(ctx, dir)
	if err != nil {
		return Options{}, err
	}
	if now.IsZero() {
		now = time.Now()
	}
	return Options{
		Zone: current.Location(), Now: now, ProjectDir: current.ProjectDir, Here: here,
		Locate: func(dir string) (memory.Place, error) { return locator.Locate(ctx, dir) },
		Named: func(name string) (memory.Place, error) {
			// From the top of the disk, no folder's settings bear on the name.
			place, err := project.Locate(ctx, string(filepath.Separator), name, current)
			place.Root = ""
			return place, err
		},
	}, nil
}

// LocalMachine describes this machine, where a person stands in dir.
func LocalMachine(getenv func(string) string, dir string) (Machine, error) {
	home, err := os.UserHomeDir()
	if err != nil {
		return Machine{}, err
	}
	dir, err = filepath.Abs(dir)
	return Machine{
		Home: home, DSHHome: getenv("DSH_HOME"), ClaudeHome: getenv("CLAUDE_CONFIG_DIR"),
		ReferenceFile: getenv("MEMORY_FILE_PATH"), Workspaces: []string{dir},
	}, err
}
