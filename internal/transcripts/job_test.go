package transcripts

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"bowhead/internal/engine"
	"bowhead/internal/importer"
)

func TestASecondRunAddsOnlyWhatIsNew(t *testing.T) {
	u := newUser(t)
	c := claude{"s", u.shop}
	text := c.prompt(0, "Remember that we lint with ruff.") + c.answer(1, "Noted.") + c.prompt(2, "ok")
	u.write(c.file(), text+`{"type": "assistant", "uuid": "to`)
	if preview := u.importFound(Job{DryRun: true}); preview.Turns != 3 || len(u.stored()) > 0 {
		t.Errorf("a dry run reported %+v", preview.Tally)
	}
	if first := u.importFound(Job{}); first.Turns != 3 || first.Sessions != 1 || first.Reasons[importer.Unreadable] != 1 {
		t.Errorf("the first run reported %+v", first.Tally)
	}
	u.write(c.file(), text+c.call(2.01, "Bash", object{"command": "make"}, "")+c.answer(2.03, "Built.")+c.prompt(2.04, "ok"))
	if second := u.importFound(Job{}); second.Turns != 2 || second.Reasons[importer.Present] != 3 {
		t.Errorf("the second run reported %+v", second.Tally)
	}
	u.importFound(Job{})
	u.expect("s user: Remember that we lint with ruff.", "s assistant: Noted.", "s user: ok [make]", "s assistant: Built.", "s user: ok")
	if claimed, err := u.store.Status(t.Context(), u.person(u.shop), engine.None{}); err != nil || claimed.Background.Waiting > 0 {
		t.Errorf("work for a model was queued: %+v, %v", claimed, err)
	}
}

func TestWhatTheHooksCapturedIsNotDoubled(t *testing.T) {
	// An agent writes a prompt's row before its hook runs, or after.
	for _, lag := range []float64{-0.05, 0.05} {
		u := newUser(t)
		c := claude{"s", u.shop}
		u.write(c.file(), c.prompt(0, "Before setup.")+c.answer(1, "One.")+
			c.prompt(2, "Heard.")+c.answer(3, "Two.")+c.prompt(4, "Interrupted.")+
			c.prompt(9, "With the hooks taken out.")+c.answer(10, "Three."))
		u.hook("s", minute(2+lag), "user", "Heard.")
		u.hook("s", minute(3.01), "assistant", "Two.")
		u.hook("s", minute(4+lag), "user", "Interrupted.")
		for range 2 {
			u.importFound(Job{})
			u.expect("s-earlier user: Before setup.", "s-earlier assistant: One.", "s user: Heard.", "s assistant: Two.",
				"s user: Interrupted.", "s user: With the hooks taken out.", "s assistant: Three.")
		}
	}
}

func TestWhatTheHooksMissedInTheMiddleComesOnce(t *testing.T) {
	u := newUser(t)
	c := claude{"s", u.shop}
	u.write(c.file(), c.prompt(0, "ok")+c.answer(1, "One.")+
		c.prompt(2, "ok")+c.call(2.5, "Bash", object{"command": "make"}, "")+c.answer(3, "Two.")+c.prompt(4, "The merger is on.")+
		c.prompt(5, "Heard.")+c.answer(6, "Three.")+c.prompt(7, "Missed too.")+c.answer(8, "Four.")+c.prompt(9, "ok"))
	u.hook("s", minute(0.01), "user", "ok")
	u.hook("s", minute(1.01), "assistant", "One.")
	u.hook("s", minute(4.99), "user", "Heard.")
	u.hook("s", minute(9.01), "user", "ok")
	if report := u.importFound(Job{}); report.Turns != 5 || report.Reasons[importer.Present] != 5 {
		t.Errorf("it reported %+v", report.Tally)
	}
	_, err := u.store.Erase(t.Context(), u.person(u.shop), engine.EraseRequest{Matching: "merger"})
	u.must(err)
	u.importFound(Job{})
	u.expect("s user: ok", "s assistant: One.", "s-missed-4 user: ok [make]", "s-missed-4 assistant: Two.",
		"s user: Heard.", "s-missed-5 user: Missed too.", "s-missed-5 assistant: Four.", "s user: ok")

	u.hook("s-2", minute(20), "user", "Another.")
	_, err = u.store.Erase(t.Context(), u.person(u.shop), engine.EraseRequest{Session: "s"})
	u.must(err)
	u.importFound(Job{})
	u.expect("s-2 user: Another.")
}

func TestWhatWasHeardAndNotKeptIsNoGap(t *testing.T) {
	for _, imported := range []bool{false, true} {
		for _, off := range []bool{false, true} {
			u := newUser(t)
			c, person := claude{"s", u.shop}, u.person(u.shop)
			person.Session = "s"
			opening := c.prompt(0, "Start.") + c.answer(1, "Started.")
			if u.write(c.file(), opening); imported {
				u.importFound(Job{})
			} else {
				u.hook("s", minute(0), "user", "Start.")
				u.hook("s", minute(1), "assistant", "Started.")
			}
			_, errOff := u.store.Switch(t.Context(), person, engine.SwitchRequest{On: !off})
			u.hook("s", minute(2), "user", "The merger is on.")
			_, errOn := u.store.Switch(t.Context(), person, engine.SwitchRequest{On: true})
			u.must(errors.Join(errOff, errOn))
			if !off {
				_, err := u.store.Erase(t.Context(), u.person(u.shop), engine.EraseRequest{Matching: "merger"})
				u.must(err)
			}
			u.hook("s", minute(3), "user", "Go on.")
			u.write(c.file(), opening+c.prompt(2, "The merger is on.")+c.prompt(3, "Go on."))
			u.importFound(Job{})
			u.expect("s user: Start.", "s assistant: Started.", "s user: Go on.")
		}
	}
}

func TestATurnIsKnownByItsWordsWhereItsTimesDisagree(t *testing.T) {
	for _, lag := range []float64{-60, 60} {
		u := newUser(t)
		c := claude{"s", u.shop}
		u.write(c.file(), c.prompt(0, "Heard.")+c.answer(1, "One."))
		u.hook("s", minute(lag), "user", "Heard.")
		u.hook("s", minute(lag+1), "assistant", "One.")
		u.importFound(Job{})
		u.expect("s user: Heard.", "s assistant: One.")
	}
}

func TestASessionFromAnExportIsNotDoubled(t *testing.T) {
	desk, laptop := newUser(t), newUser(t)
	desk.hook("s", minute(0.01), "user", "Heard.")
	desk.hook("s", minute(1.01), "assistant", "One.")
	_, err := laptop.store.Import(t.Context(), laptop.person(laptop.shop), engine.ImportRequest{Memories: desk.stored()})
	laptop.must(err)
	c := claude{"s", laptop.shop}
	laptop.write(c.file(), c.prompt(0, "Heard.")+c.answer(1, "One."))
	laptop.importFound(Job{})
	laptop.expect("s user: Heard.", "s assistant: One.")
}

func TestWhatWasErasedStaysOut(t *testing.T) {
	u := newUser(t)
	heard, imported := claude{"heard", u.shop}, claude{"imported", u.shop}
	u.write(heard.file(), heard.prompt(0, "The merger is on."))
	u.write(imported.file(), imported.prompt(5, "The merger is off."))
	u.hook("heard", minute(-0.01), "user", "The merger is on.")
	u.importFound(Job{})
	u.expect("heard user: The merger is on.", "imported user: The merger is off.")
	_, err := u.store.Erase(t.Context(), u.person(u.shop), engine.EraseRequest{WholeProject: true})
	u.must(err)
	u.importFound(Job{})
	u.expect()
}

func TestAForkRepeatsNothing(t *testing.T) {
	u := newUser(t)
	original, fork := claude{"original", u.shop}, claude{"fork", u.shop}
	first := u.write(original.file(), original.prompt(0, "Start.")+original.answer(1, "Started."))
	u.must(os.Chtimes(first, noon, noon))
	u.write(fork.file(), fork.prompt(0, "Start.")+fork.answer(1, "Started.")+fork.prompt(2, "Another way."))
	u.importFound(Job{})
	// The original is now the later file.
	u.write(original.file(), original.prompt(0, "Start.")+original.answer(1, "Started.")+original.prompt(3, "The first way."))
	u.importFound(Job{})
	u.expect("original user: Start.", "original assistant: Started.", "fork user: Another way.", "original user: The first way.")
}

func TestExclusionsAndRedactionApply(t *testing.T) {
	u := newUser(t)
	secret := filepath.Join(u.home, "clients", "acme")
	u.write("store/settings.toml", fmt.Sprintf("exclude = [%q]\n", filepath.Join(u.home, "clients", "*")))
	token := "ghp_" + strings.Repeat("a1B2c3D4e", 4)
	c, away, excluded := claude{"s", u.shop}, claude{"s", secret}, claude{"x", secret}
	u.write(excluded.file(), excluded.prompt(20, "The merger is on."))
	u.write(c.file(), c.prompt(0, "Use "+token)+away.call(1, "Bash", object{"command": "cat merger.txt"}, "")+
		away.prompt(2, "When is the merger?")+c.answer(3, "The merger is on Friday.")+
		c.prompt(4, "Push.")+c.call(5, "Bash", object{"command": "push " + token}, ""))
	if report := u.importFound(Job{}); report.Redacted != 1 || report.Reasons[importer.Excluded] != 3 {
		t.Errorf("it reported %+v", report.Tally)
	}
	u.expect("s user: Use [redacted:github-token]", "s user: Push. [push [redacted:github-token]]")

	// An exclusion that is lifted loses nothing.
	u.write("store/settings.toml", "")
	if report := u.importFound(Job{}); report.Projects["acme"] != 1 {
		t.Errorf("it then reported %+v", report.Tally)
	}
}

func TestASessionLandsInTheProjectOfItsFolder(t *testing.T) {
	u := newUser(t)
	u.git(noon, "init")
	u.git(noon, "remote", "add", "origin", "git@example.com:acme/store.git")
	tree := claude{"tree", filepath.Join(u.shop, ".claude", "worktrees", "tax")}
	gone, foreign := claude{"gone", filepath.Join(u.home, "sold")}, claude{"foreign", `//server/share`}
	u.write(tree.file(), tree.prompt(0, "In a work tree.")+tree.call(1, "Write", object{"file_path": filepath.Join(tree.dir, "a.go")}, ""))
	u.write(gone.file(), gone.prompt(2, "In a folder that is gone."))
	u.write(foreign.file(), foreign.prompt(3, "On another machine."))
	u.write(".codex/sessions/rollout-1.jsonl", lines(
		object{"timestamp": minute(4), "type": "session_meta", "payload": object{
			"id": "clone", "cwd": filepath.Join(u.home, "clone"), "git": object{"repository_url": "https://example.com/acme/store"},
		}},
		object{"timestamp": minute(4), "type": "event_msg", "payload": object{"type": "user_message", "message": "In a clone that is gone."}}))
	if report := u.importFound(Job{}); report.Reasons[importer.Homeless] != 1 {
		t.Errorf("it reported %+v", report.Tally)
	}
	u.importFound(Job{Into: importer.ToProject})
	u.expect("tree user: In a work tree. [a.go]", "gone user: In a folder that is gone.", "foreign user: On another machine.", "clone user: In a clone that is gone.")
	for _, m := range u.stored() {
		if inShop := m.Scope == u.stored()[0].Scope; inShop == (m.Session == "gone") {
			t.Errorf("%s is in %+v", m.Session, m.Project)
		}
	}
}

func TestABranchThatTheTranscriptLacksComesFromGitsLog(t *testing.T) {
	u := newUser(t)
	u.git(minute(1), "init", "--initial-branch", "main")
	u.git(minute(1), "commit", "--allow-empty", "-m", "First")
	u.git(minute(3), "checkout", "-b", "tax")
	u.git(minute(5), "checkout", "-b", "today")
	c, unknown := claude{"s", u.shop}, object{"gitBranch": ""}
	u.write(c.file(), c.prompt(0, "", unknown)+c.prompt(0.5, "none", unknown)+c.prompt(2, "main", unknown)+c.prompt(4, "tax", unknown))
	if u.importFound(Job{}).Turns != 3 {
		t.Fatal(u.stored())
	}
	for _, m := range u.stored() {
		if m.Trace.Branch != strings.TrimPrefix(m.Content, "none") {
			t.Errorf("%q is on %q", m.Content, m.Trace.Branch)
		}
	}
}

func TestALongSessionKeepsItsTracesAcrossBatches(t *testing.T) {
	u := newUser(t)
	c := claude{"s", u.shop}
	rows := []string{c.prompt(0, "Rename it everywhere.")}
	for n := range maxBatchTurns {
		rows = append(rows, c.call(float64(n+1), "Edit", object{"file_path": fmt.Sprintf("%d.go", n)}, ""))
	}
	u.write(c.file(), strings.Join(rows, ""))
	u.importFound(Job{})
	if steps := u.stored()[0].Trace.Steps; len(steps) != maxBatchTurns {
		t.Errorf("the trace has %d steps", len(steps))
	}
}
