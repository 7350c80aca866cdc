package engine

import (
	"strings"
	"testing"

	"bowhead/internal/memory"
	"bowhead/internal/settings"
)

func TestARepeatConfirmsTheNote(t *testing.T) {
	k := newKit(t)
	first := do(k, k.Remember, k.user, RememberRequest{Content: "We format with gofumpt.", Tags: []string{"go"}})
	k.wait(60 * day)
	again := do(k, k.Remember, k.user, RememberRequest{Content: " we format  with GOFUMPT", Tags: []string{"style"}})
	if again.ID != first.ID || !again.Merged || again.Count != 1 || again.Entry.Freshness < 0.99 {
		t.Fatalf("the repeat gave %+v", again)
	}
	wantTexts(t, again.Entry.Tags, "go", "style")
	wantTexts(t, k.recall("gofumpt"), "We format with gofumpt.")
}

func TestNothingElseMerges(t *testing.T) {
	for name, pair := range map[string][2]RememberRequest{
		"number":   {{Content: "The pool holds 15 connections."}, {Content: "The pool holds 1.5 connections."}},
		"negation": {{Content: "The cache is shared."}, {Content: "The cache is not shared."}},
		"order":    {{Content: "Auth calls billing."}, {Content: "Billing calls auth."}},
		"label":    {{Content: "It runs hourly.", Labels: []string{"sync"}}, {Content: "It runs hourly.", Labels: []string{"export"}}},
		"key":      {{Content: "5", Key: "retries"}, {Content: "5", Key: "workers"}},
		"scope":    {{Content: "Tabs are wide."}, {Content: "Tabs are wide.", Global: new(true)}},
	} {
		t.Run(name, func(t *testing.T) {
			k := newKit(t)
			do(k, k.Remember, k.user, pair[0])
			if second := do(k, k.Remember, k.user, pair[1]); second.Merged || second.Count != 2 {
				t.Fatalf("the second note gave %+v", second)
			}
		})
	}
}

func TestARepeatRevivesAnArchivedNote(t *testing.T) {
	k := newKit(t)
	id := k.remember("The kiosk runs Alpine.")
	do(k, k.Update, k.user, UpdateRequest{IDs: []string{id}, Patch: Patch{Status: memory.StatusArchived}})
	wantTexts(t, k.recall("kiosk"))
	archived := RecallRequest{Query: "kiosk", Statuses: []memory.Status{memory.StatusArchived}}
	wantTexts(t, contents(do(k, k.Recall, k.user, archived).Entries), "The kiosk runs Alpine.")
	if k.remember("The kiosk runs Alpine.") != id {
		t.Fatal("the repeat made a new note")
	}
	wantTexts(t, k.recall("kiosk"), "The kiosk runs Alpine.")
}

func TestLevelsChooseTheDefaultScope(t *testing.T) {
	k := newKit(t)
	for _, level := range memory.NoteLevels() {
		do(k, k.Remember, k.user, RememberRequest{Content: "A note of level " + string(level), Level: level})
	}
	elsewhere := do(k, k.List, k.in("blog"), ListRequest{})
	wantTexts(t, contents(elsewhere.Entries.Entries), "A note of level user", "A note of level soul")
}

func TestBadInputChangesNothing(t *testing.T) {
	k := newKit(t)
	for code, requests := range map[memory.Code][]RememberRequest{
		memory.Invalid: {
			{Content: " \n"},
			{Content: "x", Level: "facts"},
			{Content: "x", Level: memory.LevelTurn},
			{Content: "x", Importance: new(-1)},
		},
		memory.TooLarge: {
			{Content: strings.Repeat("x", memory.MaxNote+1)},
			{Content: "x", Tags: make([]string, memory.MaxTags+1)},
			{Content: "x", Tags: []string{strings.Repeat("x", memory.MaxName+1)}},
		},
		memory.NotFound: {{Content: "x", Supersedes: []string{"nothing"}}},
	} {
		for _, req := range requests {
			refused(k, code, k.Remember, k.user, req)
		}
	}
	wantTexts(t, k.list(ListRequest{AllProjects: true}))
	if projects := do(k, k.Projects, k.user, None{}).Projects; len(projects) > 0 {
		t.Fatalf("refused writes made %v", projects)
	}
}

func TestSecretsReachNoFile(t *testing.T) {
	k := newKit(t)
	k.configure(func(s *settings.Settings) { s.RedactPatterns = []string{`ACME-\d{6}`} })
	const secret = "v8Kq2Lm9Xw"
	url := "mysql://app:" + secret + "@db.internal/orders"
	k.user.Place.Marks = []memory.Mark{memory.NewMark(memory.MarkRemote, url)}
	saved := do(k, k.Remember, k.user, RememberRequest{
		Content: "Orders are in " + url + " with licence ACME-123456.", Title: url, Goal: url, Key: url,
		Tags: []string{url}, Keywords: []string{url}, Labels: []string{url},
	})
	wantIn(t, saved.Entry.Content, "Orders are in mysql://app:", "@db.internal/orders")
	if len(saved.Redacted) != 2 {
		t.Fatalf("the writer was told of %q", saved.Redacted)
	}
	do(k, k.Update, k.user, UpdateRequest{IDs: []string{saved.ID}, Patch: Patch{Content: new("Orders moved to " + url)}})
	do(k, k.Capture, k.agent("s"), CaptureRequest{Turns: []CapturedTurn{
		{Speaker: memory.SpeakerUser, Text: "Connect to " + url},
		{Speaker: memory.SpeakerAssistant, Tools: []ToolCall{{Name: "bash", Arguments: `{"command":"mycli ` + url + `"}`, Error: url}}},
	}})
	do(k, k.Recall, k.user, RecallRequest{Query: "orders at " + url})
	k.prompt("other", "Is it still "+url+"?")
	k.reopen()
	wantTexts(t, k.filesHolding(secret))
	wantTexts(t, k.filesHolding("ACME-123456"))
	if len(k.filesHolding("db.internal")) == 0 {
		t.Fatal("the search of the files finds nothing at all")
	}
}

func TestAnIDPrefixMustBeUnambiguous(t *testing.T) {
	k := newKit(t)
	first, second := k.remember("The logo is teal."), k.remember("Fonts are self-hosted.")
	if first >= second {
		t.Fatalf("ids %s and %s are not in order of time", first, second)
	}
	if got := k.show(second[:14]).ID; got != second {
		t.Fatalf("the prefix found %s", got)
	}
	wantIn(t, refused(k, memory.Ambiguous, k.Forget, k.user, ForgetRequest{IDs: []string{first[:4]}}), first, second)
	refused(k, memory.NotFound, k.Show, k.user, IDRequest{ID: "%"})
	wantTexts(t, k.list(ListRequest{}), "Fonts are self-hosted.", "The logo is teal.")
}
