package background

import (
	"cmp"
	"context"
	"slices"
	"time"

	"bowhead/internal/dream"
	"bowhead/internal/gate"
	"bowhead/internal/memory"
)

// LiveSession is a session that has an agent in the host now.
type LiveSession struct {
	ID   string `json:"id"`
	Busy bool   `json:"busy,omitempty"`
}

// TickRequest is what a host knows of its sessions.
type TickRequest struct {
	Live     []LiveSession `json:"live,omitempty"`
	Archived []string      `json:"archived,omitempty"`
}

// Ticked counts the dreams that a tick queued.
type Ticked struct {
	Queued int `json:"queued"`
}

// Tick queues the dreams that the night has made due. It may be called often: it looks once in dream.checkMinutes.
func (room *Room) Tick(ctx context.Context, caller gate.Caller, req TickRequest) (Ticked, error) {
	checkedState := "dreams_checked_at:" + caller.Account
	due, err := gate.Read(ctx, room.gate, caller, func(tx *gate.Tx) (bool, error) {
		var checked time.Time
		if err := tx.RequirePerson("start the night's dreams"); err != nil {
			return false, err
		}
		err := tx.State(checkedState, &checked)
		return tx.Settings().Enabled && tx.Settings().Dream.Enabled && tx.Now().Sub(checked).Abs().Minutes() >= float64(tx.Settings().Dream.CheckMinutes), err
	})
	if err != nil || !due {
		return Ticked{}, err
	}
	return gate.Write(ctx, room.gate, caller, func(tx *gate.Tx) (result Ticked, err error) {
		sessions, err := sleepers(tx, req)
		if err != nil {
			return result, err
		}
		for _, session := range sessions {
			report, err := queueDream(tx, session, false, false)
			if err != nil {
				return result, err
			}
			if report != nil {
				result.Queued++
			}
		}
		return result, tx.SetState(checkedState, tx.Now())
	})
}

// sleepers notes which sessions are live, and returns those whose dream is due.
func sleepers(tx *gate.Tx, req TickRequest) ([]*memory.Session, error) {
	sessions, err := tx.Sessions(tx.Caller().Account, nil, recentSessions, 0)
	config, zoned := tx.Settings().Dream, tx.Settings().Preferences
	zoned.TimeZone = cmp.Or(config.TimeZone, zoned.TimeZone)
	night := dream.Night{Start: config.WindowStart, End: config.WindowEnd, Zone: zoned.Location(), Idle: time.Duration(config.IdleMinutes) * time.Minute}
	return slices.DeleteFunc(sessions, func(s *memory.Session) bool {
		if !s.LastTurnAt.After(s.DreamAt) || slices.Contains(req.Archived, s.ID) {
			return true
		}
		live := slices.IndexFunc(req.Live, func(l LiveSession) bool { return l.ID == s.ID })
		if live >= 0 {
			s.LiveAt = tx.Now()
			if err == nil {
				err = tx.SaveSession(s)
			}
		}
		abandoned := config.LiveHours > 0 && tx.Now().Sub(memory.Latest(s.LiveAt, s.LastTurnAt)).Hours() > float64(config.LiveHours)
		return abandoned || live >= 0 && req.Live[live].Busy || !night.Due(s.LastTurnAt, tx.Now())
	}), err
}
