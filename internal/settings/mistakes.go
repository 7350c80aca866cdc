package settings

import (
	"errors"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"bowhead/internal/memory"
)

// decode returns the defaults with the keys of a TOML text laid over them. An unknown key is an error,
// since a misspelt "exclude" would otherwise capture what the user wants left alone.
func decode(text string) (Settings, error) {
	s := Default()
	if err := toml.NewDecoder(strings.NewReader(text)).DisallowUnknownFields().Decode(&s); err != nil {
		return s, err
	}
	return s, s.Validate()
}

// mistake is a statement that cannot be used.
type mistake struct {
	statement
	err error
}

// mistakes judges each statement of a text by itself.
func mistakes(text string) (found []mistake) {
	all := statements(text)
	for i, s := range all {
		var err error
		written := strings.TrimSpace(text[s.start:s.end])
		switch name, _ := spell(s.key, 0); {
		case slices.ContainsFunc(all[:i], func(earlier statement) bool { return earlier.key.is(s.key) }):
			err = memory.Errorf(memory.Invalid, "%s stands twice", name)
		case strings.HasPrefix(written, "[["), s.broken && strings.HasPrefix(written, "["):
			err = memory.Errorf(memory.Invalid, "a table's name stands between one pair of brackets, as in [dream]")
		case s.broken:
			err = explain(s.key)
		case s.header:
			err = checkValue(s.key, "{}")
		default:
			err = checkValue(s.key, text[s.valueStart:s.valueEnd])
		}
		if err != nil {
			found = append(found, mistake{s, err})
		}
	}
	return found
}

// checkValue says what is wrong with one value, given as TOML.
func checkValue(k key, value string) error {
	name, _ := spell(k, 0)
	_, err := decode(name + " = " + value)
	if err == nil || errors.Is(err, memory.Invalid) {
		return err
	}
	if inner, _ := settingsIn([]byte(name + " = " + value)); len(inner) > 0 && len(inner[0].key) > len(k) && isTable(k) {
		for _, s := range inner {
			if _, text := spell(nil, s.value); checkValue(s.key, text) != nil {
				return explain(s.key)
			}
		}
	}
	return explain(k)
}

// explain says what a key takes, or that there is no such key.
func explain(k key) error {
	known, ok := lookUp(Default().flat(), k)
	switch {
	case isTable(k):
		return memory.Errorf(memory.Invalid, "%s is a table, whose keys stand under [%[1]s]", k)
	case len(k) == 2 && k.within(key{"projects"}):
		return memory.Errorf(memory.Invalid, "a folder in projects takes a project's name, both in quotes")
	case !ok:
		return memory.Errorf(memory.Invalid, "unknown setting %.60q (`bowhead settings --defaults` lists them all)", k.String())
	}
	return memory.Errorf(memory.Invalid, "%s takes %s", known.key, kindOf(known.value))
}

func kindOf(value any) string {
	switch value.(type) {
	case bool:
		return "true or false"
	case int64:
		return "a whole number"
	case float64:
		return "a number"
	case string:
		return "a text in quotes"
	}
	return `a list of texts, such as ['one', 'two']`
}

func isTable(k key) bool {
	return k.is(key{"projects"}) || slices.ContainsFunc(Default().flat(), func(s setting) bool { return len(s.key) > len(k) && s.key.within(k) })
}

// parse is decode with an error that names the line, the setting and the way to repair it.
func parse(text string) (Settings, error) {
	s, err := decode(text)
	if err == nil {
		return s, nil
	}
	if found := mistakes(text); len(found) > 0 {
		first := found[0]
		repair := "correct or remove that line"
		if known, ok := lookUp(Default().flat(), first.key); ok {
			repair = "correct that line, or run `bowhead settings set " + known.key.String() + " VALUE`"
		}
		return s, memory.Errorf(memory.Invalid, "line %d: %w; %s", lineNumber(text, first.start), first.err, repair)
	}
	if malformed, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := malformed.Position()
		return s, memory.Errorf(memory.Invalid, "correct line %d: %w", line, err)
	}
	return s, memory.Errorf(memory.Invalid, "correct the settings: %w", err)
}

// readablePart returns the settings that a text has besides its mistakes. It fails if one of
// those might have said what must not be kept.
func readablePart(text string) (Settings, bool) {
	guards := []key{{"exclude"}, {"enabled"}, {"startOff"}, {"redactPatterns"}}
	for _, m := range slices.Backward(mistakes(text)) {
		if _, known := lookUp(Default().flat(), m.key); !known || slices.ContainsFunc(guards, m.key.is) {
			return Settings{}, false
		}
		// A broken line may have swallowed another, as when a line break was lost.
		if m.broken && (strings.Count(text[m.start:m.end], "\n") > 1 || strings.ContainsAny(text[m.start:m.end], "[{")) {
			return Settings{}, false
		}
		text = text[:m.start] + text[m.end:]
	}
	s, err := decode(text)
	return s, err == nil
}
