package engine

import (
	"database/sql"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"bowhead/internal/memory"
	"bowhead/internal/store"
	"bowhead/internal/store/sqlite"
)

var writeFixture = flag.Bool("fixture", false, "write the store of the current format to testdata; never for one that has been released")

func fixturePath(format int, extension string) string {
	return filepath.Join("testdata", fmt.Sprintf("format-%d.%s", format, extension))
}

// fixture is what a stored file must still give.
type fixture struct {
	Head     string
	Memories []memory.Portable
}

func (k *kit) asFixture() fixture {
	return fixture{do(k, k.AuditHead, k.user, None{}).Head, do(k, k.Export, k.user, ExportRequest{}).Memories}
}

func (f fixture) text(t *testing.T) []byte {
	text, err := json.MarshalIndent(f, "", " ")
	must(t, err)
	return append(text, '\n')
}

func makeFixture(t *testing.T) {
	k := newKit(t)
	k.say("s1", "Never deploy on Fridays.", "数据库用的是 PostgreSQL。")
	do(k, k.Remember, k.agent("s1"), RememberRequest{Content: "Never deploy on Fridays.", Level: memory.LevelRules, Pinned: true})
	do(k, k.Remember, k.user, RememberRequest{Content: "Prefers tabs.", Level: memory.LevelUser, Title: "Style", Tags: []string{"editor"}})
	do(k, k.Remember, k.in("blog"), RememberRequest{Content: "Posts go out weekly.", Labels: []string{"site"}})
	for _, region := range []string{"Ohio", "Ireland"} {
		k.wait(day)
		do(k, k.Remember, k.user, RememberRequest{Content: "The region is " + region + ".", Key: "region"})
	}
	do(k, k.Forget, k.user, ForgetRequest{IDs: []string{k.remember("The mascot is a heron.")}})
	do(k, k.Erase, k.user, EraseRequest{IDs: []string{k.remember("The buyer is Quuxcorp.")}})
	do(k, k.AddAccount, k.user, AddAccountRequest{Name: "ann"})
	k.prompt("s2", "Which region is it?")
	k.reopen()
	must(t, os.RemoveAll(fixturePath(store.Format, "db")))
	must(t, sqlite.Copy(t.Context(), k.gate.Backups().Database(), fixturePath(store.Format, "db")))
	must(t, os.WriteFile(fixturePath(store.Format, "json"), k.asFixture().text(t), 0o644))
}

func (k *kit) schema() (text string) {
	db, err := sql.Open("sqlite", k.gate.Backups().Database())
	must(k.t, err)
	defer db.Close()
	must(k.t, db.QueryRow(`SELECT group_concat(type || ' ' || s.name || ' ' || columns, char(10)) FROM (SELECT type, name,
		COALESCE((SELECT group_concat(name) FROM pragma_table_info(t.name)), '') AS columns FROM sqlite_schema AS t ORDER BY name) AS s`).Scan(&text))
	return text
}

// Each format has a store, made by the build that wrote that format, with:
//
//	go test ./internal/engine -run EveryFormat -fixture
func TestAStoreOfEveryFormatOpensWhole(t *testing.T) {
	if *writeFixture {
		makeFixture(t)
	}
	for format := 1; format <= store.Format; format++ {
		stored, errStored := os.ReadFile(fixturePath(format, "db"))
		text, errText := os.ReadFile(fixturePath(format, "json"))
		var want fixture
		for _, err := range []error{errStored, errText, json.Unmarshal(text, &want)} {
			must(t, err)
		}
		k := newKit(t)
		fresh := k.schema()
		must(t, k.Close())
		must(t, os.WriteFile(k.gate.Backups().Database(), stored, 0o600))
		k.open()
		if k.schema() != fresh {
			t.Fatalf("format %d does not migrate to a new store's schema; add a migration or, before its release, run this test with -fixture", format)
		}
		wantTexts(t, []string{string(k.asFixture().text(t))}, string(want.text(t)))
		if !do(k, k.Verify, k.user, VerifyRequest{Head: want.Head}).Intact {
			t.Fatalf("the log of format %d does not verify", format)
		}
		k.wait(3 * day)
		wantTexts(t, k.recall("region"), "The region is Ireland.")
		wantTexts(t, k.recall("数据库")[:1], "数据库用的是 PostgreSQL。")
		wantIn(t, do(k, k.Records, k.user, RecordsRequest{}).Records[0].Text, "Ireland")
		if !do(k, k.Remember, k.user, RememberRequest{Content: "the region is Ireland"}).Merged {
			t.Fatalf("a note of format %d is not known when it is said again", format)
		}
		k.wantIntact()
	}
}
