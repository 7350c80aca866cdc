package setup

import (
	"fmt"
	"regexp"
	"runtime"
	"slices"
	"strings"
)

// Subscription is a hook event that Bowhead listens to. An empty matcher takes all of its kind.
type Subscription struct{ Event, Matcher string }

// Hook is one handler in the "hooks" that Claude Code, Codex and Gemini CLI share the form of.
type Hook struct {
	Type    string   `json:"type"`
	Command string   `json:"command"`
	Args    []string `json:"args,omitempty"`
	// Timeout is in the agent's own unit.
	Timeout float64 `json:"timeout,omitempty"`
}

type hookGroup struct {
	Matcher string `json:"matcher,omitempty"`
	Hooks   []Hook `json:"hooks"`
}

// ShellHook returns a hook that runs a command in the system's shell, which on Windows is PowerShell.
func ShellHook(launch *Launch, timeout float64, words ...string) Hook {
	start, apostrophe := "", `'\''`
	if runtime.GOOS == "windows" {
		start, apostrophe = "& ", "''"
	}
	quote := func(word string) string { return "'" + strings.ReplaceAll(word, "'", apostrophe) + "'" }
	command := start + quote(launch.Binary) + " " + strings.Join(words, " ")
	if launch.Home != "" {
		command += " --home " + quote(launch.Home)
	}
	return Hook{Type: "command", Command: command, Timeout: timeout}
}

func (h Hook) isOurs() bool {
	line := strings.Join(append([]string{h.Command}, h.Args...), " ")
	return regexp.MustCompile(`(?i)(^|[/\\'"])bowhead[^/\\ ]* hook( |$)`).MatchString(line)
}

// Hooks edits Bowhead's handlers for some events.
func Hooks(subscriptions []Subscription, hook func(*Launch) Hook) Edit {
	return func(text []byte, launch *Launch) ([]byte, error) {
		d := parseDocument(text)
		for _, subscription := range subscriptions {
			if launch == nil {
				d.unsubscribe(subscription.Event)
			} else {
				d.subscribe(subscription, hook(launch))
			}
		}
		return d.text()
	}
}

func (d *document) subscribe(subscription Subscription, wanted Hook) {
	list := "/hooks/" + subscription.Event
	var groups []hookGroup
	d.read(list, &groups)
	var found bool
	for i, group := range groups {
		for j, hook := range group.Hooks {
			same := hook.Command == wanted.Command && slices.Equal(hook.Args, wanted.Args)
			if !same && !hook.isOurs() {
				continue
			}
			found = true
			if !same {
				d.patch("replace", fmt.Sprintf("%s/%d/hooks/%d", list, i, j), wanted)
			}
			// A matcher that other hooks share is the user's.
			if len(group.Hooks) == 1 && group.Matcher != subscription.Matcher {
				d.set(fmt.Sprintf("%s/%d/matcher", list, i), subscription.Matcher)
			}
		}
	}
	if !found {
		d.ensure("/hooks", struct{}{})
		d.ensure(list, []any{})
		d.patch("add", list+"/-", hookGroup{Matcher: subscription.Matcher, Hooks: []Hook{wanted}})
	}
}

func (d *document) unsubscribe(event string) {
	list := "/hooks/" + event
	var groups []hookGroup
	d.read(list, &groups)
	// Backward, so that a removal leaves the earlier positions as they are.
	for i, group := range slices.Backward(groups) {
		for j, hook := range slices.Backward(group.Hooks) {
			if !hook.isOurs() {
				continue
			}
			if len(group.Hooks) == 1 {
				d.patch("remove", fmt.Sprintf("%s/%d", list, i), nil)
			} else {
				d.patch("remove", fmt.Sprintf("%s/%d/hooks/%d", list, i, j), nil)
			}
			d.prune(list)
			d.prune("/hooks")
		}
	}
}
