package settings

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync"

	"github.com/gofrs/flock"
	"github.com/natefinch/atomic"
	"github.com/pelletier/go-toml/v2"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"bowhead/internal/memory"
)

// File is the settings file. It notices edits, so long-running processes need no restart.
// It is safe for concurrent use.
type File struct {
	Path string

	mu sync.Mutex
	// tolerated is what Load returns in place of a mistake, once Tolerate has found that safe.
	tolerated *Settings
	read      fs.FileInfo
	cached    Settings
}

// NewFile returns the settings file of a Bowhead home. The file need not exist.
func NewFile(home string) *File { return &File{Path: filepath.Join(home, "settings.toml")} }

// Load returns the current settings. Callers must not change the slices and maps in them.
func (f *File) Load() (Settings, error) {
	info, err := os.Stat(f.Path)
	if errors.Is(err, fs.ErrNotExist) {
		return Default(), nil
	}
	if err != nil {
		return Settings{}, fmt.Errorf("read the settings: %w", err)
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.read != nil && os.SameFile(f.read, info) && f.read.ModTime().Equal(info.ModTime()) && f.read.Size() == info.Size() {
		return f.cached, nil
	}
	text, err := f.text()
	if err != nil {
		return Settings{}, err
	}
	loaded, err := parse(text)
	if err != nil && f.tolerated != nil {
		return *f.tolerated, nil
	}
	if err != nil {
		return Settings{}, memory.Errorf(memory.Invalid, "%s: %w", f.Path, err)
	}
	f.read, f.cached = info, loaded
	return loaded, nil
}

// Tolerate makes Load return what a file with mistakes says besides them. It refuses if a mistake
// may hide what the user does not want kept, such as a rule in `exclude`.
func (f *File) Tolerate() bool {
	text, err := f.text()
	if err != nil {
		return false
	}
	readable, ok := readablePart(text)
	if ok {
		f.mu.Lock()
		defer f.mu.Unlock()
		f.tolerated = &readable
	}
	return ok
}

// Tolerating reports whether some of the settings may be defaults that the user did not choose.
func (f *File) Tolerating() bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.tolerated != nil
}

// text is empty if there is no file.
func (f *File) text() (string, error) {
	data, err := os.ReadFile(f.Path)
	if err == nil {
		data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf("read the settings: %w", err)
	}
	return string(data), nil
}

// Save changes the keys in which s differs from the file, and leaves the rest of its text alone.
func (f *File) Save(s Settings) error {
	if err := s.Validate(); err != nil {
		return err
	}
	current, err := f.Load()
	if err != nil {
		return err
	}
	before, after := current.flat(), s.flat()
	var changes []setting
	for _, old := range before {
		if _, stays := lookUp(after, old.key); !stays {
			changes = append(changes, setting{key: old.key})
		}
	}
	for _, wanted := range after {
		if old, _ := lookUp(before, wanted.key); !reflect.DeepEqual(old.value, wanted.value) {
			changes = append(changes, wanted)
		}
	}
	return f.change(changes)
}

// Set changes one key to a value as it is typed at a shell. It works on a file with mistakes, and so can repair one.
func (f *File) Set(name, typed string) error {
	k := parseKey(name)
	name, quoted := spell(k, typed)
	value := typed
	if err := checkValue(k, typed); err != nil {
		// The shell has taken the quotes off a text.
		errQuoted := checkValue(k, quoted)
		if errQuoted != nil && json.Valid([]byte(typed)) {
			return err
		}
		if errQuoted != nil {
			return errQuoted
		}
		value = quoted
	}
	changes, err := settingsIn([]byte(name + " = " + value))
	if err != nil {
		return err
	}
	for i, change := range changes {
		if known, ok := lookUp(Default().flat(), change.key); ok {
			changes[i].key = known.key
		}
	}
	return f.change(changes)
}

// Unset removes a key, known or not, or a whole table.
func (f *File) Unset(name string) error {
	k := parseKey(name)
	text, err := f.text()
	if err != nil {
		return err
	}
	if _, known := lookUp(Default().flat(), k); !known && !isTable(k) && put(text, setting{key: k}) == text {
		return memory.Errorf(memory.Invalid, "%s has no setting %.60q", f.Path, name)
	}
	return f.change([]setting{{key: k}})
}

func (f *File) change(changes []setting) error {
	if err := os.MkdirAll(filepath.Dir(f.Path), 0o700); err != nil {
		return fmt.Errorf("save the settings: %w", err)
	}
	lock := flock.New(filepath.Join(filepath.Dir(f.Path), "settings.lock"))
	if err := lock.Lock(); err != nil {
		return fmt.Errorf("save the settings: %w", err)
	}
	defer lock.Close()
	old, err := f.text()
	if err != nil {
		return err
	}
	text := strings.ReplaceAll(old, "\r\n", "\n")
	for _, s := range changes {
		text = put(text, s)
	}
	if strings.Contains(old, "\r\n") {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	// People link the file into a repository of dotfiles.
	target, _ := filepath.EvalSymlinks(f.Path)
	return atomic.WriteFile(cmp.Or(target, f.Path), strings.NewReader(text))
}

// TOML returns s as the text of a settings file, each key under its explanation.
func (s Settings) TOML() ([]byte, error) { return toml.Marshal(s) }
