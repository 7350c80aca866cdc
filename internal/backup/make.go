package backup

import (
	"context"
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/natefinch/atomic"

	"bowhead/internal/memory"
	"bowhead/internal/store"
	"bowhead/internal/store/sqlite"
)

// What rotation keeps. It counts backups and not days, so neither a long absence nor a clock
// that jumps can empty the folder.
const (
	keepDaily = 7
	// keepWeekly is how many older daily backups stay, each from another week.
	keepWeekly = 4
	// keepOthers holds for each other reason, so a night of dreams cannot push out the backup before an import.
	keepOthers = 3
)

// Database returns the path of the store that the folder is for.
func (f Folder) Database() string { return filepath.Join(f.Home, sqlite.FileName) }

// Make copies the store and verifies the copy, which appears in the folder whole or not at all.
// One whose log does not verify is kept with the reason Suspect.
func (l *Locked) Make(ctx context.Context, reason Reason, at time.Time) (Backup, error) {
	draft, err := l.Draft(ctx, l.Database())
	if errors.Is(err, memory.Damaged) {
		sqlite.MarkDamaged(l.Database())
	}
	if err != nil {
		return Backup{}, err
	}
	// Reading the log of an older format would migrate the copy.
	if reason != Migration {
		intact, err := Intact(ctx, draft)
		if err != nil {
			return Backup{}, err
		}
		if !intact {
			reason = Suspect
		}
	}
	backups, err := l.List()
	if err != nil {
		return Backup{}, err
	}
	made := Backup{Number: 1, At: at.UTC().Truncate(time.Second), Reason: reason}
	if len(backups) > 0 {
		made.Number = backups[0].Number + 1
	}
	made.Path = l.pathOf(made.Number, at, reason)
	if err := l.publish(ctx, draft, made.Path); err != nil {
		return Backup{}, err
	}
	info, err := os.Stat(made.Path)
	if err != nil {
		return Backup{}, err
	}
	made.Bytes = info.Size()
	return made.Counted(ctx), nil
}

// Draft returns the path of a checked copy of a database or a backup, which lasts until Unlock.
func (l *Locked) Draft(ctx context.Context, from string) (string, error) {
	draft, err := l.copyOf(ctx, from)
	if err != nil {
		return "", err
	}
	if err := sqlite.Check(ctx, draft); errors.Is(err, memory.Damaged) {
		return "", memory.Errorf(memory.Damaged, "%s is damaged or is no Bowhead store, and was left as it is; run `bowhead doctor`", from)
	} else if err != nil {
		return "", err
	}
	return draft, nil
}

// EmptyDraft returns the path of a store that holds nothing, which lasts until Unlock.
func (l *Locked) EmptyDraft(ctx context.Context) (string, error) {
	draft := l.newDraft()
	empty, err := sqlite.Open(ctx, draft)
	if err != nil {
		return "", err
	}
	return draft, empty.Close()
}

// Intact reports whether the log of a copy verifies.
func Intact(ctx context.Context, path string) (intact bool, err error) {
	copied, err := sqlite.OpenCopy(ctx, path)
	if err != nil {
		return false, err
	}
	defer copied.Close()
	err = copied.Read(ctx, func(tx *store.Tx) error {
		faults, _, err := tx.Verify()
		intact = len(faults) == 0
		return err
	})
	return intact, err
}

// Rotate deletes the automatic backups that are no longer kept.
func (l *Locked) Rotate() error {
	backups, err := l.List()
	seen := map[Reason]int{}
	var weekly int
	for i, b := range backups {
		seen[b.Reason]++
		switch {
		case b.Reason == Manual, seen[b.Reason] <= keepOthers, b.Reason == Daily && seen[Daily] <= keepDaily:
		case b.Reason == Daily && weekly < keepWeekly && !slices.ContainsFunc(backups[i+1:], b.dailyOfSameWeek):
			weekly++
		default:
			err = errors.Join(err, os.Remove(b.Path))
		}
	}
	return err
}

func (b Backup) dailyOfSameWeek(other Backup) bool {
	const week = 7 * 24 * time.Hour
	return other.Reason == Daily && other.At.Truncate(week).Equal(b.At.Truncate(week))
}

// Install makes a draft the store, in place of a damaged one, and returns where that one's files went.
func (l *Locked) Install(draft string, at time.Time) (aside string, err error) {
	name := filepath.Join(l.damaged(), at.UTC().Format(timeLayout)+"-"+strings.ToLower(rand.Text()[:4])+".db")
	if err := os.MkdirAll(l.damaged(), 0o700); err != nil {
		return "", unwritable(err)
	}
	// A WAL that stayed would be played into the restored file.
	for _, suffix := range []string{"", "-wal", "-shm", "-journal"} {
		if err := os.Rename(l.Database()+suffix, name+suffix); err == nil {
			aside = name
		} else if !errors.Is(err, fs.ErrNotExist) {
			return "", memory.Errorf(memory.Unavailable, "cannot set the damaged store aside; close the programs that use Bowhead, and try again: %w", err)
		}
	}
	if err := atomic.ReplaceFile(draft, l.Database()); err != nil {
		return aside, err
	}
	return aside, sqlite.ClearDamage(l.Database())
}

// RequireStore refuses a home whose store has gone or was emptied. Starting afresh there would
// hide the loss, and rotate the good backups away.
func (f Folder) RequireStore() error {
	// Listed first: backups are made only once there is a store.
	backups, _ := f.List()
	info, err := os.Stat(f.Database())
	const smallestPage = 512
	switch lost := errors.Is(err, fs.ErrNotExist) || err == nil && info.Size() == 0; {
	case lost && len(backups) > 0:
		return memory.Errorf(memory.Damaged, "%s is missing or empty; `bowhead backup restore` brings back the last good copy, or move %s away to start afresh",
			f.Database(), f.Path())
	case !lost && err == nil && info.Size() < smallestPage:
		return memory.Errorf(memory.Damaged, "%s was cut short and was left as it is; `bowhead backup restore` brings back the last good copy", f.Database())
	}
	return nil
}
