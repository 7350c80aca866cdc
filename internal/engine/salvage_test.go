package engine

import (
	"bytes"
	"database/sql"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"bowhead/internal/care"
	"bowhead/internal/memory"
)

func (k *kit) countRows(table string) (n int) {
	k.t.Helper()
	db, err := sql.Open("sqlite", k.gate.Backups().Database())
	must(k.t, err)
	defer db.Close()
	must(k.t, db.QueryRow(`SELECT COUNT(*) FROM `+table).Scan(&n))
	return n
}

// damage closes the store, and changes its file.
func (k *kit) damage(change func(data []byte)) {
	k.t.Helper()
	must(k.t, k.Close())
	data, err := os.ReadFile(k.gate.Backups().Database())
	must(k.t, err)
	change(data)
	must(k.t, os.WriteFile(k.gate.Backups().Database(), data, 0o600))
}

// scribble overwrites the page that holds a text.
func scribble(text string) func([]byte) {
	return func(data []byte) {
		copy(data[bytes.Index(data, []byte(text))/4096*4096:], bytes.Repeat([]byte{0x5a}, 4096))
	}
}

func TestNoWriteIsAcknowledgedOnceDamageIsFound(t *testing.T) {
	k := newKit(t)
	k.fill(100)
	k.damage(scribble("Shard 50 owns"))
	k.open()
	if _, usable := care.Examine(t.Context(), k.gate.Config()); usable {
		t.Fatal("the damage was not found")
	}
	for _, process := range []*kit{k, k.second()} {
		wantIn(t, refused(k, memory.Damaged, process.Remember, k.user, RememberRequest{Content: "The office is in Lisbon."}), "backup restore")
	}
}

func TestARestoreSalvagesAllThatIsNewerThanTheBackup(t *testing.T) {
	k := newKit(t)
	k.fill(100)
	edited, erased := k.remember("The office is in Lisbon."), k.remember("The buyer is Quuxcorp.")
	k.Tidy(t.Context())
	do(k, k.Update, k.user, UpdateRequest{IDs: []string{edited}, Patch: Patch{Content: new("The office is in Porto.")}})
	do(k, k.Erase, k.user, EraseRequest{IDs: []string{erased}})
	do(k, k.Remember, k.in("blog"), RememberRequest{Content: "Posts go out weekly."})
	k.say("s", "Add a canary.")
	k.switchTo(false, k.agent("s"))
	k.importTurns(100, func(i int) string { return fmt.Sprintf("Crate %d leaves at dawn.", i) })
	k.remember("The mascot is a heron.")
	want := k.storedTexts()
	k.damage(func(data []byte) {
		scribble("Shard 50 owns")(data)
		scribble("Crate 50 leaves")(data)
		copy(data, bytes.ReplaceAll(data, []byte("is a heron"), []byte("is a xeron")))
	})

	restored := k.restoreBackup("")
	k.open()
	got := k.storedTexts()
	lost := slices.DeleteFunc(slices.Clone(want), func(text string) bool { return slices.Contains(got, text) })
	if len(lost) != restored.Lost || len(got)+len(lost) != len(want) || len(lost) > 30 ||
		slices.ContainsFunc(lost, func(text string) bool { return !strings.Contains(text, "Crate") && !strings.Contains(text, "heron") }) {
		t.Fatalf("the restore says %+v, and has %d of %d memories; it lacks %q", restored.Salvaged, len(got), len(want), lost)
	}
	wantTexts(t, k.recall("office"), "The office is in Porto.")
	wantTexts(t, contents(do(k, k.List, k.in("blog"), ListRequest{}).Entries.Entries), "Posts go out weekly.")
	if do(k, k.Status, k.agent("s"), None{}).On {
		t.Error("the restore switched a session on")
	}
	k.wantIntact()
	k.remember("Writes work again.")
}

func TestAStoreWithNoBackupIsSalvagedToo(t *testing.T) {
	k := newKit(t)
	k.fill(100)
	k.damage(scribble("Shard 50 owns"))
	must(t, os.RemoveAll(k.gate.Backups().Path()))
	restored := k.restoreBackup("")
	k.open()
	if got := len(k.storedTexts()); got != restored.Salvaged.Salvaged || got+restored.Lost != 100 || got < 70 {
		t.Fatalf("the store has %d notes after %+v", got, restored.Salvaged)
	}
	k.wantIntact()
}
