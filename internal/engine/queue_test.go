package engine

import (
	"encoding/json"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"bowhead/internal/background"
	"bowhead/internal/dream"
	"bowhead/internal/memory"
	"bowhead/internal/settings"
)

// exchange captures a prompt, the answer, and the end of the turn.
func (k *kit) exchange(session, prompt, answer string, steps ...string) {
	k.t.Helper()
	do(k, k.Capture, k.agent(session), CaptureRequest{End: &TurnEnd{Steps: steps}, Turns: []CapturedTurn{
		{Speaker: memory.SpeakerUser, Text: prompt, At: k.gate.Now()}, {Speaker: memory.SpeakerAssistant, Text: answer, At: k.gate.Now()},
	}})
}

func (k *kit) claim() *Work {
	k.t.Helper()
	return do(k, k.Claim, k.user, None{}).Work
}

func (k *kit) mustClaim(kind memory.Writer) *Work {
	k.t.Helper()
	work := k.claim()
	if work == nil || work.Kind != kind {
		k.t.Fatalf("claimed %+v, want a %s", work, kind)
	}
	return work
}

func (k *kit) wantNoWork() {
	k.t.Helper()
	if work := k.claim(); work != nil {
		k.t.Fatalf("claimed a %s: %s", work.Kind, work.Prompt.Prompt)
	}
}

// reply finishes a call. In the reply, <text> stands for the id of the note, or else the turn, that holds the text.
func (k *kit) reply(work *Work, reply string) Finished {
	k.t.Helper()
	var shown struct{ Remembered, Conversation []dream.Turn }
	must(k.t, json.NewDecoder(strings.NewReader(work.Prompt.Prompt)).Decode(&shown))
	parts := strings.Split(strings.ReplaceAll(reply, ">", "<"), "<")
	for i := 1; i < len(parts); i += 2 {
		text, among := parts[i], append(shown.Remembered, shown.Conversation...)
		if said, isTurn := strings.CutPrefix(text, "turn:"); isTurn {
			text, among = said, shown.Conversation
		}
		parts[i] = ""
		for _, item := range among {
			if parts[i] == "" && strings.Contains(item.Text, text) {
				parts[i] = `"` + item.ID + `"`
			}
		}
		if parts[i] == "" {
			k.t.Fatalf("the prompt lacks %q:\n%s", text, work.Prompt.Prompt)
		}
	}
	return do(k, k.Finish, k.user, FinishRequest{ID: work.ID, Reply: strings.Join(parts, ""), Tokens: 100})
}

func (k *kit) lastReport() Report {
	k.t.Helper()
	found := do(k, k.Dreams, k.user, DreamsRequest{AllProjects: true}).Reports
	if len(found) == 0 {
		k.t.Fatal("there is no report")
	}
	return found[0]
}

func (k *kit) background() Background { return do(k, k.Status, k.user, None{}).Background }

func wantEqual[T comparable](t testing.TB, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("got %v, want %v", got, want)
	}
}

const (
	poolerTurn  = "The connection pooler is pgbouncer."
	poolerReply = `{"notes":[{"turn":"t1","content":"The connection pooler is pgbouncer."}]}`
)

// eager returns k with a selection after every turn.
func eager(k *kit) *kit {
	k.configure(func(s *settings.Settings) { s.SelectTurns = 1 })
	return k
}

func TestALeaseKeepsOthersOffUntilItEnds(t *testing.T) {
	k := eager(newKit(t))
	k.exchange("s", poolerTurn, "Noted.")
	first := k.mustClaim(memory.WriterSelection)
	k.reopen()
	k.wantNoWork()

	k.wait(background.LeaseTime)
	second := k.mustClaim(memory.WriterSelection)
	wantEqual(t, k.reply(first, poolerReply), Finished{Late: true})
	do(k, k.Release, k.user, IDRequest{ID: first.ID})
	k.wantNoWork()
	wantEqual(t, k.reply(second, poolerReply), Finished{Changes: 1})
	wantEqual(t, k.reply(second, poolerReply), Finished{Late: true})
	wantTexts(t, k.list(ListRequest{}), poolerTurn)
	wantEqual(t, k.background().Waiting, 0)
}

func TestRacingWorkersGetEachJobOnce(t *testing.T) {
	k := eager(newKit(t))
	for i := range 12 {
		k.exchange(fmt.Sprint("s", i), poolerTurn, "Noted.")
	}
	sessions := make(chan string, 100)
	var workers sync.WaitGroup
	for range 4 {
		workers.Go(func() {
			for {
				claimed, err := k.Claim(t.Context(), k.user, None{})
				if err != nil {
					t.Error(err)
				}
				if claimed.Work == nil {
					return
				}
				sessions <- claimed.Work.Session
			}
		})
	}
	workers.Wait()
	close(sessions)
	seen := map[string]int{}
	for session := range sessions {
		seen[session]++
		wantEqual(t, seen[session], 1)
	}
	wantEqual(t, len(seen), 12)
}

func TestAUselessCallChangesNothingAndIsRetriedWithinBounds(t *testing.T) {
	k := eager(newKit(t))
	for name, outcome := range map[string]FinishRequest{
		"empty":     {Reply: " \n"},
		"prose":     {Reply: "The pooler is pgbouncer, I would keep that."},
		"cut off":   {Reply: strings.TrimSuffix(poolerReply, "]}")},
		"truncated": {Reply: poolerReply, Truncated: true},
		"time-out":  {Reply: poolerReply, Error: "the operation timed out"},
		"429":       {Error: "RATE_LIMIT: slow down", Refused: true},
	} {
		k.exchange(name, poolerTurn, "Noted.")
		for range background.MaxAttempts {
			outcome.ID = k.mustClaim(memory.WriterSelection).ID
			if do(k, k.Finish, k.user, outcome).Failure == "" {
				t.Fatalf("%s: no failure was reported", name)
			}
			k.wantNoWork()
			k.wait(4 * time.Hour)
		}
		k.wantNoWork()
		wantTexts(t, k.list(ListRequest{}))
		wantEqual(t, k.lastReport().State, memory.ReportFailed)
		wantIn(t, do(k, k.Status, k.user, None{}).Problem.Message, "selection: the ", outcome.Error)
	}
}

func TestARetryWaitsAsLongAsTheServerAsks(t *testing.T) {
	k := eager(newKit(t))
	k.exchange("s", poolerTurn, "Noted.")
	do(k, k.Finish, k.user, FinishRequest{ID: k.claim().ID, Error: "429", Refused: true, RetryAfterSeconds: 3600})
	wantEqual(t, k.background().TokensToday, 0)
	k.wait(59 * time.Minute)
	k.wantNoWork()
	k.wait(time.Minute)
	k.reply(k.mustClaim(memory.WriterSelection), poolerReply)
	report := k.lastReport()
	wantEqual(t, fmt.Sprint(report.State, report.Failure, len(report.Changes)), "done1")
}

func TestWorkersThatDieOrGiveBackAreBoundedToo(t *testing.T) {
	k := eager(newKit(t))
	k.exchange("killed", poolerTurn, "Noted.")
	for range background.MaxAttempts {
		k.mustClaim(memory.WriterSelection)
		k.wait(background.LeaseTime)
	}
	k.wantNoWork()
	k.exchange("exits", poolerTurn, "Noted.")
	for range background.MaxTries {
		do(k, k.Release, k.user, IDRequest{ID: k.mustClaim(memory.WriterSelection).ID})
	}
	k.wantNoWork()
	wantEqual(t, k.background().Waiting, 0)
	wantEqual(t, k.lastReport().Failure, "the model never answered")
}

func TestTheDailyBudgetIsNeverExceeded(t *testing.T) {
	k := eager(newKit(t))
	k.configure(func(s *settings.Settings) { s.DailyTokens, s.TimeZone = 4500, "Asia/Shanghai" })
	for _, session := range []string{"a", "b", "c"} {
		k.exchange(session, poolerTurn, "Noted.")
	}
	// Calls under way count at their most.
	a, b := k.mustClaim(memory.WriterSelection), k.mustClaim(memory.WriterSelection)
	wantEqual(t, do(k, k.Claim, k.user, None{}), Claimed{OverBudget: true})
	for _, work := range []*Work{a, b} {
		do(k, k.Finish, k.user, FinishRequest{ID: work.ID, Reply: "{}", Tokens: 1500})
	}
	k.wantNoWork()
	wantEqual(t, k.background().String(), "3000 of 4500 tokens spent today; 1 waiting")

	// What takes no model goes on.
	k.exchange("d", "Remember that the staging host is kestrel.", "Noted.")
	wantTexts(t, k.list(ListRequest{}), "The staging host is kestrel.")

	k.wait(7 * time.Hour) // Midnight in Shanghai.
	k.reply(k.mustClaim(memory.WriterSelection), "{}")
	wantEqual(t, fmt.Sprint(k.background().Days), "[{2026-03-02 3000 2} {2026-03-03 100 1}]")
}

func TestTheQueueOfAUserWithNoModelStaysBounded(t *testing.T) {
	k := eager(newKit(t))
	for i := range 40 {
		k.exchange(fmt.Sprint("s", i), poolerTurn, "Noted.")
		k.wait(day)
	}
	wantEqual(t, k.background().Waiting, 14)
}

func TestNothingIsSentOnceItIsForgottenErasedOrSwitchedOff(t *testing.T) {
	k := eager(newKit(t))
	k.exchange("off", poolerTurn, "Noted.")
	person := k.agent("off")
	person.Writer = memory.WriterUser
	do(k, k.Switch, person, SwitchRequest{On: false})
	k.wantNoWork()

	k.exchange("s", "The vault is called zanzibar.", "Noted.")
	work := k.mustClaim(memory.WriterSelection)
	turn := do(k, k.Recall, k.user, RecallRequest{Query: "zanzibar", Peek: true}).Entries[0].ID
	do(k, k.Erase, k.user, EraseRequest{IDs: []string{turn}})
	wantEqual(t, k.reply(work, `{"notes":[{"turn":"t1","content":"The vault is called zanzibar."}]}`).Changes, 0)
	wantTexts(t, k.filesHolding("zanzibar"))
}

func TestAModelCannotWorkTheQueue(t *testing.T) {
	k := newKit(t)
	refused(k, memory.Forbidden, k.Claim, k.agent("s"), None{})
	refused(k, memory.Forbidden, k.Finish, k.agent("s"), FinishRequest{ID: "x.1"})
	refused(k, memory.Forbidden, k.Tick, k.agent("s"), TickRequest{})
	refused(k, memory.Forbidden, k.Dreams, k.agent("s"), DreamsRequest{})
	refused(k, memory.Forbidden, k.UndoDream, k.agent("s"), IDRequest{ID: "x"})
	refused(k, memory.Forbidden, k.Dream, k.agent("s"), DreamRequest{Session: "other"})
}

func TestEachAccountHasItsOwnQueueOnPostgreSQL(t *testing.T) {
	k := eager(newPostgresKit(t))
	ana, bo := k.user, k.user
	ana.Account, bo.Account = "ana", "bo"
	for _, name := range []string{"ana", "bo"} {
		do(k, k.AddAccount, k.user, AddAccountRequest{Name: name})
	}
	k.user = ana
	k.exchange("s", poolerTurn, "Noted.")
	wantEqual(t, do(k, k.Claim, bo, None{}), Claimed{})
	work := k.mustClaim(memory.WriterSelection)
	wantEqual(t, do(k, k.Finish, bo, FinishRequest{ID: work.ID, Reply: poolerReply}), Finished{Late: true})
	k.reply(work, poolerReply)
	k.note("s", "The connection pooler is pgbouncer, in transaction mode.")
	k.exchange("s", "ok", "ok")
	k.dream("s", `{"action":"merge","notes":[<pgbouncer.>,<transaction>]}`)
	wantEqual(t, len(k.list(ListRequest{})), 1)
	wantEqual(t, k.background().TokensToday, 200)

	wantEqual(t, do(k, k.Status, bo, None{}).Background.TokensToday, 0)
	wantEqual(t, len(do(k, k.Dreams, bo, DreamsRequest{AllProjects: true}).Reports), 0)
	refused(k, memory.NotFound, k.UndoDream, bo, IDRequest{ID: k.lastReport().ID})
	do(k, k.UndoDream, ana, IDRequest{ID: k.lastReport().ID})
	wantEqual(t, len(k.list(ListRequest{})), 2)
}
