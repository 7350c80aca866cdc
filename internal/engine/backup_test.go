package engine

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"bowhead/internal/backup"
	"bowhead/internal/care"
	"bowhead/internal/gate"
	"bowhead/internal/memory"
)

func (k *kit) backupReasons() (reasons []string) {
	k.t.Helper()
	for _, b := range do(k, k.Backups, k.user, None{}).Backups {
		reasons = append(reasons, string(b.Reason))
	}
	return reasons
}

func (k *kit) restoreBackup(name string) RestoredBackup {
	k.t.Helper()
	result, err := care.RestoreBackup(k.t.Context(), k.gate.Config(), RestoreBackupRequest{Backup: name})
	must(k.t, err)
	return result
}

func TestDailyBackupsRotateByCount(t *testing.T) {
	k := newKit(t)
	k.remember("The office is in Lisbon.")
	manual := do(k, k.BackUp, k.user, None{})
	for i := range 45 {
		for j := range 2 {
			k.remember(fmt.Sprintf("Batch %d holds item %d.", i, j))
			k.Tidy(t.Context())
		}
		k.wait(day)
	}
	var days []int
	for _, b := range do(k, k.Backups, k.user, None{}).Backups {
		days = append(days, int(b.At.Sub(manual.At)/day))
	}
	// A week of days, four Mondays before it, and the manual one.
	if want := []int{44, 43, 42, 41, 40, 39, 38, 35, 28, 21, 14, 0}; !slices.Equal(days, want) {
		t.Fatalf("the backups are of days %v, want %v", days, want)
	}
}

func TestAHookBacksUpOnlyASmallStoreItself(t *testing.T) {
	k := newKit(t)
	var asked int
	command := func(note string) {
		k.reopenAs(func(c *Config) { c.Hurried, c.Delegate = true, func() error { asked++; return nil } })
		k.remember(note)
		k.reopen()
	}
	command("The shop is in Faro.")
	if reasons := k.backupReasons(); asked != 0 || len(reasons) != 1 {
		t.Fatalf("asked %d times, and made the backups %v; want never, and one", asked, reasons)
	}
	for n := range 12 {
		k.say("long", strings.Repeat(fmt.Sprintf("Parcel %d is late. ", n), 3000))
	}
	k.reopen()
	k.wait(day)
	command("The office is in Lisbon.")
	if reasons := k.backupReasons(); asked != 1 || len(reasons) != 1 {
		t.Fatalf("asked %d times, and has the backups %v; want once, and no new one", asked, reasons)
	}
	k.Tidy(t.Context())
	if command("The lab is in Porto."); asked != 1 {
		t.Fatalf("asked %d times, though the day's backup is made", asked)
	}
}

func TestBulkChangesAreBackedUpFirst(t *testing.T) {
	k := newKit(t)
	k.fill(gate.BulkSize)
	do(k, k.Remember, k.in("blog"), RememberRequest{Content: "Posts go out weekly."})
	var ids []string
	for _, entry := range do(k, k.List, k.user, ListRequest{}).Entries.Entries {
		ids = append(ids, entry.ID)
	}
	do(k, k.Forget, k.user, ForgetRequest{IDs: ids[:1]})
	wantTexts(t, k.backupReasons())
	do(k, k.Forget, k.user, ForgetRequest{IDs: ids})
	do(k, k.MergeProjects, k.user, MergeRequest{From: "blog", Into: "shop"})
	k.fill(gate.BulkSize + 1)
	wantTexts(t, k.backupReasons(), "import", "bulk", "bulk")
	k.restoreBackup("1")
	if got := k.list(ListRequest{}); len(got) != gate.BulkSize-1 || len(do(k, k.Projects, k.user, None{}).Projects) != 2 {
		t.Fatalf("the first backup is not of the store before the change: %q", got)
	}
}

func TestNothingIsRotatedInAReplay(t *testing.T) {
	k := newKit(t)
	k.reopenAs(func(c *Config) { c.Now = time.Date(2040, 1, 1, 0, 0, 0, 0, time.UTC) })
	for i := range 7 {
		k.fill(i + 1)
		k.Tidy(t.Context())
	}
	wantTexts(t, k.backupReasons(), slices.Repeat([]string{"import"}, 6)...)
	k.reopenAs(func(c *Config) { c.Now = time.Time{} })
	k.fill(8)
	wantTexts(t, k.backupReasons(), "import", "import", "import")
}

func TestARestoreNeverRevivesWhatWasErased(t *testing.T) {
	for _, damaged := range []bool{false, true} {
		k := newKit(t)
		k.remember("The office is in Lisbon.")
		early := k.remember("The buyer is Quuxcorp.")
		// Out of the home, no erase reaches it.
		elsewhere := filepath.Join(t.TempDir(), "copy.db")
		must(t, os.Rename(do(k, k.BackUp, k.user, None{}).Path, elsewhere))
		do(k, k.BackUp, k.user, None{})
		said := CaptureRequest{Turns: []CapturedTurn{{Position: 1, Speaker: memory.SpeakerUser, Text: "We sell to Zorblatt.", At: k.gate.Now()}}}
		do(k, k.Capture, k.agent("s1"), said)
		late := do(k, k.Remember, k.user, RememberRequest{Content: "The alarm word is Wombat."}).Entry
		exported := do(k, k.Export, k.user, ExportRequest{}).Memories
		do(k, k.Erase, k.user, EraseRequest{IDs: []string{early, late.ID}})
		do(k, k.Erase, k.user, EraseRequest{Session: "s1"})
		if damaged {
			must(t, k.Close())
			must(t, os.Truncate(k.gate.Backups().Database(), 5000))
		}
		if got := k.restoreBackup(elsewhere); got.Damaged != damaged {
			t.Fatalf("restored %+v", got)
		}
		if damaged {
			k.open()
		}
		do(k, k.Import, k.user, ImportRequest{Memories: exported})
		do(k, k.Capture, k.agent("s1"), said)
		wantTexts(t, k.list(ListRequest{Levels: memory.Levels()}), "The office is in Lisbon.")
		k.wantNowhere("quuxcorp", "zorblatt", "wombat")
		k.wantIntact()
	}
}

func TestARestoreLosesNoWriteOfAnotherProcess(t *testing.T) {
	k := newKit(t)
	kept := k.remember("The office is in Lisbon.")
	token := do(k, k.AddAccount, k.user, AddAccountRequest{Name: "ann"})
	do(k, k.BackUp, k.user, None{})
	do(k, k.RevokeToken, k.user, IDRequest{ID: token.ID})
	do(k, k.Forget, k.user, ForgetRequest{IDs: []string{kept}})
	k.remember("The mascot is a heron.")
	wantTexts(t, k.recall("office mascot"), "The mascot is a heron.")
	head := do(k, k.AuditHead, k.user, None{}).Head

	var acknowledged []string
	var writer sync.WaitGroup
	done := make(chan struct{})
	writer.Go(func() {
		for stop := false; !stop; time.Sleep(time.Millisecond) {
			select {
			case <-done:
				stop = true
			default:
			}
			note := fmt.Sprintf("Batch %d is done.", len(acknowledged))
			if _, err := k.Remember(t.Context(), k.user, RememberRequest{Content: note}); err != nil {
				t.Error(err)
			}
			acknowledged = append(acknowledged, note)
		}
	})
	restored := k.restoreBackup("")
	close(done)
	writer.Wait()

	wantTexts(t, k.recall("office mascot"), "The office is in Lisbon.")
	if !do(k, k.Verify, k.user, VerifyRequest{Head: head}).Intact {
		t.Fatal("the restore broke the log")
	}
	if _, err := k.Authenticate(t.Context(), token.Secret); err == nil {
		t.Fatal("the restore brought back a revoked token")
	}
	after := k.list(ListRequest{})
	k.restoreBackup(strconv.Itoa(restored.Undo.Number))
	wantTexts(t, k.recall("office mascot"), "The mascot is a heron.")
	before := k.list(ListRequest{})
	for _, note := range acknowledged {
		if slices.Contains(before, note) == slices.Contains(after, note) {
			t.Fatalf("%q should be either in the undo backup or in the restored store", note)
		}
	}
}

func TestARestoreMendsATamperedStoreFromTheLastBackupThatVerifies(t *testing.T) {
	for _, statements := range []string{`UPDATE memories SET content = 'Push to main.'`, `DELETE FROM log WHERE seq = 1`} {
		k := newKit(t)
		k.remember("Never push to main.")
		good := do(k, k.BackUp, k.user, None{})
		must(t, os.Truncate(do(k, k.BackUp, k.user, None{}).Path, 2000))
		k.tamper(statements)
		if got := do(k, k.BackUp, k.user, None{}).Reason; got != backup.Suspect {
			t.Fatalf("a backup of a tampered store is %s", got)
		}
		if got := k.restoreBackup("").From; got.Path != good.Path {
			t.Fatalf("restored %+v", got)
		}
		wantTexts(t, k.recall("push"), "Never push to main.")
		k.wantIntact()
	}
}

func TestALateProcessLeavesNothingInAHomeThatIsBeingDeleted(t *testing.T) {
	k := newKit(t)
	k.remember("The office is in Lisbon.")
	do(k, k.Recall, k.user, RecallRequest{Query: "office"})
	// Its recall record cannot be saved either.
	must(t, k.gate.Close())
	must(t, os.RemoveAll(k.home))
	must(t, os.Mkdir(k.home, 0o700))
	k.gate.Stop()
	if left, _ := os.ReadDir(k.home); len(left) > 0 {
		t.Fatalf("it left %v", left)
	}
}

func TestALateTidyLeavesNothingInAHomeThatIsBeingDeleted(t *testing.T) {
	k := newKit(t)
	k.remember("The office is in Lisbon.")
	must(t, os.RemoveAll(k.home))
	must(t, os.Mkdir(k.home, 0o700))
	k.Tidy(t.Context())
	if left, _ := os.ReadDir(k.home); len(left) > 0 {
		t.Fatalf("it left %v", left)
	}
}
