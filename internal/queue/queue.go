// Package queue keeps on disk the writes that a team server has yet to do.
package queue

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/natefinch/atomic"

	"bowhead/internal/gate"
	"bowhead/internal/memory"
)

// maxWaiting is weeks of one person's turns.
const maxWaiting = 20_000

// State is how a write's file name ends.
type State string

// The states.
const (
	Waiting State = ".json"
	Refused State = ".refused"
)

// Write is one that the server has yet to do.
type Write struct {
	// ID is its receipt.
	ID        string          `json:"id"`
	Operation string          `json:"operation"`
	Caller    gate.Caller     `json:"caller"`
	Request   json.RawMessage `json:"request"`
	// Refused is the server's reason for not doing it. Such a write is kept, and holds up no other.
	Refused string `json:"refused,omitempty"`
}

// Folder has a file for each write, named NUMBER-RECEIPT in the order of sending.
// It needs no lock: a file appears whole, and two processes that send the same one do no harm.
type Folder string

// Of keeps one user's writes from ever being sent as another's, or to another server.
func Of(home, server, user string) Folder {
	return Folder(filepath.Join(home, "queue", fmt.Sprintf("%.8x", sha256.Sum256([]byte(server+" "+user)))))
}

func (f Folder) path(name string, state State) string {
	return filepath.Join(string(f), name+string(state))
}

// Names returns the writes in a state, oldest first.
func (f Folder) Names(state State) (names []string, err error) {
	files, err := os.ReadDir(string(f))
	for _, file := range files {
		if name, ok := strings.CutSuffix(file.Name(), string(state)); ok {
			names = append(names, name)
		}
	}
	return names, ignoreGone(err)
}

// Add puts a write behind those that wait. Its caller has a Receipt and a QueuedAt.
func (f Folder) Add(operation string, caller gate.Caller, request any) error {
	waiting, err := f.Names(Waiting)
	if err != nil {
		return err
	}
	if len(waiting) >= maxWaiting {
		return memory.Errorf(memory.Unavailable, "the server is away and %d writes wait for it already; see `bowhead queue`", len(waiting))
	}
	// The last number bounds the next from below, since a clock can go back.
	number := caller.QueuedAt.UnixMilli()
	if len(waiting) > 0 {
		digits, _, _ := strings.Cut(waiting[len(waiting)-1], "-")
		last, _ := strconv.ParseInt(digits, 10, 64)
		number = max(number, last+1)
	}
	body, err := json.Marshal(request)
	if err != nil {
		return err
	}
	return f.Save(fmt.Sprintf("%015d-%s", number, caller.Receipt), Waiting, Write{ID: caller.Receipt, Operation: operation, Caller: caller, Request: body})
}

// Save writes or replaces a write's file.
func (f Folder) Save(name string, state State, w Write) error {
	return WritePrivate(f.path(name, state), w)
}

// Read fails with fs.ErrNotExist if another process has sent the write meanwhile. A damaged one has no Operation.
func (f Folder) Read(name string, state State) (w Write, err error) {
	data, err := os.ReadFile(f.path(name, state))
	if err == nil && json.Unmarshal(data, &w) != nil {
		_, id, _ := strings.Cut(name, "-")
		w = Write{ID: id, Refused: "the file " + f.path(name, Refused) + " is damaged"}
	}
	w.Caller.Receipt = w.ID
	return w, err
}

// Remove deletes a write, unless another process has done so.
func (f Folder) Remove(name string, state State) error {
	return ignoreGone(os.Remove(f.path(name, state)))
}

// Move gives a write another state.
func (f Folder) Move(name string, from, to State) error {
	return ignoreGone(os.Rename(f.path(name, from), f.path(name, to)))
}

// Each calls fn for the writes that were refused and then for those that wait, each oldest first.
func (f Folder) Each(fn func(name string, state State, w Write) error) error {
	for _, state := range []State{Refused, Waiting} {
		names, err := f.Names(state)
		if err != nil {
			return err
		}
		for _, name := range names {
			w, err := f.Read(name, state)
			if err == nil {
				err = fn(name, state, w)
			}
			if ignoreGone(err) != nil {
				return err
			}
		}
	}
	return nil
}

// Amend lets change alter the request of each write in every queue of a home, or give the write up.
func Amend(home string, change func(*Write) (keep bool)) error {
	folders, err := os.ReadDir(filepath.Join(home, "queue"))
	err = ignoreGone(err)
	for _, folder := range folders {
		if !folder.IsDir() {
			continue
		}
		f := Folder(filepath.Join(home, "queue", folder.Name()))
		err = errors.Join(err, f.Each(func(name string, state State, w Write) error {
			before := w.Request
			if !change(&w) {
				return f.Remove(name, state)
			}
			if bytes.Equal(before, w.Request) {
				return nil
			}
			return f.Save(name, state, w)
		}))
	}
	return err
}

func ignoreGone(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

// WritePrivate returns once value is on disk, whole, in a file that only this user can read.
func WritePrivate(path string, value any) error {
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	dir := filepath.Dir(path)
	if err = os.MkdirAll(dir, 0o700); err == nil {
		err = atomic.WriteFile(path, bytes.NewReader(data))
	}
	if err != nil {
		return memory.Errorf(memory.Unavailable, "cannot write in %s; make it writable, or free some space: %w", dir, err)
	}
	// The file's name has to outlive a power cut too. Windows cannot sync a folder, and needs no such step.
	if folder, err := os.Open(dir); err == nil {
		_ = folder.Sync()
		folder.Close()
	}
	return nil
}
