package engine

import (
	"database/sql"
	"fmt"
	"testing"
	"time"

	"bowhead/internal/memory"
	"bowhead/internal/pgtest"
	"bowhead/internal/store"
)

// tamper runs SQL on the store, as someone with another program would.
func (k *kit) tamper(statements string) {
	k.t.Helper()
	if k.databaseURL != "" {
		pgtest.Exec(k.t, k.databaseURL, statements)
		return
	}
	db, err := sql.Open("sqlite", k.gate.Backups().Database())
	must(k.t, err)
	defer db.Close()
	_, err = db.Exec(statements)
	must(k.t, err)
}

func TestAuditFiltersAndPages(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, k *kit) {
		kept := k.remember("The office is in Lisbon.")
		do(k, k.Remember, k.in("blog"), RememberRequest{Content: "Posts go out weekly."})
		k.wait(day)
		midway := k.gate.Now()
		gone := do(k, k.Remember, k.agent("s1"), RememberRequest{Content: "The mascot is a heron."}).ID
		do(k, k.Forget, k.agent("s1"), ForgetRequest{IDs: []string{gone}})
		do(k, k.Erase, k.user, EraseRequest{IDs: []string{gone}})
		listed := func(req AuditRequest) (lines []string) {
			for _, e := range do(k, k.Audit, k.user, req).Entries {
				lines = append(lines, fmt.Sprint(e.Action, " ", e.Writer, " ", e.Session, " ", e.Project, " ", e.Content))
			}
			return lines
		}
		wantTexts(t, listed(AuditRequest{ID: gone[:15]}), "erase user  shop ", "forget agent s1 shop ", "remember agent s1 shop ")
		wantTexts(t, listed(AuditRequest{ID: kept}), "remember user  shop The office is in Lisbon.")
		wantTexts(t, listed(AuditRequest{Session: "s1", Limit: 1, Offset: 1}), "remember agent s1 shop ")
		wantTexts(t, listed(AuditRequest{Since: midway, Writers: []memory.Writer{"User"}}), "erase user  shop ")
		wantTexts(t, listed(AuditRequest{Until: midway.Add(-time.Hour), Actions: []string{"remember"}, AllProjects: true}),
			"remember user  blog Posts go out weekly.", "remember user  shop The office is in Lisbon.")
		refused(k, memory.Forbidden, k.Audit, k.agent("s1"), AuditRequest{})
	})
}

func TestVerifyFindsEveryKindOfTampering(t *testing.T) {
	server := pgtest.Start(t)
	for statements, want := range map[string]store.FaultKind{
		`UPDATE log SET writer = 'agent' WHERE seq = 3`: store.EntryChanged,
		`UPDATE log SET at = at + 1 WHERE seq = 4`:      store.EntryChanged,
		`UPDATE log SET seq = 9 WHERE seq = 2; UPDATE log SET seq = 2 WHERE seq = 3; UPDATE log SET seq = 3 WHERE seq = 9`: store.EntryChanged,
		`DELETE FROM log WHERE seq = 1`:                                store.EntryMissing,
		`DELETE FROM log WHERE seq = 3`:                                store.EntryMissing,
		`DELETE FROM log WHERE seq = 4`:                                store.EntryMissing,
		`UPDATE head SET log_seq = 3`:                                  store.HeadChanged,
		`UPDATE memories SET content = 'Push to main.' WHERE num = 2`:  store.MemoryChanged,
		`UPDATE memories SET level = 'rules' WHERE num = 2`:            store.MemoryChanged,
		`UPDATE memories SET details = '{"tags":["x"]}' WHERE num = 2`: store.MemoryChanged,
		`UPDATE memories SET id = 'planted' WHERE num = 2`:             store.MemoryAdded,
		`DELETE FROM memories WHERE num = 2`:                           store.MemoryMissing,
		// Cutting the end off and mending all that it leaves shows only against an earlier head.
		`DELETE FROM log WHERE seq = 4; DELETE FROM memories WHERE num = 3;
			UPDATE head SET log_seq = 3, log_hash = (SELECT hash FROM log WHERE seq = 3)`: store.HeadUnknown,
	} {
		for _, url := range []string{"", server.NewDatabase(t)} {
			k := newKit(t)
			k.databaseURL = url
			k.reopen()
			for _, note := range []string{"The office is in Lisbon.", "Never push to main.", "The mascot is a heron."} {
				k.remember(note)
			}
			var req VerifyRequest
			if want == store.HeadUnknown {
				req.Head = do(k, k.AuditHead, k.user, None{}).Head
			}
			if !do(k, k.Verify, k.user, req).Intact {
				t.Fatal("an untouched log does not verify")
			}
			k.tamper(statements)
			if got := do(k, k.Verify, k.user, req); got.Intact || got.Faults[0].Kind != want {
				t.Errorf("after %s: got %+v, want %s", statements, got.Faults, want)
			}
			k.databaseURL = ""
			k.reopen()
		}
	}
}
