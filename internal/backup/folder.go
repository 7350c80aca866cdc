// Package backup keeps verified copies of a SQLite store in a folder of its home.
//
// A backup is a whole database, compressed with gzip. Its name holds a serial number, by
// which backups are ordered, so a clock that jumps cannot make an old one pass for the newest.
package backup

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"bowhead/internal/memory"
)

// Reason is why a backup was made.
type Reason string

// The reasons. From Migration to Restore they name what was about to happen.
const (
	Manual    Reason = "manual"
	Daily     Reason = "daily"
	Migration Reason = "migration"
	Import    Reason = "import"
	Dream     Reason = "dream"
	Bulk      Reason = "bulk"
	Limit     Reason = "limit"
	Restore   Reason = "restore"
	// Suspect is a backup, made for any reason, of a store whose log did not verify.
	Suspect Reason = "suspect"
)

// Backup is one file of the folder.
type Backup struct {
	Number int       `json:"number"`
	At     time.Time `json:"at"`
	Reason Reason    `json:"reason"`
	Path   string    `json:"path"`
	Bytes  int64     `json:"bytes"`
	// Notes and Turns count what it holds, in every project and status. Counted fills them in.
	Notes int `json:"notes"`
	Turns int `json:"turns"`
}

const timeLayout = "20060102T150405Z"

// parseName reads a name that pathOf made.
func parseName(name string) (b Backup, ok bool) {
	name, ok = strings.CutSuffix(strings.TrimSuffix(name, compressedSuffix), ".db")
	parts := strings.Split(name, "-")
	if !ok || len(parts) != 3 || strings.Trim(parts[2], "abcdefghijklmnopqrstuvwxyz") != "" {
		return b, false
	}
	number, errNumber := strconv.Atoi(parts[0])
	at, errTime := time.Parse(timeLayout, parts[1])
	return Backup{Number: number, At: at, Reason: Reason(parts[2])}, errNumber == nil && errTime == nil
}

// Folder is the backups of one home.
type Folder struct{ Home string }

// Path returns the folder's own path.
func (f Folder) Path() string { return filepath.Join(f.Home, "backups") }

// List returns the backups, newest first.
func (f Folder) List() ([]Backup, error) {
	backups := []Backup{}
	files, err := os.ReadDir(f.Path())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, memory.Errorf(memory.Unavailable, "make the folder of backups readable: %w", err)
	}
	for _, file := range files {
		b, ok := parseName(file.Name())
		// Another process may just have rotated it away.
		if info, err := file.Info(); ok && err == nil {
			b.Path, b.Bytes = filepath.Join(f.Path(), file.Name()), info.Size()
			backups = append(backups, b)
		}
	}
	slices.SortFunc(backups, func(a, b Backup) int { return b.Number - a.Number })
	return backups, nil
}

// Locked is a folder that no other process is changing.
type Locked struct {
	Folder
	lock *flock.Flock
}

// Lock waits until no other process is making, erasing from or restoring a backup.
// It clears away what one that was killed left unfinished.
func (f Folder) Lock(ctx context.Context) (*Locked, error) {
	return f.lock(func(lock *flock.Flock) (bool, error) { return lock.TryLockContext(ctx, 20*time.Millisecond) })
}

// TryLock is Lock, but returns nil at once if another process has the folder.
func (f Folder) TryLock() (*Locked, error) { return f.lock((*flock.Flock).TryLock) }

func (f Folder) lock(try func(*flock.Flock) (bool, error)) (*Locked, error) {
	l := &Locked{f, flock.New(filepath.Join(f.Home, "backups.lock"))}
	var held bool
	err := os.MkdirAll(f.Home, 0o700)
	if err == nil {
		held, err = try(l.lock)
	}
	if held {
		if err = os.RemoveAll(l.scratch()); err == nil {
			return l, nil
		}
		l.Unlock()
	}
	if _, onDisk := errors.AsType[*fs.PathError](err); onDisk {
		return nil, unwritable(err)
	}
	return nil, err
}

// Unlock lets the next process in.
func (l *Locked) Unlock() {
	// What stays is cleared at the next Lock, and the lock ends with the process at the latest.
	_ = os.RemoveAll(l.scratch())
	_ = l.lock.Unlock()
}

func (f Folder) scratch() string { return filepath.Join(f.Path(), "unfinished") }

func unwritable(err error) error {
	return memory.Errorf(memory.Unavailable, "cannot write backups; free some space, or make the folder writable: %w", err)
}

func (f Folder) pathOf(number int, at time.Time, reason Reason) string {
	path := filepath.Join(f.Path(), fmt.Sprintf("%06d-%s-%s.db", number, at.UTC().Format(timeLayout), reason))
	// That one is the way back to an older Bowhead, which may not read gzip.
	if reason == Migration {
		return path
	}
	return path + compressedSuffix
}
