package sessions

import (
	"cmp"

	"bowhead/internal/gate"
	"bowhead/internal/memory"
	"bowhead/internal/store"
)

const sessionTitleBytes = 200

// SessionSummary is a session with what a person would know it by.
type SessionSummary struct {
	memory.Session
	// Title is the start of the first thing that the user said, if that is still kept.
	Title string `json:"title,omitempty"`
	// Memory says whether memory is on there, by the user's choice, a parent's or the settings.
	Memory Switched `json:"memory"`
}

func summariseSessions(tx *gate.Tx, sessions []*memory.Session) (Sessions, error) {
	summaries := make([]SessionSummary, len(sessions))
	for i, session := range sessions {
		why, errWhy := tx.InSession(session).WhyOff()
		summaries[i] = SessionSummary{Session: *session, Memory: Switched{On: why == "", WhyOff: why}}
		first, errFirst := tx.List(store.Filter{
			Account: tx.Caller().Account, Session: session.ID, Speaker: memory.SpeakerUser, Order: store.InConversation, Limit: 1,
			Levels: []memory.Level{memory.LevelTurn}, Statuses: []memory.Status{memory.StatusActive},
		})
		if err := cmp.Or(errWhy, errFirst); err != nil {
			return Sessions{}, err
		}
		if len(first) > 0 {
			summaries[i].Title = memory.Cut(first[0].Content, sessionTitleBytes)
		}
	}
	return Sessions{summaries}, nil
}
