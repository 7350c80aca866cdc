package engine

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"bowhead/internal/background"
	"bowhead/internal/episode"
	"bowhead/internal/memory"
)

const (
	onHeroku = "We deploy the shop to Heroku."
	onRender = "We moved the shop off Heroku, to Render."
)

// compare answers the next comparison with a verdict for each pair.
func (k *kit) compare(verdicts ...string) {
	k.t.Helper()
	k.wait(time.Minute)
	for i, verdict := range verdicts {
		verdicts[i] = fmt.Sprintf(`{"pair":"p%d","verdict":%q}`, i+1, verdict)
	}
	k.reply(k.mustClaim(memory.WriterComparison), `{"verdicts":[`+strings.Join(verdicts, ",")+`]}`)
}

func (k *kit) review() Review { return do(k, k.Review, k.user, ReviewRequest{}) }

func TestUntilAPairIsJudgedAHitOnTheOlderBringsTheNewer(t *testing.T) {
	for verdict, want := range map[string][]string{"unsure": {onRender, onHeroku}, "both": {onHeroku}, "replaces": {onRender}} {
		k := newKit(t)
		old := k.remember(onHeroku)
		saved := do(k, k.Remember, k.user, RememberRequest{Content: onRender})
		wantTexts(t, saved.Close, old)
		wantTexts(t, append(saved.Superseded, saved.Conflicts...))
		wantTexts(t, k.recall("deploy"), onRender, onHeroku)
		k.compare(verdict)
		wantTexts(t, k.recall("deploy"), want...)
		k.wait(day)
		k.wantNoWork()
	}
}

func TestAModelsReplacementIsListedAndUndoable(t *testing.T) {
	for name, undo := range map[string]func(k *kit, id string){
		"reject":    func(k *kit, id string) { do(k, k.Decide, k.user, DecideRequest{IDs: []string{id}}) },
		"reinstate": func(k *kit, id string) { do(k, k.Reinstate, k.user, ReinstateRequest{IDs: []string{id}}) },
		"undo":      func(k *kit, _ string) { do(k, k.UndoDream, k.user, IDRequest{ID: k.lastReport().ID}) },
	} {
		t.Run(name, func(t *testing.T) {
			k := newKit(t)
			old, later := k.remember(onHeroku), k.remember(onRender)
			k.compare("replaces")
			listed := k.review().Replaced
			wantEqual(t, fmt.Sprint(len(listed), listed[0].Earlier.ID, listed[0].Later.ID), fmt.Sprint(1, old, later))
			undo(k, old)
			wantTexts(t, k.list(ListRequest{}), onRender, onHeroku)
			wantEqual(t, len(k.review().Replaced)+len(k.review().Writes), 0)
		})
	}
}

func TestAModelOnlyLinksAPinnedNoteOrARule(t *testing.T) {
	for _, req := range []RememberRequest{{Content: onHeroku, Pinned: true}, {Content: onHeroku, Level: memory.LevelRules}} {
		k := newKit(t)
		old := do(k, k.Remember, k.user, req).ID
		later := k.remember(onRender)
		k.compare("replaces")
		wantEqual(t, k.show(old).Status, memory.StatusActive)
		wantTexts(t, k.show(old).Conflicts, later)
	}
}

func TestManyPairsShareAFewCalls(t *testing.T) {
	k := newKit(t)
	for i := range 15 {
		caller := k.user
		caller.Place.Package = fmt.Sprint("service", i)
		do(k, k.Remember, caller, RememberRequest{Content: fmt.Sprintf("svc%d deploys to Heroku.", i)})
		do(k, k.Remember, caller, RememberRequest{Content: fmt.Sprintf("svc%d moved off Heroku.", i)})
	}
	wantEqual(t, k.background().Waiting, 1)
	k.compare("replaces")
	k.compare("both", "replaces", "unsure", "replaces")
	k.wantNoWork()
	wantEqual(t, fmt.Sprint(len(k.review().Replaced), k.lastReport().Refused), fmt.Sprint(2, map[background.Refusal]int{background.RefusedUnknown: 1}))
}

func TestLetterCaseInCodeMakesAnotherNote(t *testing.T) {
	k := newKit(t)
	k.remember("Dates are written as YYYY-MM-DD.")
	wantEqual(t, do(k, k.Remember, k.user, RememberRequest{Content: "Dates are written as yyyy-MM-dd."}).Merged, false)
	wantEqual(t, do(k, k.Remember, k.user, RememberRequest{Content: "dates are written as YYYY-MM-DD"}).Merged, true)
}

func TestAnEchoConfirmsNothing(t *testing.T) {
	k := eager(newKit(t))
	id := k.remember(poolerTurn)
	k.wait(30 * day)
	wantIn(t, k.prompt("s", "Which connection pooler is it?").Text, "pgbouncer")
	wantEqual(t, do(k, k.Remember, k.agent("s"), RememberRequest{Content: poolerTurn}).Echo, true)
	k.exchange("s", "Tell me which pooler we have.", poolerTurn)
	wantEqual(t, k.selected(poolerTurn, poolerTurn, "fact"), background.RefusedKnown)
	wantEqual(t, k.show(id).ConfirmedAt.IsZero(), true)

	// Nor does it bring back what has been replaced since.
	k.remember("The connection pooler is now PgCat.")
	do(k, k.Forget, k.user, ForgetRequest{IDs: []string{id}})
	k.exchange("s", "Say it again.", poolerTurn)
	wantEqual(t, k.selected(poolerTurn, poolerTurn, "fact"), background.RefusedWithdrawn)
}

func TestADateInTheFutureOutranksNothing(t *testing.T) {
	k := newKit(t)
	k.wait(400 * day)
	k.remember("The upload limit is 20 MB.")
	k.wait(-400 * day)
	wantIn(t, k.prompt("s", "What is the upload limit?").Text, "20 MB")
	wantEqual(t, k.prompt("s", "What is the upload limit?").Text, "")
	k.remember("The upload limit is 50 MB.")
	wantTexts(t, k.recall("upload limit 20"), "The upload limit is 50 MB.", "The upload limit is 20 MB.")
	k.exchange("s", "Remember that the upload limit is now 80 MB.", "Noted.")
	wantTexts(t, k.list(ListRequest{}), "The upload limit is now 80 MB.")
}

func TestEachPackagesNoteComesFirstAtHome(t *testing.T) {
	k := newKit(t)
	notes := map[string]string{"web": "The test command is `vitest run`.", "api": "The test command is now `make check`."}
	for _, name := range []string{"web", "api"} {
		k.user.Place.Package = name
		saved := do(k, k.Remember, k.user, RememberRequest{Content: notes[name], Level: memory.LevelRules, Key: "tests"})
		wantEqual(t, len(saved.Related), 0)
	}
	for name, other := range map[string]string{"web": "api", "api": "web"} {
		k.user.Place.Package = name
		found := do(k, k.Recall, k.user, RecallRequest{Query: "test command"}).Entries
		wantTexts(t, contents(found), notes[name], notes[other])
		wantTexts(t, append(found[0].Notices, found[1].Notices...), "Said in "+other+"/.")
		wantTexts(t, contents(k.prompt(name, "hello").Entries), notes[name], notes[other])
	}
}

func TestARuleLeavesWithItsBranchUnlessThatWasMerged(t *testing.T) {
	const rule, line = "From now on, write resolvers in GraphQL.", "export const resolvers = buildResolvers(schema, loaders)"
	for _, merged := range []bool{false, true} {
		k := newKit(t)
		k.user.Place.Branch = "graphql"
		do(k, k.Capture, k.agent("s"), CaptureRequest{End: &TurnEnd{}, Turns: []CapturedTurn{
			{Speaker: memory.SpeakerUser, Text: rule},
			{Speaker: memory.SpeakerAssistant, Text: "Done.", Calls: []episode.Call{{Kind: episode.Edit, Path: "api.js", Text: line}}},
		}})
		k.user.Place.Branch = "main"
		if merged {
			must(t, os.WriteFile(filepath.Join(k.root, "api.js"), []byte(line), 0o600))
			k.exchange("next", "hello", "Hello.")
			must(t, os.Remove(filepath.Join(k.root, "api.js")))
		}
		opens := func(session string) bool { return strings.Contains(k.prompt(session, "Rename the footer.").Text, rule) }
		wantEqual(t, opens("a"), merged)
		listed := k.review().Abandoned
		wantEqual(t, len(listed) == 0, merged)
		if !merged {
			wantIn(t, listed[0].Notices[0], "graphql", "abandoned")
			do(k, k.Decide, k.user, DecideRequest{IDs: []string{listed[0].ID}, Approve: true})
			wantEqual(t, opens("b"), true)
		}
	}
}

func TestASessionHearsOfADecisionAndOfItsUndoing(t *testing.T) {
	k := newKit(t)
	kept, lost := k.remember("The API port is 8080."), k.remember("The API port is 9090.")
	wantIn(t, k.prompt("s", "What is the API port?").Text, lost+", which wins")
	do(k, k.Settle, k.user, SettleRequest{Keep: kept, Other: lost})
	wantIn(t, k.prompt("s", "go on").Text, "8080", "Replaces "+lost)
	wantEqual(t, k.prompt("s", "go on").Text, "")

	do(k, k.Reinstate, k.user, ReinstateRequest{IDs: []string{lost}})
	wantEqual(t, k.review().Conflicts[0].Later.ID, lost)
	wantIn(t, k.prompt("s", "go on").Text, "9090", "Holds again")
	wantEqual(t, k.prompt("s", "go on").Text, "")
	k.wait(day)
	k.wantNoWork()
}

func TestAMergeThatWasUndoneIsRetractedAndNotRedone(t *testing.T) {
	k := newDreamKit(t)
	merge := k.busyDay()[0]
	report := k.dream("s", merge)
	merged := report.Changes[0].Note
	wantIn(t, k.prompt("other", "How are invoices rendered?").Text, merged)
	do(k, k.UndoDream, k.user, IDRequest{ID: report.ID})
	wantIn(t, k.prompt("other", "go on").Text, "Disregard "+merged)
	wantEqual(t, k.dream("s", merge).Refused[string(background.RefusedDecided)], 1)
}

func TestAnUndoThatChangesNothingIsNotUsedUp(t *testing.T) {
	k := newDreamKit(t)
	report := k.dream("s", k.busyDay()[0])
	merged := []string{report.Changes[0].Note}
	do(k, k.Forget, k.user, ForgetRequest{IDs: merged})
	wantEqual(t, do(k, k.UndoDream, k.user, IDRequest{ID: report.ID}).Reports[0].State, memory.ReportDone)
	do(k, k.Restore, k.user, IDsRequest{IDs: merged})
	wantEqual(t, do(k, k.UndoDream, k.user, IDRequest{ID: report.ID}).Reports[0].State, memory.ReportUndone)
	wantIn(t, strings.Join(k.list(ListRequest{}), "\n"), "Invoices are rendered by wkhtmltopdf.")
}

func TestRollingBackKeepsOneHistory(t *testing.T) {
	k := newKit(t)
	texts := []string{"Mail goes through Postmark.", "Sending uses SES.", "We send with Resend."}
	first := k.remember(texts[0])
	k.wait(day)
	during := k.gate.Now()
	var last string
	for _, text := range texts[1:] {
		last = do(k, k.Remember, k.user, RememberRequest{Content: text, Supersedes: []string{first}}).ID
	}
	do(k, k.Reinstate, k.user, ReinstateRequest{IDs: []string{first}, RollBack: new(true)})
	wantTexts(t, k.list(ListRequest{}), texts[0])
	wantTexts(t, k.history(last), append(texts, texts[0])...)
	wantTexts(t, k.recall("SES"), texts[0])
	wantTexts(t, k.recallAsOf("Postmark", during), texts[0])

	// Beside its successor, a version takes its own past along.
	do(k, k.Reinstate, k.user, ReinstateRequest{IDs: []string{last}, RollBack: new(false)})
	wantTexts(t, k.recall("SES"), texts[2])
	wantTexts(t, k.history(first), texts[0])
}

func BenchmarkAPromptOverManyVersions(b *testing.B) {
	for _, versions := range []int{10, 300, 1000} {
		k := newKit(b)
		for i := range versions {
			do(k, k.Remember, k.user, RememberRequest{Content: fmt.Sprintf("The build number is %d.", i), Key: "build"})
		}
		b.Run(fmt.Sprint(versions), func(b *testing.B) {
			for b.Loop() {
				shown := do(k, k.Context, k.user, ContextRequest{Prompt: "What is the build number?", Peek: true})
				wantIn(b, shown.Text, fmt.Sprint("is ", versions-1))
			}
		})
	}
}
