package backup

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/natefinch/atomic"

	"bowhead/internal/store"
)

// AddErasures adds to the home's list of what was erased, and returns the whole list. The store
// has such a list too, but a restore needs it most when the store cannot be read.
func (l *Locked) AddErasures(more []store.Erasure) ([]store.Erasure, error) {
	path := filepath.Join(l.Home, "erased.jsonl")
	data, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, unwritable(err)
	}
	var all []store.Erasure
	for line := range bytes.Lines(data) {
		// A damaged line is skipped here, and added again from the store's own list.
		if e := (store.Erasure{}); json.Unmarshal(line, &e) == nil {
			all = append(all, e)
		}
	}
	known := len(all)
	if all = slices.Concat(all, store.Beyond(all, more)); len(all) == known {
		return all, nil
	}
	var text bytes.Buffer
	for _, e := range all {
		if err := json.NewEncoder(&text).Encode(e); err != nil {
			return nil, err
		}
	}
	if err := atomic.WriteFile(path, &text); err != nil {
		return nil, unwritable(err)
	}
	return all, nil
}

// Damaged returns the files of the damaged stores that restores have set aside.
func (f Folder) Damaged() []string {
	var paths []string
	files, _ := os.ReadDir(f.damaged())
	for _, file := range files {
		paths = append(paths, filepath.Join(f.damaged(), file.Name()))
	}
	return paths
}

func (f Folder) damaged() string { return filepath.Join(f.Home, "damaged") }
