package engine

import (
	"fmt"
	"math"
	"testing"

	"bowhead/internal/memory"
	"bowhead/internal/settings"
)

func TestOnlyUseKeepsANoteFresh(t *testing.T) {
	k := newKit(t)
	k.configure(func(s *settings.Settings) { s.HalfLifeDays = 10 })
	recalled, peeked := k.remember("The tram stops at Elm Street."), k.remember("The bakery opens at five.")
	injected, confirmed := k.remember("The harbour crane is orange."), k.remember("Parking is free on Sundays.")
	pinned := do(k, k.Remember, k.user, RememberRequest{Content: "Rent is due monthly.", Pinned: true}).ID
	rule := do(k, k.Remember, k.user, RememberRequest{Content: "Lock the door.", Level: memory.LevelRules}).ID

	k.wait(10 * day)
	do(k, k.Recall, k.user, RecallRequest{Query: "tram"})
	k.recall("bakery")
	wantIn(t, k.prompt("s", "Which colour is the harbour crane?").Text, "orange")
	do(k, k.Update, k.user, UpdateRequest{IDs: []string{confirmed}, Patch: Patch{Verdict: memory.VerdictConfirmed}})
	k.reopen()
	k.wait(10 * day)

	for id, want := range map[string]float64{recalled: 0.5, confirmed: 0.5, peeked: 0.25, injected: 0.25, pinned: 1, rule: 1} {
		if got := k.show(id); math.Abs(got.Freshness-want) > 0.001 {
			t.Errorf("%q has freshness %.3f, want %.3f", got.Content, got.Freshness, want)
		}
	}
	k.wait(3000 * day)
	wantTexts(t, k.recall("bakery"), "The bakery opens at five.")
}

func TestTheTrashHoldsForThirtyDays(t *testing.T) {
	k := newKit(t)
	k.say("s", "The safe combination hint is lighthouse.")
	early, late := k.remember("The safe combination hint is lighthouse."), k.remember("The spare key is under the fern.")
	do(k, k.Forget, k.user, ForgetRequest{IDs: []string{early}})
	k.wait(2 * day)
	do(k, k.Forget, k.user, ForgetRequest{IDs: []string{late}})
	wantTexts(t, k.recall("spare key"))
	wantTexts(t, k.recall("safe combination"))

	k.wait(29 * day)
	must(t, k.Upkeep(t.Context()))
	refused(k, memory.NotFound, k.Restore, k.user, IDsRequest{IDs: []string{early}})
	wantTexts(t, k.recall("safe combination"))
	do(k, k.Restore, k.user, IDsRequest{IDs: []string{late}})
	wantTexts(t, k.recall("spare key"), "The spare key is under the fern.")
}

func TestNothingIsPurgedUnderAPretendClock(t *testing.T) {
	k := newKit(t)
	id := k.remember("The spare key is under the fern.")
	do(k, k.Forget, k.user, ForgetRequest{IDs: []string{id}})
	k.reopenAs(func(c *Config) { c.Now = c.Clock().Add(400 * day) })
	must(t, k.Upkeep(t.Context()))
	do(k, k.Restore, k.user, IDsRequest{IDs: []string{id}})
}

func TestAYearOfDailyUseLevelsOffAtTheCaps(t *testing.T) {
	const maxNotes, maxTurns, maxRecords = 40, 100, 30
	k := newKit(t)
	k.configure(func(s *settings.Settings) { s.MaxNotes, s.MaxTurns, s.MaxRecords = maxNotes, maxTurns, maxRecords })
	pinned := do(k, k.Remember, k.user, RememberRequest{Content: "Releases need two approvals.", Pinned: true}).ID
	oftenUsed, unused := k.remember("The wiki lives on the intranet."), k.remember("The plotter takes cyan ink.")
	for n := range 365 {
		k.wait(day)
		session := fmt.Sprint("day", n)
		do(k, k.Capture, k.agent(session), CaptureRequest{Turns: []CapturedTurn{
			{Speaker: memory.SpeakerUser, Text: fmt.Sprintf("Look into ticket OPS-%d.", n)},
			{Speaker: memory.SpeakerAssistant, Text: "That is fixed."},
		}})
		k.remember(fmt.Sprintf("Ticket OPS-%d was closed.", n))
		query := fmt.Sprint("OPS-", n)
		if n%20 == 0 {
			query = "wiki"
		}
		do(k, k.Recall, k.user, RecallRequest{Query: query, Limit: 1})
		must(t, k.gate.Flush(t.Context()))
		must(t, k.Upkeep(t.Context()))
		if status := do(k, k.Status, k.user, None{}); n >= 60 && (status.Notes[memory.StatusActive] != maxNotes || status.Turns != maxTurns) {
			t.Fatalf("day %d has %v and %d turns", n, status.Notes, status.Turns)
		}
	}
	for id, want := range map[string]memory.Status{pinned: memory.StatusActive, oftenUsed: memory.StatusActive, unused: memory.StatusArchived} {
		if got := k.show(id); got.Status != want {
			t.Errorf("%q is %s, want %s", got.Content, got.Status, want)
		}
	}
	if records := do(k, k.Records, k.user, RecordsRequest{Limit: 1000}).Records; len(records) != maxRecords {
		t.Errorf("%d recall records are kept", len(records))
	}
}
