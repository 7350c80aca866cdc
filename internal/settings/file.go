package settings

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"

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

	mu     sync.Mutex
	read   fs.FileInfo
	cached Settings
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
	data, err := os.ReadFile(f.Path)
	if err != nil {
		return Settings{}, fmt.Errorf("read the settings: %w", err)
	}
	loaded, err := Default().With(data)
	if err != nil {
		return Settings{}, memory.Errorf(memory.Invalid, "%s: %w", f.Path, err)
	}
	f.read, f.cached = info, loaded
	return loaded, nil
}

// Save replaces the file with s, each key under its explanation.
func (f *File) Save(s Settings) error {
	if err := s.Validate(); err != nil {
		return err
	}
	data, err := s.TOML()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(f.Path), 0o700); err != nil {
		return fmt.Errorf("save the settings: %w", err)
	}
	return atomic.WriteFile(f.Path, bytes.NewReader(data))
}

// TOML returns s as the text of a settings file.
func (s Settings) TOML() ([]byte, error) { return toml.Marshal(s) }

// With returns s with the keys of a TOML text laid over it. An unknown key is an error,
// since a misspelt "exclude" would otherwise capture what the user wants left alone.
func (s Settings) With(data []byte) (Settings, error) {
	text := transform.NewReader(bytes.NewReader(data), unicode.BOMOverride(transform.Nop))
	err := toml.NewDecoder(text).DisallowUnknownFields().Decode(&s)
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		first := unknown.Errors[0]
		line, _ := first.Position()
		return s, memory.Errorf(memory.Invalid, "line %d: unknown setting %q; `bowhead settings` lists them all", line, strings.Join(first.Key(), "."))
	}
	if malformed, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := malformed.Position()
		return s, memory.Errorf(memory.Invalid, "correct line %d: %w", line, err)
	}
	if err != nil {
		return s, memory.Errorf(memory.Invalid, "correct the settings: %w", err)
	}
	return s, s.Validate()
}
