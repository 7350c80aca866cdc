package background

import (
	"fmt"
	"time"

	"bowhead/internal/gate"
	"bowhead/internal/memory"
)

func tokensLeft(tx *gate.Tx) (int, error) {
	spends, err := tx.Spends(tx.Caller().Account, tx.Today(), tx.Today())
	if len(spends) == 0 {
		return tx.Settings().DailyTokens, err
	}
	return tx.Settings().DailyTokens - spends[0].Tokens, err
}

// spendDays is how far back status shows the spend.
const spendDays = 30

// Background is the state of the caller's selections, reflections and dreams, in all projects.
type Background struct {
	Waiting int `json:"waiting"`
	// TokensToday includes what calls under way have reserved.
	TokensToday int `json:"tokens_today"`
	DailyTokens int `json:"daily_tokens"`
	// Days are those of the last 30 that had a call, oldest first.
	Days []memory.Spend `json:"days"`
}

func (b Background) String() string {
	return fmt.Sprintf("%d of %d tokens spent today; %d waiting", b.TokensToday, b.DailyTokens, b.Waiting)
}

// StateOf returns how much of the caller's work waits, and what it has cost.
func StateOf(tx *gate.Tx) (Background, error) {
	waiting, err := tx.CountJobs(tx.Caller().Account)
	if err != nil {
		return Background{}, err
	}
	days, err := tx.Spends(tx.Caller().Account, tx.Now().In(tx.Zone()).AddDate(0, 0, 1-spendDays).Format(time.DateOnly), tx.Today())
	if err != nil {
		return Background{}, err
	}
	b := Background{Waiting: waiting, DailyTokens: tx.Settings().DailyTokens, Days: days}
	if n := len(days); n > 0 && days[n-1].Day == tx.Today() {
		b.TokensToday = days[n-1].Tokens
	}
	return b, nil
}
