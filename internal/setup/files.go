package setup

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/natefinch/atomic"

	"bowhead/internal/memory"
)

// Launch is how an agent starts Bowhead.
type Launch struct {
	Binary string
	// Home is named on the command line unless it is empty, since agents do not pass on the user's environment.
	Home string
}

// Args returns the arguments of a command.
func (l *Launch) Args(words ...string) []string {
	if l.Home != "" {
		return slices.Concat(words, []string{"--home", l.Home})
	}
	return words
}

// Edit returns a file's text with Bowhead in it or, given a nil launch, without. A nil text removes the file.
type Edit func(text []byte, launch *Launch) ([]byte, error)

// File is one of an agent's settings files.
type File struct {
	Path  string
	Edits []Edit
}

// Change is a file's new text.
type Change struct {
	Path   string
	text   []byte
	remove bool
}

// Plan works out what would put Bowhead in the files, or bring it up to date there. Given a nil
// launch, it works out what would take Bowhead out. It writes nothing.
func Plan(files []File, launch *Launch) ([]Change, error) {
	var changes []Change
	for _, file := range files {
		old, err := os.ReadFile(file.Path)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("read the agent's settings: %w", err)
		}
		body := bytes.TrimPrefix(old, []byte("\uFEFF"))
		if launch == nil && len(bytes.TrimSpace(body)) == 0 {
			continue
		}
		edited := body
		for _, edit := range file.Edits {
			if edited, err = edit(edited, launch); err != nil {
				return nil, memory.Errorf(memory.Invalid, "nothing was changed; correct %s and run this again: %w", file.Path, err)
			}
		}
		if !bytes.Equal(edited, body) {
			changes = append(changes, Change{Path: file.Path, text: slices.Concat(old[:len(old)-len(body)], edited), remove: edited == nil})
		}
	}
	return changes, nil
}

// Apply carries out the whole plan, so a malformed file changes nothing. It returns the files that it changed.
func Apply(files []File, launch *Launch) ([]string, error) {
	changes, err := Plan(files, launch)
	if err != nil {
		return nil, err
	}
	changed := []string{}
	for _, change := range changes {
		if err := change.write(); err != nil {
			return changed, fmt.Errorf("write %s: %w", change.Path, err)
		}
		changed = append(changed, change.Path)
	}
	return changed, nil
}

// write goes through a link, since settings are often linked from a repository of dotfiles.
func (c Change) write() error {
	path := c.Path
	if c.remove {
		return os.Remove(path)
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return atomic.WriteFile(path, bytes.NewReader(c.text))
}

// State says how far some files connect an agent.
type State int

// The states.
const (
	Absent State = iota
	// Outdated files lack a hook that this version needs, or start another binary.
	Outdated
	Current
)

// Examine returns the state of an agent's files.
func Examine(files []File, launch *Launch) (State, error) {
	if ours, err := Plan(files, nil); err != nil || len(ours) == 0 {
		return Absent, err
	}
	if lacking, err := Plan(files, launch); err != nil || len(lacking) > 0 {
		return Outdated, err
	}
	return Current, nil
}
