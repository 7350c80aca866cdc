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
)

// MaxImportBatch bounds the memories of one import request, which other writers wait for.
const MaxImportBatch = 1000

// ImportRequest is one batch of an import.
type ImportRequest struct {
	Memories []memory.Portable `json:"memories"`
	// Listings, Survey and DryRun are those of a memory.Batch.
	Listings []memory.Listing `json:"listings,omitempty"`
	Survey   *memory.Home     `json:"survey,omitempty"`
	DryRun   bool             `json:"dry_run,omitempty"`
	// Continued is true once an earlier batch of this import has changed something, and so was preceded by a backup.
	Continued bool `json:"continued,omitempty"`
	// First is the id of the first memory that an earlier batch of this import stored.
	First string `json:"first,omitempty"`
}

// Imported reports on a batch.
type Imported = memory.Imported

// ImportBatches returns a function that sends the batches of one import.
func ImportBatches(send func(context.Context, ImportRequest) (Imported, error)) func(context.Context, memory.Batch) (Imported, error) {
	var req ImportRequest
	return func(ctx context.Context, batch memory.Batch) (Imported, error) {
		req.Memories, req.Listings, req.Survey, req.DryRun = batch.Memories, batch.Listings, batch.Survey, batch.DryRun
		result, err := send(ctx, req)
		if batch.DryRun {
			return result, err
		}
		for _, arrival := range result.Arrivals {
			if arrival.Outcome == memory.OutcomeImported && req.First == "" {
				req.First = arrival.ID
			}
			req.Continued = req.Continued || changesStore(arrival.Outcome)
		}
		req.Continued = req.Continued || result.Retired > 0
		return result, err
	}
}

func changesStore(outcome memory.Outcome) bool {
	return outcome == memory.OutcomeImported || outcome == memory.OutcomeUpdated
}

// newcomer is a memory on its way in. If the store has it already, Memory is what that is to become.
type newcomer struct {
	*memory.Memory
	source  *memory.Portable
	arrival memory.Arrival
	// spareID is its id if the source gives none, or one that is taken. bareID is that of a Markdown item without its headings.
	spareID, bareID string
	// namesake is an earlier or later wording of the same entry of the source, and bare the item without its headings.
	namesake, bare *memory.Memory
	// outworded is the earlier of two stores' wordings, if the history here lacks it.
	outworded *memory.Memory
	// relisted is true for a note that is present, and has turned up in another document.
	relisted bool
}

// Import stores a batch, all of it or none. What the store has, or had and removed, is not stored again.
func (room *Room) Import(ctx context.Context, caller gate.Caller, req ImportRequest) (Imported, error) {
	if most := max(len(req.Memories), len(req.Listings)); most > MaxImportBatch {
		return Imported{}, memory.Errorf(memory.TooLarge, "that is %d memories or documents; import at most %d at once", most, MaxImportBatch)
	}
	transact := gate.Write[Imported]
	if req.DryRun {
		transact = gate.Read[Imported]
	}
	return transact(ctx, room.gate, caller, func(tx *gate.Tx) (result Imported, err error) {
		if err := tx.RequirePerson("import memories"); err != nil {
			return result, err
		}
		result.Arrivals, err = importMemories(tx, req)
		if err != nil {
			return result, err
		}
		result.Retired, err = importListings(tx, req)
		if err != nil || req.Survey == nil {
			return result, err
		}
		result.Documents, err = survey(tx, *req.Survey)
		return result, err
	})
}

// backUp asks for a backup before the first change of an import.
func backUp(tx *gate.Tx, req ImportRequest) error {
	if req.Continued {
		return nil
	}
	return tx.BackUpFirst(backup.Import)
}

func importMemories(tx *gate.Tx, req ImportRequest) ([]memory.Arrival, error) {
	batch, err := plan(tx, req)
	if err != nil {
		return nil, err
	}
	arrivals := make([]memory.Arrival, len(batch))
	for i, n := range batch {
		arrivals[i] = n.arrival
	}
	if req.DryRun {
		return arrivals, nil
	}
	if slices.ContainsFunc(arrivals, func(a memory.Arrival) bool { return changesStore(a.Outcome) }) {
		if err := backUp(tx, req); err != nil {
			return nil, err
		}
	}
	batch = slices.DeleteFunc(batch, func(n *newcomer) bool { return !changesStore(n.arrival.Outcome) && !n.relisted })
	return arrivals, storeBatch(tx, batch, req.First)
}

func importListings(tx *gate.Tx, req ImportRequest) (retired int, err error) {
	changed, retired, err := leavers(tx, req.Listings)
	if err != nil || req.DryRun {
		return retired, err
	}
	if retired > 0 {
		if err := backUp(tx, req); err != nil {
			return 0, err
		}
	}
	for _, m := range changed {
		if err := saveLeaver(tx, m); err != nil {
			return 0, err
		}
	}
	return retired, nil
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
			if changesStore(n.arrival.Outcome) && n.Scope == "" {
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
		// On a server the importer is the author. A private memory needs that too, since only its author can read it.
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
		// A tool that records no use has been showing all its notes, so they count as used today.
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
