package meaning

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"bowhead/internal/embed"
	"bowhead/internal/memory"
	"bowhead/internal/search"
	"bowhead/internal/store"
)

// waiting is a memory without a vector.
type waiting struct {
	num  int64
	turn bool
}

func unembedded(rows Rows, shelves []store.Shelf, model string, after int64) ([]waiting, error) {
	var all []waiting
	for _, shelf := range shelves {
		nums, err := rows.Unembedded(shelf, model, after)
		if err != nil {
			return nil, err
		}
		for _, num := range nums {
			all = append(all, waiting{num, shelf.Turns})
		}
	}
	return all, nil
}

// embedder works through the backlog for one model, on behalf of the store as a whole.
type embedder struct {
	*Models
	model    *loadedModel
	cores    int
	progress func(done, total int)
	// polite gives way to an Index in another process, and to a change of the model.
	polite bool

	// queue holds what had no vector at the change scanned: notes first, and the newest first.
	queue   []waiting
	scanned int64
	epoch   string
	// recorded is the store's EmbeddedUpTo.
	recorded int64
}

func (job *embedder) run(ctx context.Context) (embedded int, err error) {
	for done := 0; ; {
		if err := job.scan(ctx); err != nil {
			return embedded, err
		}
		if len(job.queue) == 0 {
			break
		}
		var nums []int64
		for _, w := range job.queue[:min(len(job.queue), embedBatch*job.cores)] {
			nums = append(nums, w.num)
		}
		count, err := job.embedInTurn(ctx, nums)
		embedded += count
		if err != nil || job.polite && job.usable(ctx) != job.model {
			return embedded, err
		}
		job.queue, done = job.queue[len(nums):], done+len(nums)
		if job.progress != nil {
			job.progress(done, done+len(job.queue))
		}
	}
	job.queue = nil
	if job.scanned-job.recorded > rescanAbove || embedded > embedBatch {
		job.recorded = job.scanned
		err = job.store.Write(ctx, func(rows Rows) error { return rows.SetEmbeddedUpTo(job.model.ID(), job.scanned) })
	}
	return embedded, err
}

// scan adds to the queue what was written since the last time.
func (job *embedder) scan(ctx context.Context) error {
	return job.store.Read(ctx, func(rows Rows) error {
		recorded, err := rows.EmbeddedUpTo(job.model.ID())
		if recorded < job.recorded || rows.Head().Epoch != job.epoch {
			// The vectors were dropped, or the store was restored.
			job.scanned, job.queue = 0, nil
		}
		job.recorded, job.epoch, job.scanned = recorded, rows.Head().Epoch, max(job.scanned, recorded)
		if err != nil || job.scanned == rows.Head().Change {
			return err
		}
		counts, err := rows.Counts(store.Filter{AllAccounts: true})
		if err != nil {
			return err
		}
		shelves := map[store.Shelf]bool{}
		for _, count := range counts {
			shelves[count.Shelf()] = true
		}
		found, err := unembedded(rows, slices.Collect(maps.Keys(shelves)), job.model.ID(), job.scanned)
		if err != nil {
			return err
		}
		job.scanned = rows.Head().Change
		if len(found) > 0 {
			job.queue = append(found, job.queue...)
			slices.SortFunc(job.queue, func(a, b waiting) int { return cmp.Compare(b.urgency(), a.urgency()) })
			job.queue = slices.Compact(job.queue)
		}
		return nil
	})
}

func (w waiting) urgency() int64 {
	if w.turn {
		return w.num - math.MaxInt64
	}
	return w.num
}

// embedInTurn is embed under a lock that all processes of this home share, so that together they
// do nothing twice and use no more cores than one does.
func (job *embedder) embedInTurn(ctx context.Context, nums []int64) (int, error) {
	const eager, patient = 2 * time.Millisecond, 250 * time.Millisecond
	retry := eager
	if job.polite {
		retry = patient
		time.Sleep(2 * eager)
	}
	if err := os.MkdirAll(job.config.Home, 0o700); err != nil {
		return 0, err
	}
	lock := flock.New(filepath.Join(job.config.Home, "embedding.lock"))
	if _, err := lock.TryLockContext(ctx, retry); err != nil {
		return 0, fmt.Errorf("wait for another process's embedding: %w", err)
	}
	defer lock.Close()
	return job.embed(ctx, nums)
}

// embed stores the vectors of those of some memories that still have none. No lock of the store is held meanwhile.
func (job *embedder) embed(ctx context.Context, nums []int64) (embedded int, err error) {
	var found map[int64]*memory.Memory
	err = job.store.Read(ctx, func(rows Rows) (err error) {
		if nums, err = rows.StillUnembedded(nums, job.model.ID()); err == nil {
			found, err = rows.ByNum(nums)
		}
		return err
	})
	if err != nil || len(nums) == 0 {
		return 0, err
	}
	var texts []string
	// Each memory's pieces are those from its start to the next one's.
	starts := make([]int, len(nums)+1)
	for i, num := range nums {
		texts = append(texts, pieces(found[num])...)
		starts[i+1] = len(texts)
	}
	vectors, err := job.model.embed(ctx, embed.Passage, texts, job.cores)
	if err != nil {
		return 0, err
	}
	err = job.store.Write(ctx, func(rows Rows) error {
		found, err := rows.ByNum(nums)
		for i, num := range nums {
			// One that was reworded meanwhile is in the next scan, and one that was erased leaves nothing.
			if m := found[num]; err == nil && m != nil && slices.Equal(pieces(m), texts[starts[i]:starts[i+1]]) {
				err = rows.SaveVector(num, store.ShelfOf(m), job.model.ID(), search.QuantisePieces(vectors[starts[i]:starts[i+1]]))
				embedded++
			}
		}
		return err
	})
	return embedded, err
}
