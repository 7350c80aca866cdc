package cli

import (
	"fmt"
	"io"
	"strings"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"bowhead/internal/memory"
)

// input is standard input as UTF-8.
func (a *app) input() io.Reader {
	return transform.NewReader(a.stdin, unicode.BOMOverride(transform.Nop))
}

// text joins a command's words or, for a lone "-", reads standard input, and stops as soon as that is over limit.
func (a *app) text(args []string, limit int) (string, error) {
	if len(args) != 1 || args[0] != "-" {
		return strings.Join(args, " "), nil
	}
	data, err := io.ReadAll(io.LimitReader(a.input(), int64(limit)+1))
	if err != nil {
		return "", fmt.Errorf("read standard input: %w", err)
	}
	if len(data) > limit {
		return "", memory.Errorf(memory.TooLarge, "the text is over the limit of %d bytes; shorten or split it", limit)
	}
	return strings.ReplaceAll(string(data), "\r\n", "\n"), nil
}

// parseTime reads a time in the user's zone. A day alone stands for its end if endOfDay is set, and else its start.
func (a *app) parseTime(flag, value string, endOfDay bool) (time.Time, error) {
	if value == "" {
		return time.Time{}, nil
	}
	current, err := a.settings.Load()
	if err != nil {
		return time.Time{}, err
	}
	normal := strings.NewReplacer("/", "-", " ", "T").Replace(strings.ToUpper(strings.TrimSpace(value)))
	if day, err := time.ParseInLocation("2006-1-2", normal, current.Location()); err == nil {
		if endOfDay {
			day = day.AddDate(0, 0, 1).Add(-time.Millisecond)
		}
		return day, nil
	}
	for _, layout := range []string{time.RFC3339, "2006-1-2T15:04:05", "2006-1-2T15:04"} {
		if at, err := time.ParseInLocation(layout, normal, current.Location()); err == nil {
			return at, nil
		}
	}
	return time.Time{}, memory.Errorf(memory.Invalid, "--%s is %q; write the year first, like 2026-03-01 or 2026-03-01T09:00:00Z", flag, value)
}

// named converts the words of a flag. The engine checks them.
func named[T ~string](words []string) []T {
	values := make([]T, len(words))
	for i, word := range words {
		values[i] = T(word)
	}
	return values
}

// statuses reads --status, which also takes "all".
func statuses(words []string) []memory.Status {
	for _, word := range words {
		if strings.EqualFold(word, "all") {
			return memory.Statuses()
		}
	}
	return named[memory.Status](words)
}
