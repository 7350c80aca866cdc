package project

import (
	"iter"
	"strings"
)

const configSpace = " \t\r\n"

// configEntries yields the keys and values of a Git configuration file, as `git config --list` has
// them. Every hook asks for the remote, and starting Git would take longer than all else that it does.
func configEntries(text string) iter.Seq2[string, string] {
	return func(yield func(key, value string) bool) {
		rest := strings.ReplaceAll(strings.TrimPrefix(text, "\uFEFF"), "\r\n", "\n")
		var section string
		for rest = strings.TrimLeft(rest, configSpace); rest != ""; rest = strings.TrimLeft(rest, configSpace) {
			switch rest[0] {
			case '#', ';':
				_, rest, _ = strings.Cut(rest, "\n")
			case '[':
				section, rest = configSection(rest[1:])
			default:
				end := strings.IndexAny(rest, "=\n")
				if end < 0 {
					end = len(rest)
				}
				name, value := strings.ToLower(strings.TrimSpace(rest[:end])), ""
				if rest = rest[end:]; strings.HasPrefix(rest, "=") {
					value, rest = configValue(rest[1:])
				}
				if !yield(section+"."+name, value) {
					return
				}
			}
		}
	}
}

// configSection reads a header from after its bracket. Only the quoted part keeps its letter case.
func configSection(text string) (section, rest string) {
	end := strings.IndexAny(text, "]\"\n")
	if end < 0 {
		return "", ""
	}
	section, rest = strings.ToLower(strings.TrimSpace(text[:end])), text[end+1:]
	if text[end] != '"' {
		return section, rest
	}
	name := []byte(section + ".")
	for ; rest != "" && rest[0] != '"' && rest[0] != '\n'; rest = rest[1:] {
		if rest[0] == '\\' && len(rest) > 1 {
			rest = rest[1:]
		}
		name = append(name, rest[0])
	}
	return string(name), strings.TrimPrefix(rest, `"]`)
}

// configValue reads a value from after its equals sign.
func configValue(text string) (value, rest string) {
	var read []byte
	var quoted bool
	// kept is the length without the unquoted space at the end.
	var kept int
	for rest = text; rest != "" && rest[0] != '\n'; rest = rest[1:] {
		switch c := rest[0]; {
		case !quoted && (c == '#' || c == ';'):
			return string(read[:kept]), rest
		case !quoted && strings.IndexByte(configSpace, c) >= 0:
			if len(read) > 0 {
				read = append(read, c)
			}
			continue
		case c == '"':
			quoted = !quoted
		case c == '\\' && len(rest) > 1:
			rest = rest[1:]
			if escape := strings.IndexByte("ntb", rest[0]); escape >= 0 {
				read = append(read, "\n\t\b"[escape])
			} else if rest[0] != '\n' {
				read = append(read, rest[0])
			}
		default:
			read = append(read, c)
		}
		kept = len(read)
	}
	return string(read[:kept]), rest
}
