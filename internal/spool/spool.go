// Package spool keeps what hooks hear on disk until the store has it.
//
// The spool is a folder with a file for each entry. Adding one takes no lock and does not touch the
// store, so it is quick whatever else is going on. An entry's id serves as its receipt in the store,
// so that any number of processes may fold it in, and be killed doing so, and it is stored once.
package spool

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"hash/fnv"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"bowhead/internal/memory"
)

const (
	suffix      = ".json"
	draftSuffix = ".draft"
	// hookLifetime is longer than any hook lives.
	hookLifetime = 5 * time.Second
	// syncedEntries covers those of the hooks that are running. Earlier ones were synced by their own.
	syncedEntries = 8
)

// Folder is the spool of one store in one home.
type Folder struct {
	Home string
	// Store names a PostgreSQL database, and is empty for the home's own store.
	Store string
}

// Path is where the entries are.
func (f Folder) Path() string {
	return filepath.Join(f.Home, strings.TrimSuffix("spool-"+f.Store, "-"))
}

func (f Folder) path(name string) string { return filepath.Join(f.Path(), name) }

// All returns the spools of a home.
func All(home string) (folders []Folder) {
	files, _ := os.ReadDir(home)
	for _, file := range files {
		if name, store, _ := strings.Cut(file.Name(), "-"); name == "spool" && file.IsDir() {
			folders = append(folders, Folder{home, store})
		}
	}
	return folders
}

// IDAt returns a text that sorts after the ids of all entries added before a time.
func IDAt(at time.Time) string { return fmt.Sprintf("%019d", at.UnixNano()) }

// Add writes an entry, which appears whole or not at all. It outlives a kill, but is not synced: a hook
// that finds the store free removes it a moment later. The caller has removed its secrets.
func (f Folder) Add(session string, entry any) error {
	data, err := json.Marshal(entry)
	if err != nil {
		return err
	}
	id := IDAt(time.Now()) + "-" + strings.ToLower(rand.Text()[:8]) + tagOf(session)
	draft := f.path(id + draftSuffix)
	err = os.MkdirAll(f.Path(), 0o700)
	for err == nil {
		if err = os.WriteFile(draft, data, 0o600); err != nil {
			break
		}
		if err = os.Rename(draft, f.path(id+suffix)); !errors.Is(err, fs.ErrNotExist) {
			break
		}
		// An erase has dropped the draft.
		err = nil
	}
	if err != nil {
		_ = os.Remove(draft)
		return memory.Errorf(memory.Unavailable, "cannot write in %s; make it writable, or free some space: %w", f.Path(), err)
	}
	return nil
}

func tagOf(session string) string {
	hash := fnv.New32a()
	hash.Write([]byte(session))
	return fmt.Sprintf("-%08x", hash.Sum32())
}

// IsOf reports whether an entry may be of a session.
func IsOf(id, session string) bool { return strings.HasSuffix(id, tagOf(session)) }

// IsAbandoned reports whether the hook that wrote an entry has ended.
func IsAbandoned(id string) bool { return id < IDAt(time.Now().Add(-hookLifetime)) }

// Sync makes the entries outlive a power cut, for a process that could not store them.
func (f Folder) Sync() {
	ids, _ := f.IDs()
	for _, id := range ids[max(0, len(ids)-syncedEntries):] {
		if file, err := os.OpenFile(f.path(id+suffix), os.O_WRONLY, 0); err == nil {
			_ = file.Sync()
			file.Close()
		}
	}
	// Windows cannot sync a folder, and needs no such step.
	if folder, err := os.Open(f.Path()); err == nil {
		_ = folder.Sync()
		folder.Close()
	}
}

// DropDrafts removes what killed hooks left half written. A hook that loses its draft writes it again.
func (f Folder) DropDrafts() (err error) {
	files, _ := os.ReadDir(f.Path())
	for _, file := range files {
		if strings.HasSuffix(file.Name(), draftSuffix) {
			err = errors.Join(err, ignoreGone(os.Remove(f.path(file.Name()))))
		}
	}
	return err
}

// IDs returns the entries that wait, oldest first.
func (f Folder) IDs() (ids []string, err error) {
	files, err := os.ReadDir(f.Path())
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, file := range files {
		if id, ok := strings.CutSuffix(file.Name(), suffix); ok {
			ids = append(ids, id)
		} else if strings.HasSuffix(file.Name(), draftSuffix) && IsAbandoned(file.Name()) {
			_ = os.Remove(f.path(file.Name())) // The next listing tries again.
		}
	}
	return ids, err
}

// Read decodes an entry. It fails with fs.ErrNotExist if another process has folded it meanwhile,
// and with memory.Invalid if a power cut has left it incomplete.
func (f Folder) Read(id string, entry any) error {
	data, err := os.ReadFile(f.path(id + suffix))
	if err == nil && json.Unmarshal(data, entry) != nil {
		return memory.Errorf(memory.Invalid, "the spool's entry %s is damaged", id)
	}
	return err
}

// Remove deletes an entry, unless another process has done so.
func (f Folder) Remove(id string) error { return ignoreGone(os.Remove(f.path(id + suffix))) }

func ignoreGone(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

func (f Folder) lockPath() string { return f.Path() + ".lock" }

// Hold makes entries stay in the spool until release is called or this process ends.
func (f Folder) Hold() (release func(), err error) {
	lock := flock.New(f.lockPath())
	return func() { lock.Close() }, lock.Lock()
}

// Held reports whether some process holds the entries back.
func (f Folder) Held() bool {
	lock := flock.New(f.lockPath(), flock.SetFlag(os.O_RDONLY))
	defer lock.Close()
	free, err := lock.TryRLock()
	return !free && err == nil
}
