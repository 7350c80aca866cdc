package transfer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"bowhead/internal/backup"
	"bowhead/internal/gate"
	"bowhead/internal/memory"
	"bowhead/internal/notebook"
	"bowhead/internal/store"
)

// MaxImportBatch bounds the memories of one import request, which other writers wait for.
const MaxImportBatch = 1000

// ImportRequest is one batch of an import.
type ImportRequest struct {
	Memories []memory.Portable `json:"memories"`
	// DryRun checks the batch and says what would become of it.
	DryRun bool `json:"dry_run,omitempty"`
	// Continued is true once an earlier batch of this import has stored something, and so was preceded by a backup.
	Continued bool `json:"continued,omitempty"`
}

// ImportBatches returns a function that sends the batches of one import.
func ImportBatches(send func(context.Context, ImportRequest) (Imported, error)) func(context.Context, []memory.Portable, bool) ([]memory.Arrival, error) {
	var continued bool
	return func(ctx context.Context, batch []memory.Portable, dryRun bool) ([]memory.Arrival, error) {
		result, err := send(ctx, ImportRequest{Memories: batch, DryRun: dryRun, Continued: continued})
		continued = continued || !dryRun && slices.ContainsFunc(result.Arrivals, func(a memory.Arrival) bool { return a.Outcome == memory.OutcomeImported })
		return result.Arrivals, err
	}
}

// Imported reports on each memory of a batch, in order.
type Imported struct {
	Arrivals []memory.Arrival `json:"arrivals"`
}

// newcomer is a memory on its way in.
type newcomer struct {
	*memory.Memory
	source  *memory.Portable
	arrival memory.Arrival
	// spareID is its id if the source gives none, or one that is taken.
	spareID string
	// namesake is an earlier or later wording of the same entry of the source.
	namesake *memory.Memory
}

// Import stores a batch, all of it or none. What the store has, or had and removed, is not stored again.
func (room *Room) Import(ctx context.Context, caller gate.Caller, req ImportRequest) (Imported, error) {
	if len(req.Memories) > MaxImportBatch {
		return Imported{}, memory.Errorf(memory.TooLarge, "that is %d memories; import at most %d at once", len(req.Memories), MaxImportBatch)
	}
	transact := gate.Write[Imported]
	if req.DryRun {
		transact = gate.Read[Imported]
	}
	return transact(ctx, room.gate, caller, func(tx *gate.Tx) (Imported, error) {
		if err := tx.RequirePerson("import memories"); err != nil {
			return Imported{}, err
		}
		batch, err := plan(tx, req)
		if err != nil {
			return Imported{}, err
		}
		result := Imported{Arrivals: make([]memory.Arrival, len(batch))}
		positions := map[conversation]int64{}
		for i, n := range batch {
			result.Arrivals[i] = n.arrival
			if n.arrival.Outcome == memory.OutcomeImported && !req.DryRun {
				if err := tx.BackUpFirst(backup.Import); err != nil && !req.Continued {
					return result, err
				}
				if err := storeNewcomer(tx, n, positions); err != nil {
					return result, err
				}
			}
		}
		return result, nil
	})
}

// plan decides what becomes of each memory. It creates a project only for one that is to be stored,
// so that the name of an erased project does not come back with nothing in it.
func plan(tx *gate.Tx, req ImportRequest) ([]*newcomer, error) {
	for range len(req.Memories) + 1 {
		batch, err := admit(tx, req)
		if err == nil {
			err = identify(tx, batch)
		}
		if err != nil || req.DryRun {
			return batch, err
		}
		created := homes{tx: tx, creating: true, found: map[string]memory.Project{}}
		for _, n := range batch {
			if n.arrival.Outcome == memory.OutcomeImported && n.Scope == "" {
				if _, _, err := created.of(n.source, n.Level); err != nil {
					return nil, err
				}
			}
		}
		if len(created.found) == 0 {
			return batch, nil
		}
	}
	return nil, errors.New("find the projects that an import created")
}

// admit checks, redacts and places each memory of a batch. One whose project is new has no scope yet.
func admit(tx *gate.Tx, req ImportRequest) ([]*newcomer, error) {
	homes := homes{tx: tx, found: map[string]memory.Project{}}
	batch := make([]*newcomer, len(req.Memories))
	for i := range batch {
		n := &newcomer{source: &req.Memories[i], Memory: new(req.Memories[i].Memory)}
		batch[i] = n
		if err := checkImported(n.Memory, n.source.Project); err != nil {
			return nil, fmt.Errorf("memory %d of the batch: %w", i+1, err)
		}
		completeImported(tx, n.Memory)
		var redacted gate.Redacted
		if err := tx.RedactForeign(n.Memory, &redacted); err != nil {
			return nil, err
		}
		// Secrets go before the cut, which could leave half of one unrecognisable.
		n.Content, n.arrival.Redacted = memory.Cut(n.Content, memory.MaxTurn), len(redacted) > 0

		home, excluded, err := homes.of(n.source, n.Level)
		if err != nil {
			return nil, err
		}
		if excluded {
			n.arrival.Outcome = memory.OutcomeExcluded
			continue
		}
		n.Scope, n.arrival.Project = home.ID, home.Name
		// Nobody signs with another's name on a server, and what is private has no other reader.
		if tx.Caller().Account != "" || memory.Private(n.Memory) {
			n.Author, n.Editors, n.Backers = tx.Caller().Account, nil, nil
		}
		if n.Scope != "" {
			if err := tx.MayWrite(n.Memory); err != nil {
				return nil, err
			}
		}
	}
	return batch, nil
}

// checkImported refuses what no importer would send, and spells m's level and statuses as the store does.
func checkImported(m *memory.Memory, project *memory.Project) (err error) {
	m.Level, err = memory.ParseLevel(string(cmp.Or(m.Level, memory.LevelFact)))
	if err != nil {
		return err
	}
	m.Status, err = memory.ParseStatus(string(cmp.Or(m.Status, memory.StatusActive)))
	if err == nil && m.TrashedFrom != "" {
		m.TrashedFrom, err = memory.ParseStatus(string(m.TrashedFrom))
	}
	if err == nil && m.Verdict != "" {
		m.Verdict, err = memory.ParseVerdict(string(m.Verdict))
	}
	if err != nil {
		return err
	}
	if err := memory.CheckImported(m); err != nil {
		return err
	}
	return project.Check()
}

// completeImported fills in what a source left out.
func completeImported(tx *gate.Tx, m *memory.Memory) {
	m.Num, m.Key = 0, memory.NormalKey(m.Key)
	for _, at := range m.Times() {
		*at = at.UTC().Truncate(time.Millisecond)
	}
	m.CreatedAt = cmp.Or(m.CreatedAt, m.StatedAt, m.UpdatedAt, tx.Now())
	m.StatedAt = cmp.Or(m.StatedAt, m.CreatedAt)
	m.UpdatedAt = cmp.Or(m.UpdatedAt, m.StatedAt)
	if m.UsedAt.IsZero() {
		// A tool that keeps no record of use has shown its notes until today, so they arrive unfaded.
		m.UsedAt = m.UpdatedAt
		if m.Origin != "" && !m.IsTurn() {
			m.UsedAt = tx.Now()
		}
	}
	switch m.Status {
	case memory.StatusSuperseded:
		m.SupersededAt = cmp.Or(m.SupersededAt, m.UpdatedAt)
	case memory.StatusTrashed:
		m.TrashedAt = cmp.Or(m.TrashedAt, tx.Now())
	}
	if m.Writer != memory.WriterUser && !m.Writer.IsModel() {
		m.Writer = memory.WriterImport
	}
	m.Conflicts = slices.Clone(m.Conflicts)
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
