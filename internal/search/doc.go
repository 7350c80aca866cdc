package search

import (
	"cmp"
	"slices"
	"time"

	"bowhead/internal/memory"
)

// Doc is what an Index needs to know of a memory.
type Doc struct {
	Num        int64
	Level      memory.Level
	Status     memory.Status
	Pinned     bool
	Importance int
	Session    string
	Speaker    string
	Position   int64

	StatedAt     time.Time
	UsedAt       time.Time
	SupersededAt time.Time
	// Terms is what Analyse returned. The index does not keep the slice.
	Terms []byte
}

// SessionKey stands for a session's id.
type SessionKey uint64

// KeyOfSession returns the key of a session. The empty id has the zero key, which nothing is in.
func KeyOfSession(session string) SessionKey {
	if session == "" {
		return 0
	}
	return SessionKey(hash64(session) | 1)
}

// Meta is what a filter may know of a memory. Its times are exact to the microsecond.
type Meta struct {
	Num        int64
	Level      memory.Level
	Status     memory.Status
	Pinned     bool
	Importance int
	Position   int64

	StatedAt     time.Time
	UsedAt       time.Time
	SupersededAt time.Time
	session      SessionKey
}

// InSession reports whether the memory came from that session.
func (m Meta) InSession(session SessionKey) bool { return session != 0 && m.session == session }

// record is a Doc without its terms. Snapshots hold records as they lie in memory.
type record struct {
	num, position int64
	// Times are in microseconds.
	stated, used, superseded int64
	session                  SessionKey
	// digest tells whether a Put changes the terms.
	digest  uint64
	speaker term
	// distinct is the number of different terms.
	distinct uint16
	// told is the period that its text names.
	told days
	// level and status are places in levels and statuses.
	level, status uint8
	importance    int8
	pinned        uint8
	form          form
	_             [1]byte
}

const levelCount, statusCount = 9, 6

// The last entry of each list stands for a value that this version does not know.
func levels() [levelCount]memory.Level {
	return [...]memory.Level{
		memory.LevelTurn, memory.LevelSoul, memory.LevelUser, memory.LevelRules,
		memory.LevelProject, memory.LevelFact, memory.LevelLesson, memory.LevelTopic, "",
	}
}

func statuses() [statusCount]memory.Status {
	return [...]memory.Status{
		memory.StatusActive, memory.StatusStale, memory.StatusArchived,
		memory.StatusSuperseded, memory.StatusTrashed, "",
	}
}

func placeOf[T comparable](known []T, value T) uint8 {
	if place := slices.Index(known, value); place >= 0 {
		return uint8(place)
	}
	return uint8(len(known) - 1)
}

func recordOf(d Doc) record {
	knownLevels, knownStatuses := levels(), statuses()
	r := record{
		num:        d.Num,
		position:   d.Position,
		stated:     d.StatedAt.UnixMicro(),
		used:       d.UsedAt.UnixMicro(),
		superseded: d.SupersededAt.UnixMicro(),
		session:    KeyOfSession(d.Session),
		digest:     hash64(d.Terms),
		speaker:    speakerTerm(d.Speaker),
		distinct:   uint16(min(analysed(d.Terms).distinct(), maxLength)),
		level:      placeOf(knownLevels[:], d.Level),
		status:     placeOf(knownStatuses[:], d.Status),
		importance: int8(min(max(d.Importance, 0), 100)),
		told:       analysed(d.Terms).told(),
		form:       analysed(d.Terms).form(),
	}
	if d.Pinned {
		r.pinned = 1
	}
	return r
}

// speakerTerm stands for a speaker by the first word of the name, which is what questions use.
func speakerTerm(name string) term {
	for t := range tokens(normalise(name)) {
		if t.kind != tokenEnd {
			return termOfSpeaker(fold(withoutClitic(t.text)))
		}
	}
	return 0
}

func termOfSpeaker(word string) term { return termOf("speaker " + word) }

func (r *record) isTurn() bool { return r.level == 0 }

func (r *record) meta() Meta {
	return Meta{
		Num:          r.num,
		Level:        levels()[r.level],
		Status:       statuses()[r.status],
		Pinned:       r.pinned != 0,
		Importance:   int(r.importance),
		Position:     r.position,
		StatedAt:     time.UnixMicro(r.stated).UTC(),
		UsedAt:       time.UnixMicro(r.used).UTC(),
		SupersededAt: time.UnixMicro(r.superseded).UTC(),
		session:      r.session,
	}
}

// compareAge orders the older first.
func compareAge(a, b *record) int {
	if a.stated != b.stated {
		return cmp.Compare(a.stated, b.stated)
	}
	return cmp.Compare(a.num, b.num)
}

// compareTurns orders the turns of a session.
func compareTurns(a, b *record) int {
	if a.position != b.position {
		return cmp.Compare(a.position, b.position)
	}
	return compareAge(a, b)
}
