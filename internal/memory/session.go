package memory

import "time"

// FirstTimePosition divides the two kinds of position. From it on, a position is a time in milliseconds
// since 1970. Below it, it is a count, which some hosts change when they are upgraded.
const FirstTimePosition = 1e11

// Session is one conversation with an agent.
type Session struct {
	ID     string `json:"id"`
	Author string `json:"author,omitempty"`
	Scope  Scope  `json:"scope,omitempty"`
	// Parent is the session that this one was forked from. The fork shares the parent's turns
	// whose position is below SeedLength.
	Parent     string    `json:"parent,omitempty"`
	SeedLength int64     `json:"seed_length,omitempty"`
	CreatedAt  time.Time `json:"created_at"`
	LastTurnAt time.Time `json:"last_turn_at,omitzero"`
	// Captured is the position of the last turn that the host reported, stored or not. A host that
	// sends a session again cannot bring back what was erased, or was said while memory was off.
	Captured int64 `json:"captured,omitempty"`
	// On is what the user chose for this session. With nil the settings decide.
	On *bool `json:"on,omitempty"`
	// OffRecord is true while the user's latest turn is one that was said with memory off. Its answer is not kept either.
	OffRecord bool `json:"-"`
	// Ended is the position at which the assistant last handed back to the user.
	Ended int64 `json:"-"`
	// LiveAt is when a host last said that the session had an agent.
	LiveAt time.Time `json:"-"`
	// DreamAt is the last turn that its latest dream knew of.
	DreamAt time.Time `json:"dream_at,omitzero"`
}

// Switch is one time that a person switched a session's memory.
type Switch struct {
	At time.Time `json:"at"`
	On bool      `json:"on"`
}

// What an import finds before or between a session's stored turns becomes a session of its own.
// Its id is the first one's with EarlierPart, or with MissedPart and a position.
const (
	EarlierPart = "-earlier"
	MissedPart  = "-missed-"
)
