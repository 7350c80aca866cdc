package settings

import (
	"maps"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// setting is a key that is no table, with its value as the TOML decoder gives it.
type setting struct {
	key   key
	value any
}

// settingsIn returns the settings in a TOML text, sorted.
func settingsIn(text []byte) ([]setting, error) {
	var table map[string]any
	err := toml.Unmarshal(text, &table)
	return flatten(nil, table), err
}

func flatten(k key, value any) (flat []setting) {
	table, ok := value.(map[string]any)
	if !ok {
		return []setting{{k, value}}
	}
	for _, name := range slices.Sorted(maps.Keys(table)) {
		flat = append(flat, flatten(slices.Concat(k, key{name}), table[name])...)
	}
	return flat
}

// flat returns every setting of s.
func (s Settings) flat() []setting {
	// Settings hold nothing that TOML cannot.
	text, _ := s.TOML()
	flat, _ := settingsIn(text)
	return flat
}

func lookUp(flat []setting, k key) (setting, bool) {
	if i := slices.IndexFunc(flat, func(s setting) bool { return s.key.is(k) }); i >= 0 {
		return flat[i], true
	}
	return setting{}, false
}

// spell writes a key and a value as they stand on either side of "=".
func spell(k key, value any) (name, text string) {
	line := func(name string, value any) string {
		var out strings.Builder
		_ = toml.NewEncoder(&out).SetTablesInline(true).Encode(map[string]any{name: value}) // It came from the decoder.
		return strings.TrimSpace(out.String())
	}
	parts := make([]string, len(k))
	for i, part := range k {
		parts[i] = strings.TrimSuffix(line(part, 0), " = 0")
	}
	if number, ok := value.(float64); ok && number == float64(int64(number)) {
		value = int64(number)
	}
	return strings.Join(parts, "."), strings.TrimPrefix(line("v", value), "v = ")
}

// put returns text with one setting changed, or removed if its value is nil. All else stays as it was typed.
func put(text string, s setting) string {
	all := statements(text)
	_, value := spell(nil, s.value)
	placed := s.value == nil
	// From the end, so that offsets hold. Of a key that stands twice, the last stays.
	for _, old := range slices.Backward(all) {
		switch {
		case !old.header && !old.broken && len(old.key) < len(s.key) && s.key.within(old.key):
			text, placed = text[:old.valueStart]+putInline(text[old.valueStart:old.valueEnd], s)+text[old.valueEnd:], true
		case !old.key.within(s.key):
		case placed || old.header || !old.key.is(s.key):
			text = text[:old.start] + text[old.end:]
		case old.broken:
			name, _ := spell(s.key[len(old.table):], s.value)
			text, placed = text[:old.start]+name+" = "+value+"\n"+text[old.end:], true
		default:
			text, placed = text[:old.valueStart]+value+text[old.valueEnd:], true
		}
	}
	if placed {
		return text
	}
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	at, table := placeFor(text, s.key)
	name, _ := spell(s.key[len(table):], s.value)
	if at < 0 {
		header, _ := spell(table, 0)
		return strings.TrimPrefix(text+"\n["+header+"]\n"+name+" = "+value+"\n", "\n")
	}
	return text[:at] + name + " = " + value + "\n" + text[at:]
}

// putInline is put for a table that is written in braces.
func putInline(braces string, s setting) string {
	table := map[string]any{}
	flat, _ := settingsIn([]byte("v = " + braces))
	for _, old := range flat {
		if len(old.key) == 2 && !s.key.is(key{s.key[0], old.key[1]}) {
			table[old.key[1]] = old.value
		}
	}
	if s.value != nil {
		table[s.key[len(s.key)-1]] = s.value
	}
	_, text := spell(nil, table)
	return text
}

// placeFor returns where a new key goes, and the header that it is then under. At -1 that header has yet to be written.
func placeFor(text string, k key) (at int, table key) {
	all, parent := statements(text), k[:len(k)-1]
	for _, s := range slices.Backward(all) {
		if parent.within(s.table) && s.key.within(parent) {
			return s.end, s.table
		}
	}
	if len(parent) > 0 {
		return -1, parent
	}
	if len(all) == 0 {
		return len(text), nil
	}
	// Before the first table, and the comment that belongs to it.
	for at = all[0].start; at > 0; {
		above := strings.LastIndexByte(text[:at-1], '\n') + 1
		if strings.TrimSpace(text[above:at]) == "" {
			break
		}
		at = above
	}
	return at, nil
}
