//go:build unix

package cli

import (
	"database/sql"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"bowhead/internal/pgtest"
	"bowhead/internal/store/sqlite"
)

// follow makes the rig keep track of what its commands leave running. The result waits for all of that to end.
func (r *rig) follow() (wait func()) {
	ended, held, err := os.Pipe()
	check(r.t, err)
	r.held = held
	return func() {
		r.held = nil
		check(r.t, held.Close())
		_, err := io.ReadAll(ended)
		check(r.t, err)
	}
}

func (r *rig) promptHook(session, prompt string) *exec.Cmd {
	event, _ := json.Marshal(map[string]string{"hook_event_name": "UserPromptSubmit", "session_id": session, "cwd": r.dir, "prompt": prompt})
	hook := r.command("hook")
	hook.Stdin = strings.NewReader(string(event))
	return hook
}

// prompt runs a prompt's hook, and returns its reply.
func (r *rig) prompt(session, prompt string) string {
	reply, err := r.promptHook(session, prompt).Output()
	if err != nil {
		r.t.Error(err)
	}
	return string(reply)
}

// turns returns the stored turns of each session, in order.
func (r *rig) turns() map[string][]string {
	r.t.Helper()
	output, err := r.command("export").Output()
	check(r.t, err)
	turns := map[string][]string{}
	for line := range strings.Lines(string(output)) {
		var m struct{ Level, Session, Content string }
		if check(r.t, json.Unmarshal([]byte(line), &m)); m.Level == "turn" {
			turns[m.Session] = append(turns[m.Session], m.Content)
		}
	}
	return turns
}

func (r *rig) wantTurns(session string, want ...string) {
	r.t.Helper()
	if got := r.turns()[session]; !slices.Equal(got, want) {
		r.t.Fatalf("session %s has the turns %q, want %q", session, got, want)
	}
}

// lock takes the store's write lock.
func (r *rig) lock() (release func()) {
	db, err := sql.Open("sqlite", r.database()+"?_txlock=immediate&_pragma=busy_timeout(60000)")
	check(r.t, err)
	tx, err := db.Begin()
	check(r.t, err)
	return func() {
		check(r.t, tx.Rollback())
		check(r.t, db.Close())
	}
}

// killedPrompt kills a prompt's hook once that has replied, which it does before it writes to the store.
func (r *rig) killedPrompt(session, prompt string) {
	hook := r.promptHook(session, prompt)
	reply, err := hook.StdoutPipe()
	if err == nil {
		err = hook.Start()
	}
	if err != nil {
		r.t.Error(err)
		return
	}
	// On a very busy machine it may give up without a reply, and so end by itself.
	_, _ = reply.Read(make([]byte, 1))
	_ = hook.Process.Kill()
	_ = hook.Wait()
}

func TestEightAgentsLoseNoTurnToAnEraseARestoreAndKills(t *testing.T) {
	r := newRig(t)
	r.exits(0, "import", r.lines(300))
	r.exits(0, "remember", "--level", "rules", "Never push to main.")
	r.exits(0, "remember", "The buyer is Quuxcorp.")
	wait := r.follow()
	want := map[string][]string{}
	// Each round is a session for each agent, so that its first prompt gets a block.
	round := func(name string, meanwhile func()) {
		var agents sync.WaitGroup
		for agent := range 8 {
			session := fmt.Sprint(name, agent)
			said := []string{"Start on " + session + ".", "Go on.", "Go on."}
			want[session] = said
			agents.Go(func() {
				r.killedPrompt(session, said[0])
				r.prompt(session, said[1])
				r.prompt(session, said[2])
			})
		}
		defer agents.Wait()
		meanwhile()
	}
	round("erase", func() { r.exits(0, "erase", "--yes", "--matching", "quuxcorp") })
	round("damage", func() {
		// A page of an index goes bad. The file is changed through SQLite, since others have it open.
		db, err := sql.Open("sqlite", r.database()+"?_pragma=busy_timeout(60000)")
		check(t, err)
		_, err = db.Exec(`PRAGMA writable_schema = ON;
			UPDATE sqlite_schema SET sql = replace(sql, 'pinned = 1', 'pinned = 0') WHERE name = 'memories_pinned'`)
		check(t, err)
		check(t, db.Close())
		r.says(1, "damaged", "doctor")
		r.says(0, "salvaged", "backup", "restore", "--yes")
	})
	wait()
	r.exits(0, "doctor")
	got := r.turns()
	for session, said := range want {
		if !slices.Equal(got[session], said) {
			t.Errorf("session %s has the turns %q", session, got[session])
		}
	}

	// Going back on purpose undoes the turns before it, which the undo backup then has, and loses none in between.
	var before struct{ Number int }
	check(t, json.Unmarshal([]byte(r.exits(0, "backup", "create", "--json")), &before))
	var restored struct{ Undo struct{ Number int } }
	wait = r.follow()
	round("rollback", func() {
		check(t, json.Unmarshal([]byte(r.exits(0, "backup", "restore", "--yes", "--json", fmt.Sprint(before.Number))), &restored))
	})
	wait()
	r.exits(0, "doctor")
	after := r.turns()
	r.exits(0, "backup", "restore", "--yes", fmt.Sprint(restored.Undo.Number))
	undone := r.turns()
	for session, said := range want {
		if strings.HasPrefix(session, "rollback") && !slices.Equal(append(undone[session], after[session]...), said) {
			t.Errorf("session %s has %q before the restore, and %q after it", session, undone[session], after[session])
		}
	}
	r.wantWhole(301)
}

func TestAHookThatMeetsTheLockLosesNoTurn(t *testing.T) {
	r := newRig(t)
	r.exits(0, "remember", "The office is in Lisbon.")
	release, wait := r.lock(), r.follow()
	r.prompt("s", "Never touch the billing tables.")
	release()
	wait()
	r.wantTurns("s", "Never touch the billing tables.")
}

func TestAnExportHoldsTheTurnsThatWaitInTheSpool(t *testing.T) {
	r := newRig(t)
	r.exits(0, "remember", "--level", "rules", "Never push to main.")
	release := r.lock()
	r.killedPrompt("s", "Never touch the billing tables.")
	release()
	r.wantTurns("s", "Never touch the billing tables.")
}

func TestTurnsWaitForPostgreSQL(t *testing.T) {
	r, server := newRig(t), pgtest.Start(t)
	url := server.NewDatabase(t)
	onPostgres := "export BOWHEAD_DATABASE_URL='" + url + "'"
	r.before = onPostgres
	wait := r.follow()
	r.prompt("s", "One.")
	server.Stop()
	r.prompt("s", "Two.")
	r.exits(0, "settings", "set", "exclude", fmt.Sprintf("[%q]", r.dir))
	r.prompt("other", "The buyer is Quuxcorp.")
	r.exits(0, "settings", "unset", "exclude")
	wait()

	r.before = ":"
	r.says(0, "for another store", "doctor")
	r.wantTurns("s")

	r.before, wait = onPostgres, r.follow()
	server.Resume()
	db, err := sql.Open("pgx", url)
	check(t, err)
	lock, err := db.Begin()
	check(t, err)
	_, err = lock.Exec("SELECT * FROM head FOR UPDATE")
	check(t, err)
	r.prompt("s", "Three.")
	check(t, lock.Rollback())
	check(t, db.Close())
	wait()
	r.exits(0, "doctor")
	r.wantTurns("s", "One.", "Two.", "Three.")
	r.wantTurns("other")
}

func TestTurnsWaitOutADamagedStoreAndTheUserIsTold(t *testing.T) {
	r := newRig(t)
	r.exits(0, "remember", "The office is in Lisbon.")
	good, err := os.ReadFile(r.database())
	check(t, err)
	sqlite.MarkDamaged(r.database())
	replies := r.prompt("s", "One.")
	check(t, os.WriteFile(r.database(), good[:100], 0o600))
	if replies += r.prompt("s", "Two."); strings.Count(replies, `"systemMessage":"Bowhead cannot store`) != 2 {
		t.Fatalf("the user is told %q", replies)
	}
	r.exits(0, "backup", "restore")
	r.wantTurns("s", "One.", "Two.")
}

func TestAMistakeInTheSettingsIsToldAndCostsOnlyWhatItMust(t *testing.T) {
	r := newRig(t)
	r.exits(0, "remember", "The office is in Lisbon.")
	for text, prompt := range map[string]string{"hitTopK = two\n": "Add a canary.", "exclude = [\"~/clients\n": "The buyer is Quuxcorp."} {
		check(t, os.WriteFile(filepath.Join(r.home, "settings.toml"), []byte(text), 0o600))
		if reply := r.prompt("s", prompt); !strings.Contains(reply, `"systemMessage"`) || !strings.Contains(reply, "line 1") {
			t.Fatalf("with %q the user is told %q", text, reply)
		}
		r.exits(0, "settings", "unset", strings.Fields(text)[0])
	}
	r.exits(0, "doctor")
	r.wantTurns("s", "Add a canary.")
}

func TestLoweringMaxTurnsWarns(t *testing.T) {
	r := newRig(t)
	path := filepath.Join(r.dir, "turns.jsonl")
	var lines []byte
	for i := range 130 {
		lines = fmt.Appendf(lines, `{"content": "Turn %d.", "level": "turn", "session": "s", "speaker": "user"}`+"\n", i)
	}
	check(t, os.WriteFile(path, lines, 0o600))
	r.exits(0, "import", path)
	r.says(0, "drops the oldest 30 turns", "settings", "set", "maxTurns", "100")
	r.exits(0, "remember", "The office is in Lisbon.")
	r.says(0, "limit", "backup", "list")
	r.says(0, "30 in all", "status")
}
