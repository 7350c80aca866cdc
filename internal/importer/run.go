package importer

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"bowhead/internal/memory"
)

// A batch is one transaction, which other writers wait for, and one request to a server.
const (
	maxBatchEntries = 500
	maxBatchBytes   = 1 << 20
)

// Target stores a batch, all of it or none, and reports on each memory in order. In a dry run it
// changes nothing. A memory that it has had before is not stored again, so an import that was cut
// short is completed by running it once more. The engine's Import is one.
type Target func(context.Context, memory.Batch) (memory.Imported, error)

// Destination overrides where entries land.
type Destination string

// The destinations.
const (
	// AsBefore keeps each entry visible where it was.
	AsBefore Destination = ""
	ToGlobal Destination = "global"
	// ToProject is the caller's project.
	ToProject Destination = "project"
)

// projectScope keeps an entry out of the global scope, whatever its level.
const projectScope = memory.Scope(ToProject)

// Job is one import.
type Job struct {
	Sources []*Source
	Target  Target
	DryRun  bool
	Into    Destination
	// Progress, if set, is told after each batch how many entries are done.
	Progress func(done, total int)
}

// Run checks every source to its end, so that a damaged one imports nothing, and then imports
// them in order. If it fails after that, the report counts what was stored.
func (j Job) Run(ctx context.Context) (*Report, error) {
	r := &run{
		Job:     j,
		report:  &Report{DryRun: j.DryRun, Tally: newTally(), Sources: []*SourceReport{}},
		deleted: map[origin]bool{}, superseded: map[origin]bool{}, seen: map[sameness]bool{}, items: map[string]bool{},
	}
	linked := make([]map[string]bool, len(j.Sources))
	for i, source := range j.Sources {
		var err error
		linked[i], err = r.check(ctx, source)
		if err != nil {
			return r.report, err
		}
	}
	for i, source := range j.Sources {
		if err := r.importSource(ctx, source, linked[i]); err != nil {
			return r.report, err
		}
	}
	return r.report, r.retire(ctx)
}

type run struct {
	Job
	report *Report
	total  int
	// deleted and superseded hold what any of fish's files has retired, since the others keep stale copies.
	deleted, superseded map[origin]bool
	seen                map[sameness]bool
	listings            []*listing
	// items holds the ids of the listed notes, since two files may hold the same one.
	items map[string]bool
}

type origin struct {
	format Format
	id     string
}

// sameness is equal for two entries that are copies of each other.
type sameness [16]byte

func samenessOf(p *memory.Portable) sameness {
	text := fmt.Appendf(nil, "%q %d %q %q %q %d ", p.ID, p.CreatedAt.UnixMilli(), p.Level, p.Session, p.Speaker, p.Repeat)
	if p.ID == "" {
		text = fmt.Append(text, p.Scope, p.Place, p.Project, p.Documents)
	} else if p.Writer != "" { // Two exports may hold one memory before and after a change.
		text = fmt.Append(text, p.UpdatedAt.UnixMilli(), p.Status)
	}
	sum := sha256.Sum256(append(text, p.Content...))
	return sameness(sum[:16])
}

// check reads a source through, and returns the ids that its entries link to.
func (r *run) check(ctx context.Context, source *Source) (map[string]bool, error) {
	linked := map[string]bool{}
	return linked, source.Each(func(e Entry) error {
		r.total++
		for _, link := range links(&e.Memory) {
			linked[*link] = true
		}
		if from := (origin{source.Format, e.ID}); source.Format == Fish && e.ID != "" {
			r.deleted[from] = r.deleted[from] || e.Skip == Deleted
			r.superseded[from] = r.superseded[from] || e.Status == memory.StatusSuperseded
		}
		return ctx.Err()
	})
}

// links points to each id of another memory that m holds.
func links(m *memory.Memory) []*string {
	var links []*string
	for _, link := range [...]*string{&m.SupersededBy, &m.Turn} {
		if *link != "" {
			links = append(links, link)
		}
	}
	for _, ids := range [...][]string{m.Conflicts, m.Close, m.Decided} {
		for i := range ids {
			links = append(links, &ids[i])
		}
	}
	if m.Review != nil {
		for i := range m.Review.Supersedes {
			links = append(links, &m.Review.Supersedes[i])
		}
	}
	return links
}

// newIDs asks, before anything is written, which ids the linked entries will have in the store.
// A link may point forward, or to an entry whose id is taken.
func (r *run) newIDs(ctx context.Context, source *Source, linked map[string]bool) (map[string]string, error) {
	ids := map[string]string{}
	if len(linked) == 0 || r.DryRun {
		return ids, nil
	}
	b := batcher{send: func(batch []memory.Portable) error {
		result, err := r.Target(ctx, memory.Batch{Memories: batch, DryRun: true})
		for i, arrival := range result.Arrivals {
			if arrival.ID != "" && arrival.ID != batch[i].ID {
				ids[batch[i].ID] = arrival.ID
			}
		}
		return err
	}}
	err := source.Each(func(e Entry) error {
		if !linked[e.ID] || e.Skip != "" {
			return nil
		}
		delete(linked, e.ID) // Of two entries with one id, a link means the first.
		return b.add(r.placed(e.Portable))
	})
	if err != nil {
		return nil, err
	}
	return ids, b.flush()
}

func (r *run) importSource(ctx context.Context, source *Source, linked map[string]bool) error {
	ids, err := r.newIDs(ctx, source, linked)
	if err != nil {
		return err
	}
	part := &SourceReport{Path: source.Path, Format: source.Format, Tally: newTally(), UnknownFields: slices.Sorted(maps.Keys(source.unknownFields))}
	r.report.Sources = append(r.report.Sources, part)
	listings := &sourceListings{run: r, source: source, byScope: map[bool]*listing{}}
	if len(source.entries) == 0 { // All its items may have left it.
		listings.of(new(r.placed(memory.Portable{})))
	}
	b := batcher{send: func(batch []memory.Portable) error { return r.send(ctx, batch, part, listings) }}
	repeats := map[sameness]int{}
	err = source.Each(func(e Entry) error {
		p := r.placed(e.Portable)
		if l := listings.of(&p); l != nil {
			p.Documents = []string{l.Document}
		}
		if p.IsTurn() && p.ID == "" { // People do say "ok" twice.
			same := samenessOf(&p)
			p.Repeat = repeats[same]
			repeats[same]++
		}
		if e.Skip == "" {
			e.Skip = r.reasonToSkip(&p, source.Format)
		}
		if e.Skip == "" {
			return b.add(relinked(p, ids))
		}
		if e.Skip == TooLarge && len(part.Oversize) < maxListed {
			part.Oversize = append(part.Oversize, e.Where)
		}
		part.skip(e.Skip)
		r.report.skip(e.Skip)
		return nil
	})
	if err != nil {
		return err
	}
	return b.flush()
}

func (r *run) reasonToSkip(p *memory.Portable, format Format) Reason {
	from, same := origin{format, p.ID}, samenessOf(p)
	switch {
	case r.deleted[from]:
		return Deleted
	case r.seen[same], r.superseded[from] && p.Status != memory.StatusSuperseded:
		return Repeated
	}
	r.seen[same] = true
	return ""
}

func (r *run) placed(p memory.Portable) memory.Portable {
	switch r.Into {
	case ToGlobal:
		p.Scope, p.Project, p.Place = memory.Global, nil, nil
	case ToProject:
		p.Scope, p.Project, p.Place = projectScope, nil, nil
	}
	return p
}

// relinked returns p with its links following the entries that got new ids.
func relinked(p memory.Portable, ids map[string]string) memory.Portable {
	if len(ids) == 0 {
		return p
	}
	// The source keeps its own lists, as it may be imported again.
	p.Conflicts, p.Close, p.Decided = slices.Clone(p.Conflicts), slices.Clone(p.Close), slices.Clone(p.Decided)
	if p.Review != nil {
		review := *p.Review
		review.Supersedes, p.Review = slices.Clone(review.Supersedes), &review
	}
	for _, link := range links(&p.Memory) {
		if id, renamed := ids[*link]; renamed {
			*link = id
		}
	}
	return p
}

func (r *run) send(ctx context.Context, batch []memory.Portable, part *SourceReport, listings *sourceListings) error {
	result, err := r.Target(ctx, memory.Batch{Memories: batch, DryRun: r.DryRun})
	if err != nil {
		return failAt(part.Path, "", err)
	}
	for i, arrival := range result.Arrivals {
		if l := listings.of(&batch[i]); l != nil && arrival.ID != "" {
			l.IDs = append(l.IDs, arrival.ID)
			if r.items[arrival.ID] {
				arrival.Outcome = memory.Outcome(Repeated)
			}
			r.items[arrival.ID] = true
		}
		part.count(&batch[i], arrival)
		r.report.count(&batch[i], arrival)
	}
	if r.Progress != nil {
		r.Progress(r.report.Imported+r.report.Updated+r.report.Skipped, r.total)
	}
	return nil
}

type batcher struct {
	send  func([]memory.Portable) error
	batch []memory.Portable
	bytes int
}

func (b *batcher) add(p memory.Portable) error {
	encoded, err := json.Marshal(p)
	if err != nil {
		return err
	}
	b.batch, b.bytes = append(b.batch, p), b.bytes+len(encoded)
	if len(b.batch) < maxBatchEntries && b.bytes < maxBatchBytes {
		return nil
	}
	return b.flush()
}

func (b *batcher) flush() error {
	if len(b.batch) == 0 {
		return nil
	}
	batch := b.batch
	b.batch, b.bytes = nil, 0
	return b.send(batch)
}
