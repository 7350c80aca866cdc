package engine

import (
	"fmt"
	"testing"

	"bowhead/internal/memory"
	"bowhead/internal/settings"
	"bowhead/internal/shelves"
)

func TestRescanLeavesNoBytes(t *testing.T) {
	const secret = "zorblatt4471"
	k := newKit(t)
	var filler []string
	for i := range shelves.SnapshotEvery + 1 {
		filler = append(filler, fmt.Sprintf(`{"content":"Tile %d."}`, i))
	}
	k.bring(k.user, filler...)
	old := do(k, k.Remember, k.user, RememberRequest{Content: "The side gate opens with " + secret, Key: "gate"}).ID
	do(k, k.Remember, k.user, RememberRequest{Content: "The side gate is welded shut.", Key: "gate", Tags: []string{secret}})
	do(k, k.Remember, k.in(secret), RememberRequest{Content: "Elsewhere."})
	k.remember("The alarm is silenced by typing " + secret + " twice.")
	k.say("s1", "Try "+secret+" on the safe.")
	wantIn(t, k.prompt("s2", "How is the alarm silenced?").Text, secret)
	do(k, k.Recall, k.user, RecallRequest{Query: secret})
	k.reopen()
	do(k, k.BackUp, k.user, None{})
	before := k.show(old)

	k.configure(func(s *settings.Settings) { s.RedactPatterns = []string{`zorb[a-z]+\d+`} })
	refused(k, memory.Forbidden, k.Rescan, k.agent("s1"), RescanRequest{})
	planned := do(k, k.Rescan, k.user, RescanRequest{DryRun: true})
	if planned.Count != 4 || planned.Records != 2 || planned.Projects != 1 || len(k.filesHolding(secret)) < 2 {
		t.Fatalf("planned %+v, in %q", planned, k.filesHolding(secret))
	}
	wantNotIn(t, fmt.Sprint(planned), secret)

	if done := do(k, k.Rescan, k.user, RescanRequest{}); done.Count != 4 || done.Records != 2 || done.Backups == 0 {
		t.Fatalf("did %+v", done)
	}
	wantTexts(t, k.filesHolding("zorblatt"))
	wantTexts(t, k.recall("zorblatt"))
	wantTexts(t, k.recall("alarm"), "The alarm is silenced by typing [redacted:custom] twice.")
	wantTexts(t, contents(do(k, k.List, k.in(secret), ListRequest{}).Entries.Entries), "Elsewhere.")
	if after := k.show(old); after.SupersededBy != before.SupersededBy || !after.UpdatedAt.Equal(before.UpdatedAt) {
		t.Errorf("more than the text changed: %+v", after)
	}
	wantNotIn(t, k.prompt("s2", "How is the alarm silenced?").Text, "alarm")
	k.wantIntact()
	if again := do(k, k.Rescan, k.user, RescanRequest{}); again.Count+again.Records+again.Projects+again.Backups != 0 {
		t.Errorf("a second rescan did %+v", again)
	}
	k.restoreBackup("")
	k.wantNowhere("zorblatt")
	k.wantIntact()
}

func TestRescanCoversAccountsAndShowsNoneOfTheirText(t *testing.T) {
	k := newKit(t)
	ann := k.user
	ann.Account = "ann"
	do(k, k.AddAccount, k.user, AddAccountRequest{Name: "ann"})
	do(k, k.Remember, ann, RememberRequest{Content: "My locker opens with zorblatt4471.", Level: memory.LevelUser})
	k.configure(func(s *settings.Settings) { s.RedactPatterns = []string{`zorb[a-z]+\d+`} })
	refused(k, memory.Forbidden, k.Rescan, ann, RescanRequest{DryRun: true})
	if done := do(k, k.Rescan, k.user, RescanRequest{}); done.Count != 1 || len(done.Findings) != 0 {
		t.Errorf("did %+v", done)
	}
	wantTexts(t, k.filesHolding("zorblatt"))
}
