package engine

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"bowhead/internal/gate"
	"bowhead/internal/memory"
	"bowhead/internal/shelves"
	"bowhead/internal/store"
)

func onBothDatabases(t *testing.T, test func(*testing.T, *kit)) {
	t.Run("sqlite", func(t *testing.T) { test(t, newKit(t)) })
	t.Run("postgres", func(t *testing.T) { test(t, newPostgresKit(t)) })
}

// fill imports enough notes for the index to be saved to disk.
func (k *kit) fill(n int) {
	k.t.Helper()
	batch := make([]memory.Portable, n)
	for i := range batch {
		batch[i].Content = fmt.Sprintf("Shard %d owns range %d.", i, 7*i)
	}
	do(k, k.Import, k.user, ImportRequest{Memories: batch})
}

// second returns another process on k's store.
func (k *kit) second() *kit {
	other := &kit{t: k.t, home: k.home, root: k.root, user: k.user, databaseURL: k.databaseURL}
	other.clock.Store(k.clock.Load())
	other.open()
	k.t.Cleanup(func() { must(k.t, other.Close()) })
	return other
}

func (k *kit) wantIntact() {
	k.t.Helper()
	if verified := do(k, k.Verify, k.user, VerifyRequest{}); !verified.Intact {
		k.t.Fatalf("the log does not verify: %+v", verified.Faults)
	}
}

func (k *kit) wantNowhere(texts ...string) {
	k.t.Helper()
	for _, text := range texts {
		if files := k.filesHolding(text); len(files) > 0 {
			k.t.Fatalf("%q is still in %v", text, files)
		}
	}
}

func TestEraseLeavesNoBytes(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, k *kit) {
		k.fill(shelves.SnapshotEvery)
		k.prompt("s1", "The acquisition target is Zorblatt.")
		k.say("s1", "The acquisition target is Zorblatt.", "The office is in Lisbon.")
		first := do(k, k.Remember, k.agent("s1"), RememberRequest{Content: "The acquisition target is Zorblatt.", Key: "target"}).ID
		k.say("s2", "As I said, the acquisition target is Zorblatt.")
		long := "The acquisition target is Quuxcorp. " + strings.Repeat("It spills over many pages, Quuxcorp does. ", 500)
		do(k, k.Remember, k.user, RememberRequest{Content: long, Key: "target", Tags: []string{"wombatdeal"}})
		do(k, k.Recall, k.user, RecallRequest{Query: "acquisition target"})
		k.prompt("s3", "What is the acquisition target?")
		k.reopen()
		if k.databaseURL == "" {
			do(k, k.BackUp, k.user, None{})
			if files := strings.Join(k.filesHolding("quuxcorp"), " "); !strings.Contains(files, "manual") {
				t.Fatalf("the text should start out in a backup, and is in %s", files)
			}
		}
		// A snapshot holds hashes of words, which whoever guesses a word can look for.
		snapshots := func() []string {
			paths, err := filepath.Glob(filepath.Join(k.snapshotFolder(), "*"))
			must(t, err)
			return paths
		}
		if len(snapshots()) == 0 && k.databaseURL == "" {
			t.Fatal("the index should start out on disk")
		}
		// This one keeps the WAL alive, and has the text in its index and in a record yet to be written.
		other := k.second()
		do(other, other.Recall, k.user, RecallRequest{Query: "Quuxcorp"})

		planned := do(k, k.Erase, k.user, EraseRequest{IDs: []string{first}, DryRun: true})
		if len(planned.Entries) != 4 || len(k.recall("Quuxcorp")) != 1 {
			t.Fatalf("a dry run should list two notes and two turns, and keep them: %q", contents(planned.Entries))
		}
		erased := do(k, k.Erase, k.user, EraseRequest{IDs: []string{first}})
		if erased.Notes != 2 || erased.Turns != 2 || erased.Records != planned.Records || erased.Records < 3 {
			t.Fatalf("erased %+v after a plan of %d records", erased, planned.Records)
		}
		k.wantNowhere("zorblatt", "quuxcorp", "wombatdeal", "acquisit")
		wantTexts(t, snapshots())
		wantTexts(t, other.recall("acquisition target Quuxcorp"))
		other.reopen()
		k.wantNowhere("zorblatt", "quuxcorp")
		if records := do(k, k.Records, k.user, RecordsRequest{}).Records; len(records) > 0 {
			t.Fatalf("records remain: %+v", records)
		}
		wantTexts(t, k.recall("office"), "The office is in Lisbon.")
		k.wantIntact()
	})
}

func TestEraseSelectsByTagSessionTextAndProject(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, k *kit) {
		blog := k.in("blog")
		do(k, k.Remember, k.user, RememberRequest{Content: "Payroll runs on Fridays.", Tags: []string{"hr"}})
		do(k, k.Remember, blog, RememberRequest{Content: "Reviews are in June.", Tags: []string{"hr"}})
		do(k, k.Remember, k.user, RememberRequest{Content: "The door opens at eight.", Title: "CAFÉ  Heron"})
		do(k, k.Remember, k.user, RememberRequest{Content: "Prefers tabs.", Level: memory.LevelUser})
		k.say("private", "My salary is 90k.")
		k.say("other", "Ship it on Monday.")
		k.prompt("private", "Is that a fair salary?")
		for _, step := range []struct {
			caller                      Caller
			req                         EraseRequest
			count, records, inOtherOnes int
		}{
			{k.user, EraseRequest{Tag: "hr"}, 1, 0, 1},
			{blog, EraseRequest{Session: "private"}, 1, 1, 0},
			{blog, EraseRequest{Matching: "cafe\u0301 heron"}, 0, 0, 1},
			{blog, EraseRequest{Matching: "cafe\u0301 heron", AllProjects: true}, 1, 0, 0},
			{blog, EraseRequest{WholeProject: true}, 1, 0, 0},
		} {
			got := do(k, k.Erase, step.caller, step.req)
			if got.Count != step.count || got.Records != step.records || got.Elsewhere != step.inOtherOnes {
				t.Fatalf("%+v erased %+v", step.req, got)
			}
		}
		wantTexts(t, k.list(ListRequest{AllProjects: true, Levels: memory.Levels()}), "Ship it on Monday.", "Prefers tabs.")
		k.wantNowhere("payroll", "salary", "heron", "acme/blog")
		k.wantIntact()
	})
}

func TestOnlyAPersonWithTheRoleErases(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, k *kit) {
		as := func(name string) Caller {
			do(k, k.AddAccount, k.user, AddAccountRequest{Name: name})
			caller := k.user
			caller.Account = name
			return caller
		}
		admin, writer, stranger := as("ann"), as("bob"), as("eve")
		note := do(k, k.Remember, admin, RememberRequest{Content: "The vault is in Geneva."})
		do(k, k.SetMember, admin, SetMemberRequest{Account: "bob", Role: "writer"})
		writer.Project = string(note.Entry.Scope)
		talking := writer
		talking.Session = "s"
		do(k, k.Capture, talking, CaptureRequest{Turns: []CapturedTurn{{Speaker: memory.SpeakerUser, Text: "I dislike Geneva."}}})
		model := admin
		model.Writer = memory.WriterAgent

		byID := EraseRequest{IDs: []string{note.ID}}
		refused(k, memory.Forbidden, k.Erase, model, byID)
		refused(k, memory.Forbidden, k.Erase, writer, byID)
		refused(k, memory.Forbidden, k.Erase, writer, EraseRequest{WholeProject: true})
		refused(k, memory.NotFound, k.Erase, stranger, byID)
		refused(k, memory.Forbidden, k.Verify, admin, VerifyRequest{})
		refused(k, memory.Forbidden, k.BackUp, admin, None{})
		if got := do(k, k.Erase, stranger, EraseRequest{Matching: "geneva", AllProjects: true}); got.Count+got.Elsewhere != 0 {
			t.Fatalf("a stranger reached %+v", got)
		}
		if got := do(k, k.Audit, stranger, AuditRequest{AllProjects: true, Actions: []string{"remember", "capture"}}); got.Total != 0 {
			t.Fatalf("a stranger reads %+v", got.Entries)
		}
		if got := do(k, k.Audit, admin, AuditRequest{Actions: []string{"capture"}}); got.Total != 0 {
			t.Fatalf("an admin reads of a member's turns: %+v", got.Entries)
		}
		planned := do(k, k.Erase, admin, EraseRequest{WholeProject: true, DryRun: true})
		wantTexts(t, contents(planned.Entries), "The vault is in Geneva.")
		if got := do(k, k.Erase, admin, EraseRequest{WholeProject: true}); got.Count != 2 {
			t.Fatalf("erased %+v", got)
		}
		k.wantNowhere("geneva")
	})
}

func TestEraseReachesWhatOnlyABackupHolds(t *testing.T) {
	k := newKit(t)
	byID, byText := k.remember("The alarm word is Zorblatt."), k.remember("The buyer is Quuxcorp.")
	do(k, k.Recall, k.user, RecallRequest{Query: "alarm word"})
	do(k, k.BackUp, k.user, None{})
	do(k, k.Forget, k.user, ForgetRequest{IDs: []string{byID, byText}})
	k.wait(TrashLifetime + day)
	must(t, k.Upkeep(t.Context()))
	refused(k, memory.NotFound, k.Show, k.user, IDRequest{ID: byID})
	for _, req := range []EraseRequest{{IDs: []string{byID}}, {Matching: "quuxcorp"}} {
		if got := do(k, k.Erase, k.user, req); got.Count != 0 || got.Backups != 1 {
			t.Fatalf("%+v erased %+v", req, got)
		}
	}
	k.wantNowhere("zorblatt", "quuxcorp")
}

func TestTheNextWriteFinishesAnEraseThatWasCutShort(t *testing.T) {
	k := newKit(t)
	id := k.remember("The buyer is Quuxcorp.")
	do(k, k.BackUp, k.user, None{})
	// This is all that an erase has done when its transaction commits.
	_, err := gate.Write(t.Context(), k.gate, k.user, func(tx *gate.Tx) (None, error) {
		m, err := tx.Get(id)
		must(t, err)
		must(t, tx.Remove(store.ActionErase, m))
		return None{}, tx.NeedScrub()
	})
	must(t, err)
	if len(k.filesHolding("quuxcorp")) == 0 {
		t.Fatal("the backup should hold the text still")
	}
	other := k.second()
	other.remember("The office is in Lisbon.")
	other.reopen()
	k.wantNowhere("quuxcorp")
}

func TestEraseNamesABackupThatItCannotOpen(t *testing.T) {
	k := newKit(t)
	id := k.remember("The buyer is Quuxcorp.")
	broken := do(k, k.BackUp, k.user, None{}).Path
	must(t, os.WriteFile(broken, []byte(strings.Repeat("Quuxcorp", 100)), 0o600))
	wantTexts(t, do(k, k.Erase, k.user, EraseRequest{IDs: []string{id}}).Unreached, broken)
}

func TestANoteThatWasMovedToSafetySurvivesEveryRestore(t *testing.T) {
	k := newKit(t)
	blog := k.in("blog")
	k.remember("The office is in Lisbon.")
	keeper := do(k, k.Remember, blog, RememberRequest{Content: "Posts go out weekly."}).ID
	do(k, k.BackUp, k.user, None{})
	do(k, k.Move, k.user, MoveRequest{IDs: []string{keeper}})
	do(k, k.Erase, blog, EraseRequest{WholeProject: true})
	k.wantNowhere("acme/blog")
	do(k, k.BackUp, k.user, None{})
	do(k, k.Erase, k.user, EraseRequest{Matching: "lisbon"})
	k.restoreBackup("")
	wantTexts(t, k.list(ListRequest{}), "Posts go out weekly.")
}
