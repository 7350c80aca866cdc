package engine

import (
	"strings"
	"testing"

	"bowhead/internal/memory"
	"bowhead/internal/recall"
	"bowhead/internal/settings"
)

func TestFindMatchesPartsOfWordsLiterally(t *testing.T) {
	k := newKit(t)
	const deploy, cache, chinese, french = "Deploys go to Fly.io", "The cache_dir is 100% local!", "数据库每天备份", "Écrire à l'équipe"
	for _, content := range []string{deploy, cache, chinese, french, "The cacheXdir holds 1000 files"} {
		k.remember(content)
	}
	do(k, k.Remember, k.in("other"), RememberRequest{Content: "Deploys are manual"})
	for text, want := range map[string][]string{
		"depl": {deploy}, "FLY.i  epLOY": {deploy}, "depl cache": nil, "据库": {chinese}, "Écr": {french},
		"cache_d": {cache}, "100%": {cache}, "local!": {cache}, `\`: nil, "x\x00": nil,
	} {
		wantTexts(t, contents(do(k, k.Find, k.user, FindRequest{Text: text}).Entries), want...)
	}

	// The texts that the first search kept follow the store.
	edited := do(k, k.Find, k.user, FindRequest{Text: "Fly"}).Entries[0].ID
	do(k, k.Update, k.user, UpdateRequest{IDs: []string{edited}, Patch: Patch{Content: new("Deploys go to Render")}})
	k.remember("Rendering is slow")
	for text, want := range map[string][]string{"fly": nil, "depl": {"Deploys go to Render"}, "rend": {"Rendering is slow", "Deploys go to Render"}} {
		wantTexts(t, contents(do(k, k.Find, k.user, FindRequest{Text: text}).Entries), want...)
	}
	wantTexts(t, contents(do(k, k.Find, k.user, FindRequest{Text: "rend", ListRequest: ListRequest{Limit: 1}}).Entries), "Rendering is slow")
	refused(k, memory.Invalid, k.Find, k.user, FindRequest{Text: " "})
	refused(k, memory.Invalid, k.Find, k.user, FindRequest{Text: strings.Repeat("a ", recall.MaxFindWords+1)})
}

func TestSessionsHaveTitlesAndSayWhetherMemoryIsOn(t *testing.T) {
	k := newKit(t)
	k.say("chosen", "Fix the build", "Done", "Thanks")
	k.say("untouched", "Write the docs")
	inChosen := k.user
	inChosen.Session = "chosen"
	do(k, k.Switch, inChosen, SwitchRequest{On: true})
	k.configure(func(s *settings.Settings) { s.StartOff = true })

	got := map[string]bool{}
	for _, session := range do(k, k.Sessions, k.user, SessionsRequest{}).Sessions {
		got[session.Title] = session.Memory.On
	}
	if on, listed := got["Write the docs"]; !got["Fix the build"] || !listed || on {
		t.Errorf("memory is on by title: %v", got)
	}
}
