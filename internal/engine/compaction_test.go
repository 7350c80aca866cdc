package engine

import (
	"fmt"
	"strings"
	"testing"

	"bowhead/internal/block"
	"bowhead/internal/memory"
)

func (k *kit) compact(session string) Injection {
	k.t.Helper()
	return do(k, k.Context, k.agent(session), ContextRequest{Compacted: true})
}

func TestCompactionBringsBackWhatTheUserAskedFor(t *testing.T) {
	k := newKit(t)
	do(k, k.Remember, k.user, RememberRequest{Content: "The user reads Dutch.", Level: memory.LevelUser})
	k.remember(printerNote)
	wantIn(t, k.prompt("s", printerQuestion).Text, "Heron", "Dutch")
	k.say("s",
		"Refactor the parser. Never edit the vendor folder.",
		"不要修改数据库结构。",
		"The outage began at 04:17 in the Lyon datacentre, as it turns out.",
		"Here is the log:\n"+strings.Repeat("12:00:01 WARN slow query took 900 ms\n", 300),
	)
	do(k, k.Remember, k.agent("s"), RememberRequest{Content: "The parser is recursive descent."})

	for range 3 {
		restored := k.compact("s").Text
		wantIn(t, restored, "Never edit the vendor folder.", "不要修改数据库结构。", "Refactor the parser.", "Dutch", "recursive descent")
		wantNotIn(t, restored, "slow query", "Heron")
		if strings.Index(restored, "Refactor") > strings.Index(restored, "不要") {
			t.Fatalf("the turns are out of order:\n%s", restored)
		}
		if text := k.prompt("s", "carry on").Text; text != "" {
			t.Fatalf("the block came twice:\n%s", text)
		}
		wantIn(t, k.prompt("s", printerQuestion).Text, "Heron")
		wantIn(t, k.prompt("s", "When did the outage in the Lyon datacentre begin?").Text, "04:17")
	}
}

func TestAnOrderComesBackWithItsWithdrawalAndNotOnceForgotten(t *testing.T) {
	k := newKit(t)
	k.say("s", "Never edit the vendor folder.", "Do not add new dependencies.", "Always sign the commits.")
	forgotten := k.remember("Always sign the commits.")
	do(k, k.Forget, k.user, ForgetRequest{IDs: []string{forgotten}})
	k.say("s", "You can edit the vendor folder now.", "Never skip the linter.")
	restored := do(k, k.Context, k.agent("s"), ContextRequest{View: &View{Compaction: 9, FirstPosition: 4}}).Text
	wantIn(t, restored, "Do not add new dependencies.", "You can edit the vendor folder now.")
	wantNotIn(t, restored, "sign the commits", "linter")
}

func TestAnEarlyConstraintOutlastsALongSession(t *testing.T) {
	k := newKit(t)
	k.say("s", "Never edit the vendor folder.")
	var turns []CapturedTurn
	for n := range 400 {
		turns = append(turns, CapturedTurn{Speaker: memory.SpeakerUser, Text: fmt.Sprintf("Fix the failing check in module %d and add a test for it.", n)})
	}
	do(k, k.Capture, k.agent("s"), CaptureRequest{Turns: turns})
	restored := k.compact("s").Text
	wantIn(t, restored, "Never edit the vendor folder.", "module 399")
	if tokens := block.Tokens(restored); tokens > 2000 {
		t.Fatalf("the block has %d tokens", tokens)
	}
}

func TestAForkKeepsTheInstructionsFromBeforeIt(t *testing.T) {
	k := newKit(t)
	k.say("s", "Never edit the vendor folder.", "Never use the staging keys.")
	fork := k.agent("fork")
	fork.Parent, fork.SeedLength = "s", 2
	copied := CapturedTurn{Position: 1, Speaker: memory.SpeakerUser, Text: "Never edit the vendor folder."}
	if stored := do(k, k.Capture, fork, CaptureRequest{Turns: []CapturedTurn{copied}}).Stored; stored != 0 {
		t.Fatal("a fork's copy of a turn was stored")
	}
	restored := do(k, k.Context, fork, ContextRequest{Compacted: true}).Text
	wantIn(t, restored, "vendor folder")
	wantNotIn(t, restored, "staging keys")
}
