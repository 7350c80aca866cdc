package setup

import (
	"bytes"
	"encoding/json"
	"fmt"
	"path"
	"reflect"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// document is a JSON file that is edited in place, so that the user's order, spacing and comments stay.
// Its first failure sticks.
type document struct {
	root hujson.Value
	err  error
}

func parseDocument(text []byte) *document {
	if len(bytes.TrimSpace(text)) == 0 {
		text = []byte("{}\n")
	}
	root, err := hujson.Parse(slices.Clone(text))
	return &document{root, err}
}

// read decodes what a JSON pointer leads to, and reports whether anything is there.
func (d *document) read(pointer string, into any) bool {
	if d.err != nil {
		return false
	}
	found := d.root.Find(pointer)
	if found == nil {
		return false
	}
	standard := found.Clone()
	standard.Standardize()
	if err := json.Unmarshal(standard.Pack(), into); err != nil {
		d.err = fmt.Errorf("%s has an unexpected form", pointer)
	}
	return d.err == nil
}

func (d *document) patch(op, pointer string, value any) {
	if d.err != nil {
		return
	}
	var patch []byte
	if patch, d.err = json.Marshal([]map[string]any{{"op": op, "path": pointer, "value": value}}); d.err == nil {
		d.err = d.root.Patch(patch)
	}
}

// ensure adds an empty object or list at a pointer that has nothing, or null.
func (d *document) ensure(pointer string, empty any) {
	var present any
	if d.read(pointer, &present); present == nil {
		d.patch("add", pointer, empty)
	}
}

// prune removes the object or the list at a pointer if it is empty.
func (d *document) prune(pointer string) {
	var present any
	d.read(pointer, &present)
	if value := reflect.ValueOf(present); (value.Kind() == reflect.Map || value.Kind() == reflect.Slice) && value.Len() == 0 {
		d.patch("remove", pointer, nil)
	}
}

func (d *document) text() ([]byte, error) {
	if d.err != nil {
		return nil, d.err
	}
	return d.root.Pack(), nil
}

// editJSONServers edits the "mcpServers" that Claude Code and Cursor share the form of.
func editJSONServers(words ...string) func([]byte, *Launch) ([]byte, error) {
	return func(text []byte, launch *Launch) ([]byte, error) {
		const servers, ours = "/mcpServers", "/mcpServers/" + serverName
		d := parseDocument(text)
		var server map[string]any
		if launch == nil {
			if d.read(ours, &server) {
				d.patch("remove", ours, nil)
				d.prune(servers)
			}
			return d.text()
		}
		// Whatever else the user has set on the server, such as its environment, stays.
		d.ensure(servers, struct{}{})
		d.ensure(ours, struct{}{})
		d.patch("add", ours+"/type", "stdio")
		d.patch("add", ours+"/command", launch.Binary)
		d.patch("add", ours+"/args", launch.args(words...))
		return d.text()
	}
}

// claudeHook is one handler in Claude Code's settings.
type claudeHook struct {
	Type    string   `json:"type"`
	Command string   `json:"command"`
	Args    []string `json:"args,omitempty"`
	// Timeout is in seconds.
	Timeout float64 `json:"timeout,omitempty"`
}

type claudeHookGroup struct {
	Matcher string       `json:"matcher,omitempty"`
	Hooks   []claudeHook `json:"hooks"`
}

// newClaudeHook uses a shell command, which every version of Claude Code runs, except on Windows,
// where the shell may be Bash or PowerShell and no quoting suits both.
func newClaudeHook(launch *Launch) claudeHook {
	hook := claudeHook{Type: "command", Command: launch.Binary, Args: launch.args("hook"), Timeout: 10}
	if runtime.GOOS != "windows" {
		quote := func(word string) string { return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'" }
		hook.Command, hook.Args = quote(launch.Binary)+" hook", nil
		if launch.Home != "" {
			hook.Command += " --home " + quote(launch.Home)
		}
	}
	return hook
}

func (h claudeHook) isOurs() bool {
	line := strings.Join(append([]string{h.Command}, h.Args...), " ")
	return regexp.MustCompile(`(?i)(^|[/\\'"])bowhead[^/\\ ]* hook( |$)`).MatchString(line)
}

func editClaudeHooks(text []byte, launch *Launch) ([]byte, error) {
	d := parseDocument(text)
	for _, event := range []struct{ name, matcher string }{{"SessionStart", "compact"}, {"UserPromptSubmit", ""}, {"Stop", ""}} {
		list := path.Join("/hooks", event.name)
		var groups []claudeHookGroup
		d.read(list, &groups)
		var found bool
		// Backward, so that a removal leaves the earlier positions as they are.
		for i, group := range slices.Backward(groups) {
			for j, hook := range slices.Backward(group.Hooks) {
				if !hook.isOurs() {
					continue
				}
				found = true
				pointer := fmt.Sprintf("%s/%d/hooks/%d", list, i, j)
				switch {
				case launch != nil:
					d.patch("replace", pointer, newClaudeHook(launch))
				case len(group.Hooks) == 1:
					d.patch("remove", fmt.Sprintf("%s/%d", list, i), nil)
				default:
					d.patch("remove", pointer, nil)
				}
			}
		}
		if launch == nil && found {
			d.prune(list)
			d.prune("/hooks")
		}
		if launch != nil && !found {
			d.ensure("/hooks", struct{}{})
			d.ensure(list, []any{})
			d.patch("add", list+"/-", claudeHookGroup{Matcher: event.matcher, Hooks: []claudeHook{newClaudeHook(launch)}})
		}
	}
	return d.text()
}
