package engine

import (
	"fmt"
	"os"
	"testing"

	"bowhead/internal/memory"
	"bowhead/internal/shelves"
)

func TestIdleIndexesAreDroppedAndComeBackWhole(t *testing.T) {
	k := newKit(t)
	find := func(project int) {
		t.Helper()
		found := do(k, k.Recall, k.in(fmt.Sprint("p", project)), RecallRequest{Query: "mascot", Peek: true}).Entries
		if want := fmt.Sprintf("The mascot is heron %d.", project); len(found) != 1 || found[0].Content != want {
			t.Fatalf("got %+v, want %q", found, want)
		}
	}
	load := func() Load { return do(k, k.Load, k.user, None{}) }
	var full Load
	for project := range 20 {
		do(k, k.Remember, k.in(fmt.Sprint("p", project)), RememberRequest{Content: fmt.Sprintf("The mascot is heron %d.", project)})
		find(project)
		if project == 4 {
			full = load()
			k.reopenAs(func(c *Config) { c.IndexBytes = full.IndexBytes })
		}
		// The first project stays busy.
		find(0)
	}
	before := load()
	if before.IndexBytes > full.IndexBytes || before.Evictions == 0 || before.Indexes > full.Indexes {
		t.Errorf("%+v is over the bound of %+v", before, full)
	}
	if find(0); load().Evictions != before.Evictions {
		t.Error("the busy project had to be loaded again")
	}
	// A search that is over the bound by itself still works.
	k.reopenAs(func(c *Config) { c.IndexBytes = 1 })
	for project := range 20 {
		find(project)
	}
}

func TestAServerKeepsNoWordsOnItsOwnDisk(t *testing.T) {
	for want, k := range map[bool]*kit{true: newKit(t), false: newPostgresKit(t)} {
		batch := make([]memory.Portable, shelves.SnapshotEvery)
		for i := range batch {
			batch[i].Content = fmt.Sprint("Heron ", i)
		}
		do(k, k.Import, k.user, ImportRequest{Memories: batch})
		do(k, k.Recall, k.user, RecallRequest{Query: "heron"})
		must(t, k.gate.Indexes().SaveSnapshots(t.Context()))
		if files, _ := os.ReadDir(k.snapshotFolder()); len(files) > 0 != want {
			t.Errorf("with the database %q there are %d snapshots", k.databaseURL, len(files))
		}
	}
}
