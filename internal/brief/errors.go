package brief

import (
	"strings"

	"bowhead/internal/episode"
	"bowhead/internal/gate"
	"bowhead/internal/memory"
	"bowhead/internal/sessions"
)

// errorTurns is how many earlier meetings with an error are looked at for one that ended it.
const errorTurns = 6

// knownError returns the card of an episode that met the same error and tells what ended it, or nil.
func knownError(tx *gate.Tx, v *view, telling string) (*card, error) {
	signatures := episode.Signatures(telling)
	turns, err := tx.Follow(signatures, errorTurns)
	if err != nil {
		return nil, err
	}
	for _, turn := range turns {
		if v.holdsTurn(turn.Memory) {
			continue
		}
		e, err := sessions.EpisodeOf(tx, turn.Memory)
		if err != nil {
			return nil, err
		}
		if v.sees(turn.Memory) {
			// The model has been told, and an older account would add nothing.
			return nil, nil
		}
		c, err := remedyCard(tx, e, turn.Memory, e.Remedy(turn.Clues))
		if c != nil || err != nil {
			return c, err
		}
	}
	return nil, nil
}

// remedyCard shows the episode only if it is about the error. Otherwise the trace alone tells what helped.
func remedyCard(tx *gate.Tx, e episode.Episode, turn *memory.Memory, remedy episode.Remedy) (*card, error) {
	if remedy.Explained {
		c, err := cardOf(tx, e, episode.Focus{Turn: turn.ID, Tokens: promptCardTokens, Failure: true, NoFiles: remedy.Lines != ""}, memory.ReasonError)
		if c != nil {
			c.text += remedy.Lines
		}
		return c, err
	}
	if remedy.Lines == "" {
		return nil, nil
	}
	if outdated, err := firstOutdated(tx, e.Turns()); outdated != nil || err != nil {
		return nil, err
	}
	hit := memory.RecordedHit{ID: turn.ID, Reason: memory.ReasonError}
	return &card{Episode: e, text: strings.TrimSpace(remedy.Lines), request: turn, hit: hit}, nil
}
