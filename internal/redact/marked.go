package redact

import "strings"

// Marked reports whether a secret was taken out of text.
func Marked(text string) bool { return strings.Contains(text, markerStart) }
