package hook

import (
	"os"
	"path/filepath"
	"time"
)

// heardFile is an empty file whose time is that of the agent's latest prompt. The store could not
// tell: an imported session looks like one that the hooks captured.
func heardFile(home, agent string) string { return filepath.Join(home, "heard", agent) }

// NoteHeard records that an agent has just sent a prompt or, if it has no hooks, started the tools.
func NoteHeard(home, agent string) error {
	path := heardFile(home, agent)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return os.WriteFile(path, nil, 0o600)
}

// LastHeard returns when that last happened, or the zero time if it never has.
func LastHeard(home, agent string) time.Time {
	info, err := os.Stat(heardFile(home, agent))
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}
