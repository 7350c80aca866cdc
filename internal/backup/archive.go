package backup

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/natefinch/atomic"

	"bowhead/internal/memory"
	"bowhead/internal/store"
	"bowhead/internal/store/sqlite"
)

const compressedSuffix = ".gz"

func isCompressed(path string) bool { return strings.HasSuffix(path, compressedSuffix) }

// isArchive is isCompressed for a file that someone may have renamed.
func (f Folder) isArchive(path string) bool {
	// Closing the store's own file would drop this process's locks on it.
	info, _ := os.Stat(path)
	if own, err := os.Stat(f.Database()); err == nil && os.SameFile(own, info) {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	_, err = gzip.NewReader(file)
	return err == nil
}

// label says what a backup holds. It is the comment in its gzip header, so that a listing unpacks nothing.
type label struct {
	Notes   int    `json:"notes"`
	Turns   int    `json:"turns"`
	LogHash []byte `json:"log_hash"`
}

func labelOf(ctx context.Context, path string) (l label, err error) {
	if !isCompressed(path) {
		l.Notes, l.Turns, l.LogHash, err = sqlite.Summarise(ctx, path)
		return l, err
	}
	file, err := os.Open(path)
	if err != nil {
		return l, err
	}
	defer file.Close()
	archive, err := gzip.NewReader(file)
	if err != nil {
		return l, err
	}
	return l, json.Unmarshal([]byte(archive.Comment), &l)
}

// Counted returns b with its Notes and Turns, which stay 0 if it cannot be read.
func (b Backup) Counted(ctx context.Context) Backup {
	l, _ := labelOf(ctx, b.Path)
	b.Notes, b.Turns = l.Notes, l.Turns
	return b
}

// Holds reports whether b has all that a store with this head has logged.
func (b Backup) Holds(ctx context.Context, head store.Head) bool {
	l, err := labelOf(ctx, b.Path)
	return err == nil && bytes.Equal(l.LogHash, head.LogHash)
}

func (l *Locked) newDraft() string { return filepath.Join(l.scratch(), rand.Text()+".db") }

// publish makes a draft the file at path, whole or not at all, and compresses it if the name says so.
func (l *Locked) publish(ctx context.Context, draft, path string) error {
	if isCompressed(path) {
		held, err := labelOf(ctx, draft)
		if err != nil {
			return err
		}
		if err := compress(draft, draft+compressedSuffix, held); err != nil {
			return unwritable(err)
		}
		draft += compressedSuffix
	}
	if err := atomic.ReplaceFile(draft, path); err != nil {
		return unwritable(err)
	}
	return nil
}

func compress(from, to string, held label) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	comment, err := json.Marshal(held)
	if err != nil {
		return err
	}
	return writeFile(to, func(file *os.File) error {
		buffered := bufio.NewWriterSize(file, 1<<16)
		// An erase compresses every backup again, so speed counts for more than the last tenth of the size.
		archive, _ := gzip.NewWriterLevel(buffered, gzip.BestSpeed)
		archive.Comment = string(comment)
		_, err := io.Copy(archive, source)
		return errors.Join(err, archive.Close(), buffered.Flush(), file.Sync())
	})
}

// copyOf returns the path of a copy of a database or a backup, which lasts until Unlock.
func (l *Locked) copyOf(ctx context.Context, path string) (string, error) {
	if l.isArchive(path) {
		return l.unpack(path)
	}
	draft := l.newDraft()
	return draft, sqlite.Copy(ctx, path, draft)
}

// unpack returns the path of an uncompressed copy, which lasts until Unlock.
func (l *Locked) unpack(path string) (string, error) {
	source, err := os.Open(path)
	if err != nil {
		return "", memory.Errorf(memory.Unavailable, "make the backup readable: %w", err)
	}
	defer source.Close()
	draft := l.newDraft()
	err = writeFile(draft, func(file *os.File) error {
		archive, err := gzip.NewReader(source)
		if err == nil {
			_, err = io.Copy(file, archive)
		}
		return err
	})
	if _, onDisk := errors.AsType[*fs.PathError](err); onDisk {
		return "", unwritable(err)
	}
	if err != nil {
		return "", memory.Errorf(memory.Damaged, "%s is damaged: %w", path, err)
	}
	return draft, nil
}

func writeFile(path string, fill func(*os.File) error) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	return errors.Join(fill(file), file.Close())
}

// Amend lets change work on a backup as a database file, and keeps the result if that reports a change.
func (l *Locked) Amend(ctx context.Context, b Backup, change func(path string) (changed bool, err error)) (bool, error) {
	// Only one backup is unpacked at a time, to save disk space.
	defer os.RemoveAll(l.scratch())
	// Opening a backup migrates it, so one that needs no change is only ever opened as a copy.
	draft, err := l.copyOf(ctx, b.Path)
	if err != nil {
		return false, err
	}
	changed, err := change(draft)
	if err != nil || !changed {
		return changed, err
	}
	return true, l.publish(ctx, draft, b.Path)
}
