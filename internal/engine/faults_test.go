package engine

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"testing"
	"time"

	"bowhead/internal/backup"
	"bowhead/internal/care"
	"bowhead/internal/gate"
	"bowhead/internal/memory"
	"bowhead/internal/settings"
	"bowhead/internal/store"
)

func TestAClockThatJumpsLosesNothing(t *testing.T) {
	for _, jump := range []time.Duration{20 * 365 * day, -20 * 365 * day} {
		k := newKit(t)
		region := func(name string) {
			do(k, k.Remember, k.user, RememberRequest{Content: "The region is " + name + ".", Key: "region"})
			k.Tidy(t.Context())
			wantTexts(t, k.recall("region"), "The region is "+name+".")
			wantIn(t, k.prompt("in "+name, "Which region is it?").Text, name)
		}
		trashed := k.remember("The mascot is a heron.")
		do(k, k.Forget, k.user, ForgetRequest{IDs: []string{trashed}})
		region("Ireland")
		k.wait(jump)
		region("Ohio")
		k.wait(2 * care.SweepEvery)
		region("Oregon")
		k.wait(-jump)
		region("Sydney")

		for _, entry := range do(k, k.List, k.user, ListRequest{Statuses: memory.Statuses()}).Entries.Entries {
			if entry.Freshness < 0 || entry.Freshness > 1 {
				t.Fatalf("%q has freshness %v", entry.Content, entry.Freshness)
			}
		}
		do(k, k.Restore, k.user, IDsRequest{IDs: []string{trashed}})
		wantTexts(t, k.backupReasons(), "daily", "daily", "daily")
		k.restoreBackup("")
		wantTexts(t, k.recall("region"), "The region is Sydney.")
		k.wantIntact()
	}
}

func TestTheTrashIsEmptiedADayAfterALongAbsence(t *testing.T) {
	k := newKit(t)
	do(k, k.Forget, k.user, ForgetRequest{IDs: []string{k.remember("The mascot is a heron.")}})
	var left []int
	for _, wait := range []time.Duration{0, 365 * day, day} {
		k.wait(wait)
		must(t, k.Upkeep(t.Context()))
		left = append(left, len(k.list(ListRequest{Statuses: memory.Statuses()})))
	}
	if !slices.Equal(left, []int{1, 1, 0}) {
		t.Fatalf("the trash held %v", left)
	}
}

func TestARunningProcessMovesToTheRestoredFile(t *testing.T) {
	k := newKit(t)
	k.fill(100)
	do(k, k.BackUp, k.user, None{})
	k.reopen()
	k.remember("This came after the backup.")
	good, err := os.ReadFile(k.gate.Backups().Database())
	must(t, err)
	// The damage is in pages that the process goes on without.
	at := bytes.Index(good, []byte("Shard 50 owns")) / 4096 * 4096
	copy(good[at:], bytes.Repeat([]byte{0x5a}, 4096))
	must(t, os.WriteFile(k.gate.Backups().Database(), good, 0o600))
	if runtime.GOOS == "windows" {
		// There an open file cannot be moved, and the restore says to close what has it.
		must(t, k.Close())
	}
	if !k.restoreBackup("").Damaged {
		t.Fatal("the restore did not see the damage")
	}
	if runtime.GOOS == "windows" {
		k.open()
	}
	k.remember("The office is in Lisbon.")
	for _, process := range []*kit{k.second(), k} {
		wantTexts(t, process.recall("office"), "The office is in Lisbon.")
		wantTexts(t, process.recall("backup"), "This came after the backup.")
	}
	k.wantIntact()
}

// A later format, whose migration rewrites every memory, spills to the WAL and then never ends.
const endlessMigration = `
	UPDATE memories SET content = 'half migrated';
	CREATE TABLE spill AS WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT 5000) SELECT randomblob(2000) FROM n;
	WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT COUNT(*) FROM n`

func TestAKilledMigrationLeavesTheOldStoreAndABackup(t *testing.T) {
	const homeVariable = "MIGRATE_HOME"
	if home := os.Getenv(homeVariable); home != "" {
		config := Config{Environment: settings.Environment{Home: home}}
		_, err := gate.OpenUpgrading(t.Context(), config, append(store.Scripts(), endlessMigration))
		t.Fatal("the migration ended:", err)
	}
	k := newKit(t)
	k.remember("The office is in Lisbon.")
	must(t, k.Close())
	migrating := exec.Command(os.Args[0], "-test.run", t.Name(), "-test.timeout", "2m")
	migrating.Env = append(os.Environ(), fmt.Sprint(homeVariable, "=", k.home))
	must(t, migrating.Start())
	var spilled bool
	for deadline := time.Now().Add(time.Minute); !spilled && time.Now().Before(deadline); time.Sleep(5 * time.Millisecond) {
		info, err := os.Stat(filepath.Join(k.home, "bowhead.db-wal"))
		spilled = err == nil && info.Size() > 1<<20
	}
	must(t, migrating.Process.Kill())
	if migrating.Wait() == nil || !spilled {
		t.Fatal("the migration was not under way at the kill")
	}

	k.open()
	wantTexts(t, k.recall("office"), "The office is in Lisbon.")
	k.wantIntact()
	if got := k.restoreBackup("").From.Reason; got != backup.Migration {
		t.Fatalf("the newest backup is for %s", got)
	}

	// Once a migration has finished, a process of the older build refuses the store.
	newer, err := gate.OpenUpgrading(t.Context(), k.gate.Config(), append(store.Scripts(), `CREATE TABLE later (id BIGINT)`))
	must(t, err)
	must(t, newer.Close())
	wantIn(t, refused(k, memory.Unavailable, k.Remember, k.user, RememberRequest{Content: "Too late."}), "upgrade Bowhead")
}
