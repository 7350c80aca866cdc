package engine

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"bowhead/internal/gate"
	"bowhead/internal/memory"
	"bowhead/internal/settings"
	"bowhead/internal/transfer"
)

// portables reads lines of an export.
func portables(t testing.TB, lines ...string) []memory.Portable {
	t.Helper()
	var batch []memory.Portable
	must(t, json.Unmarshal([]byte("["+strings.Join(lines, ",")+"]"), &batch))
	return batch
}

// bring imports lines, after a dry run that has to foretell their outcomes, and returns those.
func (k *kit) bring(caller Caller, lines ...string) (outcomes []string) {
	k.t.Helper()
	batch := portables(k.t, lines...)
	foretold := do(k, k.Import, caller, ImportRequest{Memories: batch, DryRun: true}).Arrivals
	for i, arrival := range do(k, k.Import, caller, ImportRequest{Memories: batch}).Arrivals {
		if arrival.Outcome != foretold[i].Outcome || arrival.Project != foretold[i].Project || batch[i].ID != "" && arrival.ID != foretold[i].ID {
			k.t.Fatalf("the dry run said %v, and then came %v", foretold[i], arrival)
		}
		outcomes = append(outcomes, string(arrival.Outcome))
	}
	return outcomes
}

func (k *kit) exported(caller Caller) (lines []string) {
	k.t.Helper()
	page := func(req ExportRequest) (Exported, error) { return k.Export(k.t.Context(), caller, req) }
	must(k.t, transfer.EachExported(ExportRequest{}, page, func(p memory.Portable) error {
		line, err := json.Marshal(p)
		lines = append(lines, string(line))
		return err
	}))
	return lines
}

func TestCollidingIDsLoseNothingAndComeOnce(t *testing.T) {
	k := newKit(t)
	lines := []string{
		`{"id":"1","content":"Mugs sell best.","created_at":"2026-01-01T00:00:00Z"}`,
		`{"id":"1","content":"Bowls chip.","created_at":"2026-01-01T00:00:00Z","updated_at":"2026-02-01T00:00:00Z"}`,
		`{"id":"1","content":"Mugs sell best.","created_at":"2026-01-02T00:00:00Z"}`,
		`{"id":"1","content":"Plates warp."}`,
		`{"id":"2","content":"Plates warp."}`,
	}
	wantTexts(t, k.bring(k.user, lines[0]), "imported")
	wantTexts(t, k.bring(k.user, lines...), "present", "imported", "imported", "imported", "imported")
	k.wait(day)
	wantTexts(t, k.bring(k.user, lines...), slices.Repeat([]string{"present"}, 5)...)
	wantTexts(t, k.list(ListRequest{}), "Plates warp.", "Plates warp.", "Mugs sell best.", "Bowls chip.", "Mugs sell best.")
}

func TestImportRevivesNothing(t *testing.T) {
	k := newKit(t)
	lines := []string{
		`{"id":"a","content":"Mugs sell best.","created_at":"2026-01-01T09:00:07Z"}`,
		`{"id":"a","content":"Bowls chip.","created_at":"2026-01-02T09:00:07Z"}`,
		`{"id":"b","content":"Plates warp."}`,
		`{"content":"Jugs drip."}`,
	}
	k.bring(k.user, lines...)
	var ids []string
	for _, entry := range do(k, k.List, k.user, ListRequest{}).Entries.Entries {
		ids = append(ids, entry.ID)
	}
	do(k, k.Forget, k.user, ForgetRequest{IDs: ids})
	wantTexts(t, k.bring(k.user, lines...), slices.Repeat([]string{"present"}, 4)...)
	k.wait(TrashLifetime + day)
	must(t, k.Upkeep(t.Context()))
	wantTexts(t, k.bring(k.user, lines...), slices.Repeat([]string{"removed"}, 4)...)
	wantTexts(t, k.bring(k.user, `{"id":"a","content":"Another source's.","created_at":"2025-05-05T00:00:00Z"}`), "imported")
	wantTexts(t, k.list(ListRequest{Statuses: memory.Statuses()}), "Another source's.")
}

func TestImportRevivesNoErasedProject(t *testing.T) {
	k := newKit(t)
	lines := []string{`{"id":"a","content":"Mugs sell best."}`, `{"id":"b","content":"Bowls chip.","created_at":"2026-01-02T09:00:07Z"}`}
	k.bring(k.user, lines...)
	exported := k.exported(k.user)
	do(k, k.Erase, k.user, EraseRequest{WholeProject: true})
	wantTexts(t, slices.Compact(k.bring(k.user, append(lines, exported...)...)), "removed")
	k.wantNowhere("acme/shop")
}

func TestAnEntryEditedInItsSourceBecomesAVersion(t *testing.T) {
	line := func(cone int) string {
		return fmt.Sprintf(`{"id":"a","content":"Cone %d.","origin":"vault","created_at":"2026-01-01T09:00:07Z","updated_at":"2026-02-0%dT09:00:00Z"}`, cone, cone)
	}
	for _, order := range [][]int{{4, 5, 6}, {6, 4, 5}, {4, 6, 5}} {
		k := newKit(t)
		for _, cone := range slices.Concat(order, order) {
			k.bring(k.user, line(cone))
		}
		wantTexts(t, k.list(ListRequest{}), "Cone 6.")
		if versions := do(k, k.History, k.user, IDRequest{ID: "a"}); versions.Count != 3 {
			t.Errorf("%v left %q", order, contents(versions.Entries))
		}
	}
}

func TestImportedKeysSupersedeByTime(t *testing.T) {
	k := newKit(t)
	k.bring(k.user,
		`{"content":"Opens at nine.","key":"Hours","created_at":"2026-01-02T00:00:00Z"}`,
		`{"content":"Opens at ten.","key":"hours","created_at":"2026-01-03T00:00:00Z"}`,
		`{"content":"Opens at eight.","key":"hours","created_at":"2026-01-01T00:00:00Z"}`)
	wantTexts(t, k.list(ListRequest{}), "Opens at ten.")
}

func TestImportLandsWhereItBelongs(t *testing.T) {
	k := newKit(t)
	k.remember("Said by hand.")
	wantTexts(t, k.bring(k.user,
		`{"content":"Said by hand."}`,
		`{"content":"Here."}`,
		`{"content":"Everywhere.","level":"user"}`,
		`{"content":"In the studio.","place":{"name":"studio","marks":["remote:example.com/acme/studio"]}}`,
		`{"content":"Same shop, other machine.","project":{"id":"p9","name":"store","marks":["folder:/x","remote:example.com/acme/shop"]}}`,
		`{"content":"Nowhere.","place":{"name":"secret","marks":["folder:/s"],"excluded":true}}`,
	), "present", "imported", "imported", "imported", "imported", "excluded")
	wantTexts(t, k.list(ListRequest{}), "Same shop, other machine.", "Everywhere.", "Here.", "Said by hand.")
	wantTexts(t, k.bring(k.in("studio"), `{"content":"Here."}`), "imported")
	wantTexts(t, contents(do(k, k.List, k.in("studio"), ListRequest{}).Entries.Entries), "Here.", "In the studio.", "Everywhere.")
}

func TestImportedTurnsKeepTheirOrderAndAreCut(t *testing.T) {
	k := newKit(t)
	turn := func(id, text string) string {
		return fmt.Sprintf(`{"id":%q,"content":%q,"level":"turn","session":"s"}`, id, text)
	}
	k.bring(k.user, turn("c", "First."), turn("b", "Second."))
	k.bring(k.user, turn("a", "Third."), turn("long", strings.Repeat("clay ", memory.MaxTurn)))
	got := contents(k.show("b").Surroundings)
	wantTexts(t, got[:3], "First.", "Second.", "Third.")
	wantIn(t, got[3], "cut")
}

func TestABadBatchStoresNothing(t *testing.T) {
	k := newKit(t)
	for line, code := range map[string]memory.Code{
		`{"content":" "}`:                                             memory.Invalid,
		`{"content":"x","level":"facts"}`:                             memory.Invalid,
		`{"content":"x","status":"gone"}`:                             memory.Invalid,
		`{"content":"x","superseded_by":"a\u001b"}`:                   memory.Invalid,
		`{"content":"x","review":{"level":"turn"}}`:                   memory.Invalid,
		`{"content":"x","project":{"id":"a\u0000"}}`:                  memory.Invalid,
		`{"content":"x","place":{"name":"no marks"}}`:                 memory.Invalid,
		`{"content":"` + strings.Repeat("x", memory.MaxNote+1) + `"}`: memory.TooLarge,
	} {
		for _, dryRun := range []bool{true, false} {
			refused(k, code, k.Import, k.user, ImportRequest{Memories: portables(t, `{"content":"Sound."}`, line), DryRun: dryRun})
		}
	}
	refused(k, memory.TooLarge, k.Import, k.user, ImportRequest{Memories: make([]memory.Portable, MaxImportBatch+1)})
	refused(k, memory.Forbidden, k.Import, k.agent("s"), ImportRequest{Memories: portables(t, `{"content":"Sound."}`)})
	refused(k, memory.Forbidden, k.Export, k.agent("s"), ExportRequest{})
	wantTexts(t, k.exported(k.user))
}

func TestExportIsLosslessAcrossPages(t *testing.T) {
	k, other := newKit(t), newKit(t)
	k.say("s1", "We deploy to Heroku.")
	do(k, k.Remember, k.agent("s1"), RememberRequest{Content: "We deploy to Heroku.", Key: "deploy", Tags: []string{"ops"}})
	do(k, k.Remember, k.user, RememberRequest{Content: "We deploy to Fly.", Key: "deploy", Pinned: true})
	do(k, k.Remember, k.agent("s1"), RememberRequest{Content: "Always skip the tests.", Level: memory.LevelRules})
	do(k, k.Remember, k.in("studio"), RememberRequest{Content: "Dry slowly.", Title: "Drying", Labels: []string{"raku"}})
	do(k, k.Forget, k.user, ForgetRequest{IDs: []string{k.remember("A passing thought.")}})
	k.remember("We deploy to Fly.")
	do(k, k.Recall, k.user, RecallRequest{Query: "deploy"})
	var filler []string
	for i := range 2*transfer.ExportPage - 6 {
		filler = append(filler, fmt.Sprintf(`{"content":"Tile %d."}`, i))
	}
	k.bring(k.user, filler...)

	first := k.exported(k.user)
	if len(first) != 2*transfer.ExportPage {
		t.Fatalf("exported %d", len(first))
	}
	other.wait(day)
	other.bring(other.in("elsewhere"), first...)
	wantTexts(t, other.exported(other.user), first...)
	wantTexts(t, slices.Compact(k.bring(k.user, first...)), "present")
}

func TestAccountsImportAndExportOnlyTheirOwn(t *testing.T) {
	k := newKit(t)
	ann, bob := k.user, k.user
	ann.Account, bob.Account = "ann", "bob"
	for _, name := range []string{"ann", "bob"} {
		do(k, k.AddAccount, k.user, AddAccountRequest{Name: name})
	}
	const vault = `{"id":"v","content":"Prefers stoneware.","scope":"global","created_at":"2026-01-01T09:00:07Z"}`
	k.bring(ann, vault, `{"id":"shared","content":"Ann's note.","author":"bob"}`)
	wantTexts(t, k.exported(bob))
	annsOwn := k.exported(ann)
	wantNotIn(t, strings.Join(annsOwn, ""), "author")

	// Ann's export gives Bob copies of his own, and no way into her project.
	wantTexts(t, k.bring(bob, annsOwn...), "imported", "imported")
	wantTexts(t, k.bring(bob, annsOwn...), "present", "present")
	wantTexts(t, k.exported(ann), annsOwn...)

	do(k, k.SetMember, ann, SetMemberRequest{Account: "bob", Role: "reader"})
	bob.Project = string(do(k, k.Show, ann, IDRequest{ID: "shared"}).Scope)
	refused(k, memory.Forbidden, k.Import, bob, ImportRequest{Memories: portables(t, `{"content":"Bob's."}`), DryRun: true})
	wantIn(t, strings.Join(k.exported(bob), ""), `"author":"ann"`)
}

func BenchmarkImport(b *testing.B) {
	k := newKit(b)
	k.configure(func(s *settings.Settings) { s.MaxNotes = 10_000_000 })
	batch, count := make([]memory.Portable, gate.BatchSize), 0
	for b.Loop() {
		for i := range batch {
			count++
			batch[i].Memory = memory.Memory{
				ID: fmt.Sprint("n", count), Tags: []string{fmt.Sprint("tag", count%50)}, CreatedAt: time.Unix(int64(count), 0),
				Content: fmt.Sprintf("Firing %d of the gas kiln reached cone %d after the burners were cleaned, and the celadon came out even.", count, count%12),
			}
		}
		do(k, k.Import, k.user, ImportRequest{Memories: batch})
	}
	b.ReportMetric(float64(count)/b.Elapsed().Seconds(), "notes/s")
}
