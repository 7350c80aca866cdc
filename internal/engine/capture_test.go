package engine

import (
	"strings"
	"testing"

	"bowhead/internal/memory"
)

func (k *kit) turns() []Entry {
	k.t.Helper()
	return do(k, k.List, k.user, ListRequest{Levels: []memory.Level{memory.LevelTurn}}).Entries.Entries
}

func TestCaptureKeepsWordsAndATraceOnce(t *testing.T) {
	k := newKit(t)
	req := CaptureRequest{Turns: []CapturedTurn{
		{Position: 2, Speaker: memory.SpeakerUser, Text: "Why is the build red?"},
		{Position: 5, Speaker: memory.SpeakerAssistant, Text: "Looking.", Tools: []ToolCall{
			{Name: "bash", Arguments: `{"command":"make  lint"}`, Error: "exit 2"},
			{Name: "write", Arguments: `{"file_path":"a/b.go","content":"BULK"}`},
			{Name: "memory_remember", Arguments: `{"content":"kept elsewhere"}`},
		}},
	}}
	for _, want := range []int{2, 0} {
		if got := do(k, k.Capture, k.agent("s"), req); got.Stored != want || got.Position != 5 {
			t.Fatalf("got %+v, want %d stored", got, want)
		}
		k.reopen()
	}
	wantTexts(t, contents(k.turns()), "Looking.\n[bash] make lint → failed: exit 2\n[write] a/b.go", "Why is the build red?")
}

func TestCaptureLeavesOutBowheadsOwnBlocks(t *testing.T) {
	k := newKit(t)
	k.remember(printerNote)
	k.say("s", "You were shown "+k.prompt("other", printerQuestion).Text+" earlier.")
	wantTexts(t, contents(k.turns()), "You were shown  earlier.")
}

func TestAnOverlongTurnIsCutNotRefused(t *testing.T) {
	k := newKit(t)
	k.say("s", "Start here. "+strings.Repeat("日志", memory.MaxTurn)+" End here.")
	turn := k.turns()[0].Content
	wantIn(t, turn, "Start here.", "cut", "End here.")
	if len(turn) > memory.MaxTurn || strings.ContainsRune(turn, '\uFFFD') {
		t.Fatalf("the turn has %d bytes, or a broken character", len(turn))
	}
}

func TestATurnIsShownWithItsSurroundings(t *testing.T) {
	k := newKit(t)
	k.say("s", "one", "two", "three", "four", "five", "six")
	k.say("other", "elsewhere")
	turns := k.turns()
	wantTexts(t, contents(k.show(turns[3].ID).Surroundings), "two", "three", "four", "five", "six")
	wantTexts(t, contents(k.show(turns[6].ID).Surroundings), "one", "two", "three")
	refused(k, memory.Invalid, k.Update, k.user, UpdateRequest{IDs: []string{turns[3].ID}, Patch: Patch{Content: new("changed")}})
}
