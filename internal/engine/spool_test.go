package engine

import (
	"os"
	"path/filepath"
	"testing"

	"bowhead/internal/capture"
	"bowhead/internal/episode"
	"bowhead/internal/memory"
	"bowhead/internal/pgtest"
	"bowhead/internal/settings"
	"bowhead/internal/spool"
)

// hear puts a turn in the spool, as a hook does first.
func (k *kit) hear(session string, turn CapturedTurn) {
	k.t.Helper()
	must(k.t, capture.Spool(k.gate.Config(), k.agent(session), CaptureRequest{Turns: []CapturedTurn{turn}}))
}

func prompted(text string) CapturedTurn { return CapturedTurn{Speaker: memory.SpeakerUser, Text: text} }
func answered(text string) CapturedTurn {
	return CapturedTurn{Speaker: memory.SpeakerAssistant, Text: text}
}

func (k *kit) storedTexts() (texts []string) {
	k.t.Helper()
	for _, m := range do(k, k.Export, k.user, ExportRequest{}).Memories {
		texts = append(texts, m.Content)
	}
	return texts
}

func TestTheSpoolHoldsNoSecretAndNoCode(t *testing.T) {
	const token = "16c7e42f292c6912e7710c838347ae178b4a"
	k := newKit(t)
	k.hear("s", prompted("Push with ghp_"+token))
	k.hear("s", CapturedTurn{Speaker: memory.SpeakerAssistant, Calls: []episode.Call{
		{Kind: episode.Edit, Path: filepath.Join(k.root, "pay.go"), Text: "func settleInvoices(ledger *Ledger) error { return ledger.Close() }"},
		{Kind: episode.Command, Command: "git push https://ghp_" + token + "@example.com/shop"},
	}})
	k.wantNowhere(token, "settleInvoices")
	must(t, k.FoldSpool(t.Context()))
	if trace := do(k, k.Export, k.user, ExportRequest{}).Memories[0].Trace; len(trace.Anchors) != 1 || len(trace.Steps) != 2 || trace.Steps[0].File != "pay.go" {
		t.Fatalf("the trace is %+v", trace)
	}
}

func TestAnEntryIsStoredOnceThoughItsFolderIsKilled(t *testing.T) {
	k := newKit(t)
	k.hear("s", prompted("One."))
	k.hear("s", answered("Two."))
	folder, kept := filepath.Join(k.home, "spool"), t.TempDir()
	must(t, os.CopyFS(kept, os.DirFS(folder)))
	must(t, k.FoldSpool(t.Context()))
	// The kill came between the commit and the removal, and a power cut has torn another entry.
	must(t, os.CopyFS(folder, os.DirFS(kept)))
	must(t, os.WriteFile(filepath.Join(folder, "0-torn.json"), []byte(`{"caller":`), 0o600))
	k.hear("s", prompted("Three."))
	k.wait(day)
	k.Tidy(t.Context())
	wantTexts(t, k.storedTexts(), "One.", "Two.", "Three.")
	if left, _ := os.ReadDir(folder); len(left) > 0 {
		t.Fatalf("the spool still holds %v", left)
	}
}

func TestTheSpoolWaitsOutAHoldAndAMistakeInTheSettings(t *testing.T) {
	k := newKit(t)
	k.hear("s", prompted("One."))
	release, err := spool.Folder{Home: k.home}.Hold()
	must(t, err)
	must(t, k.FoldSpool(t.Context()))
	wantTexts(t, k.storedTexts())
	release()

	file := settings.NewFile(k.home).Path
	must(t, os.WriteFile(file, []byte("exclude = ["), 0o600))
	if k.FoldSpool(t.Context()) == nil {
		t.Fatal("it was stored against an exclude that cannot be read")
	}
	must(t, os.Remove(file))
	must(t, k.FoldSpool(t.Context()))
	wantTexts(t, k.storedTexts(), "One.")
}

func TestWhatWasHeardWhileMemoryWasOffStaysOut(t *testing.T) {
	k := newKit(t)
	k.configure(func(s *settings.Settings) { s.Enabled = false })
	k.hear("a", prompted("The buyer is Quuxcorp."))
	k.wantNowhere("Quuxcorp")
	k.configure(func(s *settings.Settings) { s.Enabled = true })
	k.hear("a", answered("Noted: Quuxcorp."))

	person := k.user
	person.Session = "b"
	do(k, k.Switch, person, SwitchRequest{On: false})
	k.hear("b", prompted("The seller is Quuxcorp too."))
	do(k, k.Switch, person, SwitchRequest{On: true})
	must(t, k.FoldSpool(t.Context()))
	k.wantNowhere("Quuxcorp")
}

func TestEraseReachesTheSpool(t *testing.T) {
	k := newKit(t)
	k.hear("s", prompted("The buyer is Quuxcorp."))
	k.hear("s", prompted("The office is in Lisbon."))
	must(t, os.WriteFile(filepath.Join(k.home, "spool", "9-killed.draft"), []byte(`{"text": "Quuxcorp pays`), 0o600))
	if done := do(k, k.Erase, k.user, EraseRequest{Matching: "quuxcorp"}); done.Turns != 1 {
		t.Fatalf("erased %+v", done)
	}
	k.wantNowhere("Quuxcorp")
	wantTexts(t, k.storedTexts(), "The office is in Lisbon.")
}

func TestASwitchThatCouldNotFoldTheSpoolLetsNothingIn(t *testing.T) {
	k := newKit(t)
	person := k.user
	person.Session = "s"
	do(k, k.Switch, person, SwitchRequest{On: false})
	k.hear("s", prompted("The buyer is Quuxcorp."))
	release, err := k.gate.Spool().Hold()
	must(t, err)
	do(k, k.Switch, person, SwitchRequest{On: true})
	release()
	k.hear("s", answered("Noted: Quuxcorp."))
	k.hear("s", prompted("The office is in Lisbon."))
	must(t, k.FoldSpool(t.Context()))
	wantTexts(t, k.storedTexts(), "The office is in Lisbon.")
}

func TestEachStoreFoldsOnlyItsOwnSpool(t *testing.T) {
	server := pgtest.Start(t)
	first, second := server.NewDatabase(t), server.NewDatabase(t)
	k := newKit(t)
	use := func(url string) {
		k.reopenAs(func(c *Config) { c.DatabaseURL = url })
	}
	said := map[string]string{"": "For the file.", first: "For the first.", second: "For the second."}
	for url, text := range said {
		use(url)
		k.hear("s", prompted(text))
	}
	for url, text := range said {
		if url != "" {
			url += "&connect_timeout=9"
		}
		use(url)
		k.hear("s", prompted("The buyer is Quuxcorp."))
		do(k, k.Erase, k.user, EraseRequest{Matching: "quuxcorp"})
		k.wantNowhere("Quuxcorp")
		wantTexts(t, k.storedTexts(), text)
	}
}
