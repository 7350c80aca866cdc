package engine

import (
	"fmt"
	"strings"
	"testing"

	"bowhead/internal/block"
	"bowhead/internal/memory"
	"bowhead/internal/settings"
)

const (
	printerNote     = "The label printer in the warehouse is called Heron."
	printerQuestion = "What is the warehouse label printer called?"
)

func TestTheOpeningBlockHoldsStandingNotesAndAnIndex(t *testing.T) {
	k := newKit(t)
	for _, req := range []RememberRequest{
		{Content: "Answer in plain words.", Level: memory.LevelSoul},
		{Content: "The user reads Dutch.", Level: memory.LevelUser},
		{Content: "Never force-push.", Level: memory.LevelRules},
		{Content: "Audits happen in May.", Pinned: true},
		{Content: "Half of the tables are moved.", Level: memory.LevelTopic, Title: "Sharding", Labels: []string{"storage"}},
		{Content: "Coffee is on floor nine."},
		{Content: printerNote},
	} {
		do(k, k.Remember, k.user, req)
	}
	opening := k.prompt("s", printerQuestion)
	wantIn(t, opening.Text, "plain words", "Dutch", "force-push", "Audits", "Heron", "Sharding", "storage (1)", "3 fact",
		opening.Entries[0].ID+" 2026-03-02")
	wantNotIn(t, opening.Text, "Coffee", "Half of the tables")
	if opening.Entries[0].Content != printerNote || opening.Record.Kind != memory.RecordOpening {
		t.Fatalf("the opening is %+v", opening)
	}
	if later := k.prompt("s", "Compose a limerick about geese."); later.Text != "" {
		t.Fatalf("an unrelated prompt got:\n%s", later.Text)
	}

	k.configure(func(s *settings.Settings) { s.InjectLimit = 2 })
	newest := k.prompt("other", "hello").Text
	wantIn(t, newest, "Heron", "Coffee")
	wantNotIn(t, newest, "Half of the tables")
}

func TestAHitIsNeverRepeatedInASession(t *testing.T) {
	k := newKit(t)
	id := k.remember(printerNote)
	k.prompt("s", "hello")
	do(k, k.Context, k.agent("s"), ContextRequest{Prompt: printerQuestion, Peek: true})
	wantIn(t, k.prompt("s", printerQuestion).Text, "Heron")
	k.reopen()
	again := k.prompt("s", printerQuestion)
	if again.Text != "" || again.Record.Hits[0].ID != id || again.Record.Hits[0].Missed != memory.MissInView {
		t.Fatalf("asking again gave %+v", again.Record)
	}
	wantIn(t, k.prompt("other", printerQuestion).Text, "Heron")

	records := do(k, k.Records, k.user, RecordsRequest{Session: "s"})
	if shown := records.Records[1]; len(records.Records) != 3 || !strings.Contains(shown.Text, printerNote) || shown.Hits[0].Score.Words == 0 {
		t.Fatalf("the records are %+v", records.Records)
	}
}

func TestTheHostsViewDecidesWhatWasShown(t *testing.T) {
	k := newKit(t)
	k.remember(printerNote)
	ask := func(caller Caller, records ...string) Injection {
		return do(k, k.Context, caller, ContextRequest{Prompt: printerQuestion, View: &View{Records: records}})
	}
	ask(k.agent("s"))
	delivered := ask(k.agent("s"))
	wantIn(t, delivered.Text, "Heron")

	fork := k.agent("fork")
	fork.Parent, fork.SeedLength = "s", 10
	for _, caller := range []Caller{k.agent("s"), fork} {
		if text := ask(caller, delivered.Record.ID).Text; text != "" {
			t.Fatalf("%s was shown again:\n%s", caller.Session, text)
		}
	}
}

func TestAChangeToANoteInViewIsSaidOnce(t *testing.T) {
	k := newKit(t)
	old := k.remember(printerNote)
	k.prompt("s", printerQuestion)
	current := do(k, k.Remember, k.user, RememberRequest{Content: "Labels come out of Osprey.", Supersedes: []string{old}}).ID
	saidOnce := func(parts ...string) {
		t.Helper()
		wantIn(t, k.prompt("s", "carry on").Text, parts...)
		if text := k.prompt("s", "carry on").Text; text != "" {
			t.Fatalf("it was said twice:\n%s", text)
		}
	}
	saidOnce("Osprey", "Replaces "+old)
	do(k, k.Update, k.user, UpdateRequest{IDs: []string{current}, Patch: Patch{Content: new("Labels come out of Egret.")}})
	saidOnce("Egret")
	do(k, k.Forget, k.user, ForgetRequest{IDs: []string{current}})
	saidOnce("Disregard " + current)
}

func TestAnEpisodeThatOnlyRepeatsANoteIsLeftOut(t *testing.T) {
	k := newKit(t)
	const turn = "By the way, the warehouse label printer is called Heron."
	k.say("earlier", printerQuestion, turn)
	wantTexts(t, contents(k.prompt("earlier", printerQuestion).Entries))
	wantTexts(t, contents(k.prompt("a", printerQuestion).Entries), "User: "+turn)

	id := k.remember(printerNote)
	wantTexts(t, contents(k.prompt("b", printerQuestion).Entries), printerNote)
	wantTexts(t, contents(k.prompt("b", printerQuestion).Entries))

	do(k, k.Forget, k.user, ForgetRequest{IDs: []string{id}})
	wantNotIn(t, k.prompt("c", printerQuestion).Text, "Heron")
}

func TestBlocksKeepToTheirBudgets(t *testing.T) {
	k := newKit(t)
	filler := strings.Repeat("很长的说明 and a long aside. ", 300)
	for n := range 60 {
		do(k, k.Remember, k.user, RememberRequest{Content: fmt.Sprintf("Rule %d: %s", n, filler), Level: memory.LevelRules})
	}
	do(k, k.Remember, k.user, RememberRequest{Content: "The user reads Dutch.", Level: memory.LevelUser})
	k.remember(printerNote + filler)
	opening := k.prompt("s", "hello")
	hits := k.prompt("s", printerQuestion)
	wantIn(t, opening.Text, "Rule 59", "Dutch")
	wantIn(t, hits.Text, "Heron", "memory_read")
	if block.Tokens(opening.Text) > 2000 || block.Tokens(hits.Text) > 600 {
		t.Fatalf("the blocks have %d and %d tokens", block.Tokens(opening.Text), block.Tokens(hits.Text))
	}
}

func TestOffMeansNoInjectionCaptureOrTools(t *testing.T) {
	person := func(k *kit) Caller {
		caller := k.user
		caller.Session = "s"
		return caller
	}
	for name, switchOff := range map[string]func(*kit){
		"switched":  func(k *kit) { do(k, k.Switch, person(k), SwitchRequest{On: false}) },
		"start off": func(k *kit) { k.configure(func(s *settings.Settings) { s.StartOff = true }) },
		"disabled":  func(k *kit) { k.configure(func(s *settings.Settings) { s.Enabled = false }) },
		"excluded":  func(k *kit) { k.user.Place.Excluded = true },
	} {
		t.Run(name, func(t *testing.T) {
			k := newKit(t)
			id := k.remember(printerNote)
			switchOff(k)
			offTheRecord := CaptureRequest{Turns: []CapturedTurn{{Position: 3, Speaker: memory.SpeakerUser, Text: "Between us: Zanzibar."}}}
			do(k, k.Capture, k.agent("s"), offTheRecord)
			if injection := k.prompt("s", printerQuestion+" Zanzibar"); injection.Text != "" {
				t.Fatalf("got:\n%s", injection.Text)
			}
			refused(k, memory.Off, k.Remember, k.agent("s"), RememberRequest{Content: "Zanzibar"})
			refused(k, memory.Off, k.Recall, k.agent("s"), RecallRequest{Query: "printer"})
			refused(k, memory.Off, k.Show, k.agent("s"), IDRequest{ID: id})
			refused(k, memory.Off, k.Forget, k.agent("s"), ForgetRequest{IDs: []string{id}})
			refused(k, memory.Off, k.List, k.agent("s"), ListRequest{})

			k.configure(func(s *settings.Settings) { s.Enabled = true })
			k.user.Place.Excluded = false
			do(k, k.Switch, person(k), SwitchRequest{On: true})
			do(k, k.Capture, k.agent("s"), offTheRecord)
			wantIn(t, k.prompt("s", printerQuestion).Text, "Heron")
			k.reopen()
			wantTexts(t, k.filesHolding("Zanzibar"))
		})
	}
}

func TestASubagentIsNeitherShownNorCaptured(t *testing.T) {
	k := newKit(t)
	k.remember(printerNote)
	subagent := k.agent("sub")
	subagent.Parent, subagent.Subagent = "s", true
	captured := do(k, k.Capture, subagent, CaptureRequest{Turns: []CapturedTurn{{Position: 1, Speaker: memory.SpeakerUser, Text: "A model's task."}}})
	if text := do(k, k.Context, subagent, ContextRequest{Prompt: printerQuestion}).Text; text != "" || captured.Stored > 0 {
		t.Fatalf("stored %d and showed %q", captured.Stored, text)
	}
	wantTexts(t, contents(do(k, k.Recall, subagent, RecallRequest{Query: "printer"}).Entries), printerNote)
}
