package sqlite

import (
	"errors"
	"io/fs"
	"net/url"
	"os"

	"bowhead/internal/memory"
	"bowhead/internal/store"
)

// Most writes never touch a bad page, and would go on being acknowledged. So once damage is
// found, a file beside the store says so, and every process refuses to write.
func damageMark(path string) string { return path + "-damaged" }

// MarkDamaged stops all writes to the store at path, until ClearDamage.
func MarkDamaged(path string) {
	// Where this cannot be written, neither can the store.
	_ = os.WriteFile(damageMark(path), nil, 0o600)
}

// ClearDamage allows writes again, to a store that was replaced or found sound.
func ClearDamage(path string) error {
	if _, err := os.Stat(damageMark(path)); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return os.Remove(damageMark(path))
}

func (d dialect) refuseIfDamaged() error {
	if _, err := os.Stat(damageMark(d.path)); err != nil {
		return nil
	}
	return memory.Errorf(memory.Damaged, "%s was found damaged, so nothing more is written to it; "+
		"`bowhead backup restore` repairs it, and `bowhead doctor` checks it again", d.path)
}

// OpenRemains opens a damaged store for salvage. It does not change the file.
func OpenRemains(path string) (store.Remains, error) {
	// With this pragma SQLite reads a file that is shorter than its header says.
	db, err := open(path, url.Values{"mode": {"ro"}, "_pragma": {"writable_schema(ON)", "cell_size_check(ON)"}})
	return store.NewRemains(db), err
}
