package transfer

import (
	"cmp"

	"bowhead/internal/gate"
	"bowhead/internal/memory"
	"bowhead/internal/notebook"
	"bowhead/internal/store"
)

// storeBatch saves what is new or changed. first is the id of the first memory that this import stored, if any.
func storeBatch(tx *gate.Tx, batch []*newcomer, first string) error {
	earliest, err := tx.GetAll(first)
	if err != nil {
		return err
	}
	var since int64
	if m := earliest[first]; m != nil {
		since = m.Num
	}
	positions, nums := map[conversation]int64{}, map[string]int64{}
	for _, n := range batch {
		if n.arrival.Outcome == memory.OutcomeImported {
			err = storeNewcomer(tx, n, positions)
			nums[n.ID], since = n.Num, cmp.Or(since, n.Num)
		} else {
			n.Num = cmp.Or(n.Num, nums[n.ID]) // A file may hold a memory and then a change to it.
			err = storeChange(tx, n)
		}
		if err != nil {
			return err
		}
	}
	// These come last, since the rest of the batch often makes them needless.
	for _, n := range batch {
		if n.outworded != nil {
			if err := keepOutworded(tx, n); err != nil {
				return err
			}
		}
		if n.fromExport() && n.Key != "" && !memory.Retired(n.Status) {
			if err := settleKey(tx, n, since); err != nil {
				return err
			}
		}
	}
	return storeSessions(tx, batch)
}

// storeSessions gives imported turns a session, so that they are listed and can be handed over.
func storeSessions(tx *gate.Tx, batch []*newcomer) error {
	sessions := map[string]*memory.Session{}
	for _, n := range batch {
		if !n.IsTurn() || n.Session == "" || n.arrival.Outcome != memory.OutcomeImported {
			continue
		}
		s := sessions[n.Session]
		if s == nil {
			stored, err := tx.Session(n.Author, n.Session)
			if err != nil {
				return err
			}
			s = cmp.Or(stored, &memory.Session{ID: n.Session, Author: n.Author, CreatedAt: n.CreatedAt})
			sessions[n.Session] = s
		}
		s.Scope, s.LastTurnAt = cmp.Or(s.Scope, n.Scope), memory.Latest(s.LastTurnAt, n.CreatedAt)
	}
	for _, s := range sessions {
		if err := tx.SaveSession(s); err != nil {
			return err
		}
	}
	return nil
}

func storeChange(tx *gate.Tx, n *newcomer) error {
	if n.Status != memory.StatusActive {
		if err := tx.Unlink(n.Memory); err != nil {
			return err
		}
	}
	return tx.Save(store.ActionImport, n.Memory)
}

// conversation is one session's turns in one scope.
type conversation struct {
	scope   memory.Scope
	session string
}

// storeNewcomer stores a newcomer. positions holds the last position of each conversation met so far.
func storeNewcomer(tx *gate.Tx, n *newcomer, positions map[conversation]int64) error {
	var err error
	if n.IsTurn() {
		err = assignPosition(tx, n.Memory, positions)
	} else if !memory.Retired(n.Status) {
		err = succeed(tx, n)
	}
	if err != nil {
		return err
	}
	return tx.Save(store.ActionImport, n.Memory)
}

// assignPosition puts a turn that has no position at the end of its conversation.
func assignPosition(tx *gate.Tx, turn *memory.Memory, positions map[conversation]int64) error {
	in := conversation{turn.Scope, turn.Session}
	last, known := positions[in]
	if turn.Session == "" || turn.Position > 0 && !known {
		return nil
	}
	if !known {
		stored, err := tx.List(store.Filter{
			Account: tx.Caller().Account, Scopes: []memory.Scope{turn.Scope}, Session: turn.Session,
			Levels: []memory.Level{memory.LevelTurn}, Order: store.LatestTurnFirst, Limit: 1,
		})
		if err != nil {
			return err
		}
		if len(stored) > 0 {
			last = stored[0].Position
		}
	}
	turn.Position = cmp.Or(turn.Position, last+1)
	positions[in] = max(last, turn.Position)
	return nil
}

// succeed orders a note among the stored versions of its fact: those with its key, and its namesake.
func succeed(tx *gate.Tx, n *newcomer) error {
	var c notebook.Change
	var err error
	switch {
	case n.bare != nil:
		c.Replaces = []*memory.Memory{n.bare}
	case n.namesake != nil && n.UpdatedAt.After(n.namesake.UpdatedAt):
		n.StatedAt, c.Replaces = memory.Latest(n.StatedAt, n.UpdatedAt), []*memory.Memory{n.namesake}
	case n.namesake != nil:
		c.OutdatedBy = n.namesake
	case n.Key != "" && n.source.Writer == "":
		// An export, which names its writers, has its versions in order already.
		c, err = notebook.ChangeBy(tx, n.Memory, nil, &notebook.Draft{SaidAt: n.StatedAt})
	}
	if err != nil {
		return err
	}
	return notebook.Apply(tx, n.Memory, c)
}
