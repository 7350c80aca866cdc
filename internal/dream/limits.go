package dream

import (
	"regexp"
	"strings"
	"sync"
)

// How a call shows that it ran into one of the model's limits.

var contextPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)context[ _](?:length|size|window|limit)|maximum context|(?:prompt|input) is too long`)
})

// NamesContext reports whether a server's error says that the request did not fit the model's context.
func NamesContext(message string) bool { return contextPattern().MatchString(message) }

// OnlyThought reports whether a reply that was cut off shows the cut to be due to thinking, which
// a server either hides or leaves in the text.
func OnlyThought(reply string) bool {
	reply = strings.TrimSpace(reply)
	return reply == "" || strings.HasPrefix(reply, "<think>")
}
