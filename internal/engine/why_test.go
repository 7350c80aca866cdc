package engine

import (
	"fmt"
	"testing"

	"bowhead/internal/memory"
	"bowhead/internal/settings"
)

func TestWhyGivesTheTrueReason(t *testing.T) {
	k := newKit(t)
	k.configure(func(s *settings.Settings) { s.HitTopK = 1 })
	const prompt = "Which port is the staging database on?"
	want := map[string]memory.Miss{
		k.remember("Fonts are self-hosted."): memory.MissNoWord,
		do(k, k.Remember, k.in("blog"), RememberRequest{Content: "The staging database port is 1."}).ID: memory.MissOtherProject,
	}
	for status, miss := range map[memory.Status]memory.Miss{memory.StatusArchived: memory.MissArchived, memory.StatusStale: memory.MissStale} {
		id := k.remember(fmt.Sprintf("The staging database port was %s.", status))
		do(k, k.Update, k.user, UpdateRequest{IDs: []string{id}, Patch: Patch{Status: status}})
		want[id] = miss
	}
	binned := k.remember("A tunnel reaches the staging database port.")
	do(k, k.Forget, k.user, ForgetRequest{IDs: []string{binned}})
	want[binned] = memory.MissTrashed
	want[do(k, k.Remember, k.user, RememberRequest{Content: "Answer briefly.", Level: memory.LevelRules}).ID] = memory.MissInView
	edited := k.remember("Logs are kept for a week.")
	var rivals []string
	for _, team := range []string{"red", "blue", "green", "teal", "pink", "grey", "gold", "plum", "lime"} {
		rivals = append(rivals, do(k, k.Remember, k.user, RememberRequest{Content: "The staging database port is open to " + team + ".", Key: team}).ID)
	}

	refused(k, memory.NotFound, k.Why, k.inSession("s"), WhyRequest{ID: binned})
	k.prompt("s", "Hello.")
	record := k.prompt("s", prompt).Record
	want[k.remember("The staging database port is new.")] = memory.MissLater
	do(k, k.Update, k.user, UpdateRequest{IDs: []string{edited}, Patch: Patch{Content: new("The staging database port is logged.")}})
	want[edited] = memory.MissChanged
	for _, id := range rivals {
		if want[id] = memory.MissLimit; id == record.Shown[0] {
			want[id] = ""
		}
	}
	for id, miss := range want {
		why := do(k, k.Why, k.inSession("s"), WhyRequest{ID: id})
		if byRecord := do(k, k.Why, k.in("blog"), WhyRequest{ID: id, Record: record.ID}); why.Hit.Missed != miss || byRecord.Text != why.Text || why.Query != prompt {
			t.Errorf("%q: got %q (%s), and %s by the record; want %q", why.Entry.Content, why.Hit.Missed, why.Text, byRecord.Text, miss)
		}
		wantNotIn(t, why.Text, ": .")
	}
	wantIn(t, do(k, k.Why, k.user, WhyRequest{ID: edited, Prompt: "How tall are giraffes?"}).Text, "shares no word")
	refused(k, memory.Forbidden, k.Why, k.agent("s"), WhyRequest{ID: binned})
}

// inSession returns the person who has a session.
func (k *kit) inSession(session string) Caller {
	caller := k.user
	caller.Session = session
	return caller
}

func TestNoiseIsNotOfferedAgainForTheLike(t *testing.T) {
	for name, k := range map[string]*kit{"sqlite": newKit(t), "postgres": newPostgresKit(t)} {
		id := k.remember("The staging database is vacuumed by a nightly cron job.")
		var sessions int
		shown := func(prompt string) bool {
			sessions++
			return len(k.prompt(fmt.Sprint(sessions), prompt).Entries) > 0
		}
		record := k.prompt("first", "Is the staging database slow?").Record.ID
		before := do(k, k.Pulse, k.user, None{})
		refused(k, memory.Invalid, k.Rate, k.user, RateRequest{Record: record, ID: id, Rating: "meh"})
		refused(k, memory.Forbidden, k.Rate, k.agent("first"), RateRequest{Record: record, ID: id, Rating: memory.Noise})
		if do(k, k.Pulse, k.user, None{}) != before {
			t.Errorf("%s: the pulse changed with nothing written", name)
		}
		do(k, k.Rate, k.user, RateRequest{Record: record, ID: id, Rating: memory.Noise})
		k.reopen()
		if shown("Restart the Staging database.") || !shown("When does the nightly cron job get the database vacuumed?") {
			t.Errorf("%s: noise came again for the like, or was kept from another question", name)
		}
		if got := do(k, k.Records, k.user, RecordsRequest{Session: "first"}).Ratings[record][id]; got != memory.Noise {
			t.Errorf("%s: the record's rating is %q", name, got)
		}
		do(k, k.Rate, k.user, RateRequest{Record: record, ID: id})
		if !shown("Restart the Staging database.") || do(k, k.Pulse, k.user, None{}) == before {
			t.Errorf("%s: a rating that was taken back still holds, or new records left the pulse alone", name)
		}
	}
}
