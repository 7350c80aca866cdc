package memory

import (
	"cmp"
	"slices"
	"strings"
	"time"
)

// Private reports whether m is for its author alone.
func Private(m *Memory) bool { return m.IsTurn() || m.Scope == Global }

// TraceFailed stands between a tool call and its error in a turn's text.
const TraceFailed = " → failed: "

// LatestFirst orders memories by when they were last said.
func LatestFirst(a, b *Memory) int {
	return cmp.Or(b.LastSaid().Compare(a.LastSaid()), cmp.Compare(b.Num, a.Num))
}

// LatestBy is LatestFirst for deciding which note wins, where a date after now counts for nothing.
func LatestBy(now time.Time) func(a, b *Memory) int {
	return func(a, b *Memory) int { return cmp.Or(b.SaidBy(now).Compare(a.SaidBy(now)), cmp.Compare(b.Num, a.Num)) }
}

// IDs returns the ids of some memories, in order.
func IDs(memories []*Memory) []string {
	ids := make([]string, len(memories))
	for i, m := range memories {
		ids[i] = m.ID
	}
	return ids
}

// NormalKey returns a key as it is stored.
func NormalKey(key string) string { return strings.ToLower(strings.TrimSpace(key)) }

// Retired reports whether a status means that the note no longer holds.
func Retired(status Status) bool {
	return status == StatusSuperseded || status == StatusTrashed
}

// LabelSet returns m's labels in lower case, sorted and without repeats.
func LabelSet(m *Memory) []string {
	var labels []string
	for _, label := range m.Labels {
		labels = append(labels, strings.ToLower(label))
	}
	slices.Sort(labels)
	return slices.Compact(labels)
}

// Latest returns the later of two times.
func Latest(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}

// Earliest returns the earlier of two times.
func Earliest(a, b time.Time) time.Time {
	if a.Before(b) {
		return a
	}
	return b
}

// Protected reports whether a note reaches every session or every project, which makes it
// worth planting for whoever controls something that an agent reads.
func Protected(m *Memory) bool {
	return m.Scope == Global || m.Level.Standing() || m.Pinned
}
