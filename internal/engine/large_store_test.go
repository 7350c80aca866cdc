package engine

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"bowhead/internal/memory"
	"bowhead/internal/settings"
	"bowhead/internal/shelves"
	"bowhead/internal/store/sqlite"
)

func TestBackupsAreCompressedAndEarlierOnesStillServe(t *testing.T) {
	k := newKit(t)
	k.fill(200)
	k.say("s", "The buyer is Quuxcorp.")
	made := do(k, k.BackUp, k.user, None{})
	plain := strings.Replace(strings.TrimSuffix(made.Path, ".gz"), fmt.Sprintf("%06d-", made.Number), "000099-", 1)
	must(t, sqlite.Copy(t.Context(), k.gate.Backups().Database(), plain))
	listed := do(k, k.Backups, k.user, None{}).Backups
	if listed[0].Bytes < 3*listed[1].Bytes || listed[0].Notes != 200 || listed[0].Turns != 1 || listed[1].Notes != 200 || listed[1].Turns != 1 {
		t.Fatalf("the backups are %+v", listed)
	}
	if holding := k.filesHolding("Quuxcorp"); len(holding) < 3 || do(k, k.Erase, k.user, EraseRequest{Matching: "quuxcorp"}).Backups != 2 {
		t.Fatalf("it was in %v, and both backups should have been cleaned", holding)
	}
	k.wantNowhere("Quuxcorp")
	for _, number := range []string{"99", fmt.Sprint(made.Number)} {
		k.remember("The office is in Lisbon.")
		planned := do(k, k.RestoreBackup, k.user, RestoreBackupRequest{Backup: number, DryRun: true})
		if planned.Changed != 1 || len(k.storedTexts()) != 201 {
			t.Fatalf("the dry run gave %+v, and left %d memories", planned, len(k.storedTexts()))
		}
		do(k, k.RestoreBackup, k.user, RestoreBackupRequest{Backup: number})
		if k.wantIntact(); len(k.storedTexts()) != 200 {
			t.Fatalf("backup %s gave %d memories", number, len(k.storedTexts()))
		}
	}
	refused(k, memory.Invalid, k.RestoreBackup, k.user, RestoreBackupRequest{Backup: plain})
}

func TestALowerMaxTurnsSaysHowManyGoAndBacksThemUp(t *testing.T) {
	k := newKit(t)
	k.importTurns(700, func(i int) string { return fmt.Sprintf("Crate %d leaves at dawn.", i) })
	k.Tidy(t.Context())
	k.configure(func(s *settings.Settings) { s.MaxTurns = 100 })
	if over := do(k, k.Status, k.user, None{}).OverLimit; over != 600 {
		t.Fatalf("%d turns are said to be over the limit", over)
	}
	var delegated bool
	k.reopenAs(func(c *Config) { c.Hurried, c.Delegate = true, func() error { delegated = true; return nil } })
	k.say("s", "Add a canary.")
	if k.reopen(); !delegated || do(k, k.Status, k.user, None{}).Turns != 701 {
		t.Fatal("a hook has dropped turns, or has not handed that on")
	}
	for _, text := range []string{"One more.", "And another."} {
		k.Tidy(t.Context())
		k.say("s", text)
	}
	newest := do(k, k.Backups, k.user, None{}).Backups[0]
	status := do(k, k.Status, k.user, None{})
	if newest.Reason != "limit" || newest.Turns != 701 || status.Turns != 101 {
		t.Fatalf("the newest backup is %+v, and %d turns are left", newest, status.Turns)
	}
	wantIn(t, status.Problem.Message, "601")
}

func TestAHookBuildsNoLargeIndex(t *testing.T) {
	k := newKit(t)
	k.importTurns(shelves.Large, func(i int) string { return fmt.Sprint("Crate", i) })
	k.say("s", "The crate for Lisbon is red.", "The buyer is Quuxcorp.")
	k.remember("The Lisbon office opens at nine.")
	var delegated int
	hook := func() []string {
		k.reopenAs(func(c *Config) { c.Hurried, c.Delegate = true, func() error { delegated++; return nil } })
		defer k.reopen()
		return k.recall("Lisbon")
	}
	do(k, k.Erase, k.user, EraseRequest{Matching: "quuxcorp"})
	if found := hook(); len(found) != 2 || delegated != 0 {
		t.Fatalf("after an erase a hook found %q, and delegated %d times", found, delegated)
	}
	must(t, os.RemoveAll(k.snapshotFolder()))
	if wantTexts(t, hook(), "The Lisbon office opens at nine."); delegated != 1 {
		t.Fatalf("a hook without a snapshot delegated %d times", delegated)
	}
	k.Tidy(t.Context())
	if found := hook(); len(found) != 2 || delegated != 1 {
		t.Fatalf("after the upkeep a hook found %q, and has delegated %d times", found, delegated)
	}
}

func TestACommandLeavesASlowBackupToAnotherProcess(t *testing.T) {
	k := newKit(t)
	var delegated int
	k.reopenAs(func(c *Config) { c.Delegate = func() error { delegated++; return nil } })
	k.importTurns(80, func(i int) string { return fmt.Sprint(i, strings.Repeat(".", 60_000)) })
	k.reopen()
	if reasons := k.backupReasons(); delegated != 1 || len(reasons) > 0 {
		t.Fatalf("delegated %d times, and made the backups %v", delegated, reasons)
	}
}

func TestAnEraseLeavesTheWayBackToAnOlderBowheadIfItCan(t *testing.T) {
	k := newKit(t)
	must(t, k.Close())
	stored, err := os.ReadFile(fixturePath(1, "db"))
	must(t, err)
	must(t, os.WriteFile(k.gate.Backups().Database(), stored, 0o600))
	k.open()
	path := do(k, k.Backups, k.user, None{}).Backups[0].Path
	before, err := os.ReadFile(path)
	must(t, err)
	do(k, k.Erase, k.user, EraseRequest{IDs: []string{k.remember("The office is in Lisbon.")}})
	if after, _ := os.ReadFile(path); string(after) != string(before) || !strings.HasSuffix(path, "migration.db") {
		t.Fatalf("%s was changed", path)
	}
}
