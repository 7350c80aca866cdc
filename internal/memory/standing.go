package memory

import (
	"cmp"
	"slices"
	"strings"
	"time"
)

// Private reports whether m is for its author alone.
func Private(m *Memory) bool { return m.IsTurn() || m.Scope == Global }

const TraceFailed = " → failed: "

func LatestFirst(a, b *Memory) int {
	return cmp.Or(b.LastSaid().Compare(a.LastSaid()), cmp.Compare(b.Num, a.Num))
}

func IDs(memories []*Memory) []string {
	ids := make([]string, len(memories))
	for i, m := range memories {
		ids[i] = m.ID
	}
	return ids
}

func NormalKey(key string) string { return strings.ToLower(strings.TrimSpace(key)) }

// Retired reports whether a status means that the note no longer holds.
func Retired(status Status) bool {
	return status == StatusSuperseded || status == StatusTrashed
}

func LabelSet(m *Memory) []string {
	var labels []string
	for _, label := range m.Labels {
		labels = append(labels, strings.ToLower(label))
	}
	slices.Sort(labels)
	return slices.Compact(labels)
}

func Latest(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}

// Protected reports whether a note reaches every session or every project, which makes it
// worth planting for whoever controls something that an agent reads.
func Protected(m *Memory) bool {
	return m.Scope == Global || m.Level.Standing() || m.Pinned
}
