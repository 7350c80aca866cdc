package remote

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"bowhead/internal/engine"
	"bowhead/internal/memory"
	"bowhead/internal/queue"
	"bowhead/internal/settings"
)

func TestAPromptGoesAheadOfALongQueue(t *testing.T) {
	k := newKit(t)
	_, err := k.Remember(t.Context(), k.person, engine.RememberRequest{Content: "Never push to main.", Level: memory.LevelRules})
	must(t, err)
	want := []string{"Never push to main."}
	k.network(broken)
	for i := range 3 * shortQueue {
		want = append(want, fmt.Sprintf("Turn %d.", i))
		k.say(want[i+1])
	}
	k.network(working)
	var delegated bool
	config := k.config
	config.Delegate = func() error { delegated = true; return nil }
	k.Client = k.process(config)

	injection, err := k.Context(t.Context(), k.agent, engine.ContextRequest{Prompt: "Ship it."})
	must(t, err)
	k.say("Ship it.")
	must(t, k.Close())
	if !strings.Contains(injection.Text, "Never push") || len(k.stored()) != 1 || !delegated {
		t.Fatalf("the block is %q, the server has %q, and delegated is %t", injection.Text, k.stored(), delegated)
	}
	must(t, k.Deliver(t.Context()))
	wantTexts(t, k.stored(), append(want, "Ship it.")...)
}

func TestAQueuedWriteChangesOnlyWhatItsAuthorCouldSee(t *testing.T) {
	k := newKit(t)
	note := func(caller engine.Caller, content string) string {
		saved, err := k.server.Remember(t.Context(), caller, engine.RememberRequest{Content: content, Tags: []string{"old"}})
		must(t, err)
		return saved.ID
	}
	edit := func(id, content string) engine.UpdateRequest {
		return engine.UpdateRequest{IDs: []string{id}, Patch: engine.Patch{Content: &content}}
	}
	ada, bob := k.person, engine.Caller{Account: "bob", Project: "shop"}
	ada.Account = "ada"
	contested, own := note(ada, "The office is in Lisbon."), note(ada, "The mascot is a heron.")
	_, err := k.server.AddAccount(t.Context(), engine.Caller{}, engine.AddAccountRequest{Name: "bob"})
	must(t, err)
	_, err = k.server.SetMember(t.Context(), ada, engine.SetMemberRequest{Account: "bob", Role: "writer"})
	must(t, err)

	yesterday := k.person
	yesterday.QueuedAt = time.Now().Add(-24 * time.Hour)
	for i, request := range []any{edit(contested, "The office is in Faro."), edit(own, "The mascot is a crane."), edit(own, "The mascot is a stork.")} {
		yesterday.Receipt = fmt.Sprint("edit", i)
		must(t, k.queue.Add("Update", yesterday, request))
	}
	yesterday.Receipt = "forget"
	must(t, k.queue.Add("Forget", yesterday, engine.ForgetRequest{Tag: "old"}))
	_, err = k.server.Update(t.Context(), bob, edit(contested, "The office is in Porto."))
	must(t, err)
	note(bob, "Deploys are on Tuesdays.")

	must(t, k.Deliver(t.Context()))
	for status, want := range map[memory.Status][]string{
		memory.StatusActive:  {"Deploys are on Tuesdays.", "The office is in Porto."},
		memory.StatusTrashed: {"The mascot is a stork."},
	} {
		page, err := k.List(t.Context(), k.person, engine.ListRequest{Statuses: []memory.Status{status}})
		must(t, err)
		var got []string
		for _, entry := range page.Entries.Entries {
			got = append(got, entry.Content)
		}
		wantTexts(t, got, want...)
	}
	if left := k.queued(); len(left) != 1 || !strings.Contains(left[0].Refused, "bob changed "+contested) {
		t.Fatalf("the queue holds %+v", left)
	}
}

func TestAnEraseAfterALogoutReachesTheQueue(t *testing.T) {
	k := newKit(t)
	k.network(broken)
	wantError(t, k.remember("The buyer is Quuxcorp."), engine.ErrQueued)
	_, err := k.Capture(t.Context(), k.agent, engine.CaptureRequest{Turns: []engine.CapturedTurn{
		{Speaker: "user", Text: "Call\nQUUXCORP <today>."}, {Speaker: "user", Text: "The office is in Lisbon."},
	}})
	must(t, err)
	k.say("Its locker is QWV-7731-XK.")
	elsewhere := k.person
	elsewhere.Place = memory.Place{Name: "blog", Marks: []memory.Mark{"remote:example.com/blog"}}
	must(t, queue.Of(k.config.Home, "https://other.example.com", "ada").Add("Remember", elsewhere, engine.RememberRequest{Content: "Quuxcorp reads the blog."}))

	local, err := engine.Open(t.Context(), engine.Config{Environment: settings.Environment{Home: k.config.Home, EmbeddingModel: "none"}})
	must(t, err)
	defer local.Close()
	saved, err := local.Remember(t.Context(), k.person, engine.RememberRequest{Content: "The locker for Heron is QWV-7731-XK."})
	must(t, err)
	for _, step := range []struct {
		req  engine.EraseRequest
		want int
	}{
		{engine.EraseRequest{Matching: "quuxcorp", DryRun: true}, 2},
		{engine.EraseRequest{Matching: "quuxcorp"}, 2},
		{engine.EraseRequest{Matching: "quuxcorp", AllProjects: true}, 1},
		{engine.EraseRequest{IDs: []string{saved.ID}}, 1},
	} {
		if erased, err := local.Erase(t.Context(), k.person, step.req); err != nil || erased.Queued != step.want {
			t.Fatalf("%+v reached %d writes: %v", step.req, erased.Queued, err)
		}
	}
	must(t, k.queue.Add("Remember", elsewhere, engine.RememberRequest{Content: "Posts go out weekly."}))
	if erased, err := local.Erase(t.Context(), elsewhere, engine.EraseRequest{WholeProject: true}); err != nil || erased.Queued != 1 {
		t.Fatalf("erasing a project that only the queue knows gave %+v: %v", erased, err)
	}
	k.network(working)
	must(t, k.Deliver(t.Context()))
	wantTexts(t, k.stored(), "The office is in Lisbon.")
}
