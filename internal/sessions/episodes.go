package sessions

import (
	"slices"
	"strings"
	"time"

	"bowhead/internal/episode"
	"bowhead/internal/gate"
	"bowhead/internal/memory"
	"bowhead/internal/store"
)

// episodeReach is how many turns on each side of one are read to find its episode.
const episodeReach = 12

// EpisodeSummary is an episode as people and tools are shown it.
type EpisodeSummary struct {
	// ID is that of its first turn.
	ID        string    `json:"id"`
	Branch    string    `json:"branch,omitempty"`
	StartedAt time.Time `json:"started_at"`
	EndedAt   time.Time `json:"ended_at"`
	Card      string    `json:"card"`
	Files     []string  `json:"files"`
	// Failures leave out those of commands that only look around.
	Failures []episode.Failure `json:"failures"`
	// Turns are the ids of its turns, in order.
	Turns []string `json:"turns"`
}

// Account is the card followed by the files and by each failure with what made it pass.
func (e EpisodeSummary) Account() string {
	const mostFiles, mostFailures = 12, 5
	parts := []string{e.Card, episode.FileList(e.Files, mostFiles)}
	for _, f := range e.Failures[max(0, len(e.Failures)-mostFailures):] {
		parts = append(parts, f.Lines())
	}
	return strings.Join(parts, "")
}

func summariseEpisode(e episode.Episode) EpisodeSummary {
	return EpisodeSummary{
		ID: e.First().ID, Branch: e.Branch(), StartedAt: e.First().CreatedAt, EndedAt: e.EndedAt(),
		Card: e.Card(episode.Focus{NoFiles: true}).Text, Files: e.Files(), Turns: memory.IDs(e.Turns()),
		Failures: slices.DeleteFunc(episode.Failures(e.Steps()), func(f episode.Failure) bool { return episode.OnlyLooks(f.Command) }),
	}
}

// turnsOf selects a session's turns, whatever their status: an episode must know whose answer was trashed.
func turnsOf(tx *gate.Tx, scope memory.Scope, session string) store.Filter {
	return store.Filter{
		Account: tx.Caller().Account, Scopes: []memory.Scope{scope}, Session: session,
		Levels: []memory.Level{memory.LevelTurn}, Order: store.InConversation,
	}
}

// EpisodeOf returns the episode that a turn is part of. It has no exchanges if the turn's request is in the trash.
func EpisodeOf(tx *gate.Tx, turn *memory.Memory) (episode.Episode, error) {
	if turn.Session == "" {
		return episode.Around([]*memory.Memory{turn}, turn.ID), nil
	}
	turns, err := turnsAround(tx, turn, episodeReach)
	return episode.Around(turns, turn.ID), err
}

// Latest returns the episodes of a session's last so many turns, in order.
func Latest(tx *gate.Tx, scope memory.Scope, session string, turns int) ([]episode.Episode, error) {
	filter := turnsOf(tx, scope, session)
	filter.Order, filter.Limit = store.LatestTurnFirst, turns
	latest, err := tx.List(filter)
	return episode.Derive(fromRequest(latest, turns)), err
}

// Near returns the episodes of so many turns on each side of one, in order.
func Near(tx *gate.Tx, turn *memory.Memory, reach int) ([]episode.Episode, error) {
	turns, err := turnsAround(tx, turn, reach)
	return episode.Derive(turns), err
}

func turnsAround(tx *gate.Tx, turn *memory.Memory, reach int) ([]*memory.Memory, error) {
	before, after := turnsOf(tx, turn.Scope, turn.Session), turnsOf(tx, turn.Scope, turn.Session)
	before.BelowPosition, before.Order, before.Limit = max(turn.Position, 1), store.LatestTurnFirst, reach
	after.FromPosition, after.Limit = max(turn.Position, 1), reach
	earlier, err := tx.List(before)
	if err != nil {
		return nil, err
	}
	later, err := tx.List(after)
	return append(fromRequest(earlier, reach), later...), err
}

// fromRequest puts turns that were listed latest first in order. If the limit cut the list, it drops
// the answers that have lost their request.
func fromRequest(turns []*memory.Memory, limit int) []*memory.Memory {
	slices.Reverse(turns)
	if len(turns) < limit {
		return turns
	}
	return turns[max(slices.IndexFunc(turns, func(m *memory.Memory) bool { return m.Speaker != memory.SpeakerAssistant }), 0):]
}
