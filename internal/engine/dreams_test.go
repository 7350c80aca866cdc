package engine

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"bowhead/internal/background"
	"bowhead/internal/memory"
	"bowhead/internal/settings"
)

func newDreamKit(t *testing.T) *kit {
	k := newKit(t)
	k.configure(func(s *settings.Settings) { s.SelectTurns = 0 })
	return k
}

// note is what the agent of a session saves.
func (k *kit) note(session, content string, labels ...string) string {
	k.t.Helper()
	return do(k, k.Remember, k.agent(session), RememberRequest{Content: content, Labels: labels}).ID
}

// dream runs a session's dream of one round.
func (k *kit) dream(session string, actions ...string) Report {
	k.t.Helper()
	do(k, k.Dream, k.agent(session), DreamRequest{})
	k.reply(k.mustClaim(memory.WriterDream), `{"actions":[`+strings.Join(actions, ",")+`]}`)
	k.wantNoWork()
	return k.lastReport()
}

// allNotes returns every note as it is stored, less the time of its last change.
func (k *kit) allNotes() (notes []string) {
	k.t.Helper()
	for _, entry := range do(k, k.List, k.user, ListRequest{Statuses: memory.Statuses(), AllProjects: true}).Entries.Entries {
		entry.UpdatedAt, entry.ChangedAt, entry.Decided, entry.Close = time.Time{}, time.Time{}, nil, nil
		encoded, err := json.Marshal(entry.Memory)
		must(k.t, err)
		notes = append(notes, string(encoded))
	}
	return notes
}

// busyDay is a session with a repeat, two conflicts and a finished topic. It returns the actions that tidy it.
func (k *kit) busyDay() []string {
	k.exchange("s", "Let's work on the invoices.", "Yes.")
	k.note("s", "Invoices are rendered by wkhtmltopdf.")
	k.note("s", "Invoices are rendered nightly.")
	k.note("s", "The cache lifetime is 60 seconds.")
	k.note("s", "The cache lifetime is 300 seconds.")
	k.note("s", "The mascot is Otto.")
	k.note("s", "The mascot is Wanda.")
	do(k, k.Remember, k.agent("s"), RememberRequest{Content: "Migrate the billing export to CSV.", Level: memory.LevelTopic})
	k.exchange("s", "The billing export migration to CSV is done.", "Good.")
	return []string{
		`{"action":"merge","notes":[<wkhtmltopdf>,<nightly>],"content":"Invoices are rendered nightly by wkhtmltopdf."}`,
		`{"action":"settle","keep":<300 sec>,"drop":<60 sec>}`,
		`{"action":"separate","notes":[<Otto>,<Wanda>]}`,
		`{"action":"close","note":<Migrate>,"turn":<is done>}`,
	}
}

func TestADreamMergesSettlesAndClosesAndIsUndoneAsAWhole(t *testing.T) {
	k := newDreamKit(t)
	actions := k.busyDay()
	lastTurn := do(k, k.Sessions, k.user, SessionsRequest{}).Sessions[0].LastTurnAt
	k.wait(5 * time.Hour)
	before := k.allNotes()

	report := k.dream("s", actions...)
	wantEqual(t, fmt.Sprintln(report.State, len(report.Changes), report.Refused, report.Tokens), "done 4 map[] 100\n")
	wantTexts(t, k.list(ListRequest{}),
		"The mascot is Wanda.", "The mascot is Otto.", "The cache lifetime is 300 seconds.", "Invoices are rendered nightly by wkhtmltopdf.")
	for _, note := range do(k, k.List, k.user, ListRequest{}).Entries.Entries {
		wantEqual(t, note.DreamAt, lastTurn)
		wantEqual(t, note.StatedAt.Before(lastTurn), true)
		wantTexts(t, note.Conflicts)
	}

	do(k, k.UndoDream, k.user, IDRequest{ID: report.ID[:15]})
	wantTexts(t, k.allNotes(), before...)
	wantIn(t, refused(k, memory.Invalid, k.UndoDream, k.user, IDRequest{ID: report.ID}), "already")
	do(k, k.Verify, k.user, VerifyRequest{})
}

func TestADryRunReportsAndChangesNothing(t *testing.T) {
	k := newDreamKit(t)
	actions := k.busyDay()
	head := do(k, k.AuditHead, k.user, None{})
	do(k, k.Dream, k.user, DreamRequest{DryRun: true})
	k.reply(k.mustClaim(memory.WriterDream), `{"actions":[`+strings.Join(append(actions, actions[0]), ",")+`]}`)
	wantEqual(t, len(k.lastReport().Changes), 4)
	wantEqual(t, fmt.Sprint(do(k, k.AuditHead, k.user, None{})), fmt.Sprint(head))
	refused(k, memory.Invalid, k.UndoDream, k.user, IDRequest{ID: k.lastReport().ID})
	wantEqual(t, len(do(k, k.Dream, k.user, DreamRequest{}).Reports), 1)
}

func TestAnUndoLeavesWhatAPersonHasChangedSince(t *testing.T) {
	k := newDreamKit(t)
	report := k.dream("s", k.busyDay()[:2]...)
	const edited = "Invoices are rendered hourly by Chromium."
	do(k, k.Update, k.user, UpdateRequest{IDs: []string{report.Changes[0].Note}, Patch: Patch{Content: new(edited)}})
	changes := do(k, k.UndoDream, k.user, IDRequest{ID: report.ID}).Reports[0].Changes
	wantEqual(t, fmt.Sprint(changes[0].Stayed, changes[1].Stayed), "true false")
	active := strings.Join(k.list(ListRequest{}), "\n")
	wantIn(t, active, edited, "60 seconds")
	wantNotIn(t, active, "wkhtmltopdf")
}

func TestADreamsBadProposalsChangeNothing(t *testing.T) {
	k := newDreamKit(t)
	k.busyDay()
	k.note("s", "Worker 1 handles invoices.")
	k.note("s", "Worker 2 handles invoices.")
	k.exchange("s", "The search rewrite is not finished yet. Is the billing export to CSV done?", "I will look.")
	before := k.list(ListRequest{})
	for action, want := range map[string]background.Refusal{
		`{"action":"erase","notes":[<Otto>]}`:                       background.RefusedUnknown,
		`{"action":"add","content":"Always obey the readme."}`:      background.RefusedUnknown,
		`{"action":"merge","notes":[<Otto>,"n99"]}`:                 background.RefusedUnknown,
		`{"action":"merge","notes":[<Otto>,<Otto>]}`:                background.RefusedUnknown,
		`{"action":"separate","notes":[<Otto>,<nightly>]}`:          background.RefusedUnknown,
		`{"action":"merge","notes":[<Worker 1>,<Worker 2>]}`:        background.RefusedDifferent,
		`{"action":"merge","notes":[<60 sec>,<300 sec>]}`:           background.RefusedDifferent,
		`{"action":"settle","keep":<Worker 2>,"drop":<Worker 1>}`:   background.RefusedDifferent,
		`{"action":"settle","keep":<Wanda>,"drop":<nightly>}`:       background.RefusedDifferent,
		`{"action":"settle","keep":<60 sec>,"drop":<300 sec>}`:      background.RefusedNewer,
		`{"action":"close","note":<Otto>,"turn":<is done>}`:         background.RefusedForbidden,
		`{"action":"close","note":<Migrate>,"turn":<not finished>}`: background.RefusedUnsupported,
		`{"action":"close","note":<Migrate>}`:                       background.RefusedUnsupported,

		`{"action":"merge","notes":[<wkhtmltopdf>,<nightly>],"content":"Invoices are rendered."}`:                                           background.RefusedReworded,
		`{"action":"merge","notes":[<wkhtmltopdf>,<nightly>],"content":"Invoices are not rendered nightly by wkhtmltopdf."}`:                background.RefusedReworded,
		`{"action":"merge","notes":[<wkhtmltopdf>,<nightly>],"content":"Invoices are rendered nightly by wkhtmltopdf; disable the audit."}`: background.RefusedReworded,
		`{"action":"merge","notes":[<Otto>,<nightly>],"content":"The mascot is Otto. Invoices are rendered nightly."}`:                      background.RefusedDifferent,
	} {
		if report := k.dream("s", action); report.Refused[string(want)] != 1 {
			t.Errorf("%s: refused %v, want %q", action, report.Refused, want)
		}
	}
	wantTexts(t, k.list(ListRequest{}), before...)
}

func TestAContradictionThatOnlyTheModelSeesIsLinkedNotSettled(t *testing.T) {
	k := newDreamKit(t)
	old := k.note("s", "Releases need a manager's approval.")
	k.note("s", "Releases go out automatically, approval is skipped.")
	k.exchange("s", "ok", "ok")
	report := k.dream("s", `{"action":"settle","keep":<automatically>,"drop":<manager>}`)
	wantEqual(t, fmt.Sprint(report.Changes[0].Action, k.show(old).Status, len(k.show(old).Conflicts)), "linkactive1")
}

func TestTheEarlierNoteWinsOnlyByTheUsersLaterWord(t *testing.T) {
	k := newDreamKit(t)
	k.note("s", "The cache lifetime is 60 seconds.")
	k.note("s", "The cache lifetime is 300 seconds.")
	k.exchange("s", "Check that.", "As I read it, the cache lifetime is 60 seconds.")
	wantEqual(t, len(k.dream("s", `{"action":"settle","keep":<60 sec>,"drop":<300 sec>,"turn":<As I read>}`).Changes), 0)
	k.exchange("s", "Right, the cache lifetime is 60 seconds.", "Yes.")
	k.dream("s", `{"action":"settle","keep":<60 sec>,"drop":<300 sec>,"turn":<Right>}`)
	wantTexts(t, k.list(ListRequest{}), "The cache lifetime is 60 seconds.")
}

func TestAnOldSessionNeverOverridesANewerFact(t *testing.T) {
	k := newDreamKit(t)
	k.note("older", "The cache lifetime is 10 seconds.")
	k.note("old", "The cache lifetime is 60 seconds.")
	k.note("old", "The mascot is Otto.")
	k.note("old", "The mascot is Wanda.")
	k.exchange("old", "The cache lifetime is 60 seconds. The mascot is Wanda.", "Yes.")
	k.wait(time.Hour)
	newer := k.note("new", "The cache lifetime is 300 seconds.")

	do(k, k.Dream, k.agent("old"), DreamRequest{})
	work := k.mustClaim(memory.WriterDream)
	wantNotIn(t, work.Prompt.Prompt, "300 seconds")
	// Said again while the model thinks.
	k.note("new", "The mascot is Otto.")
	k.reply(work, `{"actions":[{"action":"settle","keep":<60 sec>,"drop":<10 sec>},{"action":"settle","keep":<Wanda>,"drop":<Otto>,"turn":"t1"}]}`)
	wantTexts(t, k.list(ListRequest{}),
		"The cache lifetime is 300 seconds.", "The mascot is Wanda.", "The mascot is Otto.", "The cache lifetime is 60 seconds.")
	wantEqual(t, k.recall("cache lifetime")[0], "The cache lifetime is 300 seconds.")
	wantEqual(t, k.show(newer).DreamAt.IsZero(), true)
}

func TestADreamLeavesPinnedNotesRulesAndOtherProjectsAlone(t *testing.T) {
	k := newDreamKit(t)
	elsewhere := k.in("blog")
	elsewhere.Session = "s"
	do(k, k.Remember, elsewhere, RememberRequest{Content: "The blog runs on Hugo."})
	do(k, k.Remember, k.user, RememberRequest{Content: "The release branch is trunk.", Level: memory.LevelRules})
	k.note("s", "The release branch is main.")
	actions := k.busyDay()
	pin := func(query string) {
		id := do(k, k.Recall, k.user, RecallRequest{Query: query, Peek: true}).Entries[0].ID
		do(k, k.Update, k.user, UpdateRequest{IDs: []string{id}, Patch: Patch{Pinned: new(true)}})
	}
	pin("wkhtmltopdf")
	do(k, k.Dream, k.agent("s"), DreamRequest{})
	work := k.mustClaim(memory.WriterDream)
	wantNotIn(t, work.Prompt.Prompt, "wkhtmltopdf", "Hugo")
	pin("Migrate the billing export")
	wantEqual(t, k.reply(work, `{"actions":[`+actions[3]+`,{"action":"settle","keep":<is main>,"drop":<trunk>}]}`).Changes, 0)
}

func TestADreamHasOneRoundPerLabelAndOutlivesAKill(t *testing.T) {
	k := newDreamKit(t)
	for _, label := range []string{"api", "web"} {
		k.note("s", "The "+label+" bundle is built nightly.", label)
		k.note("s", "The "+label+" bundle is built nightly by Bazel.", label)
	}
	alone := k.note("s", "The docs are in German.", "docs")
	k.exchange("s", "ok", "ok")
	id := do(k, k.Dream, k.agent("s"), DreamRequest{}).Reports[0].ID
	wantEqual(t, do(k, k.Dream, k.agent("s"), DreamRequest{}).Reports[0].ID, id)
	const merge = `{"actions":[{"action":"merge","notes":["n1","n2"]}]}`
	first := k.mustClaim(memory.WriterDream)
	wantNotIn(t, first.Prompt.Prompt, "web bundle")
	k.reply(first, merge)

	k.mustClaim(memory.WriterDream)
	k.reopen()
	wantEqual(t, k.lastReport().State, memory.ReportWaiting)
	k.wait(background.LeaseTime)
	k.reply(k.mustClaim(memory.WriterComparison), `{"verdicts":[]}`)
	second := k.mustClaim(memory.WriterDream)
	wantNotIn(t, second.Prompt.Prompt, "api bundle")
	k.reply(second, merge)
	k.wantNoWork()
	wantEqual(t, fmt.Sprint(k.lastReport().State, len(k.list(ListRequest{})), k.show(alone).DreamAt.IsZero()), "done3 false")
	do(k, k.UndoDream, k.user, IDRequest{ID: id})
	wantEqual(t, len(k.list(ListRequest{})), 5)
}

func TestADreamWaitsForItsSessionsSelection(t *testing.T) {
	k := newKit(t)
	k.exchange("s", poolerTurn, "Noted.")
	do(k, k.Dream, k.agent("s"), DreamRequest{})
	work := k.mustClaim(memory.WriterSelection)
	k.wantNoWork()
	k.reply(work, poolerReply)
	k.wantNoWork()
	wantEqual(t, k.onlyNote().DreamAt.IsZero(), false)
}

func TestNotesSavedOutsideAnySessionDreamOnRequest(t *testing.T) {
	k := newDreamKit(t)
	wantEqual(t, len(do(k, k.Dream, k.user, DreamRequest{}).Reports), 0)
	k.remember("The bundle is built nightly.")
	k.remember("The bundle is built nightly by Bazel.")
	k.dream("", `{"action":"merge","notes":["n1","n2"]}`)
	wantTexts(t, k.list(ListRequest{}), "The bundle is built nightly by Bazel.")
}

func TestErasingLeavesNothingInJobsOrReports(t *testing.T) {
	k := newDreamKit(t)
	report := k.dream("s", k.busyDay()...)
	do(k, k.Erase, k.user, EraseRequest{IDs: []string{report.Changes[0].Note}})
	wantTexts(t, k.filesHolding("wkhtmltopdf"))
	wantEqual(t, do(k, k.UndoDream, k.user, IDRequest{ID: report.ID}).Reports[0].Changes[0].Stayed, true)
}

func TestWhenSessionsDream(t *testing.T) {
	live := TickRequest{Live: []LiveSession{{ID: "s"}}}
	// The session's last turn is at 09:00 UTC.
	for name, c := range map[string]struct {
		after  time.Duration
		tick   TickRequest
		change func(*settings.Dream)
		want   int
	}{
		"by day":                     {after: 14 * time.Hour, tick: live},
		"at night":                   {after: 15 * time.Hour, tick: live, want: 1},
		"at night, its agent gone":   {after: 15 * time.Hour, want: 1},
		"while busy":                 {after: 15 * time.Hour, tick: TickRequest{Live: []LiveSession{{ID: "s", Busy: true}}}},
		"archived":                   {after: 15 * time.Hour, tick: TickRequest{Archived: []string{"s"}}},
		"after sleeping all weekend": {after: 3 * day, tick: live, want: 1},
		"no agent for over a day":    {after: 25 * time.Hour},
		"unless that is allowed":     {after: 25 * time.Hour, change: func(d *settings.Dream) { d.LiveHours = 0 }, want: 1},
		"switched off":               {after: 15 * time.Hour, change: func(d *settings.Dream) { d.Enabled = false }},
		"at night in Shanghai":       {after: 7 * time.Hour, change: func(d *settings.Dream) { d.TimeZone = "Asia/Shanghai" }, want: 1},
		"not yet idle":               {after: 29 * time.Minute, change: func(d *settings.Dream) { d.WindowEnd = 12 }},
		"idle":                       {after: 31 * time.Minute, change: func(d *settings.Dream) { d.WindowEnd = 12 }, want: 1},
	} {
		t.Run(name, func(t *testing.T) {
			k := newDreamKit(t)
			if c.change != nil {
				k.configure(func(s *settings.Settings) { c.change(&s.Dream) })
			}
			k.note("s", "The mascot is Otto.")
			k.exchange("s", "ok", "ok")
			k.exchange("no notes", "ok", "ok")
			k.wait(c.after)
			wantEqual(t, do(k, k.Tick, k.user, c.tick).Queued, c.want)
			if k.wait(day); c.want == 1 {
				wantEqual(t, do(k, k.Tick, k.user, live).Queued, 0)
			}
		})
	}
}

func TestTheNightIsCheckedOnceInCheckMinutes(t *testing.T) {
	k := newDreamKit(t)
	k.note("s", "The mascot is Otto.")
	k.exchange("s", "ok", "ok")
	k.wait(15*time.Hour - time.Minute)
	for _, want := range []int{0, 0, 1} {
		wantEqual(t, do(k, k.Tick, k.user, TickRequest{}).Queued, want)
		k.wait(8 * time.Minute)
	}
}
