package spool

import (
	"sync"
	"testing"
)

func TestAnEntryOutlastsAnEraseThatDropsItsDraft(t *testing.T) {
	const entries = 300
	folder := Folder{Home: t.TempDir()}
	added := make(chan struct{}, entries)
	var erases sync.WaitGroup
	erases.Go(func() {
		for range added {
			for range 5 {
				_ = folder.DropDrafts()
			}
		}
	})
	for n := range entries {
		added <- struct{}{}
		if err := folder.Add("s", n); err != nil {
			t.Error(err)
		}
	}
	close(added)
	erases.Wait()
	if ids, err := folder.IDs(); len(ids) != entries || err != nil {
		t.Fatalf("%d entries wait: %v", len(ids), err)
	}
}
