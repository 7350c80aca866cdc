package sessions

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"bowhead/internal/block"
	"bowhead/internal/episode"
	"bowhead/internal/gate"
	"bowhead/internal/memory"
	"bowhead/internal/recall"
)

const (
	sessionTitleLetters = 120
	// sessionsSearched bounds the latest sessions among which the start of an id is looked for.
	sessionsSearched = 10_000
)

// SessionSummary is a session with what a person would know it by.
type SessionSummary struct {
	memory.Session
	// Title is the host's, or else the start of the first thing that the user said, if that is still kept.
	Title     string    `json:"title,omitempty"`
	StartedAt time.Time `json:"started_at"`
	// Branch is that of the last episode.
	Branch   string `json:"branch"`
	Agent    string `json:"agent,omitempty"`
	Episodes int    `json:"episodes"`
	// Matching counts the episodes that fit a listing's filter, and Cards are the latest of them.
	Matching int              `json:"matching,omitempty"`
	Cards    []EpisodeSummary `json:"cards,omitempty"`
	// Memory says whether memory is on there, by the user's choice, a parent's or the settings.
	Memory Switched `json:"memory"`
}

// SessionDetail is one session with all that it holds.
type SessionDetail struct {
	Session  SessionSummary   `json:"session"`
	Episodes []EpisodeSummary `json:"episodes"`
	Turns    []recall.Entry   `json:"turns"`
}

// Session shows one of the caller's own sessions, named by its id or the start of it.
func (room *Room) Session(ctx context.Context, caller gate.Caller, req gate.IDRequest) (SessionDetail, error) {
	return gate.Read(ctx, room.gate, caller, func(tx *gate.Tx) (SessionDetail, error) {
		if err := tx.RequireAgentOn(); err != nil {
			return SessionDetail{}, err
		}
		session, err := findSession(tx, strings.TrimSpace(req.ID))
		if err != nil {
			return SessionDetail{}, err
		}
		summary, episodes, err := summarise(tx, session)
		if err != nil {
			return SessionDetail{}, err
		}
		detail := SessionDetail{Session: summary, Episodes: []EpisodeSummary{}}
		var turns []*memory.Memory
		for _, e := range episodes {
			detail.Episodes, turns = append(detail.Episodes, summariseEpisode(e)), append(turns, e.Turns()...)
		}
		entries, err := recall.EntriesOf(tx, turns)
		detail.Turns = entries.Entries
		return detail, err
	})
}

func findSession(tx *gate.Tx, id string) (*memory.Session, error) {
	if err := memory.CheckID("the session id", id); err != nil {
		return nil, err
	}
	var scopes []memory.Scope
	if tx.Caller().Writer.IsModel() {
		scopes = tx.Scopes()
	}
	exact, err := tx.Session(tx.Caller().Account, id)
	if err != nil || exact != nil && (scopes == nil || slices.Contains(scopes, exact.Scope)) {
		return exact, err
	}
	found, err := tx.Sessions(tx.Caller().Account, scopes, sessionsSearched, 0)
	found = slices.DeleteFunc(found, func(s *memory.Session) bool { return id == "" || !strings.HasPrefix(s.ID, id) })
	switch {
	case err != nil:
		return nil, err
	case len(found) == 0:
		return nil, memory.Errorf(memory.NotFound, "no session has the id %q; list the sessions to find it", id)
	case len(found) > 1:
		return nil, memory.Errorf(memory.Ambiguous, "%q begins several sessions' ids, such as %s and %s; give more of it", id, found[0].ID, found[1].ID)
	}
	return found[0], nil
}

func summarise(tx *gate.Tx, session *memory.Session) (SessionSummary, []episode.Episode, error) {
	why, err := tx.InSession(session).WhyOff()
	if err != nil {
		return SessionSummary{}, nil, err
	}
	turns, err := tx.List(turnsOf(tx, session.Scope, session.ID))
	episodes := episode.Derive(turns)
	summary := SessionSummary{Session: *session, StartedAt: session.CreatedAt, Episodes: len(episodes), Memory: Switched{On: why == "", WhyOff: why}}
	if len(episodes) > 0 {
		first := episodes[0].Exchanges[0]
		summary.Title = cmp.Or(first.Trace().Title, block.Shorten(strings.Join(strings.Fields(first.Request.Content), " "), sessionTitleLetters))
		summary.Agent, summary.Branch = first.Trace().Agent, episodes[len(episodes)-1].Branch()
	}
	return summary, episodes, err
}
