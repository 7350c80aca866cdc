package brief

import (
	"slices"
	"strings"
	"time"

	"bowhead/internal/episode"
	"bowhead/internal/gate"
	"bowhead/internal/memory"
	"bowhead/internal/sessions"
)

const (
	// handoverAge is how long work can lie and still be taken up. Branch names get used again.
	handoverAge = 60 * 24 * time.Hour
	// A handover is made from the last turns of one of the latest sessions.
	handoverSessions, handoverTurns = 4, 30

	goalTokens, doneTokens, openTokens = 100, 90, 130
)

// handover returns the goal, what was done and what is open, if this prompt takes up earlier work:
// it is the conversation's first on a branch that has some, or it opens one with no subject of its own.
// found are the cards that the prompt's own words call for.
func handover(tx *gate.Tx, v *view, p prompt, found []*card) ([]*card, error) {
	if p.text == "" || tx.Settings().HitTopK == 0 || tx.Project().ID == "" {
		return nil, nil
	}
	branch := tx.Caller().Place.Branch
	if episode.IsTrunk(branch) && v.due != memory.RecordOpening {
		return nil, nil
	}
	said, err := tx.UserTurns(1)
	if err != nil {
		return nil, err
	}
	arrives := len(said) == 0 || said[0].Trace == nil || said[0].Trace.Branch != branch
	if !episode.IsTrunk(branch) && (arrives || v.due == memory.RecordOpening) {
		if cards, err := handOverBranch(tx, v, branch, memory.ReasonBranch); len(cards) > 0 || err != nil {
			return cards, err
		}
	}
	if v.due != memory.RecordOpening || !p.isBrief() {
		return nil, nil
	}
	cards, err := handOverLatest(tx, v)
	var told []string
	for _, c := range cards {
		told = append(told, c.text, c.Branch())
	}
	isElsewhere := len(found) > 0 && found[0].odds >= 0 &&
		!slices.ContainsFunc(cards, func(c *card) bool { return c.request.Session == found[0].request.Session })
	if isElsewhere || !p.leansOn(strings.Join(told, "\n")) {
		return nil, err
	}
	return cards, err
}

func handOverBranch(tx *gate.Tx, v *view, branch string, reason memory.Reason) ([]*card, error) {
	turns, err := tx.Follow([]memory.Clue{memory.BranchClue(branch)}, handoverTurns)
	if err != nil {
		return nil, err
	}
	var tried []string
	for _, turn := range turns {
		if v.holdsTurn(turn.Memory) || tx.Now().Sub(turn.CreatedAt) > handoverAge || slices.Contains(tried, turn.Session) || len(tried) == handoverSessions {
			continue
		}
		tried = append(tried, turn.Session)
		episodes, err := workOn(tx, branch, turn.Memory)
		if err != nil {
			return nil, err
		}
		if episodes == nil {
			continue
		}
		goal, err := goalOf(tx, branch)
		if err != nil {
			return nil, err
		}
		return handoverCards(tx, v, goal, episodes, reason)
	}
	return nil, nil
}

// workOn returns the episodes on a branch that lie near a turn, or nil if none of them is work.
func workOn(tx *gate.Tx, branch string, turn *memory.Memory) ([]episode.Episode, error) {
	episodes, err := sessions.Near(tx, turn, handoverTurns)
	episodes = slices.DeleteFunc(episodes, func(e episode.Episode) bool { return !e.WasOn(branch) })
	if !slices.ContainsFunc(episodes, episode.Episode.IsWork) {
		return nil, err
	}
	return episodes, err
}

// lastWork returns the last piece of work and its place. What was said after it is how it was left, so that comes with it.
func lastWork(episodes []episode.Episode) (left episode.Episode, at int) {
	at = len(episodes) - 1
	for !episodes[at].IsWork() {
		at--
	}
	for _, e := range episodes[at:] {
		left.Exchanges = append(left.Exchanges, e.Exchanges...)
	}
	return left, at
}

// goalOf returns the first piece of work on a branch. It has no exchanges if there is none.
func goalOf(tx *gate.Tx, branch string) (episode.Episode, error) {
	const firstTurns = 4
	turns, err := tx.FollowSince(memory.BranchClue(branch), tx.Now().Add(-handoverAge), firstTurns)
	for _, turn := range turns {
		if e, err := sessions.EpisodeOf(tx, turn.Memory); e.IsWork() || err != nil {
			return e, err
		}
	}
	return episode.Episode{}, err
}

func handOverLatest(tx *gate.Tx, v *view) ([]*card, error) {
	latest, err := tx.Sessions(tx.Caller().Account, []memory.Scope{tx.Project().ID}, 2*handoverSessions, 0)
	if err != nil {
		return nil, err
	}
	for _, session := range latest {
		if v.below(session.ID) > 0 || tx.Now().Sub(session.LastTurnAt) > handoverAge {
			continue
		}
		episodes, err := sessions.Latest(tx, session.Scope, session.ID, handoverTurns)
		if err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(episodes, episode.Episode.IsWork) {
			continue
		}
		var goal episode.Episode
		if branch := episodes[len(episodes)-1].Branch(); !episode.IsTrunk(branch) {
			if goal, err = goalOf(tx, branch); err != nil {
				return nil, err
			}
		}
		return handoverCards(tx, v, goal, episodes, memory.ReasonLastWork)
	}
	return nil, nil
}

// handoverCards chooses, in the order of time, the goal, the largest piece of the latest session's work, and its last.
func handoverCards(tx *gate.Tx, v *view, goal episode.Episode, episodes []episode.Episode, reason memory.Reason) ([]*card, error) {
	open, last := lastWork(episodes)
	var done episode.Episode
	for _, e := range episodes[:last] {
		if len(e.Files()) > max(len(done.Files()), len(open.Files())) || len(goal.Exchanges)+len(done.Exchanges) == 0 && len(e.Files()) > 0 {
			done = e
		}
	}
	var cards []*card
	for i, e := range []episode.Episode{open, done, goal} {
		if len(e.Exchanges) == 0 || v.seesEpisode(e) || slices.ContainsFunc(cards, func(c *card) bool { return c.Find(e.First().ID) >= 0 }) {
			continue
		}
		focus := episode.Focus{Open: i == 0, Tokens: []int{openTokens, doneTokens, goalTokens}[i]}
		c, err := cardOf(tx, e, focus, reason)
		if err != nil {
			return nil, err
		}
		if c == nil {
			continue
		}
		if focus.Open {
			c.text += stillFailing(e.Steps())
		}
		cards = append(cards, c)
	}
	slices.Reverse(cards)
	return cards, nil
}

// stillFailing is a line about the last failure, unless something was done about it.
func stillFailing(steps []memory.Step) string {
	if f, found := lastFailure(steps); found && f.Passed == "" && !f.WorkedOn {
		return "\nLast failure, not seen to pass since: " + f.Account()
	}
	return ""
}

func lastFailure(steps []memory.Step) (episode.Failure, bool) {
	for _, f := range slices.Backward(episode.Failures(steps)) {
		if !episode.OnlyLooks(f.Command) && f.Error != "" {
			return f, true
		}
	}
	return episode.Failure{}, false
}
