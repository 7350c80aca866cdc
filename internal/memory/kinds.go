package memory

import (
	"slices"
	"strings"
)

// Level is the kind of a memory: one of seven for notes, or LevelTurn.
type Level string

// The levels.
const (
	LevelSoul    Level = "soul"
	LevelUser    Level = "user"
	LevelRules   Level = "rules"
	LevelProject Level = "project"
	LevelFact    Level = "fact"
	LevelLesson  Level = "lesson"
	LevelTopic   Level = "topic"
	LevelTurn    Level = "turn"
)

// NoteLevels lists the levels of notes, most standing first.
func NoteLevels() []Level {
	return []Level{LevelSoul, LevelUser, LevelRules, LevelProject, LevelFact, LevelLesson, LevelTopic}
}

// Levels lists every level.
func Levels() []Level { return append(NoteLevels(), LevelTurn) }

// ParseLevel reads a level in any letter case.
func ParseLevel(name string) (Level, error) { return parseName("level", name, Levels()) }

// GlobalByDefault reports whether notes of this level belong to every project unless told otherwise.
func (l Level) GlobalByDefault() bool { return l == LevelSoul || l == LevelUser }

// Standing reports whether notes of this level open every session and never fade.
func (l Level) Standing() bool { return l.GlobalByDefault() || l == LevelRules }

// Status is where a memory is in its life.
type Status string

// The statuses.
const (
	StatusActive Status = "active"
	// StatusStale is finished or outdated: still recalled, never injected.
	StatusStale Status = "stale"
	// StatusArchived is found only when asked for.
	StatusArchived   Status = "archived"
	StatusSuperseded Status = "superseded"
	StatusTrashed    Status = "trashed"
)

// Statuses lists every status.
func Statuses() []Status {
	return []Status{StatusActive, StatusStale, StatusArchived, StatusSuperseded, StatusTrashed}
}

// ParseStatus reads a status in any letter case.
func ParseStatus(name string) (Status, error) { return parseName("status", name, Statuses()) }

// Verdict is what the user or the agent last said of a note's truth.
type Verdict string

// The verdicts.
const (
	VerdictConfirmed Verdict = "confirmed"
	VerdictWrong     Verdict = "wrong"
	VerdictOutdated  Verdict = "outdated"
)

// ParseVerdict reads a verdict in any letter case.
func ParseVerdict(name string) (Verdict, error) {
	return parseName("verdict", name, []Verdict{VerdictConfirmed, VerdictWrong, VerdictOutdated})
}

// Writer is the kind of actor behind a change.
type Writer string

// The writers.
const (
	WriterUser       Writer = "user"
	WriterAgent      Writer = "agent"
	WriterSelection  Writer = "selection"
	WriterReflection Writer = "reflection"
	WriterComparison Writer = "comparison"
	WriterDream      Writer = "dream"
	WriterImport     Writer = "import"
	// WriterUpkeep is Bowhead itself, enforcing caps and emptying the trash.
	WriterUpkeep Writer = "upkeep"
)

// Writers returns every writer.
func Writers() []Writer {
	return []Writer{WriterUser, WriterAgent, WriterSelection, WriterReflection, WriterComparison, WriterDream, WriterImport, WriterUpkeep}
}

// IsModel reports whether a language model chose what this writer writes.
func (w Writer) IsModel() bool {
	return w == WriterAgent || w == WriterSelection || w == WriterReflection || w == WriterComparison || w == WriterDream
}

func parseName[T ~string](what, name string, known []T) (T, error) {
	value := T(strings.ToLower(strings.TrimSpace(name)))
	if slices.Contains(known, value) {
		return value, nil
	}
	names := make([]string, len(known))
	for i, k := range known {
		names[i] = string(k)
	}
	return "", Errorf(Invalid, "unknown %s %.24q; use one of: %s", what, name, strings.Join(names, ", "))
}
