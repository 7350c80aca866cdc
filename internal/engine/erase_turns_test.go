package engine

import (
	"fmt"
	"testing"

	"bowhead/internal/episode"
	"bowhead/internal/memory"
	"bowhead/internal/settings"
)

func (k *kit) importTurns(n int, text func(i int) string) {
	k.t.Helper()
	for start := 0; start < n; start += MaxImportBatch {
		batch := make([]memory.Portable, min(MaxImportBatch, n-start))
		for i := range batch {
			m := &batch[i]
			m.Level, m.Session, m.Speaker, m.Content = memory.LevelTurn, memory.NewID(k.gate.Now()), memory.SpeakerUser, text(start+i)
		}
		do(k, k.Import, k.user, ImportRequest{Memories: batch, Continued: true})
	}
}

func TestEraseTakesEveryTurnThatStatesANote(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, k *kit) {
		k.importTurns(230, func(i int) string { return fmt.Sprintf("As I said on day %d, the mascot of our team is a heron.", i) })
		k.say("s", "The mascot needs a name.")
		if done := do(k, k.Erase, k.user, EraseRequest{IDs: []string{k.remember("The team mascot is a heron.")}}); done.Turns != 230 {
			t.Fatalf("erased %d turns", done.Turns)
		}
		wantTexts(t, k.storedTexts(), "The mascot needs a name.")
	})
}

func TestEraseFindsANoteWhereNoSearchDoes(t *testing.T) {
	k := newKit(t)
	k.say("dropped", "Heron's locker is QWV-7731-XK, by the way.")
	k.say("traced", "Open it.")
	do(k, k.Capture, k.agent("traced"), CaptureRequest{Turns: []CapturedTurn{
		{Speaker: memory.SpeakerAssistant, Calls: []episode.Call{{Kind: episode.Command, Command: "lockers open QWV-7731-XK"}}},
	}})
	k.say("other", "The locker for Crane is QWV-7732-XK.")
	k.configure(func(s *settings.Settings) { s.MaxTurns = 2 })
	k.Tidy(t.Context())
	do(k, k.Erase, k.user, EraseRequest{IDs: []string{k.remember("The locker for Heron is QWV-7731-XK.")}})
	k.wantNowhere("QWV-7731")
	wantTexts(t, k.storedTexts(), "The locker for Crane is QWV-7732-XK.")
	if clues := k.countRows("clues"); clues != 0 {
		t.Fatalf("%d clues are left", clues)
	}
}

func TestEraseFindsTheRecordsThatQuoteAnyOfManyNotes(t *testing.T) {
	k := newKit(t)
	batch := make([]memory.Portable, 150)
	for i := range batch {
		batch[i].Content, batch[i].Tags = fmt.Sprintf("Quuxcorp owes us for order %d", i), []string{"deal"}
		do(k, k.Recall, k.in("blog"), RecallRequest{Query: batch[i].Content + "."})
	}
	do(k, k.Import, k.user, ImportRequest{Memories: batch})
	do(k, k.Erase, k.user, EraseRequest{Tag: "deal"})
	k.wantNowhere("Quuxcorp")
}

func TestEraseClearsACardThatMayRetellTheTurn(t *testing.T) {
	k := newKit(t)
	batch := make([]memory.Portable, 2)
	for i, text := range []string{"Who is buying?", "It is Quuxcorp."} {
		m := &batch[i]
		m.ID, m.Level, m.Session, m.Speaker, m.Content = fmt.Sprint("turn-", i), memory.LevelTurn, "s", memory.SpeakerUser, text
	}
	batch[0].Trace = &memory.Trace{Card: "Found that Quuxcorp buys.", Handover: "Call Quuxcorp."}
	do(k, k.Import, k.user, ImportRequest{Memories: batch})
	do(k, k.BackUp, k.user, None{})
	do(k, k.Erase, k.user, EraseRequest{IDs: []string{"turn-1"}})
	k.wantNowhere("Quuxcorp")
	wantTexts(t, k.storedTexts(), "Who is buying?")
	k.wantIntact()
}
