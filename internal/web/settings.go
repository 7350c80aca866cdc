package web

import (
	"bytes"
	"context"
	"encoding/json"
	"reflect"
	"slices"
	"sync"

	"bowhead/internal/api"
	"bowhead/internal/engine"
	"bowhead/internal/memory"
	"bowhead/internal/settings"
)

// settingsFile lets one request at a time change the file.
type settingsFile struct {
	*settings.File
	changing sync.Mutex
}

type shownSettings struct {
	Settings settings.Settings `json:"settings"`
	// Path is the file's, for its owner.
	Path string `json:"path,omitempty"`
	// Editable is false for an account, which sees only the preferences and the caps.
	Editable bool `json:"editable"`
	// Overridden are the keys for which the host's own config holds in place of the file.
	// One inside a table comes with the table's, as "dream" and "dream.enabled".
	Overridden []string `json:"overridden"`
}

// preferences returns those that hold for the caller.
func (c call) preferences() (settings.Preferences, error) {
	if c.caller.Preferences != nil {
		return *c.caller.Preferences, nil
	}
	current, err := c.settings.Load()
	return current.Preferences, err
}

func showSettings(_ context.Context, c call, _ engine.None) (shownSettings, error) {
	current, err := c.settings.Load()
	if err != nil {
		return shownSettings{}, err
	}
	if c.caller.Account != "" {
		open := settings.Settings{Preferences: current.Preferences, MaxNotes: current.MaxNotes, MaxTurns: current.MaxTurns, MaxRecords: current.MaxRecords}
		return shownSettings{Settings: open, Overridden: []string{}}, nil
	}
	return shownSettings{Settings: current, Path: c.settings.Path, Editable: true, Overridden: differing(current.Preferences, c.caller.Preferences)}, nil
}

func differing(file settings.Preferences, host *settings.Preferences) []string {
	if host == nil {
		return []string{}
	}
	keys := differingKeys("", reflect.ValueOf(file), reflect.ValueOf(*host))
	slices.Sort(keys)
	return keys
}

func differingKeys(prefix string, a, b reflect.Value) []string {
	keys := []string{}
	for key, field := range api.FieldsOf(a.Type()) {
		inA, inB := a.FieldByIndex(field.Index), b.FieldByIndex(field.Index)
		if reflect.DeepEqual(inA.Interface(), inB.Interface()) {
			continue
		}
		keys = append(keys, prefix+key)
		if inA.Kind() == reflect.Struct {
			keys = append(keys, differingKeys(prefix+key+".", inA, inB)...)
		}
	}
	return keys
}

// changeSettings lays the keys of an object over the file. A list or the table of projects is replaced whole.
func changeSettings(ctx context.Context, c call, patch map[string]json.RawMessage) (shownSettings, error) {
	if c.caller.Account != "" || c.caller.Writer.IsModel() {
		return shownSettings{}, memory.Errorf(memory.Forbidden, "only a person at the server's own machine can change its settings; use `bowhead settings set` there")
	}
	c.settings.changing.Lock()
	defer c.settings.changing.Unlock()
	shown, err := showSettings(ctx, c, engine.None{})
	if err != nil {
		return shown, err
	}
	current := shown.Settings
	if _, ok := patch["projects"]; ok {
		current.Projects = nil
	}
	// By way of JSON, since what Load returns is shared and must not change.
	var changed settings.Settings
	for _, layer := range []any{current, patch} {
		text, err := json.Marshal(layer)
		if err == nil {
			err = decodeJSON(bytes.NewReader(text), &changed)
		}
		if err != nil {
			return shownSettings{}, err
		}
	}
	if elsewhere(current.Embedding.Endpoint, changed.Embedding.Endpoint) || elsewhere(current.Chat, changed.Chat) {
		return shownSettings{}, memory.Errorf(memory.Forbidden,
			"an endpoint's url and keyVariable decide where memories and keys are sent, so HTTP cannot change them; use `bowhead settings set`")
	}
	if changed.BackgroundAgent != current.BackgroundAgent {
		return shownSettings{}, memory.Errorf(memory.Forbidden, "backgroundAgent starts a program, so HTTP cannot change it; use `bowhead settings set`")
	}
	if err := c.settings.Save(changed); err != nil {
		return shownSettings{}, err
	}
	shown.Settings = changed
	return shown, nil
}

func elsewhere(a, b settings.Endpoint) bool { return a.URL != b.URL || a.KeyVariable != b.KeyVariable }
