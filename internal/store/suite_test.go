package store_test

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"bowhead/internal/memory"
	"bowhead/internal/pgtest"
	"bowhead/internal/search"
	"bowhead/internal/store"
)

// TestSuite holds both databases to the same promises.
func TestSuite(t *testing.T) {
	server := pgtest.Start(t)
	for name, promise := range map[string]func(database){
		"RacingFirstOpensMakeOneStore":     racingFirstOpensMakeOneStore,
		"AFailedMigrationLeavesNothing":    aFailedMigrationLeavesNothing,
		"ANewerFormatIsRefused":            aNewerFormatIsRefused,
		"AFailedWriteChangesNothing":       aFailedWriteChangesNothing,
		"WritersTakeTurns":                 writersTakeTurns,
		"AReaderKeepsItsView":              aReaderKeepsItsView,
		"EveryFieldComesBack":              everyFieldComesBack,
		"FiltersSelectAndOrder":            filtersSelectAndOrder,
		"AnAccountSeesOnlyItsShelves":      anAccountSeesOnlyItsShelves,
		"AnIndexCatchesUpByChangeNumber":   anIndexCatchesUpByChangeNumber,
		"TheLatestVersionIsOneStepAway":    theLatestVersionIsOneStepAway,
		"LongListsOfIDsAreFound":           longListsOfIDsAreFound,
		"RecordsAreTrimmedForEachAccount":  recordsAreTrimmedForEachAccount,
		"SessionsAndStateComeBack":         sessionsAndStateComeBack,
		"EachAccountHasItsOwnMarks":        eachAccountHasItsOwnMarks,
		"ReceiptsBelongToTheirTransaction": receiptsBelongToTheirTransaction,
	} {
		t.Run("sqlite/"+name, func(t *testing.T) { promise(newSQLite(t)) })
		t.Run("postgres/"+name, func(t *testing.T) { promise(newPostgres(t, server)) })
	}

	t.Run("postgres/AStoreOutlivesACrash", func(t *testing.T) {
		d := newPostgres(t, server)
		s := d.open()
		d.save(s, note("before"))
		server.Stop()
		err := s.Write(t.Context(), func(tx *store.Tx) error { return save(tx, note("during")) })
		want(t, memory.CodeOf(err), memory.Unavailable)
		server.Resume()
		d.save(s, note("after"))
		want(t, d.ids(s, store.Filter{Order: store.AsStored}), []string{"before", "after"})
	})
}

func racingFirstOpensMakeOneStore(d database) {
	var racers errgroup.Group
	for i := range 8 {
		racers.Go(func() error {
			s, err := d.connect()
			if err != nil {
				return err
			}
			defer s.Close()
			return s.Write(d.Context(), func(tx *store.Tx) error { return save(tx, note(strconv.Itoa(i))) })
		})
	}
	must(d, racers.Wait())
	want(d, len(d.ids(d.open(), store.Filter{})), 8)
}

func aFailedMigrationLeavesNothing(d database) {
	d.tamper(`CREATE TABLE records (other INTEGER)`)
	if _, err := d.connect(); err == nil {
		d.Fatal("the store opened over another program's table")
	}
	d.tamper(`DROP TABLE records`)
	d.save(d.open(), note("a"))
}

func aNewerFormatIsRefused(d database) {
	s := d.open()
	d.tamper(fmt.Sprintf(`UPDATE head SET format = %d`, store.Format+1))
	_, errOpen := d.connect()
	nothing := func(*store.Tx) error { return nil }
	for _, err := range []error{errOpen, s.Read(d.Context(), nothing), s.Write(d.Context(), nothing)} {
		if !errors.Is(err, memory.Unavailable) || !strings.Contains(err.Error(), "upgrade Bowhead") {
			d.Fatalf("got %v", err)
		}
	}
}

func head(tx *store.Tx) (store.Head, error) { return tx.Head(), nil }

func aFailedWriteChangesNothing(d database) {
	s := d.open()
	d.save(s, note("a"))
	before := get(d, s, head)
	if s.Write(d.Context(), func(tx *store.Tx) error { return errors.Join(save(tx, note("b")), save(tx, note("a"))) }) == nil {
		d.Fatal("two memories got one id")
	}
	want(d, d.ids(s, store.Filter{}), []string{"a"})
	want(d, get(d, s, head), before)
}

func writersTakeTurns(d database) {
	var writers errgroup.Group
	for range 4 {
		s := d.open()
		for range 10 {
			writers.Go(func() error {
				return s.Write(d.Context(), func(tx *store.Tx) error {
					var count int
					err := tx.State("count", &count)
					return errors.Join(err, tx.SetState("count", count+1), save(tx, note(strconv.Itoa(count))))
				})
			})
		}
	}
	must(d, writers.Wait())
	after := get(d, d.open(), head)
	want(d, [2]int64{after.Change, after.LogSeq}, [2]int64{40, 40})
}

func aReaderKeepsItsView(d database) {
	s, other := d.open(), d.open()
	total := func(tx *store.Tx) (int, error) { return tx.Total(store.Filter{}) }
	want(d, get(d, s, func(tx *store.Tx) (int, error) {
		d.save(other, note("a"))
		return total(tx)
	}), 0)
	d.write(other, func(tx *store.Tx) error {
		err := save(tx, note("b"))
		want(d, get(d, s, total), 1)
		return err
	})
	want(d, get(d, s, total), 2)
}

func everyFieldComesBack(d database) {
	s := d.open()
	at := func(hours int) time.Time { return noon.Add(time.Duration(hours)*time.Hour + 7*time.Millisecond) }
	m := &memory.Memory{
		ID: "a", Content: "'?' $1 \\ % 部署 🐋\r\n", Level: memory.LevelTopic, Status: memory.StatusTrashed, Scope: "shop",
		Title: "title", Tags: []string{"tag", "Tag"}, Keywords: []string{"word"}, Labels: []string{"tag"}, Importance: 3,
		Subcategory: "todo", Goal: "goal", Corrected: true, Pinned: true, Key: "key",
		Source:  memory.Source{Writer: memory.WriterAgent, Author: "ada", Session: "s", Turn: "t", Origin: "vault", Documents: []string{"tag", "AGENTS.md"}},
		Editors: []string{"bob"}, Backers: []string{"cy"}, Speaker: "user", Position: 1 << 40,
		CreatedAt: time.Date(1969, 1, 1, 0, 0, 0, 0, time.UTC), UpdatedAt: at(1), ChangedAt: at(0), StatedAt: at(2), ConfirmedAt: at(3), UsedAt: at(4),
		Uses: 5, DreamAt: at(5), SupersededBy: "b", SupersededAt: at(6), Conflicts: []string{"c"}, Verdict: memory.VerdictWrong,
		TrashedAt: at(7), TrashedFrom: memory.StatusStale, Files: []memory.File{{Path: "go.mod", Digest: "12"}}, Review: &memory.Review{Held: true},
	}
	d.save(s, m)
	want(d, get(d, s, func(tx *store.Tx) (map[string]*memory.Memory, error) { return tx.ByID("a", "A") }), map[string]*memory.Memory{"a": m})
}

func filtersSelectAndOrder(d database) {
	s := d.open()
	d.save(s,
		note("a_1", func(m *memory.Memory) { m.Tags, m.Importance, m.Uses = []string{"ci"}, 4, 30 }),
		note("ab", func(m *memory.Memory) { m.Labels, m.Pinned, m.CreatedAt = []string{"ci"}, true, noon.Add(time.Hour) }),
		note("Ab", func(m *memory.Memory) {
			m.Status, m.Conflicts, m.UsedAt = memory.StatusStale, []string{"ab"}, noon.Add(-time.Hour)
			m.Documents = []string{"ci", "AGENTS.md", "ci"}
		}),
		note("t", func(m *memory.Memory) { m.Level, m.Session, m.Speaker, m.Position = memory.LevelTurn, "s", "user", 3 }),
	)
	for _, c := range []struct {
		filter store.Filter
		ids    string
	}{
		{store.Filter{}, "ab t Ab a_1"},
		{store.Filter{Order: store.OldestFirst, Limit: 2, Offset: 1}, "Ab t"},
		{store.Filter{Order: store.MostImportantFirst, Limit: 1}, "a_1"},
		{store.Filter{Order: store.ColdestFirst, Fading: true}, "Ab a_1"},
		{store.Filter{Order: store.AsStored, AfterNum: 2}, "Ab t"},
		{store.Filter{IDPrefix: "a"}, "ab a_1"},
		{store.Filter{IDPrefix: "a_"}, "a_1"},
		{store.Filter{Containing: []string{"OTE", "aB"}}, "ab Ab"},
		{store.Filter{Containing: []string{"a_"}}, "a_1"},
		{store.Filter{Tag: "ci"}, "a_1"},
		{store.Filter{Tag: "CI"}, ""},
		{store.Filter{Document: "ci", Scopes: []memory.Scope{"shop"}}, "Ab"},
		{store.Filter{Label: "ci", Pinned: true}, "ab"},
		{store.Filter{Flagged: true, UsedBefore: noon, Statuses: []memory.Status{memory.StatusStale}}, "Ab"},
		{store.Filter{Session: "s", Speaker: "user", FromPosition: 3, BelowPosition: 4, Levels: []memory.Level{memory.LevelTurn}}, "t"},
		{store.Filter{Scopes: []memory.Scope{memory.Global}}, ""},
	} {
		if got := strings.Join(d.ids(s, c.filter), " "); got != c.ids {
			d.Errorf("%+v selects %q, want %q", c.filter, got, c.ids)
		}
	}
	want(d, get(d, s, func(tx *store.Tx) ([]store.LabelCount, error) { return tx.Labels("shop", 5) }), []store.LabelCount{{Label: "ci", Notes: 1}})
	want(d, get(d, s, func(tx *store.Tx) ([]string, error) { return tx.Documents("", "shop") }), []string{"AGENTS.md", "ci"})
}

func anAccountSeesOnlyItsShelves(d database) {
	s := d.open()
	byAda := func(m *memory.Memory) { m.Author = "ada" }
	d.save(s, note("shared", byAda),
		note("global", byAda, func(m *memory.Memory) { m.Scope = memory.Global }),
		note("turn", byAda, func(m *memory.Memory) { m.Level = memory.LevelTurn }))
	d.write(s, func(tx *store.Tx) error {
		return tx.SetMember("shop", memory.Member{Account: "bob", Role: memory.RoleReader}, act(store.ActionSetMember))
	})
	for account, ids := range map[string][]string{"ada": {"turn", "global"}, "bob": {"shared"}, "cy": {}, "": {"shared"}} {
		want(d, d.ids(s, store.Filter{Account: account}), ids)
		want(d, len(get(d, s, func(tx *store.Tx) ([]store.Count, error) { return tx.Counts(store.Filter{Account: account}) })), len(ids))
	}
}

func anIndexCatchesUpByChangeNumber(d database) {
	s := d.open()
	stays, used, moved, erased := note("stays"), note("used"), note("moved"), note("erased")
	d.save(s, stays, used, moved, erased)
	seen, shelf := get(d, s, head).Change, store.ShelfOf(stays)
	moved.Scope = "blog"
	d.save(s, moved)
	d.write(s, func(tx *store.Tx) error {
		return errors.Join(tx.Delete(erased, act(store.ActionErase)), tx.Use("used", noon))
	})

	want(d, get(d, s, func(tx *store.Tx) (nums []int64, err error) {
		err = tx.Changed(shelf, seen, func(doc search.Doc) { nums = append(nums, doc.Num) })
		return nums, err
	}), []int64{used.Num})
	want(d, get(d, s, func(tx *store.Tx) ([]int64, error) { return tx.Departed(shelf, seen) }), []int64{moved.Num, erased.Num})
	want(d, get(d, s, func(tx *store.Tx) (map[string]store.Removal, error) { return tx.Removed("moved", "erased") }),
		map[string]store.Removal{"erased": {Scope: "shop", CreatedAt: noon}})
	counts := get(d, s, func(tx *store.Tx) ([]store.Count, error) {
		return tx.Counts(store.Filter{Scopes: []memory.Scope{"shop"}})
	})
	want(d, counts[0].Total, 2)
}

func longListsOfIDsAreFound(d database) {
	s := d.open()
	d.save(s, note("0"), note("69999"))
	ids := make([]string, 70_000)
	for i := range ids {
		ids[i] = strconv.Itoa(i)
	}
	want(d, len(get(d, s, func(tx *store.Tx) (map[string]*memory.Memory, error) { return tx.ByID(ids...) })), 2)
}

func recordsAreTrimmedForEachAccount(d database) {
	s := d.open()
	record := func(id, author string) memory.Record {
		return memory.Record{ID: id, Author: author, At: noon, Query: "why", Shown: []string{"a"}, Hits: []memory.RecordedHit{{ID: "a"}}}
	}
	d.write(s, func(tx *store.Tx) error {
		return errors.Join(tx.SaveRecord(record("1", "bob")), tx.SaveRecord(record("2", "ada")),
			tx.SaveRecord(record("3", "ada")), tx.SaveRecord(record("3", "ada")), tx.TrimRecords(1))
	})
	for _, kept := range []memory.Record{record("1", "bob"), record("3", "ada")} {
		want(d, get(d, s, func(tx *store.Tx) ([]memory.Record, error) {
			return tx.Records(store.RecordFilter{Author: kept.Author})
		}), []memory.Record{kept})
	}
}

func sessionsAndStateComeBack(d database) {
	s := d.open()
	session := &memory.Session{ID: "s", Author: "ada", Scope: "shop", Parent: "p", SeedLength: 1<<63 - 1, CreatedAt: noon}
	for _, session.On = range []*bool{nil, new(true), new(false)} {
		d.write(s, func(tx *store.Tx) error { return errors.Join(tx.SaveSession(session), tx.SetState("on", session.On)) })
		want(d, get(d, s, func(tx *store.Tx) ([]*memory.Session, error) { return tx.Sessions("ada", nil, 5, 0) }), []*memory.Session{session})
		want(d, get(d, s, func(tx *store.Tx) (on *bool, err error) {
			err = tx.State("on", &on)
			return on, err
		}), session.On)
	}
	want(d, get(d, s, func(tx *store.Tx) (*memory.Session, error) { return tx.Session("bob", "s") }), nil)
}

func eachAccountHasItsOwnMarks(d database) {
	s := d.open()
	marks := []memory.Mark{"remote:example.com/shop"}
	for _, account := range []string{"ada", "bob"} {
		by, p := act(store.ActionCreateProject), memory.Project{ID: memory.Scope(account), Name: "shop", Marks: marks, CreatedAt: noon}
		by.Author = account
		d.write(s, func(tx *store.Tx) error {
			return errors.Join(tx.SaveProject(p, by), tx.SetMember(p.ID, memory.Member{Account: account, Role: memory.RoleAdmin}, by))
		})
		want(d, get(d, s, func(tx *store.Tx) ([]memory.Project, error) { return tx.ProjectsMarked(account, marks) }), []memory.Project{p})
	}
}

func receiptsBelongToTheirTransaction(d database) {
	s := d.open()
	d.write(s, func(tx *store.Tx) error { return tx.SaveReceipt("ada", "done") })
	failure := errors.New("the write fails")
	want(d, s.Write(d.Context(), func(tx *store.Tx) error {
		must(d, tx.SaveReceipt("ada", "failed"))
		return failure
	}), failure)
	for receipt, held := range map[[2]string]bool{{"ada", "done"}: true, {"ada", "failed"}: false, {"bob", "done"}: false} {
		want(d, get(d, s, func(tx *store.Tx) (bool, error) { return tx.HasReceipt(receipt[0], receipt[1]) }), held)
	}
}
