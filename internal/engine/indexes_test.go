package engine

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"bowhead/internal/memory"
	"bowhead/internal/shelves"
)

func TestAProcessSeesWhatAnotherWrote(t *testing.T) {
	k := newKit(t)
	other := &kit{t: t, home: k.home, user: k.user}
	other.clock.Store(k.clock.Load() + day.Milliseconds())
	other.open()
	defer func() { must(t, other.Close()) }()

	k.remember("The canteen serves soup.")
	wantTexts(t, k.recall("ferry"))
	id := other.remember("The ferry takes bicycles.")
	wantTexts(t, k.recall("ferry"), "The ferry takes bicycles.")
	do(other, other.Move, k.in("blog"), MoveRequest{IDs: []string{id}})
	wantTexts(t, k.recall("ferry"))
	do(other, other.Move, k.user, MoveRequest{IDs: []string{id}})
	wantTexts(t, k.recall("ferry"), "The ferry takes bicycles.")
}

func TestASnapshotIsOnlyACache(t *testing.T) {
	k := newKit(t)
	var turns []CapturedTurn
	for n := range shelves.SnapshotEvery {
		turns = append(turns, CapturedTurn{Speaker: memory.SpeakerUser, Text: fmt.Sprintf("Parcel P%d left the depot.", n)})
	}
	do(k, k.Capture, k.agent("s"), CaptureRequest{Turns: turns})
	want := k.recall("parcel P77")
	k.reopen()
	snapshots, err := filepath.Glob(filepath.Join(k.snapshotFolder(), "*.words"))
	if err != nil || len(snapshots) != 1 {
		t.Fatalf("snapshots: %v, %v", snapshots, err)
	}
	wantTexts(t, k.recall("parcel P77"), want...)
	k.say("later", "A zeppelin arrived.")
	k.reopen()
	wantTexts(t, k.recall("zeppelin"), "A zeppelin arrived.")

	whole, err := os.ReadFile(snapshots[0])
	must(t, err)
	want = k.recall("parcel P77")
	for _, damaged := range [][]byte{nil, whole[:len(whole)/2], append(whole[:len(whole)-9:len(whole)-9], "corrupted"...)} {
		k.reopen()
		must(t, os.WriteFile(snapshots[0], damaged, 0o600))
		wantTexts(t, k.recall("parcel P77"), want...)
	}
}
