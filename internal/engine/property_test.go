package engine

import (
	"cmp"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"bowhead/internal/backup"
	"bowhead/internal/memory"
)

// fact is what the test believes of one note. Its word is in no other, and notes of one family are versions of each other.
type fact struct {
	project, key, word string
	status             memory.Status
	family             string
	// first is the word that the note had before any edit.
	first string
}

func (f fact) content() string { return fmt.Sprintf("The %s codename is %s.", f.key, f.word) }

// belief is a plain account of what the engine should hold.
type belief struct {
	facts map[string]fact
	// backups are the facts at each manual backup.
	backups map[int]map[string]fact
	erased  []string
	words   int
}

// pick draws a note that fits, or skips the step.
func (b *belief) pick(t *rapid.T, fits func(fact) bool) string {
	ids := slices.DeleteFunc(slices.Sorted(maps.Keys(b.facts)), func(id string) bool { return !fits(b.facts[id]) })
	if len(ids) == 0 {
		t.Skip("no note fits")
	}
	slices.SortFunc(ids, func(x, y string) int { return strings.Compare(b.facts[x].word, b.facts[y].word) })
	return ids[rapid.IntRange(0, len(ids)-1).Draw(t, "note")]
}

func (b *belief) set(id string, status memory.Status) {
	f := b.facts[id]
	f.status = status
	b.facts[id] = f
}

func (b *belief) holder(project, key string) string {
	for id, f := range b.facts {
		if f.project == project && f.key == key && f.status == memory.StatusActive {
			return id
		}
	}
	return ""
}

// rapidTB lets the kit report to rapid, which then shrinks the sequence.
type rapidTB struct {
	testing.TB
	steps *rapid.T
}

func (r rapidTB) Fatal(args ...any)                 { r.steps.Fatal(args...) }
func (r rapidTB) Fatalf(format string, args ...any) { r.steps.Fatalf(format, args...) }

// Cleanup and TempDir end with the sequence, so that a long run keeps no stores open.
func (r rapidTB) Cleanup(fn func()) { r.steps.Cleanup(fn) }

func (r rapidTB) TempDir() string {
	dir := r.TB.TempDir()
	r.Cleanup(func() { must(r, os.RemoveAll(dir)) })
	return dir
}

// seedOf reads BOWHEAD_TEST_SEED: a number, or "random".
func seedOf(t *testing.T) string {
	seed := cmp.Or(os.Getenv("BOWHEAD_TEST_SEED"), "1")
	if seed == "random" {
		seed = strconv.FormatUint(rand.Uint64(), 10)
	}
	t.Logf("BOWHEAD_TEST_SEED=%s repeats this run", seed)
	return seed
}

// Two processes take turns at random on one store. To try other sequences, and more of them:
//
//	BOWHEAD_TEST_SEED=random go test ./internal/engine -run PlainModel -rapid.checks=2000
func TestTheEngineAgreesWithAPlainModel(t *testing.T) {
	given := map[string]bool{}
	flag.Visit(func(f *flag.Flag) { given[f.Name] = true })
	for name, value := range map[string]string{"rapid.seed": seedOf(t), "rapid.checks": "200", "rapid.nofailfile": "true"} {
		if f := flag.Lookup(name); !given[name] {
			must(t, f.Value.Set(value))
			t.Cleanup(func() { must(t, f.Value.Set(f.DefValue)) })
		}
	}
	rapid.Check(t, func(steps *rapid.T) {
		first := newKit(rapidTB{t, steps})
		kits := []*kit{first, first.second()}
		b := &belief{facts: map[string]fact{}, backups: map[int]map[string]fact{}}
		actions := map[string]func(*rapid.T){"": func(*rapid.T) { b.check(kits) }}
		for name, action := range b.actions() {
			actions[name] = func(t *rapid.T) { action(t, kits[rapid.IntRange(0, 1).Draw(t, "process")]) }
		}
		steps.Repeat(actions)
		first.wantNowhere(b.erased...)
		first.wantIntact()
	})
}

func (b *belief) actions() map[string]func(*rapid.T, *kit) {
	active := func(f fact) bool { return f.status == memory.StatusActive }
	remember := func(t *rapid.T, k *kit) {
		b.words++
		f := fact{
			project: rapid.SampledFrom([]string{"shop", "blog"}).Draw(t, "project"),
			key:     rapid.SampledFrom([]string{"billing", "search"}).Draw(t, "key"),
			word:    fmt.Sprintf("zq%03dx", b.words), status: memory.StatusActive,
		}
		f.family, f.first = f.word, f.word
		if old := b.holder(f.project, f.key); old != "" {
			b.set(old, memory.StatusSuperseded)
			f.family = b.facts[old].family
		}
		b.facts[do(k, k.Remember, k.in(f.project), RememberRequest{Content: f.content(), Key: f.key}).ID] = f
	}
	return map[string]func(*rapid.T, *kit){
		"remember":       remember,
		"remember again": remember,
		"repeat": func(t *rapid.T, k *kit) {
			id := b.pick(t, active)
			f := b.facts[id]
			if got := do(k, k.Remember, k.in(f.project), RememberRequest{Content: strings.ToUpper(f.content()), Key: f.key}); got.ID != id {
				t.Fatalf("a repeat of %s became %s", id, got.ID)
			}
		},
		"edit": func(t *rapid.T, k *kit) {
			id := b.pick(t, active)
			old, edited := b.facts[id], b.facts[id]
			b.words++
			edited.word = fmt.Sprintf("zq%03dx", b.words)
			do(k, k.Update, k.user, UpdateRequest{IDs: []string{id}, Patch: Patch{Content: new(edited.content())}})
			b.facts[id] = edited
			// The old wording gets an id of its own.
			versions := do(k, k.History, k.user, IDRequest{ID: id}).Entries
			i := slices.IndexFunc(versions, func(e Entry) bool { return e.Content == old.content() })
			if i < 0 {
				t.Fatalf("the history of %s lacks %q", id, old.content())
			}
			old.status = memory.StatusSuperseded
			b.facts[versions[i].ID] = old
		},
		"import its own export": func(t *rapid.T, k *kit) {
			if outcomes := k.bring(k.user, k.exported(k.user)...); slices.ContainsFunc(outcomes, func(o string) bool { return o != "present" }) {
				t.Fatalf("the outcomes were %q", outcomes)
			}
		},
		"forget": func(t *rapid.T, k *kit) {
			id := b.pick(t, active)
			do(k, k.Forget, k.user, ForgetRequest{IDs: []string{id}})
			b.set(id, memory.StatusTrashed)
		},
		"restore": func(t *rapid.T, k *kit) {
			id := b.pick(t, func(f fact) bool { return f.status == memory.StatusTrashed && b.holder(f.project, f.key) == "" })
			do(k, k.Restore, k.user, IDsRequest{IDs: []string{id}})
			b.set(id, memory.StatusActive)
		},
		"erase": func(t *rapid.T, k *kit) {
			id := b.pick(t, func(fact) bool { return true })
			do(k, k.Erase, k.user, EraseRequest{IDs: []string{id}})
			family := b.facts[id].family
			kin := func(_ string, f fact) bool { return f.family == family }
			// Each backup loses the versions that it knows of those that go.
			gone := maps.Clone(b.facts)
			maps.DeleteFunc(gone, func(id string, f fact) bool { return !kin(id, f) })
			for _, facts := range b.backups {
				if _, held := facts[id]; held {
					maps.DeleteFunc(facts, kin)
				}
				for _, g := range gone {
					maps.DeleteFunc(facts, func(_ string, f fact) bool { return f.first == g.first })
				}
			}
			for id, f := range gone {
				b.erased = append(b.erased, f.word)
				delete(b.facts, id)
			}
		},
		"back up": func(_ *rapid.T, k *kit) {
			b.backups[do(k, k.BackUp, k.user, None{}).Number] = maps.Clone(b.facts)
		},
		"restore a backup": func(t *rapid.T, k *kit) {
			if len(b.backups) == 0 {
				t.Skip("no backup yet")
			}
			number := rapid.SampledFrom(slices.Sorted(maps.Keys(b.backups))).Draw(t, "backup")
			if got := k.restoreBackup(strconv.Itoa(number)); got.From.Reason != backup.Manual || !got.Intact {
				t.Fatalf("restored %+v", got)
			}
			b.facts = maps.Clone(b.backups[number])
		},
		"restart": func(_ *rapid.T, k *kit) { k.reopen() },
	}
}

// check compares what each process lists and recalls with the belief.
func (b *belief) check(kits []*kit) {
	for i, project := range []string{"shop", "blog"} {
		var all, current []string
		for id, f := range b.facts {
			if f.project == project {
				all = append(all, fmt.Sprint(id, f.status, f.content()))
			}
			if f.project == project && f.status == memory.StatusActive {
				current = append(current, f.content())
			}
		}
		var listed []string
		k := kits[i]
		for _, e := range do(k, k.List, k.in(project), ListRequest{Statuses: memory.Statuses()}).Entries.Entries {
			listed = append(listed, fmt.Sprint(e.ID, e.Status, e.Content))
		}
		wantTexts(k.t, slices.Sorted(slices.Values(listed)), slices.Sorted(slices.Values(all))...)
		for _, k := range kits {
			recalled := contents(do(k, k.Recall, k.in(project), RecallRequest{Query: "codename", Limit: 50, Peek: true}).Entries)
			wantTexts(k.t, slices.Sorted(slices.Values(recalled)), slices.Sorted(slices.Values(current))...)
		}
	}
}
