package setup

import (
	"maps"
	"slices"
)

// ServerName is what agents call Bowhead's MCP server.
const ServerName = "bowhead"

// Server edits Bowhead's entry in a JSON object of MCP servers, which is under this key. Whatever
// else the user has set on the entry, such as its environment, stays.
func Server(key string, fields func(*Launch) map[string]any) Edit {
	return func(text []byte, launch *Launch) ([]byte, error) {
		servers, ours := "/"+key, "/"+key+"/"+ServerName
		d := parseDocument(text)
		if launch == nil {
			if d.read(ours, new(map[string]any)) {
				d.patch("remove", ours, nil)
				d.prune(servers)
			}
			return d.text()
		}
		d.ensure(servers, struct{}{})
		d.ensure(ours, struct{}{})
		wanted := fields(launch)
		for _, name := range slices.Sorted(maps.Keys(wanted)) {
			d.set(ours+"/"+name, wanted[name])
		}
		return d.text()
	}
}

// StdioServer is Server for the "mcpServers" that most agents share the form of. The flags follow `bowhead mcp`.
func StdioServer(flags ...string) Edit {
	return Server("mcpServers", func(launch *Launch) map[string]any {
		return map[string]any{"type": "stdio", "command": launch.Binary, "args": launch.Args(append([]string{"mcp"}, flags...)...)}
	})
}
