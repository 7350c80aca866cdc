package engine

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"bowhead/internal/memory"
)

// laptops are two stores whose clocks agree.
type laptops struct{ a, b *kit }

func newLaptops(t *testing.T) laptops { return laptops{newKit(t), newKit(t)} }

func (l laptops) wait() {
	l.a.wait(time.Minute)
	l.b.wait(time.Minute)
}

// send imports one store's export into the other, and returns the outcomes that changed it.
func (l laptops) send(from, to *kit) []string {
	from.t.Helper()
	l.wait()
	defer l.wait()
	return slices.DeleteFunc(to.bring(to.user, from.exported(from.user)...), func(outcome string) bool { return outcome == "present" })
}

// state describes every note and version.
func (k *kit) state() (notes []string) {
	for _, m := range portables(k.t, k.exported(k.user)...) {
		notes = append(notes, fmt.Sprint(m.ID, " ", m.Content, " ", m.Status, " ", m.Verdict, " ", m.Pinned, " ", m.Scope == memory.Global))
	}
	slices.Sort(notes)
	return notes
}

func (k *kit) patch(id string, patch Patch) {
	k.t.Helper()
	do(k, k.Update, k.user, UpdateRequest{IDs: []string{id}, Patch: patch})
}

func (k *kit) versions(id string) []string {
	return contents(do(k, k.History, k.user, IDRequest{ID: id}).Entries)
}

func TestALaterExportBringsItsChanges(t *testing.T) {
	l := newLaptops(t)
	a, b := l.a, l.b
	do(a, a.Remember, a.user, RememberRequest{Content: "CI runs on Jenkins.", Key: "ci"})
	edited, trashed, wrong, moved := a.remember("Fire to cone 4."), a.remember("The mascot is a heron."), a.remember("Glaze is cheap."), a.remember("Wear a mask.")
	a.say("s", "The locker is 12.")
	l.send(a, b)
	first := a.exported(a.user)

	do(a, a.Remember, a.user, RememberRequest{Content: "CI runs on Buildkite.", Key: "ci"})
	for _, cone := range []string{"Fire to cone 5.", "Fire to cone 6."} {
		l.wait()
		a.patch(edited, Patch{Content: &cone})
	}
	turn := do(a, a.List, a.user, ListRequest{Levels: []memory.Level{memory.LevelTurn}}).Entries.Entries[0].ID
	do(a, a.Forget, a.user, ForgetRequest{IDs: []string{trashed, turn}})
	a.patch(wrong, Patch{Verdict: memory.VerdictWrong})
	a.patch(moved, Patch{Global: new(true)})
	l.send(a, b)
	wantTexts(t, b.state(), a.state()...)
	wantTexts(t, b.versions(edited), "Fire to cone 4.", "Fire to cone 5.", "Fire to cone 6.")
	wantTexts(t, b.recall("cone"), "Fire to cone 6.")

	// Neither the earlier export nor an echo of the later takes anything back.
	wantTexts(t, slices.Compact(b.bring(b.user, first...)), "present")
	wantTexts(t, l.send(b, a))

	do(b, b.Restore, b.user, IDsRequest{IDs: []string{trashed}})
	wantTexts(t, l.send(b, a), "updated")
	wantEqual(t, a.show(trashed).Status, memory.StatusActive)
	for _, k := range []*kit{a, b} {
		wantEqual(t, do(k, k.Verify, k.user, VerifyRequest{}).Intact, true)
	}
}

func TestTheLaterChangeOfANoteWins(t *testing.T) {
	edit := func(text string) func(*kit, string) {
		return func(k *kit, id string) { k.patch(id, Patch{Content: &text}) }
	}
	forget := func(k *kit, id string) { do(k, k.Forget, k.user, ForgetRequest{IDs: []string{id}}) }
	replace := func(text string) func(*kit, string) {
		return func(k *kit, _ string) { do(k, k.Remember, k.user, RememberRequest{Content: text, Key: "cone"}) }
	}
	for name, c := range map[string]struct {
		earlier, later func(*kit, string)
		active         []string
	}{
		"two edits":              {edit("Cone 5."), edit("Cone 6."), []string{"Cone 6."}},
		"two replacements":       {replace("Cone 5."), replace("Cone 6."), []string{"Cone 6."}},
		"replaced, then edited":  {replace("Cone 5."), edit("Cone 6."), []string{"Cone 6."}},
		"edited, then forgotten": {edit("Cone 5."), forget, nil},
		"forgotten, then edited": {forget, edit("Cone 6."), []string{"Cone 6."}},
		"edited, then pinned":    {edit("Cone 5."), func(k *kit, id string) { k.patch(id, Patch{Pinned: new(true)}) }, []string{"Cone 5."}},
		"forgotten, then only dreamt of": {forget, func(k *kit, id string) {
			do(k, k.Dream, k.user, DreamRequest{})
			k.wantNoWork()
			wantEqual(t, k.show(id).UpdatedAt.After(k.show(id).CreatedAt), true)
		}, nil},
	} {
		for _, laterFirst := range []bool{true, false} {
			t.Run(fmt.Sprint(name, " ", laterFirst), func(t *testing.T) {
				l := newLaptops(t)
				id := do(l.a, l.a.Remember, l.a.user, RememberRequest{Content: "Cone 4.", Key: "cone"}).ID
				l.send(l.a, l.b)
				c.earlier(l.a, id)
				l.wait()
				c.later(l.b, id)
				from, to := l.a, l.b
				if laterFirst {
					from, to = to, from
				}
				l.send(from, to)
				wantTexts(t, to.list(ListRequest{}), c.active...)
				l.send(to, from)
				wantTexts(t, from.state(), to.state()...)
				if name == "two edits" {
					wantTexts(t, from.versions(id), "Cone 4.", "Cone 5.", "Cone 6.")
				}
			})
		}
	}
}

func TestAWordingFromAWrongClockDoesNotComeBack(t *testing.T) {
	l := newLaptops(t)
	l.a.wait(9000 * day)
	id := l.a.remember("Cone 4.")
	l.send(l.a, l.b)
	l.b.patch(id, Patch{Content: new("Cone 6.")})
	wantTexts(t, l.send(l.a, l.b))
	wantTexts(t, l.b.list(ListRequest{}), "Cone 6.")
}

func TestARollBackFollows(t *testing.T) {
	l := newLaptops(t)
	old := do(l.a, l.a.Remember, l.a.user, RememberRequest{Content: "Cone 4.", Key: "cone"}).ID
	do(l.a, l.a.Remember, l.a.user, RememberRequest{Content: "Cone 6.", Key: "cone"})
	l.send(l.a, l.b)
	do(l.a, l.a.Reinstate, l.a.user, ReinstateRequest{IDs: []string{old}})
	l.send(l.a, l.b)
	wantTexts(t, l.b.list(ListRequest{}), "Cone 4.")
	wantTexts(t, l.b.state(), l.a.state()...)
}

func TestOneFileMayHoldANoteAndItsChange(t *testing.T) {
	l := newLaptops(t)
	id := l.a.remember("Cone 4.")
	lines := l.a.exported(l.a.user)
	l.wait()
	l.a.patch(id, Patch{Content: new("Cone 6.")})
	l.b.bring(l.b.user, append(lines, l.a.exported(l.a.user)...)...)
	wantTexts(t, l.b.state(), l.a.state()...)
}

func TestStoresThatExchangeExportsEndUpTheSameAndLoseNoWording(t *testing.T) {
	for seed := range uint64(8) {
		random, l := rand.New(rand.NewPCG(seed, 0)), newLaptops(t)
		var said []string
		for step := range 40 {
			l.wait()
			k, other := l.a, l.b
			if random.IntN(2) == 0 {
				k, other = other, k
			}
			text := fmt.Sprintf("Batch b%d dries.", step)
			notes := do(k, k.List, k.user, ListRequest{Statuses: memory.Statuses()}).Entries.Entries
			choice := random.IntN(6)
			if choice == 0 || len(notes) == 0 {
				do(k, k.Remember, k.user, RememberRequest{Content: text, Key: fmt.Sprint("k", random.IntN(3))})
				said = append(said, text)
				continue
			}
			switch note := notes[random.IntN(len(notes))]; {
			case choice == 1:
				l.send(k, other)
			case note.Status == memory.StatusTrashed:
				do(k, k.Restore, k.user, IDsRequest{IDs: []string{note.ID}})
			case note.Status == memory.StatusSuperseded:
			case choice == 2:
				do(k, k.Forget, k.user, ForgetRequest{IDs: []string{note.ID}})
			case choice == 3:
				k.patch(note.ID, Patch{Pinned: new(!note.Pinned)})
			default:
				k.patch(note.ID, Patch{Content: &text})
				said = append(said, text)
			}
		}
		for range 2 {
			l.send(l.a, l.b)
			l.send(l.b, l.a)
		}
		wantTexts(t, l.b.state(), l.a.state()...)
		wantTexts(t, append(l.send(l.a, l.b), l.send(l.b, l.a)...))
		for _, text := range said {
			wantEqual(t, strings.Count(strings.Join(l.a.state(), "\n"), text), 1)
		}
	}
}

func TestAnExportChangesNoTeammatesNote(t *testing.T) {
	k := newKit(t)
	ann, bob := k.user, k.user
	ann.Account, bob.Account = "ann", "bob"
	for _, name := range []string{"ann", "bob"} {
		do(k, k.AddAccount, k.user, AddAccountRequest{Name: name})
	}
	line := func(status string, day int) string {
		return fmt.Sprintf(`{"id":"a","content":"Cone 4.","writer":"user","status":%q,"created_at":"2026-01-01T09:00:07Z","updated_at":"2026-01-0%dT09:00:07Z"}`, status, day)
	}
	k.bring(ann, line("active", 1))
	do(k, k.SetMember, ann, SetMemberRequest{Account: "bob", Role: "writer"})
	bob.Project = string(do(k, k.Show, ann, IDRequest{ID: "a"}).Scope)
	wantTexts(t, k.bring(bob, line("trashed", 2)), "present")
	wantTexts(t, k.bring(ann, line("trashed", 2)), "updated")
}
