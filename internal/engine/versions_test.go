package engine

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"bowhead/internal/memory"
)

func (k *kit) history(id string) []string {
	k.t.Helper()
	return contents(do(k, k.History, k.user, IDRequest{ID: id}).Entries)
}

func (k *kit) recallAsOf(query string, at time.Time) []string {
	k.t.Helper()
	return contents(do(k, k.Recall, k.user, RecallRequest{Query: query, AsOf: at, Peek: true}).Entries)
}

func TestEveryVersionAnswersForItsOwnTime(t *testing.T) {
	k := newKit(t)
	texts := []string{"Mail goes through Postmark.", "Sending uses SES.", "Sending uses Mailgun.", "Sending uses Resend."}
	var times []time.Time
	step := func() { k.wait(day); times = append(times, k.gate.Now()); k.wait(day) }
	before := k.gate.Now()

	first := do(k, k.Remember, k.user, RememberRequest{Content: texts[0], Key: "Mailer", Pinned: true}).ID
	step()
	second := do(k, k.Remember, k.user, RememberRequest{Content: texts[1], Key: "mailer"})
	wantTexts(t, second.Superseded, first)
	step()
	do(k, k.Update, k.user, UpdateRequest{IDs: []string{second.ID}, Patch: Patch{Content: &texts[2]}})
	step()
	last := do(k, k.Remember, k.user, RememberRequest{Content: texts[3], Supersedes: []string{first}})
	step()

	wantTexts(t, last.Superseded, second.ID)
	if !last.Entry.Pinned || last.Entry.Key != "mailer" {
		t.Fatalf("the new version lost its standing: %+v", last.Entry)
	}
	wantTexts(t, k.history(first), texts...)
	wantTexts(t, k.recall("Postmark"), texts[3])
	wantTexts(t, k.recallAsOf("Postmark", before))
	for i, at := range times {
		wantTexts(t, k.recallAsOf("Postmark", at), texts[i])
	}
}

func TestAnExplicitChangeReplacesAndCanBeUndone(t *testing.T) {
	k := newKit(t)
	old := k.remember("The queue broker is RabbitMQ.")
	wantTexts(t, do(k, k.Remember, k.user, RememberRequest{Content: "The queue broker is now NATS."}).Superseded, old)
	wantTexts(t, k.recall("RabbitMQ"), "The queue broker is now NATS.")
	do(k, k.Reinstate, k.user, ReinstateRequest{IDs: []string{old}})
	wantTexts(t, k.recall("RabbitMQ"), "The queue broker is RabbitMQ.")
	wantTexts(t, k.history(old), "The queue broker is RabbitMQ.", "The queue broker is now NATS.", "The queue broker is RabbitMQ.")
}

func TestAChangeStaysInItsScopeAndLabel(t *testing.T) {
	k := newKit(t)
	const old = "The queue broker is RabbitMQ."
	do(k, k.Remember, k.in("blog"), RememberRequest{Content: old})
	do(k, k.Remember, k.user, RememberRequest{Content: old, Global: new(true)})
	do(k, k.Remember, k.user, RememberRequest{Content: old, Labels: []string{"billing"}})
	changed := do(k, k.Remember, k.user, RememberRequest{Content: "The queue broker is now NATS.", Labels: []string{"search"}})
	wantTexts(t, append(changed.Superseded, changed.Conflicts...))
}

func TestAdditionsAndSiblingsRetireNothing(t *testing.T) {
	k := newKit(t)
	for _, text := range []string{
		"The importer supports CSV.", "The importer also supports Parquet.",
		"Runner 1 builds the docs.", "Runner 2 builds the images.",
	} {
		wantTexts(t, do(k, k.Remember, k.user, RememberRequest{Content: text}).Superseded)
	}
}

func TestAConflictKeepsBothWithTheLaterFirst(t *testing.T) {
	k := newKit(t)
	const older, newer = "The upload limit is 20 MB.", "The upload limit is 50 MB."
	first := k.remember(older)
	second := do(k, k.Remember, k.user, RememberRequest{Content: newer})
	wantTexts(t, second.Conflicts, first)

	found := do(k, k.Recall, k.user, RecallRequest{Query: "upload limit 20"}).Entries
	wantTexts(t, contents(found), newer, older)
	wantIn(t, strings.Join(found[1].Notices, ""), second.ID, "wins")
	if conflicts := do(k, k.Review, k.user, ReviewRequest{}).Conflicts; len(conflicts) != 1 || conflicts[0].Later.ID != second.ID {
		t.Fatalf("the review lists %+v", conflicts)
	}

	k.remember(older)
	wantTexts(t, k.recall("upload limit 50"), older, newer)

	do(k, k.Settle, k.user, SettleRequest{Keep: second.ID, Other: first})
	wantTexts(t, k.recall("upload limit 20"), newer)
	wantTexts(t, k.show(second.ID).Conflicts)
}

func TestSayingItAgainWithSupersedesSettlesAConflict(t *testing.T) {
	k := newKit(t)
	first, second := k.remember("The upload limit is 20 MB."), k.remember("The upload limit is 50 MB.")
	settled := do(k, k.Remember, k.agent("s"), RememberRequest{Content: "The upload limit is 50 MB.", Supersedes: []string{first}})
	if settled.ID != second || len(settled.Entry.Conflicts) > 0 {
		t.Fatalf("settling gave %+v", settled)
	}
	wantTexts(t, k.recall("upload limit"), "The upload limit is 50 MB.")
}

func TestRecallFollowsAVerdict(t *testing.T) {
	k := newKit(t)
	wrong, outdated := k.remember("The vault opens with badge 12."), k.remember("The lobby closes at six.")
	mark := func(id string, verdict memory.Verdict) {
		do(k, k.Update, k.agent("marker"), UpdateRequest{IDs: []string{id}, Patch: Patch{Verdict: verdict}})
	}
	mark(wrong, memory.VerdictWrong)
	mark(outdated, memory.VerdictOutdated)
	wantTexts(t, k.recall("vault badge"))
	wantTexts(t, do(k, k.Recall, k.user, RecallRequest{Query: "lobby"}).Entries[0].Notices, "Marked outdated.")
	wantTexts(t, contents(k.prompt("a", "When does the lobby close?").Entries))
	mark(outdated, memory.VerdictConfirmed)
	wantTexts(t, contents(k.prompt("b", "When does the lobby close?").Entries), "The lobby closes at six.")
}

func TestRecallSaysWhenACitedFileHasChanged(t *testing.T) {
	k := newKit(t)
	path := filepath.Join(k.root, "conf", "queue.toml")
	must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	must(t, os.WriteFile(path, []byte("depth = 4\n"), 0o600))
	id := k.remember("The depth in conf/queue.toml must stay low; see also ../outside.txt.")
	notices := func() []string { return do(k, k.Recall, k.user, RecallRequest{Query: "depth"}).Entries[0].Notices }

	must(t, os.WriteFile(path, []byte("depth = 4\r\n"), 0o600))
	wantTexts(t, notices())
	must(t, os.WriteFile(path, []byte("depth = 9\n"), 0o600))
	wantTexts(t, notices(), "conf/queue.toml has changed since this was noted.")
	wantIn(t, k.prompt("s", "What is the depth in conf/queue.toml?").Text, "has changed since")
	do(k, k.Update, k.user, UpdateRequest{IDs: []string{id}, Patch: Patch{Verdict: memory.VerdictConfirmed}})
	wantTexts(t, notices())
	must(t, os.Remove(path))
	wantTexts(t, notices(), "conf/queue.toml has gone since this was noted.")
	if changed := do(k, k.Review, k.user, ReviewRequest{}).Changed; len(changed) != 1 {
		t.Fatalf("the review lists %v", changed)
	}
}

func TestVersionsStayInOrderWhenTheClockGoesBack(t *testing.T) {
	k := newKit(t)
	first := do(k, k.Remember, k.user, RememberRequest{Content: "The theme is dusk.", Key: "theme"}).ID
	k.wait(-400 * day)
	do(k, k.Remember, k.user, RememberRequest{Content: "The theme is dawn.", Key: "theme"})
	wantTexts(t, k.history(first), "The theme is dusk.", "The theme is dawn.")
	wantTexts(t, k.recall("theme"), "The theme is dawn.")
}
