package rpc

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"bowhead/internal/block"
	"bowhead/internal/engine"
	"bowhead/internal/memory"
)

// refuseMisplaced stops memory over a key of the plugin's config that is meant to keep something
// out of the store. To ignore it like other unknown keys would store what the user wants withheld.
func refuseMisplaced(config json.RawMessage) error {
	var keys struct {
		Exclude, RedactPatterns any
		// DisabledWorkspaces is meow-memory's name for exclude.
		DisabledWorkspaces any
	}
	_ = json.Unmarshal(config, &keys) // Overlay reports a config that is no object.
	for _, key := range []struct {
		name, setting string
		value         any
	}{
		{"exclude", "exclude", keys.Exclude},
		{"disabledWorkspaces", "exclude", keys.DisabledWorkspaces},
		{"redactPatterns", "redactPatterns", keys.RedactPatterns},
	} {
		if list, isList := key.value.([]any); key.value != nil && (!isList || len(list) > 0) {
			return memory.Errorf(memory.Invalid,
				"%s has no effect in the plugin's config; move it to %s in the settings file, which `bowhead settings` shows", key.name, key.setting)
		}
	}
	return nil
}

// statusWithConfig adds what became of each key of the plugin's config, where a misspelt one is no error.
func (s *Server) statusWithConfig(ctx context.Context, e engine.Service, caller engine.Caller, _ engine.None) (answer, error) {
	a, err := status(ctx, e, caller, engine.None{})
	preferences, _ := json.Marshal(caller.Preferences)
	used, ignored := sortKeys("", s.plugin.Load().Settings, preferences)
	if len(used) > 0 {
		a.line("The plugin's config overrides: %s", strings.Join(used, ", "))
	}
	if len(ignored) > 0 {
		a.line("Ignored in the plugin's config: %s", block.Inline(strings.Join(ignored, ", ")))
	}
	return a, err
}

// sortKeys tells the keys of config that known has too from the rest. As in decoding, case does not count.
func sortKeys(prefix string, config, known json.RawMessage) (used, ignored []string) {
	var given, fields map[string]json.RawMessage
	if json.Unmarshal(known, &fields) != nil {
		return []string{strings.TrimSuffix(prefix, ".")}, nil
	}
	_ = json.Unmarshal(config, &given) // An absent config has no keys.
	names := slices.Collect(maps.Keys(fields))
	for _, key := range slices.Sorted(maps.Keys(given)) {
		i := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, key) })
		if i < 0 {
			ignored = append(ignored, prefix+key)
			continue
		}
		usedBelow, ignoredBelow := sortKeys(prefix+key+".", given[key], fields[names[i]])
		used, ignored = append(used, usedBelow...), append(ignored, ignoredBelow...)
	}
	return used, ignored
}
