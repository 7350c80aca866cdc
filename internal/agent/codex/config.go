package codex

import (
	"bytes"
	"errors"
	"maps"
	"reflect"
	"regexp"

	"github.com/pelletier/go-toml/v2"

	"bowhead/internal/setup"
)

const serversTable = "mcp_servers"

// editServers cuts out Bowhead's tables and appends new ones, as text, since encoding the
// whole file again would lose its comments. It then checks that nothing else has changed.
func editServers(text []byte, launch *setup.Launch) ([]byte, error) {
	others, old, err := splitConfig(text)
	if err != nil {
		return nil, err
	}
	var server map[string]any
	if launch != nil {
		server = map[string]any{}
		maps.Copy(server, old)
		var args []any
		for _, word := range launch.Args("mcp") {
			args = append(args, word)
		}
		server["command"], server["args"] = launch.Binary, args
	}
	if reflect.DeepEqual(server, old) {
		return text, nil
	}
	edited := withoutOurTables(text)
	if server != nil {
		tables, err := toml.Marshal(map[string]any{serversTable: map[string]any{setup.ServerName: server}})
		if err != nil {
			return nil, err
		}
		// The file may have that header already, and TOML allows it once.
		tables = bytes.TrimPrefix(tables, []byte("["+serversTable+"]\n"))
		if len(edited) > 0 {
			tables = append([]byte("\n"), tables...)
		}
		if bytes.Contains(text, []byte("\r\n")) {
			tables = bytes.ReplaceAll(tables, []byte("\n"), []byte("\r\n"))
		}
		edited = append(edited, tables...)
	}
	if othersNow, now, err := splitConfig(edited); err != nil || !reflect.DeepEqual(othersNow, others) || !reflect.DeepEqual(now, server) {
		return nil, errors.New("write its servers as [mcp_servers.NAME] tables, not inline")
	}
	return edited, nil
}

// splitConfig returns Bowhead's server, or nil, apart from the rest of a config.
func splitConfig(text []byte) (others, server map[string]any, err error) {
	others = map[string]any{}
	if err := toml.Unmarshal(text, &others); err != nil {
		return nil, nil, err
	}
	if servers, ok := others[serversTable].(map[string]any); ok {
		server, _ = servers[setup.ServerName].(map[string]any)
		delete(servers, setup.ServerName)
		if len(servers) == 0 {
			delete(others, serversTable)
		}
	}
	return others, server, nil
}

// withoutOurTables drops Bowhead's tables, each with the blank line before it. Comments stay:
// one at the end of a table is usually about the next.
func withoutOurTables(text []byte) []byte {
	header := regexp.MustCompile(`^\s*\[`)
	ourHeader := regexp.MustCompile(`^\s*\[\s*["']?` + serversTable + `["']?\s*\.\s*["']?` + setup.ServerName + `["']?\s*[.\]]`)
	var kept [][]byte
	var ours bool
	for line := range bytes.Lines(text) {
		if header.Match(line) {
			if ours = ourHeader.Match(line); ours && len(kept) > 0 && len(bytes.TrimSpace(kept[len(kept)-1])) == 0 {
				kept = kept[:len(kept)-1]
			}
		}
		if trimmed := bytes.TrimSpace(line); !ours || len(trimmed) == 0 || trimmed[0] == '#' {
			kept = append(kept, line)
		}
	}
	return bytes.Join(kept, nil)
}
