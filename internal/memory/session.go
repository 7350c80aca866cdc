package memory

import "time"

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
	// Switches are kept in order, so that a later backfill skips what was said while memory was off.
	Switches []Switch `json:"switches,omitempty"`
}

// Switch is one use of /memory on or /memory off.
type Switch struct {
	At time.Time `json:"at"`
	On bool      `json:"on"`
}
